"""The thirteen tiles of a set that the crossbar uses, as squares."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from gadgetry.boards.grid import Grid, Position, Side, moved
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.tiles.tile_set import Need, TileSet, describe, need
from gadgetry.support.limits import MAX_CELLS, refuse_above
from gadgetry.theorems.errors import Beyond
from gadgetry.theorems.pencil.crossbar import BLANK, OFF, PORTS, Crossbar, Piece
from gadgetry.theorems.pencil.rules import Square


def _needs(tile: str) -> Iterator[Need]:
    """Give what will do as the tile. A clause comes before a wire, whose room may have no end."""
    ports = PORTS[tile]
    if not ports:
        yield need("blank", {})
    elif tile.startswith("fan"):
        yield need("variable", dict.fromkeys(ports, "negative") | {ports[0]: "positive"})
    else:
        yield need("clause", dict.fromkeys(ports, "input"))
    if len(ports) == 2:
        for first, second in (ports, ports[::-1]):
            yield need("wire", {first: "input", second: "output"})


def _squares(gadget: Gadget, side: int) -> dict[Position, Square]:
    rooms = {at: room for room in gadget.whole_rooms for at in room}
    clues = {at: cell.clue for at, cell in gadget.cells.items() if cell.clue}
    if gadget.board_class.has_room_clues:  # so two tiles agree on a room that they share
        clues = {min(rooms[at]): clue for at, clue in clues.items()}
    return {
        at: Square(
            clues.get(at, ""), *(moved(at, x.step) in rooms.get(at, ()) for x in (Side.E, Side.S))
        )
        for at in product(range(side), range(side))
    }


@dataclass(frozen=True)
class Tiling:
    """A row or column that a tile has in common with the next belongs to that one."""

    tile_set: TileSet
    gadgets: Mapping[str, Gadget]

    @classmethod
    def of(cls, tile_set: TileSet) -> "Tiling":
        if tile_set.terminator:
            raise Beyond("its tiles have drains, and the crossbar has no terminator")
        if tile_set.is_two_valued:
            raise Beyond("it is two-valued, and the crossbar needs one-way tiles")
        gadgets = {}
        for tile in PORTS:
            if not (found := next(filter(None, map(tile_set.find, _needs(tile))), None)):
                raise Beyond(f"the crossbar needs a {describe(next(_needs(tile)))}")
            if any(found.grid.position(cell) not in found.cells for cell in range(found.grid.size)):
                advice = "'gadget find-set --largest N' seeks tiles without it"
                raise Beyond(f"{found.name} has filler, whose rooms have no bound; {advice}")
            gadgets[tile] = found
        return cls(tile_set, gadgets)

    @property
    def side(self) -> int:
        return self.tile_set.pitch

    @property
    def board_class(self) -> type[CellBoard]:
        return self.gadgets[BLANK].board_class

    @cached_property
    def squares(self) -> dict[str, dict[Position, Square]]:
        return {tile: _squares(gadget, self.side) for tile, gadget in self.gadgets.items()}

    @cached_property
    def symbols(self) -> list[Square]:
        """The different squares."""
        return sorted({square for squares in self.squares.values() for square in squares.values()})

    def square(self, tile: str, at: Position) -> Square | None:
        return None if tile == OFF else self.squares[tile][at]

    def describe(self, piece: Piece) -> str:
        gadget = self.gadgets[piece.tile]
        held = " and ".join(port.name for port in gadget.ports if port.side in piece.held)
        return f"{gadget.name} ({gadget.orientation}{f', holding {held}' * bool(held)})"

    def board(self, crossbar: Crossbar) -> CellBoard:
        side, tiles = self.side, crossbar.grid
        grid = Grid(tiles.rows * side, tiles.columns * side)
        refuse_above(MAX_CELLS, grid.size, "cells on the board")
        pieces, blank = crossbar.pieces(), Piece(BLANK)
        lines = {
            tile: [[squares[row, column] for column in range(side)] for row in range(side)]
            for tile, squares in self.squares.items()
        }
        laid: list[Square] = []
        for i in range(tiles.rows):
            strip = [lines[pieces.get((i, j), blank).tile] for j in range(tiles.columns)]
            laid += [square for row in range(side) for tile in strip for square in tile[row]]
        right = bytearray(not square.joins_right for square in laid)
        below = bytearray(not square.joins_below for square in laid)
        right[grid.columns - 1 :: grid.columns] = b"\1" * grid.rows
        below[-grid.columns :] = b"\1" * grid.columns
        clues = {cell: square.clue for cell, square in enumerate(laid) if square.clue}
        return self.board_class.from_clues(grid, clues, Walls(bytes(right), bytes(below)))
