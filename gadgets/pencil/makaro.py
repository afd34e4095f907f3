"""Makaro gadgets. A port is the number on a border cell, and a 2 holds the signal."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from gadgetry.boards.grid import SIDES, Grid, Side
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.makaro import Makaro
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.encoders.model.language import Cell, spot_at
from gadgetry.encoders.model.open_board import OpenBoard
from gadgetry.encoders.pencil.makaro import Outline, fill_filler, filler_rooms, meets_filler_lemma
from gadgetry.encoders.pencil.makaro_model import MODEL
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.conditions import condition_on_cells
from gadgetry.gadgets.pencil.gadget import Gadget, Port, Symmetry
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.model_kit import FieldLiterals, ModelKit
from gadgetry.gadgets.pencil.room_cells import RoomCell, room_cells, room_of, walls_of
from gadgetry.support.errors import InputError

ARROWS = {"^": Side.N, ">": Side.E, "v": Side.S, "<": Side.W}
ONE_CELL_ROOM = "o"
_HELD = 2


class MakaroKit(ModelKit[RoomCell]):
    model = MODEL
    port_kinds = ("number",)
    legend = "a letter for a room, o for a one-cell room, or one of the arrows ^ v < >"
    _is_proved = True

    def is_token(self, token: str) -> bool:
        return token in ARROWS or bool(re.fullmatch(r"[A-Za-z]\w*", token))

    def turn_token(self, token: str, symmetry: Symmetry) -> str:
        if token not in ARROWS:
            return token
        return next(arrow for arrow, side in ARROWS.items() if side is symmetry.side(ARROWS[token]))

    def fields(self, gadget: Gadget, port: Port) -> list[Field]:
        cell = gadget.cell_of(port)
        if gadget.tokens[cell] in ARROWS:
            raise InputError("a number port cannot be on a black cell")
        size = 1 if gadget.tokens[cell] == ONE_CELL_ROOM else len(room_of(gadget, cell))
        return [Field(port.name, range(1, max(_HELD, size) + 1))]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> Combination:
        return (_HELD if holds else 1,)

    def holds(self, gadget: Gadget, port: Port, filling: Answer) -> bool:
        return filling[gadget.cell_of(port)] == _HELD

    def cells(self, gadget: Gadget) -> list[RoomCell]:
        labels = [cell if t == ONE_CELL_ROOM else t for cell, t in enumerate(gadget.tokens)]
        return room_cells(gadget, gadget.tokens, labels)

    def board(self, grid: Grid, cells: list[RoomCell]) -> Makaro:
        arrows = {index: ARROWS[cell[0]] for index, cell in enumerate(cells) if cell[0] in ARROWS}
        return Makaro.build(grid, walls_of(grid, cells), {**arrows}, {})

    @property
    def blank_token(self) -> str:
        return ONE_CELL_ROOM

    def board_with(self, grid: Grid, clues: Mapping[int, str], walls: Walls) -> Makaro:
        givens = {cell: int(clue) for cell, clue in clues.items() if clue.isdigit()}
        arrows = {cell: Side.__members__.get(clues[cell]) for cell in clues if cell not in givens}
        return Makaro.build(grid, walls, arrows, givens)

    def clue_choices(self, largest: int) -> Sequence[str]:
        return [side.name for side in SIDES]

    def turn_clue(self, clue: str, symmetry: Symmetry) -> str:
        return symmetry.side(Side[clue]).name if clue in Side.__members__ else clue

    def open_ports(self, gadget: Gadget, board: OpenBoard) -> FieldLiterals:
        cells = [Cell(spot_at(*port.position)) for port in gadget.ports]
        return [
            {number: board.literal(cell.has(number)) for number in field.values}
            for cell, field in zip(cells, self.all_fields(gadget), strict=True)
        ]

    def filler(self, gadget: Gadget) -> Collection[int]:
        board, rooms = _filler_rooms(gadget)
        return [cell for room in rooms for cell in board.rooms.members[room]]

    def fill_filler(self, gadget: Gadget, filling: Answer) -> None:
        fill_filler(*_filler_rooms(gadget), filling)

    def spare_cells(self, gadget: Gadget) -> Collection[int]:
        return _spare_cells(gadget, whole_rooms=False)

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        yield condition_on_cells(
            tile_set,
            "filler lemma",
            "every border cell is a port, or in a room that can be filled whatever surrounds it",
            _exposed_cells,
        )

    def finish(self, board: Board, answer: Answer) -> None:
        assert isinstance(board, Makaro)
        fill_filler(board, filler_rooms(board), answer)


def _exposed_cells(gadget: Gadget) -> list[int]:
    """Where a cell meets the surroundings, unless it does so as a port or as filler."""
    ports = {(gadget.cell_of(port), port.side) for port in gadget.ports}
    spare = _spare_cells(gadget, whole_rooms=True)
    sides = ((cell, side) for side in SIDES for cell in gadget.border(side))
    return [cell for cell, side in sides if (cell, side) not in ports and cell not in spare]


@lru_cache(maxsize=64)
def _filler_rooms(gadget: Gadget) -> tuple[Makaro, dict[int, Outline]]:
    board = KIT.alone(gadget)
    assert isinstance(board, Makaro)
    ports = dict.fromkeys(map(gadget.cell_of, gadget.ports), _HELD)
    return board, filler_rooms(replace(board, givens=ports))


@lru_cache(maxsize=64)
def _spare_cells(gadget: Gadget, *, whole_rooms: bool) -> set[int]:
    """The cells that the filler lemma covers.

    A set's filler must be whole rooms that meet the lemma. For one gadget, less will do: the
    lemma may be applied to a room's cells that no port or arrow binds, which can swap their
    numbers, and it need not count neighbours that are filled later.
    """
    board = KIT.alone(gadget)
    assert isinstance(board, Makaro)
    bound = set(map(gadget.cell_of, gadget.ports)).union(*map(board.neighbours, board.arrows))
    waiting = [room for room in board.rooms.members if not whole_rooms or bound.isdisjoint(room)]
    filler: set[int] = set()

    def is_ready(room: list[int]) -> bool:
        harmless = set(room) if whole_rooms else filler.union(room)
        free = set(room) - bound
        return meets_filler_lemma([4 - len(harmless & {*board.neighbours(c)}) for c in free])

    while ready := list(filter(is_ready, waiting)):
        filler.update(cell for room in ready for cell in room if cell not in bound)
        waiting = [room for room in waiting if room not in ready]
    return filler


KIT = MakaroKit()
