"""Compiling a board that is to be solved. It may be large, so its size is checked first, and each
pattern is stamped on all its spots at once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import starmap
from operator import eq
from typing import Any

from gadgetry.boards.grid import Side
from gadgetry.boards.pencil.board import Board
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.model import language as words
from gadgetry.encoders.model.compiler import Compiler, Feature
from gadgetry.encoders.model.connectivity import cell_graph
from gadgetry.encoders.model.counting import HELPER
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import STEPS, Cell, Different, Kind, NoRepeat, position_of
from gadgetry.encoders.model.model import Marks, Model, Rule, Scope
from gadgetry.encoders.model.pattern import Dialect, Pattern, different, forbidden
from gadgetry.encoders.options import EncodingOptions
from gadgetry.support.errors import InputError
from gadgetry.support.limits import (
    MAX_MODEL_CELLS,
    MAX_MODEL_CLAUSES,
    MAX_NUMBERED_ROOM,
    refuse_above,
)

_FEW_SPOTS = 8
_NOWHERE = -1  # a spot off the board, for a conflict that no one cell is to blame for


class _InLine:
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


class WholeBoard(Compiler):
    def __init__(self, model: Model, board: Board, options: EncodingOptions) -> None:
        refuse_above(MAX_MODEL_CELLS, board.size, f"cells for the model of {board.puzzle}")
        if model.kind is Marks.NUMBERS and model.rooms_of(board) is None:
            raise InputError(f"the model of {board.puzzle} has Marks.NUMBERS, which need rooms")
        super().__init__(model, Scene.of(model, board), options.at_most_one)
        self.cnf.expect(board.size * len(model.marks))
        if model.kind is Marks.NUMBERS:
            self._expect_numbers(options.infers)
        self._compared_rooms: set[tuple[object, ...]] = set()
        self._infers = options.infers
        # Filling a table at once takes a fraction of the time of filling it on demand.
        self.exists.update(dict.fromkeys(self.scene.cells, TRUE))
        self.table(Kind.CLUE).update(dict.fromkeys(self.scene.cells, FALSE))
        self.table(Kind.CLUE).update(dict.fromkeys(self.scene.clues, TRUE))

    def first_dialect(self, at_most_one: str) -> Dialect:
        return super().first_dialect(at_most_one)._replace(leaves_marks=True, largest_room=0)

    def _expect_numbers(self, infers: bool) -> None:
        """A room may be of any size if most of its numbers are given, and no rule is per mark."""
        is_per_mark = any(rule.scope is Scope.MARK for rule in self.model.rules)
        given = {spot for spot, marks in self.given.items() if True in marks.values()}
        variables = 0
        for room in self.scene.rooms:
            empty = len(room) - (0 if is_per_mark else len(given.intersection(room)))
            refuse_above(MAX_NUMBERED_ROOM, empty, "cells in a room of numbers")
            variables += empty * (empty if infers else len(room))
        self.cnf.expect(variables)

    def rooms_at(self, spot: int) -> list[tuple[int, Sequence[int]]]:
        return [(TRUE, self.room_of[spot])] if spot in self.room_of else []

    def stamp_deferred(
        self, constraint: words.Constraint, spot: int, unless: tuple[int, ...]
    ) -> None:
        if TRUE in unless:
            return
        if isinstance(constraint, words.RoomsDiffer):
            self._compare_rooms(constraint, spot, unless)
        elif isinstance(constraint, words.ConnectedWithin):
            is_asked = self.conjunction(-excuse for excuse in unless)
            is_member = self.table_of(constraint.member)
            spots = (spot + offset for (offset,) in constraint.cells)
            self.graphs.append(cell_graph({s: self.both(is_asked, is_member[s]) for s in spots}))
        else:
            super().stamp_deferred(constraint, spot, unless)

    def _compare_rooms(self, pair: words.RoomsDiffer, spot: int, unless: tuple[int, ...]) -> None:
        """Once for two rooms, and only as far as the smaller one can count."""
        amounts = pair.first, pair.second
        rooms = [self.room_of.get(spot + amount.spot, []) for amount in amounts]
        key = (pair.first.what, unless, frozenset(tuple(room[:1]) for room in rooms))
        if key not in self._compared_rooms:
            self._compared_rooms.add(key)
            leasts = range(min(map(len, rooms)) + 1, -1, -1)
            a, b = ([self.literal(each.at_least(n), spot) for n in leasts] for each in amounts)
            self.add(((a[n - 1], -a[n], b[n - 1], -b[n]) for n in range(1, len(a))), unless, spot)

    def sight_maker(self, sight: words.Sight, table: dict[int, int]) -> Callable[[int], int]:
        """A look through everything, for a certain clue, need visit only the cells that have it."""
        parts = sight.target.parts if isinstance(sight.target, words.AllOf) else [sight.target]
        for part in parts if sight.clear == Cell().exists else ():
            match part:
                case words.Fact(0, Kind.CLUE, str() as clue):
                    target = self.table_of(sight.target)
                    return partial(self._sight_of_clue, clue, sight.side, table, target)
        return super().sight_maker(sight, table)

    @cached_property
    def _clues_in_line(self) -> dict[Side, "_InLine"]:
        return {side: _InLine(side, self.scene.clues.items()) for side in Side}

    def _sight_of_clue(
        self, clue: str, side: Side, table: dict[int, int], target: dict[int, int], spot: int
    ) -> int:
        way, seen = [], FALSE
        for near in self._clues_in_line[side].ahead(spot, clue) if spot in self.scene.cells else ():
            if near in table:
                seen = table[near]
                break
            way.append(near)
        for near in reversed(way):
            seen = table[near] = -self.both(-target[near], -seen)
        return seen

    def features(self) -> Iterator[Feature]:
        """Those that are not worth stamping in bulk. The rest are stamped on the way."""
        places: defaultdict[Pattern, list[int]] = defaultdict(list)
        for pattern, spots in self.placements():
            places[pattern] += spots
        clauses = sum(starmap(self._clause_count, places.items()))
        refuse_above(MAX_MODEL_CLAUSES, clauses, "clauses in the encoding")
        if self.all_marks or any(pattern.on_marks for pattern in places):
            self._compare_marks(places)
        # Pieces have limits of their own, and a loop's cuts gain from the other rules' clauses.
        rest = (pattern for pattern in places if pattern.deferred or pattern.cnf.clauses)
        for pattern in sorted(rest, key=lambda p: (p.rule.scope is Scope.BOARD, not p.deferred)):
            if pattern.deferred or len(places[pattern]) < _FEW_SPOTS:
                yield from (Feature(pattern, spot) for spot in places[pattern])
            else:
                self._stamp_all(pattern, places[pattern])

    def release(self) -> None:
        """Its tables refer back to it, and the collector would scan every clause to free them."""
        for table in self._tables.values():
            vars(table).clear()
        vars(self).clear()

    def _clause_count(self, pattern: Pattern, spots: Sequence[int]) -> int:
        """Roughly: every cell is taken to have as many marks as the first."""
        amount = len(pattern.cnf.clauses)
        marks = min(len(self.possible_marks(spots[0])), MAX_NUMBERED_ROOM + len(self.model.marks))
        for each in pattern.on_marks:
            if isinstance(each, NoRepeat):
                continue
            is_linear = isinstance(each, Different) or each.test is eq
            amount += len(each.cells) if is_linear else marks ** len(each.cells) // 2
        return amount * len(spots)

    def _compare_marks(self, places: dict[Pattern, list[int]]) -> None:
        """A constraint that is on marks alone takes only those that its cells can have."""
        distinct: list[tuple[list[int], bool]] = []
        compared: defaultdict[tuple[Rule, Any], list[Sequence[int]]] = defaultdict(list)
        for pattern, spots in places.items():
            for each in pattern.on_marks:
                if isinstance(each, Different):
                    distinct += (
                        ([s + at for (at,) in each.cells], each.is_numbered) for s in spots
                    )
                elif isinstance(each, words.Forbidden):
                    columns = [map(at.__add__, spots) for (at,) in each.cells]
                    compared[pattern.rule, each.test] += zip(*columns, strict=True)
        if self._infers and (distinct or compared):
            pairs = (
                pair for (_, test), groups in compared.items() if test is eq for pair in groups
            )
            self._strike_givens([cells for cells, _ in distinct], pairs)
        marks = defaultdict(dict, {spot: self.marks_on(spot) for spot in self.scene.cells})
        for mark in self.model.marks:
            self.table(Kind.MARK, mark).update({s: x.get(mark, FALSE) for s, x in marks.items()})
        for cells, is_numbered in distinct:
            self.add(different(self.cnf, [marks[c] for c in cells], is_numbered), (), cells[0])
        for (rule, test), groups in compared.items():
            with rule.running():
                self.add(forbidden(test, groups, marks), spot=_NOWHERE)

        for pattern, spots in places.items():
            for each in pattern.on_marks:
                if isinstance(each, NoRepeat):
                    with pattern.rule.running():
                        self._bar_repeats(each, spots, marks)

    def _bar_repeats(
        self, rule: NoRepeat, spots: list[int], marks: dict[int, dict[int, int]]
    ) -> None:
        holders = _InLine(rule.side, ((spot, mark) for spot in marks for mark in marks[spot]))
        step = STEPS[rule.side]
        for spot in map(rule.cell.spot.__add__, spots):
            for mark, literal in marks[spot].items():
                within = rule.within(mark)
                for other in holders.ahead(spot + step, mark):
                    if (other - spot) // step > within:
                        break
                    self.add([(-literal, -marks[other][mark])], spot=spot)
            refuse_above(MAX_MODEL_CLAUSES, len(self.cnf.clauses), "clauses in the encoding")

    def _strike_givens(self, groups: list[list[int]], pairs: Iterable[Sequence[int]]) -> None:
        """Of cells that all differ, none needs a variable for a mark that another is given."""
        held = {s: mark for s, given in self.given.items() for mark in given if given[mark]}
        struck: defaultdict[int, dict[int, bool]] = defaultdict(dict)
        for cells in groups:
            if taken := {held[cell]: False for cell in cells if cell in held}:
                for cell in cells:
                    if cell not in held:
                        struck[cell] |= taken
        for first, second in pairs:
            if first in held and second not in held:
                struck[second][held[first]] = False
            elif second in held and first not in held:
                struck[first][held[second]] = False
        for cell, marks in struck.items():
            self.given[cell] = marks | self.given[cell] if cell in self.given else marks

    def _stamp_all(self, pattern: Pattern, spots: Sequence[int]) -> None:
        """As ``stamp``, with a column of literals for each of the pattern's."""
        cnf, columns = self.cnf, []
        for table, offset in self.slots(pattern):
            if table is None:
                columns.append([cnf.variable(HELPER) for _ in spots])
            else:
                columns.append([table[spot + offset] for spot in spots])
            cnf.expect(0)
        values = [[], *columns, *([-x for x in column] for column in reversed(columns))]
        for clause in pattern.cnf.clauses:
            used = [values[literal] for literal in clause] or [[FALSE] * len(spots)]
            rows = [row for row in zip(*used, strict=True) if TRUE not in row]
            rows = [tuple(filter(FALSE.__ne__, row)) if FALSE in row else row for row in rows]
            if all(rows):
                cnf.clauses += rows
                continue
            for spot, row in zip(spots, zip(*used, strict=True), strict=True):
                self.add([row], spot=spot)
