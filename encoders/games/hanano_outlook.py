"""Telling, from where Hanano's pieces could get to at best, that a stone can never bloom.

Ignoring all other pieces, a piece's anchor can go left, right and down through open cells. It goes
up only when a stone with a vertical arrow blooms, and then by one row. So all that matters is the
stretch of its row that it is in: its *region*, named by its first cell.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple


class Shape(NamedTuple):
    """Parts are offsets from the anchor, with a flower's colour or 0. Only a bud has an arrow."""

    parts: tuple[tuple[int, int], ...]
    arrow: int
    colour: int
    narrow: bool


def _bits(flags: Iterable[object]) -> int:
    return int("".join("01"[bool(flag)] for flag in flags)[::-1], 2)


class Outlook:
    """Sets of cells are bits of an integer, with a plane of them for each colour."""

    def __init__(self, free: Sequence[bool], fixed_flowers: Sequence[int], width: int) -> None:
        self._free, self._width, self._plane = _bits(free), width, len(free)
        self._near_fixed = self._around(
            sum(
                _bits(map(colour.__eq__, fixed_flowers)) << colour * self._plane
                for colour in set(fixed_flowers) - {0}
            )
        )
        self._reach = cache(self._find_reach)
        self._near = cache(self._find_near)

    def _around(self, cells: int) -> int:
        return cells << 1 | cells >> 1 | cells << self._width | cells >> self._width

    def _find_reach(self, region: int, lifts: int) -> int:
        reached, seen = 1 << region, 0
        for lift in range(lifts + 1):
            if lift:
                reached |= reached << self._width & self._free
            if reached == seen:
                break
            while reached != seen:
                seen = reached
                reached |= (reached << 1 | reached >> 1 | reached >> self._width) & self._free
        return reached

    def _find_near(self, region: int, offset: int, colour: int, lifts: int) -> int:
        """The cells beside wherever a flower at this offset from an anchor can get to."""
        anchors = self._reach(region, lifts)
        cells = anchors << offset if offset > 0 else anchors >> -offset
        return self._around(cells & self._free) << colour * self._plane

    def buds_left(self, shapes: Sequence[Shape], codes: Sequence[int]) -> int | None:
        """The number of stones still to bloom, or None if they cannot all do so in any order."""
        flowers: list[tuple[int, int, int]] = []
        waiting: list[tuple[int, int, int]] = []
        for shape, code in zip(shapes, codes, strict=True):
            bloomed, region = divmod(code, self._plane)
            flowers += [(region, *part) for part in shape.parts if part[1]]
            if shape.arrow:
                (flowers if bloomed else waiting).append((region, shape.arrow, shape.colour))
        count, lifts = len(waiting), 0
        while waiting:
            near = self._near_fixed
            for flower in flowers:
                near |= self._near(*flower, lifts)
            able = [
                bud for bud in waiting if self._reach(bud[0], lifts) << bud[2] * self._plane & near
            ]
            if not able:
                return None
            waiting = [bud for bud in waiting if bud not in able]
            flowers += able
            lifts += sum(abs(arrow) == self._width for _, arrow, _ in able)
        return count
