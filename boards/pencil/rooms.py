"""A grid divided into rooms and black cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import ne
from typing import NamedTuple, Self

from gadgetry.boards.grid import Grid, where
from gadgetry.support.packed_lists import PackedLists

BLACK = -1
_LARGE = 250_000  # cells, from which the lists of members would take most of the memory


class Walls(NamedTuple):
    """For each cell, whether a wall stands to its right and below it."""

    right: Sequence[int]
    below: Sequence[int]

    @classmethod
    def between(cls, grid: Grid, labels: Sequence[object]) -> Self:
        """Walls wherever two neighbours' labels differ, and along the edge."""
        right = bytearray(map(ne, labels, labels[1:])) + b"\1"
        right[grid.columns - 1 :: grid.columns] = b"\1" * grid.rows
        below = bytes(map(ne, labels, labels[grid.columns :])) + b"\1" * grid.columns
        return cls(bytes(right), below)


@dataclass(frozen=True)
class Rooms:
    """Rooms are numbered by their first cell, so equal divisions compare equal."""

    of_cell: list[int] = field(repr=False)
    members: Sequence[list[int]] = field(repr=False, compare=False)

    @classmethod
    def enclosed(cls, grid: Grid, walls: Walls, white: Iterable[object]) -> Self:
        """Find the rooms. The walls must close the right and the bottom edge."""
        columns = grid.columns
        right, below = walls
        unvisited = bytearray(map(bool, white))
        of_cell = [BLACK] * grid.size
        members: list[list[int]] | PackedLists = PackedLists() if grid.size > _LARGE else []
        for first in where(unvisited):
            room = len(members)
            cells = [first]
            unvisited[first] = False
            for cell in cells:
                of_cell[cell] = room
                # A negative index wraps round to the closed edge, so it needs no test.
                # The four sides are written out, as a loop over them takes twice as long.
                if not right[cell] and unvisited[other := cell + 1]:
                    unvisited[other] = False
                    cells.append(other)
                if not right[other := cell - 1] and unvisited[other]:
                    unvisited[other] = False
                    cells.append(other)
                if not below[cell] and unvisited[other := cell + columns]:
                    unvisited[other] = False
                    cells.append(other)
                if not below[other := cell - columns] and unvisited[other]:
                    unvisited[other] = False
                    cells.append(other)
            cells.sort()
            members.append(cells)
        return cls(of_cell, members)

    @classmethod
    def within(cls, grid: Grid, walls: Walls) -> Self:
        """The rooms of a board that has no black cells."""
        return cls.enclosed(grid, walls, b"\1" * grid.size)

    def black_cells(self) -> list[int]:
        return list(where(map(BLACK.__eq__, self.of_cell)))

    def walls(self, grid: Grid) -> Walls:
        """The walls round every room and round every single black cell."""
        labels = [~cell if room == BLACK else room for cell, room in enumerate(self.of_cell)]
        return Walls.between(grid, labels)

    def tokens(self, black: str) -> list[str]:
        names = [*map(str, range(len(self.members))), black]
        return list(map(names.__getitem__, self.of_cell))
