"""Lines of sight on a whole board, where the clues are known, with few variables or none."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from gadgetry.boards.grid import Grid, Side
from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.model import language as words
from gadgetry.encoders.model.facts import Facts
from gadgetry.encoders.model.language import STEPS, Fact, Kind, Proposition, Sight, position_of

_LONGEST_VIEW = 12  # literals, beyond which one variable stands for them


class InLine:
    """Finds the spots that hold a clue or a mark in one direction, without a look at the rest."""

    def __init__(self, side: Side, held: Iterable[tuple[int, object]]) -> None:
        self._axis, self._sign = int(side in (Side.N, Side.S)), sum(side.step)
        self._lines: defaultdict[tuple[int, object], list[int]] = defaultdict(list)
        for spot, thing in held:
            self._lines[position_of(spot)[self._axis], thing].append(spot * self._sign)
        for line in self._lines.values():
            line.sort()

    def ahead(self, spot: int, thing: object) -> Iterator[int]:
        """From this spot on, the nearest first."""
        line = self._lines.get((position_of(spot)[self._axis], thing), [])
        for index in range(bisect_left(line, spot * self._sign), len(line)):
            yield line[index] * self._sign


def wanted_clue(sight: Sight) -> str | None:
    """The clue that each target has, if there is one and nothing blocks the sight."""
    parts = sight.target.parts if isinstance(sight.target, words.AllOf) else [sight.target]
    for part in parts if sight.clear == words.Cell().exists else ():
        match part:
            case Fact(0, Kind.CLUE, str() as clue):
                return clue
    return None


def sees_among(
    facts: Facts, spots: Iterable[int], table: dict[int, int], target: dict[int, int]
) -> int:
    """Whether any of these spots in a line is a target. The table keeps that for each of them."""
    way, seen = [], FALSE
    for near in spots:
        if near in table:
            seen = table[near]
            break
        way.append(near)
    for near in reversed(way):
        seen = table[near] = -facts.both(-target[near], -seen)
    return seen


def _is_known(proposition: Proposition) -> bool:
    """Whether the board alone decides it."""
    if isinstance(proposition, words.AllOf):
        return all(map(_is_known, proposition.parts))
    if isinstance(proposition, words.Not):
        return _is_known(proposition.inner)
    return isinstance(proposition, Fact) and proposition.kind in (
        Kind.EXISTS,
        Kind.CLUE,
        Kind.JOINED,
    )


def fixed_sight(fact: Fact) -> Sight | None:
    """The fact's line of sight, if it starts at a rule's own cell and only the board blocks it."""
    sight = fact.detail
    if isinstance(sight, Sight) and fact.spot == STEPS[sight.side] and _is_known(sight.clear):
        return sight if words.is_false_off_the_board(fact) else None
    return None


def _lines(grid: Grid, side: Side) -> list[slice]:
    """The rows or the columns, each from the board's edge on this side."""
    step = -side.step[0] * grid.columns - side.step[1]
    length = step * (grid.rows if side.step[0] else grid.columns)
    return [slice(a, a + length if a + length >= 0 else None, step) for a in grid.border(side)]


def views(facts: Facts, side: Side, targets: list[int], clear: list[int]) -> list[tuple[int, ...]]:
    """For each cell, literals of which one is true just if it sees a target."""
    found: list[tuple[int, ...]] = [()] * len(targets)
    for line in _lines(facts.scene.grid, side):
        along, seen = [], tuple[int, ...]()
        for target, is_clear in zip(targets[line], clear[line], strict=True):
            along.append(seen)
            if is_clear == FALSE:
                seen = () if target == FALSE else (target,)
            elif target != FALSE:
                seen += (target,)
                if len(seen) > _LONGEST_VIEW:
                    seen = (-facts.conjunction(-literal for literal in seen),)
        found[line] = along
    return found


def stretches(grid: Grid, side: Side, targets: list[int], clear: list[int]) -> list[list[int]]:
    """The groups of targets that all see each other, in this direction and the opposite one."""
    groups: list[list[int]] = []
    for line in _lines(grid, side):
        groups.append(group := [])
        for target, is_clear in zip(targets[line], clear[line], strict=True):
            if target != FALSE:
                group.append(target)
            if is_clear == FALSE:
                groups.append(group := [] if target == FALSE else [target])
    return [group for group in groups if len(group) > 1]
