"""Dosun-Fuwari gadgets. A port is a room that crosses the border; its balloon is the signal."""

import re
from collections import defaultdict
from collections.abc import Iterator

from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.conditions import condition_on_cells
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.kit import Kit, PortValues, TileSet
from gadgetry.gadgets.pencil.room_cells import RoomCell, room_cells, room_of, walls_of
from gadgetry.gadgets.pencil.trial import Trial
from gadgetry.puzzles.grid import SIDES, Grid, Side
from gadgetry.puzzles.pencil.board import Answer
from gadgetry.puzzles.pencil.dosun_fuwari import BALLOON, IRON, DosunFuwari
from gadgetry.puzzles.pencil.rooms import BLACK, Rooms
from gadgetry.support.errors import InputError

BLACK_TOKEN = "#"


class DosunFuwariKit(Kit[RoomCell]):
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
        white = [cell[0] != BLACK_TOKEN for cell in cells]
        rooms = Rooms.enclosed(grid, walls_of(grid, cells), white)
        return DosunFuwari(grid.rows, grid.columns, rooms)

    def trial(self, gadget: Gadget, values: PortValues, *, hostile: bool) -> Trial:
        """A piece that lies beyond a port gets an outlying cell of its room, under the gadget."""
        alone = self.alone(gadget)
        assert isinstance(alone, DosunFuwari)
        inner = alone.rooms
        of_cell, members = list(inner.of_cell), [list(cells) for cells in inner.members]
        barred: defaultdict[int, set[int]] = defaultdict(set)
        outliers = []
        for port, inside in values.items():
            room = of_cell[gadget.cell_of(port)]
            for piece, is_inside in zip((BALLOON, IRON), inside, strict=True):
                if not is_inside:
                    outlier = len(of_cell) + gadget.columns
                    of_cell += [BLACK] * 2 * gadget.columns
                    of_cell[outlier] = room
                    members[room].append(outlier)
                    outliers.append((outlier, piece))
        for outlier, piece in outliers:
            for cell in members[of_cell[outlier]]:
                barred[cell].add(BALLOON + IRON - piece if cell == outlier else piece)
        for side, piece in ((Side.N, BALLOON), (Side.S, IRON)):
            # The cell across a port is in the same room, so it never gives support.
            ports = [gadget.cell_of(port) for port in gadget.ports if port.side is side]
            for cell in gadget.border(side) if hostile else ports:
                barred[cell].add(piece)
        board = DosunFuwari(len(of_cell) // gadget.columns, gadget.columns, Rooms(of_cell, members))
        return Trial(board, gadget, 0, {cell: marks.__contains__ for cell, marks in barred.items()})

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        statement = "every border cell is black or a port"
        yield condition_on_cells(tile_set, "black borders", statement, _open_border_cells)
        statement = (
            "only a wire has a room that leaves by two ports, so no room can close into a loop"
        )
        yield condition_on_cells(tile_set, "open rooms", statement, _ports_that_share_a_room)


def _open_border_cells(gadget: Gadget) -> list[int]:
    border = {cell for side in SIDES for cell in gadget.border(side)}
    border.difference_update(map(gadget.cell_of, gadget.ports))
    return [cell for cell in border if gadget.tokens[cell] != BLACK_TOKEN]


def _ports_that_share_a_room(gadget: Gadget) -> list[int]:
    ports = set() if gadget.role == "wire" else set(map(gadget.cell_of, gadget.ports))
    return [cell for cell in ports if len(ports.intersection(room_of(gadget, cell))) > 1]


KIT = DosunFuwariKit()
