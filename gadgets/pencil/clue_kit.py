"""The kit of any puzzle that has a ``ClueBoard`` and a model. A port's value is 1 if it holds."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import ClassVar, cast

from gadgetry.boards.grid import Grid, Side
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.clue_board import ClueBoard
from gadgetry.boards.pencil.rooms import Rooms, Walls
from gadgetry.encoders.model.language import Cell, spot_at
from gadgetry.encoders.model.model import Model
from gadgetry.encoders.model.open_board import OpenBoard
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.composition import (
    State,
    compose,
    composition_condition,
    joint_condition,
)
from gadgetry.gadgets.pencil.empty_joints import full_joints_condition
from gadgetry.gadgets.pencil.gadget import JOINT, UNKNOWN, Gadget, Port, Symmetry
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.model_kit import FieldLiterals, ModelKit
from gadgetry.gadgets.pencil.room_cells import RoomCell, room_cells, walls_of

EMPTY = "."
_ROOM_AND_CLUE = re.compile(r"([A-Za-z]+):?(.*)")


class ClueKit(ModelKit[RoomCell]):
    """The signal is the model's first mark."""

    board_class: ClassVar[type[ClueBoard]]
    _chooses_fillings = True

    @property
    def signal_mark(self) -> int:
        return min(self.model.marks, default=1)

    def split(self, token: str) -> tuple[str, str]:
        """A cell's room and its clue. Either may be empty."""
        found = _ROOM_AND_CLUE.fullmatch(token) if self.board_class.has_rooms else None
        room, clue = found.groups() if found else ("", token)
        return room, "" if clue == EMPTY or token == UNKNOWN else clue

    def token(self, room: str, clue: str) -> str:
        return f"{room}:{clue}" if room and clue[:1].isalpha() else room + clue or EMPTY

    def is_token(self, token: str) -> bool:
        room, clue = self.split(token)
        is_clue = not clue or self.board_class.is_clue(clue)
        return is_clue and bool(room) == self.board_class.has_rooms

    def fields(self, gadget: Gadget, port: Port) -> list[Field]:
        return [Field(port.name, range(2))]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> Combination:
        return (int(holds),)

    def holds(self, gadget: Gadget, port: Port, filling: Answer) -> bool:
        assert not port.is_read_across
        return filling[gadget.cell_of(port)] == self.signal_mark

    def cells(self, gadget: Gadget) -> list[RoomCell]:
        rooms, clues = zip(*map(self.split, gadget.tokens), strict=True)
        return room_cells(gadget, clues, rooms)

    def board(self, grid: Grid, cells: list[RoomCell]) -> ClueBoard:
        clues = {index: cell.token for index, cell in enumerate(cells) if cell.token}
        return self.board_with(grid, clues, walls_of(grid, cells))

    @property
    def blank_token(self) -> str:
        return "NoRoom" if self.board_class.has_rooms else EMPTY

    def board_with(self, grid: Grid, clues: Mapping[int, str], walls: Walls) -> ClueBoard:
        rooms = Rooms.within(grid, walls) if self.board_class.has_rooms else None
        return self.board_class(grid.rows, grid.columns, clues, rooms)

    def clue_choices(self, largest: int) -> Sequence[str]:
        return self.board_class.clue_choices(largest)

    @property
    def has_hidden_clues(self) -> bool:
        return not self.board_class.has_rooms and self.board_class.is_clue(UNKNOWN)

    def turn_clue(self, clue: str, symmetry: Symmetry) -> str:
        if symmetry.mirrored:
            clue = self.board_class.mirrored_clues.get(clue, clue)
        for _ in range(symmetry.turns):
            clue = self.board_class.turned_clues.get(clue, clue)
        return clue

    def turn_token(self, token: str, symmetry: Symmetry) -> str:
        room, clue = self.split(token)
        return self.token(room, self.turn_clue(clue, symmetry)) if clue else token

    def text(
        self, board: Board, answer: Answer, bracketed: Collection[int], outside: Collection[int]
    ) -> str:
        return cast(ClueBoard, board).text_of_part(answer, bracketed, outside)

    def alone(self, gadget: Gadget) -> ClueBoard:
        return cast(ClueBoard, super().alone(gadget))

    def open_ports(self, gadget: Gadget, board: OpenBoard) -> FieldLiterals:
        fields: FieldLiterals = []
        for port in gadget.ports:
            cell = Cell(spot_at(*(port.facing if port.is_read_across else port.position)))
            is_marked = cell.has(self.signal_mark)
            holds = board.literal(~is_marked if port.is_read_across else is_marked)
            fields.append({0: -holds, 1: holds})
        return fields

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        yield joint_condition(self, tile_set, self.signal_mark)
        ports = (port for gadget in tile_set.gadgets for port in gadget.ports)
        if tile_set.is_two_valued and any(port.kind != JOINT for port in ports):
            yield full_joints_condition(self, tile_set)
        yield composition_condition(self, tile_set)

    def _witness(self, tile_set: TileSet, tile: Gadget, held: frozenset[Side]) -> Answer | None:
        return compose(self, tile_set).fillings.get(State(tile, held))


def clue_kit(board: type[ClueBoard], model: Model, *, is_proved: bool) -> ClueKit:
    clues = " ".join(board.clue_choices(2))
    if board.has_rooms:
        legend = "letters for a room"
        if clues:
            legend += f", and after them any clue, such as {clues}"
    else:
        legend = f"{EMPTY} for an empty cell, or a clue such as {clues}"
    # Akari's gadget files have always called a cell port a lamp.
    kinds = ("cell", JOINT, "lamp") if board.answer_kind == "lamps" else ("cell", JOINT)
    members = {"board_class": board, "model": model, "legend": legend, "port_kinds": kinds}
    kit: ClueKit = type(ClueKit.__name__, (ClueKit,), {**members, "_is_proved": is_proved})()
    return kit
