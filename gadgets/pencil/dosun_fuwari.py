"""Dosun-Fuwari gadgets. A port is a room that crosses the border; its balloon is the signal."""

import re
from collections.abc import Iterator, Mapping, Sequence

from gadgetry.boards.grid import SIDES, Grid, Side
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.dosun_fuwari import BALLOON, IRON, DosunFuwari
from gadgetry.boards.pencil.rooms import Rooms, Walls
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import Cell, any_of, spot_at
from gadgetry.encoders.model.open_board import OpenBoard
from gadgetry.encoders.pencil.dosun_fuwari_model import MODEL
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.conditions import condition_on_cells
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.model_kit import FieldLiterals, ModelKit
from gadgetry.gadgets.pencil.room_cells import RoomCell, room_cells, room_of, walls_of
from gadgetry.support.errors import InputError

BLACK_TOKEN = "#"


class DosunFuwariKit(ModelKit[RoomCell]):
    model = MODEL
    port_kinds = ("room",)
    legend = "a letter for a room, or # for a black cell"
    _is_proved = True

    def is_token(self, token: str) -> bool:
        return token == BLACK_TOKEN or bool(re.fullmatch(r"[A-Za-z]\w*", token))

    def fields(self, gadget: Gadget, port: Port) -> list[Field]:
        if gadget.tokens[gadget.cell_of(port)] == BLACK_TOKEN:
            raise InputError("a room port cannot be on a black cell")
        return [Field(f"{port.name}.{piece}", range(2)) for piece in ("balloon", "iron")]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> Combination:
        return int(holds), int(not holds)

    def holds(self, gadget: Gadget, port: Port, filling: Answer) -> bool:
        return any(filling[cell] == BALLOON for cell in room_of(gadget, gadget.cell_of(port)))

    def cells(self, gadget: Gadget) -> list[RoomCell]:
        cells = room_cells(gadget, gadget.tokens, gadget.tokens)
        for port in gadget.ports:
            cell = gadget.cell_of(port)
            if port.side is Side.E:
                cells[cell] = cells[cell]._replace(wall_right=False)
            if port.side is Side.S:
                cells[cell] = cells[cell]._replace(wall_below=False)
        return cells

    def board(self, grid: Grid, cells: list[RoomCell]) -> DosunFuwari:
        black = {index: cell.token for index, cell in enumerate(cells) if cell.token == BLACK_TOKEN}
        return self.board_with(grid, black, walls_of(grid, cells))

    @property
    def blank_token(self) -> str:
        return BLACK_TOKEN

    def board_with(self, grid: Grid, clues: Mapping[int, str], walls: Walls) -> DosunFuwari:
        white = [cell not in clues for cell in range(grid.size)]
        return DosunFuwari(grid.rows, grid.columns, Rooms.enclosed(grid, walls, white))

    def clue_choices(self, largest: int) -> Sequence[str]:
        return [BLACK_TOKEN]

    def scene(self, gadget: Gadget) -> Scene:
        scene = super().scene(gadget)
        for port in gadget.ports:
            room = next(room for room in scene.rooms if spot_at(*port.position) in room)
            room += [cell.spot for cell in _beyond(port)]
        return scene

    def open_ports(self, gadget: Gadget, board: OpenBoard) -> FieldLiterals:
        fields: FieldLiterals = []
        for port in gadget.ports:
            for piece in (BALLOON, IRON):
                is_beyond = board.literal(any_of(cell.has(piece) for cell in _beyond(port)))
                fields.append({0: is_beyond, 1: -is_beyond})
        return fields

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        statement = "every border cell is black or a port"
        yield condition_on_cells(tile_set, "black borders", statement, _open_border_cells)
        statement = (
            "only a wire has a room that leaves by two ports, so no room can close into a loop"
        )
        yield condition_on_cells(tile_set, "open rooms", statement, _ports_that_share_a_room)


def _beyond(port: Port) -> list[Cell]:
    """The rest of a port's room: the cell across, and one for each piece, clear of the gadget."""
    return [Cell(spot_at(*port.position)).step(port.side, far) for far in (1, 2, 3)]


def _open_border_cells(gadget: Gadget) -> list[int]:
    border = {cell for side in SIDES for cell in gadget.border(side)}
    border.difference_update(map(gadget.cell_of, gadget.ports))
    return [cell for cell in border if gadget.tokens[cell] != BLACK_TOKEN]


def _ports_that_share_a_room(gadget: Gadget) -> list[int]:
    ports = set() if gadget.role == "wire" else set(map(gadget.cell_of, gadget.ports))
    return [cell for cell in ports if len(ports.intersection(room_of(gadget, cell))) > 1]


KIT = DosunFuwariKit()
