"""Orthogonal drawings: nodes on grid points, edges on grid paths."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from gadgetry.boards.grid import Grid, Position, Side, heading


class Node(NamedTuple):
    kind: str
    number: int


Edge = tuple[Node, Node]
Gap = tuple[int, int]  # an axis, and the row or column before the gap


@dataclass
class Drawing:
    """Paths list their corners from tail to head. They meet only at nodes or straight across."""

    points: dict[Node, Position] = field(default_factory=dict)
    paths: dict[Edge, list[Position]] = field(default_factory=dict)

    def positions(self) -> Iterator[Position]:
        yield from self.points.values()
        for path in self.paths.values():
            yield from path

    @property
    def extent(self) -> Grid:
        rows, columns = zip(*self.positions(), strict=True)
        return Grid(max(rows) + 1, max(columns) + 1)

    @property
    def length(self) -> int:
        segments = (segment for path in self.paths.values() for segment in pairwise(path))
        return sum(abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in segments)

    def moved(self, move: Callable[[Position], Position]) -> "Drawing":
        points = {node: move(point) for node, point in self.points.items()}
        return Drawing(points, {edge: list(map(move, path)) for edge, path in self.paths.items()})

    def shifted(self, down: int, right: int) -> "Drawing":
        return self.moved(lambda point: (point[0] + down, point[1] + right))

    def widened(self, gaps: Collection[Gap]) -> "Drawing":
        """Put a new row or column in each gap."""
        lengths = (self.extent.rows, self.extent.columns)
        rows, columns = (
            list(accumulate((1 + ((axis, x) in gaps) for x in range(length)), initial=0))
            for axis, length in enumerate(lengths)
        )
        return self.moved(lambda point: (rows[point[0]], columns[point[1]]))

    def transposed(self) -> "Drawing":
        return self.moved(lambda point: (point[1], point[0]))

    def walk(self, edge: Edge) -> Iterator[tuple[Position, Side]]:
        return unit_steps(self.paths[edge])


def unit_steps(corners: list[Position]) -> Iterator[tuple[Position, Side]]:
    """Each unit step of a path: where it starts, and its direction."""
    for (row, column), end in pairwise(corners):
        if distance := abs(end[0] - row) + abs(end[1] - column):
            side = heading((row, column), end)
            down, right = side.step
            yield from (((row + down * n, column + right * n), side) for n in range(distance))


def corners_only(points: list[Position]) -> list[Position]:
    """The same path without repeated points and without points where it goes straight on."""
    path = [points[0], *(b for a, b in pairwise(points) if a != b)]
    triples = zip(path, path[1:], path[2:], strict=False)
    return [path[0], *(b for a, b, c in triples if heading(a, b) != heading(b, c)), path[-1]]
