"""Rectangular grids. A cell is its index in reading order, which keeps large boards cheap."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress, count
from typing import NamedTuple

Position = tuple[int, int]


class Side(IntEnum):
    """A compass direction. The values are bits, so that a set of sides is a small number."""

    N = 1
    E = 2
    S = 4
    W = 8

    @property
    def step(self) -> Position:
        return _STEPS[self]

    @property
    def opposite(self) -> "Side":
        return _OPPOSITES[self]

    @staticmethod
    def along(step: Position) -> "Side":
        """The direction of a horizontal or vertical step of any length."""
        down, right = step
        return _SIDES_BY_STEP[(down > 0) - (down < 0), (right > 0) - (right < 0)]


SIDES = tuple(Side)
_STEPS = {Side.N: (-1, 0), Side.E: (0, 1), Side.S: (1, 0), Side.W: (0, -1)}
_OPPOSITES = {Side.N: Side.S, Side.E: Side.W, Side.S: Side.N, Side.W: Side.E}
_SIDES_BY_STEP = {step: side for side, step in _STEPS.items()}


@dataclass(frozen=True)
class Grid:
    rows: int
    columns: int

    @property
    def size(self) -> int:
        return self.rows * self.columns

    def position(self, cell: int) -> Position:
        """Row and column, counted from 0."""
        return divmod(cell, self.columns)

    def place(self, cell: int) -> Position:
        """Row and column as users count them, from 1."""
        row, column = divmod(cell, self.columns)
        return row + 1, column + 1

    def cell_at(self, row: int, column: int) -> int | None:
        inside = 0 <= row < self.rows and 0 <= column < self.columns
        return row * self.columns + column if inside else None

    def beside(self, cell: int, side: Side) -> int | None:
        row, column = divmod(cell, self.columns)
        down, right = _STEPS[side]
        return self.cell_at(row + down, column + right)

    def border(self, side: Side) -> range:
        """The cells along one side."""
        if side in (Side.N, Side.S):
            first = 0 if side is Side.N else self.size - self.columns
            return range(first, first + self.columns)
        return range(0 if side is Side.W else self.columns - 1, self.size, self.columns)

    def ray(self, cell: int, side: Side) -> range:
        """The cells in this direction, from the next one to the board's edge."""
        row, column = self.position(cell)
        counts = (row, self.columns - 1 - column, self.rows - 1 - row, column)
        step = side.step[0] * self.columns + side.step[1]
        return range(cell + step, cell + step * (counts[SIDES.index(side)] + 1), step)

    def rows_and_columns(self) -> list[range]:
        rows = [range(first, first + self.columns) for first in self.border(Side.W)]
        return rows + [range(first, self.size, self.columns) for first in self.border(Side.N)]

    def blocks(self) -> Iterator[tuple[int, int, int, int]]:
        """The cells of each 2 x 2 block, in reading order."""
        for cell in range(self.size - self.columns):
            if (cell + 1) % self.columns:
                yield cell, cell + 1, cell + self.columns, cell + self.columns + 1

    def neighbours(self, cell: int) -> list[int]:
        columns = self.columns
        column = cell % columns
        found = [cell - columns] if cell >= columns else []
        if column:
            found.append(cell - 1)
        if column + 1 < columns:
            found.append(cell + 1)
        if cell + columns < self.rows * columns:
            found.append(cell + columns)
        return found


class Symmetry(NamedTuple):
    """An optional left-right mirror, followed by quarter turns clockwise."""

    mirrored: bool = False
    turns: int = 0

    def side(self, side: Side) -> Side:
        index = SIDES.index(side)
        return SIDES[((-index if self.mirrored else index) + self.turns) % 4]

    def position(self, grid: Grid, position: Position) -> Position:
        (row, column), rows, columns = position, grid.rows, grid.columns
        if self.mirrored:
            column = columns - 1 - column
        for _ in range(self.turns):
            row, column, rows, columns = column, rows - 1 - row, columns, rows
        return row, column

    def __str__(self) -> str:
        parts = ["mirrored"] if self.mirrored else []
        if self.turns:
            parts.append(f"turned {90 * self.turns}°")
        return " and ".join(parts) or "as drawn"


SYMMETRIES = {
    "none": (Symmetry(),),
    "mirror": (Symmetry(), Symmetry(mirrored=True)),
    "rotations": tuple(Symmetry(False, turns) for turns in range(4)),
    "all": tuple(Symmetry(mirrored, turns) for mirrored in (False, True) for turns in range(4)),
}


def moved(position: Position, by: Position) -> Position:
    return position[0] + by[0], position[1] + by[1]


def heading(start: Position, end: Position) -> Side:
    return Side.along((end[0] - start[0], end[1] - start[1]))


def where(flags: Iterable[object]) -> Iterator[int]:
    """The indices of the true items."""
    return compress(count(), flags)


def components(positions: Iterable[Position]) -> Iterator[list[Position]]:
    """The groups that hang together by their sides, each in reading order."""
    unvisited = set(positions)
    for first in sorted(unvisited):
        if first in unvisited:
            unvisited.remove(first)
            group = [first]
            for position in group:
                beside = unvisited.intersection(moved(position, step) for step in _SIDES_BY_STEP)
                unvisited -= beside
                group += beside
            yield sorted(group)
