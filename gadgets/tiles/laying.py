"""Laying tiles side by side as a board."""

from collections.abc import Mapping
from functools import cache, partial
from typing import NamedTuple

from gadgetry.boards.grid import Grid, Position, Side, moved
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.support.limits import MAX_CELLS, refuse_above


class _Stamp(NamedTuple):
    """A tile's clues by their distance from its first cell on a board, and its walls by rows."""

    clues: list[tuple[int, str]]
    right: list[bytes]
    below: list[bytes]


def _filler_across(tile: Gadget) -> list[Position]:
    """The cells of its neighbours that its filler may join."""
    beside = (moved(at, side.step) for at in tile.filler for side in (Side.E, Side.S))
    return [position for position in beside if tile.grid.cell_at(*position) is None]


def _stamp(pitch: int, columns: int, tile: Gadget) -> _Stamp:
    rooms = {at: room for room in tile.whole_rooms for at in room}
    filler = [*tile.filler, *_filler_across(tile)]
    rooms |= dict.fromkeys(tile.filler, filler)

    def is_laid(at: Position) -> bool:
        """The number of a room that straddles a border comes from the tile with its first cell."""
        own = min(rooms[at]) if tile.board_class.has_room_clues and at in tile.cells else at
        return tile.grid.cell_at(*own) is not None

    def walls(side: Side) -> list[bytes]:
        cells = ([(row, column) for column in range(pitch)] for row in range(pitch))
        return [bytes(moved(at, side.step) not in rooms.get(at, ()) for at in row) for row in cells]

    clued = [
        (at, cell.clue)
        for at, cell in (*tile.cells.items(), *tile.filler.items())
        if cell.clue and is_laid(at)
    ]
    clues = [(row * columns + column, clue) for (row, column), clue in clued]
    return _Stamp(clues, walls(Side.E), walls(Side.S))


def lay_tiles(placed: Mapping[Position, Gadget], tile_set: TileSet, surplus: int = 0) -> CellBoard:
    """``surplus`` is the number of balls that the set's terminator must take."""
    pitch, terminator = tile_set.pitch, tile_set.terminator
    tiles = Grid(*(last + 1 for last in max(placed)))
    rows, columns = (
        count * pitch + tile_set.overlap - tile_set.gap for count in (tiles.rows, tiles.columns)
    )
    grid = Grid(rows + (terminator.height(surplus) if terminator else 0), columns)
    refuse_above(MAX_CELLS, grid.size, "cells on the board")
    stamp_of = cache(partial(_stamp, pitch, columns))
    clues: dict[int, str] = {}
    right, below = bytearray(), bytearray()
    numbers = (int(x) for tile in tile_set.gadgets for x in tile.scene.clues.values())
    largest = max(numbers, default=0) if tile_set.renumbers else 0
    for tile_row in range(tiles.rows):
        strip = [stamp_of(placed[tile_row, column]) for column in range(tiles.columns)]
        for column, stamp in enumerate(strip):
            first, own = (tile_row * columns + column) * pitch, stamp.clues
            if tile_set.renumbers:  # no two tiles in a row or a column have the same numbers
                start = (tile_row + column) % max(tiles.rows, tiles.columns) * largest
                own = [(distance, str(int(clue) + start)) for distance, clue in own]
            clues.update([(first + distance, clue) for distance, clue in own])
        for row in range(pitch):
            right += b"".join([stamp.right[row] for stamp in strip])[:columns].ljust(columns, b"\1")
            below += b"".join([stamp.below[row] for stamp in strip])[:columns].ljust(columns, b"\1")
    if terminator:
        last_row = [point for point in placed if point[0] == tiles.rows - 1]
        drains = [at[1] * pitch + pitch // 2 for at in last_row if placed[at].port_on(Side.S)]
        footer = terminator.clues(columns, drains, surplus)
        clues |= {rows * columns + cell: clue for cell, clue in footer.items()}
    if tile_set.has_filler:
        _wall_in_rooms(placed, pitch, grid, right, below)
    walls = Walls(*(bytes(each).ljust(grid.size, b"\1")[: grid.size] for each in (right, below)))
    return tile_set.gadgets[0].board_class.from_clues(grid, clues, walls)


def _wall_in_rooms(
    placed: Mapping[Position, Gadget], pitch: int, grid: Grid, right: bytearray, below: bytearray
) -> None:
    """Filler goes on across a border only into filler, and not over the board's edge."""
    for (row, column), tile in placed.items():
        first = (row * grid.columns + column) * pitch
        for along in range(pitch):
            if column and (along, 0) in tile.cells and (along, -1) not in tile.cells:
                right[first + along * grid.columns - 1] = True
            if row and (0, along) in tile.cells and (-1, along) not in tile.cells:
                below[first + along - grid.columns] = True
    right[grid.columns - 1 :: grid.columns] = b"\1" * grid.rows
    below[-grid.columns :] = b"\1" * grid.columns
