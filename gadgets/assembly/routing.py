"""Finding chains of wires, bends and shifts that lead from one anchor to another."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from gadgetry.boards.grid import Position, Side, moved
from gadgetry.gadgets.assembly.joining import End, Joinery, Part
from gadgetry.gadgets.assembly.pieces import between

# A set of cells is a number with a bit for each, in rows of this length.
_STRIDE = 256
_ORIGIN = 8 * _STRIDE + 8
_FAR = 240  # beyond any row or column of a tile
Box = tuple[int, int, int, int]  # the first row and column, and the last
# An anchor's row and column, its heading, and whether the wire has negated its first value.
Pose = tuple[int, int, Side, bool]
Placed = tuple[tuple[Part, Position], ...]  # each with how far it is moved


class Cluster(NamedTuple):
    """Parts, with the bits of their solid cells and of their zones."""

    placed: Placed = ()
    solid: int = 0
    zone: int = 0
    area: int = 0

    def meets(self, other: "Cluster") -> bool:
        return bool(self.solid & other.zone or self.zone & other.solid)

    def beside(self, other: "Cluster") -> "Cluster":
        placed, area = self.placed + other.placed, self.area + other.area
        return Cluster(placed, self.solid | other.solid, self.zone | other.zone, area)

    def moved(self, by: Position) -> "Cluster":
        bits = by[0] * _STRIDE + by[1]
        solid, zone = (x << bits if bits > 0 else x >> -bits for x in (self.solid, self.zone))
        placed = tuple((part, moved(offset, by)) for part, offset in self.placed)
        return Cluster(placed, solid, zone, self.area)

    def box(self) -> Box:
        """Give the rectangle round the solid cells."""
        cells = (moved(at, offset) for part, offset in self.placed for at in part.solid)
        rows, columns = zip(*cells, strict=True)
        return min(rows), min(columns), max(rows), max(columns)


def bits_of(positions: Iterable[Position]) -> int:
    bits = (row * _STRIDE + column + _ORIGIN for row, column in positions)
    return sum(1 << bit for bit in bits if bit >= 0)


@lru_cache(maxsize=1024)
def cluster_of(part: Part) -> Cluster:
    return Cluster(((part, (0, 0)),), bits_of(part.solid), bits_of(part.zone), len(part.solid))


def gathered(placed: Placed) -> Cluster:
    return reduce(Cluster.beside, (cluster_of(part).moved(by) for part, by in placed), Cluster())


def offsets_within(inner: Box, outer: Box) -> tuple[range, range]:
    """Give how far down and how far right one box may move, to lie in the other."""
    down, right = (range(outer[i] - inner[i], outer[i + 2] - inner[i + 2] + 1) for i in (0, 1))
    return down, right


def joints_of(chain: Cluster) -> Iterator[tuple[Part, End, Part, End]]:
    """Yield each output of a part with the input that lies on it."""
    ends = [(part, end, moved(end.anchor, by)) for part, by in chain.placed for end in part.ends]
    inputs = {anchor: (part, end) for part, end, anchor in ends if not end.is_output}
    return ((part, end, *inputs[at]) for part, end, at in ends if end.is_output and at in inputs)


class _Step(NamedTuple):
    """A link as a growing chain takes it. It moves the anchor ``by`` so much, and the ``link`` has
    its near anchor at (_FAR, _FAR)."""

    near: End
    by: Position
    heading: Side
    negates: bool
    link: Cluster
    box: Box  # round its solid cells, from the near anchor


class Router:
    def __init__(self, joinery: Joinery, links: Sequence[Part]) -> None:
        self._joinery = joinery
        self.effort = 0  # how many poses it has reached in all
        distinct: dict[object, _Step] = {}
        for part in links:
            for near, far in (part.ends, part.ends[::-1]):
                link = cluster_of(part).moved(between(near.anchor, (_FAR, _FAR)))
                top, left, bottom, right = (x - _FAR for x in link.box())
                by, box = between(near.anchor, far.anchor), (top, left, bottom, right)
                step = _Step(near, by, far.heading, part.negates, link, box)
                distinct.setdefault((near.is_output, near.heading, *step[1:4], link.solid), step)
        self._steps = list(distinct.values())

    def _steps_after(self, last: Part | None, heading: Side, is_backward: bool) -> Iterator[_Step]:
        for step in self._steps:
            if (step.near.heading, step.near.is_output) == (heading, is_backward):
                part = step.link.placed[0][0]
                pair = last and ((part, last) if is_backward else (last, part))
                if not (pair and self._joinery.has_failed(*pair)):
                    yield step

    def chains(
        self, start: Pose, is_backward: bool, bounds: Box, first: Cluster
    ) -> Iterator[tuple[Pose, Cluster]]:
        """Yield each pose that a chain can reach, with the smallest such chain beside the first
        cluster. It is Dijkstra's method, and its inner loop takes most of an assembly's time."""

        @cache
        def choices(last: Part | None, heading: Side) -> list[tuple[range, range, _Step]]:
            steps = self._steps_after(last, heading, is_backward)
            return [(*offsets_within(step.box, bounds), step) for step in steps]

        order, least = count(), {start: first.area}
        waiting: list[tuple[int, int, Pose, Cluster, Part | None]]
        waiting = [(first.area, next(order), start, first, None)]
        while waiting:
            area, _, pose, chain, last = heappop(waiting)
            if area > least[pose]:
                continue
            self.effort += 1
            yield pose, chain
            row, column, heading, is_negated = pose
            bits = _FAR * _STRIDE + _FAR - row * _STRIDE - column
            for rows, columns, (near, by, onward, negates, link, _) in choices(last, heading):
                if row not in rows or column not in columns:
                    continue
                reached = (row + by[0], column + by[1], onward, is_negated != negates)
                if (grown := area + link.area) >= least.get(reached, grown + 1):
                    continue
                solid, zone = link.solid >> bits, link.zone >> bits
                if not (solid & chain.zone or zone & chain.solid):
                    least[reached], part = grown, link.placed[0][0]
                    placed = (*chain.placed, (part, between(near.anchor, (row, column))))
                    longer = Cluster(placed, solid | chain.solid, zone | chain.zone, grown)
                    heappush(waiting, (grown, next(order), reached, longer, part))
