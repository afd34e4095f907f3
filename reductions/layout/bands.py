"""Tiles under each other, with wires that run down and jog sideways to meet them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from gadgetry.boards.grid import Grid, Position

_APART = 2  # wires have a wall between them, and a jog has a floor


class Block(NamedTuple):
    """A tile that takes the wires from ``first`` on. Its ports are given by their columns."""

    size: Grid
    entrances: Sequence[int]
    exits: Sequence[int]
    first: int


@dataclass
class Wire:
    """From the cell under an exit to the cell above an entrance, by its corners."""

    source: tuple[int, int]  # a block and its exit
    corners: list[Position]
    goal: tuple[int, int] = (-1, -1)

    @property
    def column(self) -> int:
        return self.corners[-1][1]


@dataclass
class Bands:
    corners: list[Position] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)
    size: Grid = field(default=Grid(0, 0))


def _jog_levels(before: Sequence[int], after: Sequence[int]) -> dict[int, int]:
    """A wire jogs below its neighbour if that has to get out of its way first."""
    levels: dict[int, int] = {}
    for step, order in ((-1, range(len(before))), (1, reversed(range(len(before))))):
        for index in (i for i in order if (after[i] - before[i]) * step > 0):
            ahead = index + step
            waits = ahead in levels and (before[ahead] - after[index]) * step < _APART
            levels[index] = levels[ahead] + 1 if waits else 0
    return levels


def _columns(before: Sequence[int], block: Block, left: int) -> list[int]:
    """Where each wire must be, for the block to start at this column."""

    def pushed(columns: Iterable[int], edge: int, step: int) -> Iterator[int]:
        pick = max if step > 0 else min
        places = accumulate(columns, lambda last, at: pick(at, last + _APART * step), initial=edge)
        next(places)
        return places

    lefts = list(pushed(reversed(before[: block.first]), left + 1, -1))[::-1]
    rights = pushed(before[block.first + len(block.entrances) :], left + block.size.columns - 2, 1)
    return [*lefts, *(left + column for column in block.entrances), *rights]


def _best_column(before: Sequence[int], block: Block, width: int) -> int:
    others = len(before) - block.first - len(block.entrances)
    lowest, highest = _APART * block.first, width - block.size.columns - _APART * others
    near = before[max(0, block.first - 1) : block.first + len(block.entrances) + 1]
    preferred = [at + shift for at in near for shift in (1, -block.size.columns)]
    preferred += [before[block.first + i] - column for i, column in enumerate(block.entrances)]

    def cost(left: int) -> tuple[int, int, int]:
        after = _columns(before, block, left)
        walked = sum(abs(new - old) for new, old in zip(after, before, strict=True))
        return max(_jog_levels(before, after).values(), default=-1), walked, left

    return min({min(max(at, lowest), highest) for at in preferred or [width // 3]}, key=cost)


def lay_bands(blocks: Sequence[Block]) -> Iterator[Bands]:
    """Yield the layout after each block, so that one that grows too large can be stopped."""
    most = max(accumulate(len(block.exits) - len(block.entrances) for block in blocks))
    width = _APART * most + 2 * max(block.size.columns for block in blocks)
    bands, live, row = Bands(), list[Wire](), 0
    for number, block in enumerate(blocks):
        before = [wire.column for wire in live]
        left = _best_column(before, block, width)
        after = _columns(before, block, left)
        levels = _jog_levels(before, after)
        for index, level in levels.items():
            at = row + _APART * level
            live[index].corners += [(at, before[index]), (at, after[index])]
        row += _APART * (max(levels.values()) + 1) if levels else bool(live)
        taken = slice(block.first, block.first + len(block.entrances))
        for entrance, wire in enumerate(live[taken]):
            wire.corners.append((row - 1, wire.column))
            wire.goal = (number, entrance)
        bands.corners.append((row, left))
        row += block.size.rows
        made = [Wire((number, i), [(row, left + column)]) for i, column in enumerate(block.exits)]
        live[taken] = made
        bands.wires += made
        right = max([left + block.size.columns, *(column + _APART for column in after)])
        bands.size = Grid(row, max(bands.size.columns, right))
        yield bands
