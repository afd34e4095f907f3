"""Gadget pictures of rooms: touching cells with the same letter are one room."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from gadgetry.boards.grid import Grid
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.gadgets.pencil.gadget import Gadget


class RoomCell(NamedTuple):
    token: str
    wall_right: bool = True
    wall_below: bool = True


def room_cells(grid: Grid, tokens: Sequence[str], labels: Sequence[object]) -> list[RoomCell]:
    right, below = Walls.between(grid, labels)
    return list(map(RoomCell, tokens, map(bool, right), map(bool, below)))


def walls_of(grid: Grid, cells: Sequence[RoomCell]) -> Walls:
    right = bytearray(map(attrgetter("wall_right"), cells))
    below = bytearray(map(attrgetter("wall_below"), cells))
    right[grid.columns - 1 :: grid.columns] = b"\1" * grid.rows
    below[-grid.columns :] = b"\1" * grid.columns
    return Walls(right, below)


def room_of(gadget: Gadget, cell: int) -> list[int]:
    room = [cell]
    for member in room:
        beside = gadget.neighbours(member)
        room += [c for c in beside if gadget.tokens[c] == gadget.tokens[cell] and c not in room]
    return room
