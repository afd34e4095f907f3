"""Compiling a board that is to be solved. It may be large, so its size is checked first, and each
pattern is stamped on all its spots at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap
from operator import eq
from typing import Any

from gadgetry.boards.pencil.board import Board
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.model.compiler import HELPER, Compiler, Feature
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import Different, Kind
from gadgetry.encoders.model.model import Marks, Model, Rule, Scope
from gadgetry.encoders.model.pattern import Pattern, different, forbidden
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


class WholeBoard(Compiler):
    def __init__(self, model: Model, board: Board, options: EncodingOptions) -> None:
        refuse_above(MAX_MODEL_CELLS, board.size, f"cells for the model of {board.puzzle}")
        marks = board.size * len(model.marks)
        if model.kind is Marks.NUMBERS:
            if (rooms := model.rooms_of(board)) is None:
                raise InputError(f"the model of {board.puzzle} has Marks.NUMBERS, which need rooms")
            sizes = list(map(len, rooms.members))
            refuse_above(MAX_NUMBERED_ROOM, max(sizes, default=0), "cells in a room of numbers")
            marks = sum(size**2 for size in sizes)
        super().__init__(model, Scene.of(model, board), options.at_most_one)
        self.cnf.expect(marks)
        self.dialect = self.dialect._replace(leaves_marks=True)
        self._infers = options.infers
        # Filling a table at once takes a fraction of the time of filling it on demand.
        self.exists.update(dict.fromkeys(self.scene.cells, TRUE))
        self.table(Kind.CLUE).update(dict.fromkeys(self.scene.cells, FALSE))
        self.table(Kind.CLUE).update(dict.fromkeys(self.scene.clues, TRUE))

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
        amount, marks = len(pattern.cnf.clauses), len(self.possible_marks(spots[0]))
        for each in pattern.on_marks:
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
                else:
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
