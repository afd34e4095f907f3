"""Proofs that each tile keeps its claim, wherever the crossbar puts it."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from gadgetry.boards.grid import Position, Side, moved
from gadgetry.theorems.errors import NoProof
from gadgetry.theorems.pencil.conditions import Condition, cubes, every, some
from gadgetry.theorems.pencil.crossbar import MIDDLE, PORTS, needs, neighbourhoods
from gadgetry.theorems.pencil.puzzles import Formalised
from gadgetry.theorems.pencil.resolution import Clause, Resolved, Step, refute
from gadgetry.theorems.pencil.windows import Room, Unsettled, View, Windows, by_middle, shape_of

# A given clause follows from the rule of a cell, from that of a room, or from a broken claim.
Reason = tuple[Position | None, Room | None]
# How far outside the tile rules are taken, and how many clauses one count may have.
_EFFORTS = ((1, 100), (3, 5000))


class Refutation(NamedTuple):
    """That the middle tile breaks its claim is impossible. Given steps index the ``reasons``."""

    steps: list[Step]
    reasons: list[Reason]

    @property
    def rooms(self) -> list[Room]:
        given = (step.origin for step in self.steps if not isinstance(step.origin, Resolved))
        return list(dict.fromkeys(filter(None, (self.reasons[index][1] for index in given))))


def _claim(puzzle: Formalised, windows: Windows, view: View) -> Condition:
    window, signals, side = windows.of(view), puzzle.signals, windows.side
    tile = view[MIDDLE][0].tile

    def holds(port: Side) -> Condition:
        if port in (Side.E, Side.S):
            return window.condition(signals[tile][port], True, (side, side))
        down, right = port.step
        across = dict.fromkeys(
            signals[x.tile][port.opposite] for x in view[MIDDLE + 3 * down + right]
        )
        corner = (side + down * side, side + right * side)
        return every(window.condition(signal, False, corner) for signal in across)

    return every(some(map(holds, group)) for group in needs(tile))


def _breaches(
    puzzle: Formalised, windows: Windows, view: View, margin: int
) -> Iterator[tuple[Reason, Condition]]:
    window = windows.of(view)
    yield (None, None), _claim(puzzle, windows, view)
    for cell in windows.middle(margin):
        if clues := window.clues(cell):
            for rule in puzzle.at_cell(*clues):
                yield (cell, None), window.condition(rule, False, cell)
    for room in window.rooms(windows.middle(margin)) if puzzle.has_rooms else ():
        for rule in puzzle.in_room(shape_of(room), window.clues(room[0])):
            yield (None, room), window.condition(rule, False, room[0])


def _refutation(puzzle: Formalised, windows: Windows, view: View) -> Refutation:
    for margin, limit in _EFFORTS:
        clauses: dict[frozenset[tuple[Position, int]], Reason] = {}
        for reason, breach in _breaches(puzzle, windows, view, margin):
            for cube in cubes(breach, limit):
                clause = ((cell, windows.ones ^ mask) for cell, mask in cube.items())
                clauses.setdefault(frozenset(literal for literal in clause if literal[1]), reason)
        listed: list[Clause] = [dict(sorted(clause)) for clause in clauses]
        if steps := refute(listed, windows.ones):
            return Refutation(steps, list(clauses.values()))
    # The trouble is most likely across a port.
    middle, ports = 3 * windows.side // 2, PORTS[view[MIDDLE][0].tile]
    varied = (x.step for x in ports if len(view[MIDDLE + 3 * x.step[0] + x.step[1]]) > 1)
    raise Unsettled(moved((middle, middle), next(varied, (0, 0))))


def tight_views(puzzle: Formalised, windows: Windows) -> Iterator[tuple[View, Refutation]]:
    for piece, group in by_middle(neighbourhoods(solved=False)).items():
        try:
            if needs(piece.tile):
                yield from windows.settled(group, partial(_refutation, puzzle, windows))
        except Unsettled:
            name = windows.tiling.describe(piece)
            raise NoProof(f"no proof was found that {name} cannot forge a true literal") from None
