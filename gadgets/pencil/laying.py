"""Laying tiles side by side as a board."""

from collections.abc import Callable, Mapping
from functools import cache

from gadgetry.boards.grid import Grid, Position, Side, moved
from gadgetry.boards.pencil.board import Board
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.support.limits import MAX_CELLS, refuse_above


def lay_tiles(placed: Mapping[Position, Gadget], tile_set: TileSet, surplus: int = 0) -> Board:
    """``surplus`` is the number of balls that the set's terminator must take."""
    kit, size, pitch = tile_set.kit, tile_set.size, tile_set.pitch
    tiles = Grid(*(last + 1 for last in max(placed)))
    cells_of = cache(kit.cells)
    rows, columns = (count * pitch + tile_set.overlap for count in (tiles.rows, tiles.columns))
    footer = tile_set.terminator.height(surplus) if tile_set.terminator else 0
    refuse_above(MAX_CELLS, (rows + footer) * columns, "cells on the board")
    cells = []
    for tile_row in range(tiles.rows):
        strip = [cells_of(placed[tile_row, column]) for column in range(tiles.columns)]
        for row in range(size if tile_row == tiles.rows - 1 else pitch):
            for tile in strip:
                cells += tile[row * size : row * size + pitch]
            cells += strip[-1][row * size + pitch : (row + 1) * size]
    if tile_set.terminator:
        last_row = [point for point in placed if point[0] == tiles.rows - 1]
        drains = [at[1] * pitch + size // 2 for at in last_row if placed[at].port_on(Side.S)]
        cells += tile_set.terminator.cells(columns, drains, surplus)
    return kit.board(Grid(rows + footer, columns), cells)


def signal_source(
    tiles: Callable[[Position], Gadget], point: Position, port: Port
) -> tuple[Position, Port]:
    """Where a port's signal can be read: on itself, or on the port across, which has the other."""
    if not port.is_read_across:
        return point, port
    other = moved(point, port.side.step)
    facing = tiles(other).port_on(port.side.opposite)
    assert facing is not None
    return other, facing


def cells_under(point: Position, tile_set: TileSet, board: Grid) -> list[int]:
    """The board's cell for each cell of the tile at a point."""
    size, columns = tile_set.size, board.columns
    first = (point[0] * columns + point[1]) * tile_set.pitch
    starts = range(first, first + size * columns, columns)
    return [cell for start in starts for cell in range(start, start + size)]
