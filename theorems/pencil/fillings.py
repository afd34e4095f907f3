"""Marks for each piece that fit wherever the crossbar puts it, found by one SAT call."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from pysat.card import CardEnc, EncType
from pysat.solvers import Cadical195

from gadgetry.boards.grid import Position
from gadgetry.theorems.errors import Beyond, NoProof
from gadgetry.theorems.pencil.conditions import AtLeast, Condition, Within, cells_of, is_met
from gadgetry.theorems.pencil.crossbar import MIDDLE, OFF, Neighbourhood, Piece, neighbourhoods
from gadgetry.theorems.pencil.puzzles import Formalised
from gadgetry.theorems.pencil.rules import Rule
from gadgetry.theorems.pencil.windows import (
    Room,
    Unsettled,
    View,
    Window,
    Windows,
    by_middle,
    shape_of,
    view_of,
)

# A piece's marks. A cell that is left out has none.
Fillings = Mapping[Piece, Mapping[Position, int]]


class Kept(NamedTuple):
    """In the view, these cells of the middle tile keep the rules, and so do their rooms."""

    view: View
    cells: Sequence[Position]
    rooms: Sequence[Room]


def _demands(
    puzzle: Formalised, window: Window, cells: Sequence[Position]
) -> Iterator[tuple[Position, Condition]]:
    """Say what the rules ask of the cells and their rooms, each with the cell where they ask it."""
    for cell in cells:
        for rule in puzzle.at_cell(*window.clues(cell)):
            yield cell, window.condition(rule, True, cell)
    for room in window.rooms(cells) if puzzle.has_rooms else ():
        for rule in puzzle.in_room(shape_of(room), window.clues(room[0])):
            yield room[0], window.condition(rule, True, room[0])


class _Search:
    def __init__(self, puzzle: Formalised, windows: Windows) -> None:
        self._puzzle, self._windows = puzzle, windows
        self._clauses: list[list[int]] = []
        self._variables = count(1)
        self._false = next(self._variables)
        self._marks: defaultdict[tuple[Piece, Position], dict[int, int]] = defaultdict(dict)
        pieces = by_middle(neighbourhoods(solved=True))
        self._is_used = {piece: next(self._variables) for piece in pieces}
        self._stated: set[object] = set()
        self._far_reaching: dict[Piece, Rule] = {}

    def add(self, near: Neighbourhood) -> None:
        windows, piece = self._windows, near[MIDDLE]
        window, corner = windows.of(view_of([near])), (windows.side, windows.side)
        conditions = [
            condition for _, condition in _demands(self._puzzle, window, windows.middle())
        ]
        for side, signal in self._puzzle.signals[piece.tile].items():
            conditions.append(window.condition(signal, side in piece.held, corner))
        if window.far_reaching:
            self._far_reaching[piece] = window.far_reaching
        for condition in conditions:
            places = sorted({windows.locate(cell)[0] for cell in cells_of(condition)})
            key = (piece, condition, *(near[place] for place in places))
            if key not in self._stated:
                self._stated.add(key)
                self._require(condition, near, -self._is_used[piece])

    def _has(self, near: Neighbourhood, cell: Position, mark: int) -> int:
        place, at = self._windows.locate(cell)
        if near[place].tile == OFF:
            return self._false
        marks = self._marks[near[place], at]
        return marks.get(mark) or marks.setdefault(mark, next(self._variables))

    def _clauses_of(self, within: Within, near: Neighbourhood) -> list[list[int]]:
        """A cell has the mark 0 if it has no other, so most marks need no variable."""
        may_be_empty = within.mask & 1
        marks = (n for n in range(1, self._windows.top) if within.mask >> n & 1 != may_be_empty)
        literals = [self._has(near, within.cell, mark) for mark in marks]
        return [[-literal] for literal in literals] if may_be_empty else [literals]

    def _literal(self, condition: Within | AtLeast, near: Neighbourhood) -> int:
        """Give one that implies the condition."""
        if isinstance(condition, Within):
            match self._clauses_of(condition, near):
                case [[literal]]:
                    return literal
        helper = next(self._variables)
        self._require(condition, near, -helper)
        return helper

    def _require(self, condition: Condition, near: Neighbourhood, unless: int) -> None:
        clauses: list[list[int]] = []
        if isinstance(condition, bool):
            clauses = [] if condition else [[]]
        elif isinstance(condition, Within):
            clauses = self._clauses_of(condition, near)
        elif condition.amount == len(condition.parts):
            for part in condition.parts:
                self._require(part, near, unless)
        elif condition.amount == 1:
            clauses = [[self._literal(part, near) for part in condition.parts]]
        else:
            unmet = [-self._literal(part, near) for part in condition.parts]
            clauses = self._at_most(len(unmet) - condition.amount, unmet)
        self._clauses += [[unless, *clause] for clause in clauses]

    def _at_most(self, amount: int, literals: list[int]) -> list[list[int]]:
        top = next(self._variables)
        encoded = CardEnc.atmost(literals, amount, top_id=top, encoding=EncType.seqcounter)
        for _ in range(encoded.nv - top):
            next(self._variables)
        return list(encoded.clauses)

    def solve(self) -> Fillings:
        for marks in self._marks.values():
            self._clauses += self._at_most(1, list(marks.values())) if len(marks) > 1 else []
        with Cadical195(bootstrap_with=[[-self._false], *self._clauses]) as solver:
            if not solver.solve(list(self._is_used.values())):
                raise self._failure(solver)
            true = set(solver.get_model())
        fillings: dict[Piece, dict[Position, int]] = {piece: {} for piece in self._is_used}
        for (piece, at), marks in self._marks.items():
            fillings[piece].update((at, mark) for mark in marks if marks[mark] in true)
        return fillings

    def _failure(self, solver: Cadical195) -> Beyond | NoProof:
        core = set(solver.get_core())
        blamed = [piece for piece, used in self._is_used.items() if used in core]
        for piece in list(blamed):
            if not solver.solve([self._is_used[other] for other in blamed if other != piece]):
                blamed.remove(piece)
        for piece in filter(self._far_reaching.__contains__, blamed):
            rule = self._puzzle.describe(self._far_reaching[piece])
            return Beyond(f"{rule} looks past the neighbouring tiles")
        names = " and ".join(map(self._windows.tiling.describe, blamed))
        if len(blamed) == 1:
            return NoProof(f"no filling was found for {names}")
        return NoProof(f"no fillings that fit together were found for {names}")


def find_fillings(puzzle: Formalised, windows: Windows) -> Fillings:
    search = _Search(puzzle, windows)
    for near in neighbourhoods(solved=True):
        search.add(near)
    return search.solve()


def covering(
    windows: Windows,
    group: Sequence[Neighbourhood],
    rooms_if_kept: Callable[[Sequence[Position], View], Sequence[Room]],
) -> Iterator[Kept]:
    """Cover the middle cells of neighbourhoods that have one middle piece.

    Most cells need only the view of them all, so Lean checks those just once.
    """
    widest, easy, hard = view_of(group), [], []
    for cell in windows.middle():
        try:
            rooms_if_kept([cell], widest)
            easy.append(cell)
        except Unsettled:
            hard.append(cell)
    yield Kept(widest, easy, rooms_if_kept(easy, widest))
    for view, rooms in windows.settled(group, partial(rooms_if_kept, hard)) if hard else ():
        yield Kept(view, hard, rooms)


def kept_views(puzzle: Formalised, windows: Windows, fillings: Fillings) -> Iterator[Kept]:
    def known(view: View, cell: Position) -> int:
        place, at = windows.locate(cell)
        return sum({1 << fillings.get(piece, {}).get(at, 0) for piece in view[place]})

    @cache
    def is_met_in(view: View, condition: Condition) -> bool:
        return is_met(condition, cache(partial(known, view)))

    def rooms_if_kept(cells: Sequence[Position], view: View) -> Sequence[Room]:
        window = windows.of(view)
        for cell, condition in _demands(puzzle, window, cells):
            if not is_met_in(view, condition):
                raise Unsettled(cell)
        return window.rooms(cells) if puzzle.has_rooms else []

    for group in by_middle(neighbourhoods(solved=True)).values():
        yield from covering(windows, group, rooms_if_kept)
