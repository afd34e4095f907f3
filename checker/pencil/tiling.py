"""The claim that a board's tiles are joined as a formula says, so that a solution gives a model.

A tile's *lemma* says that in each of some groups of its ports, one holds the signal. It is proved
from the board's own constraints at the place where the tile lies. So nothing is assumed of a tile's
surroundings, and the folder is free to say what a signal is.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gadgetry.checker.faults import demand, distinct, typed, with_keys
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.formulas import counterexample, read_formula
from gadgetry.checker.lrat import Clause, check_stored_refutation
from gadgetry.checker.pencil.boards import read_board, trust_in
from gadgetry.checker.pencil.constraints import (
    Cell,
    Clauses,
    Constraint,
    Literal,
    no,
    read_cell,
    read_literal,
)
from gadgetry.checker.pencil.rules import OPPOSITE, Rules, beside

# A tile's first cell, and one of its sides.
End = tuple[Cell, str]


class Lemma(NamedTuple):
    """Cells count from the tile's first. A port holds the signal if one of its literals is true."""

    cells: Sequence[Cell]
    ports: Mapping[str, Cell]
    signals: Mapping[str, Sequence[Literal]]
    groups: Sequence[str]
    proof: str

    @classmethod
    def parse(cls, fields: Fields) -> "Lemma":
        with_keys(fields, "cells ports signals groups proof")
        demand({*fields["ports"]} == {*fields["signals"]} <= {*OPPOSITE}, "a port has no side")
        return cls(
            distinct(list(map(read_cell, typed(fields["cells"], list)))),
            {side: read_cell(cell) for side, cell in fields["ports"].items()},
            {side: list(map(read_literal, signal)) for side, signal in fields["signals"].items()},
            [typed(group, str) for group in typed(fields["groups"], list)],
            typed(fields["proof"], str),
        )

    def denial(self, constraints: Iterable[Constraint]) -> list[Clause]:
        cnf = Clauses(constraints)
        groups = [[x for side in group for x in self.signals[side]] for group in self.groups]
        return counterexample(cnf.clauses, list(map(cnf.numbered, groups)))


def moved(literals: Iterable[Literal], down: int, right: int) -> tuple[Literal, ...]:
    return tuple([(row + down, column + right, what, sign) for row, column, what, sign in literals])


def constraints_from(board: Rules, first: Cell, cells: Iterable[Cell]) -> tuple[Constraint, ...]:
    """The constraints at some cells of a tile, with all cells counted from the tile's first."""
    top, left = first
    found = board.constraints((top + row, left + column) for row, column in cells)
    return tuple([(least, most, moved(literals, -top, -left)) for least, most, literals in found])


class _Tiling:
    def __init__(self, board: Rules, fields: Fields) -> None:
        self._board, self._pitch = board, typed(fields["pitch"], int)
        demand(self._pitch > 0, "the tiles have no size")
        self.lemmas = list(map(Lemma.parse, fields["lemmas"]))
        self.placed: dict[Cell, Lemma] = {}
        proved = set()
        for cell, number in fields["tiles"]:
            first = read_cell(cell)
            demand(first not in self.placed, "two tiles lie in one place")
            demand(board.contains(first), "a tile is off the board")
            demand(0 <= typed(number, int) < len(self.lemmas), "a tile has no lemma")
            lemma = self.placed[first] = self.lemmas[number]
            constraints = constraints_from(board, first, lemma.cells)
            if (number, constraints) not in proved:
                check_stored_refutation(lemma.denial(constraints), lemma.proof)
                proved.add((number, constraints))
        demand(len({number for number, _ in proved}) == len(self.lemmas), "a lemma has no tile")
        # A variable is false if the positive port of its tile holds the signal, and else true.
        ends = distinct([(read_cell(cell), side) for cell, side in fields["variables"]])
        demand(all(s in self.placed[x].ports for x, s in ends), "a variable has no port")
        self._variables = {end: variable for variable, end in enumerate(ends, 1)}
        self._visited: set[End] = set()

    def _across(self, end: End) -> End:
        """The port that faces this one. The two cannot both hold the signal."""
        (first, side), other = end, (beside(end[0], end[1], self._pitch), OPPOSITE[end[1]])
        mine, theirs = (moved(self.placed[at].signals[s], *at) for at, s in (end, other))
        row, column = self.placed[first].ports[side]
        constraints = self._board.constraints([(first[0] + row, first[1] + column)])
        rivals = [set(literals) for _, most, literals in constraints if most == 1]
        for a in mine:
            for b in theirs:
                is_barred = a == no(b) or (a != b and any(a in x and b in x for x in rivals))
                demand(is_barred, "two facing ports can both hold the signal")
        return other

    def clause_at(self, first: Cell) -> set[int]:
        """Literals of which one is true, found by following a tile's wires back to variables."""
        literals = set()
        holding = [(first, side) for side in self.placed[first].groups[0]]  # one of these does
        for end in holding:
            if end in self._variables:
                literals.add(-self._variables[end])
                continue
            demand(end not in self._visited, "a wire is used twice")
            self._visited.add(end)
            tile, side = other = self._across(end)
            if other in self._variables:
                literals.add(self._variables[other])
                continue
            groups = [group for group in self.placed[tile].groups if side in group]
            demand(groups, "a wire ends nowhere")
            holding += [(tile, onward) for onward in groups[0] if onward != side]
        return literals


def check_tiles(board: Rules, clauses: Sequence[Clause], fields: Fields) -> int:
    """Returns the number of tiles."""
    tiling = _Tiling(board, fields)
    for clause, first in zip(clauses, fields["clauses"], strict=True):
        demand(tiling.clause_at(read_cell(first)) == set(clause), "a clause is wired wrongly")
    return len(tiling.placed)


def check_tiling(claim: Fields, folder: Folder, findings: Findings) -> None:
    name, formula = claim["file"], claim["formula"]
    board = read_board(folder.text(name, ".pzprv3"))
    fields = folder.fields(claim["tiles"], "pitch variables clauses tiles lemmas")
    amount = check_tiles(board, read_formula(folder.text(formula, ".cnf")).clauses, fields)
    subject = f"the {board.puzzle} board {name}"
    findings.claims.append(
        f"{subject} has {amount:,} checked tiles, joined as {formula} says, so each solution gives"
        " a model"
    )
    if findings.answers.get(formula) is False:
        findings.answers[name] = False
        findings.claims.append(
            f"{subject} has no solution, by the source's refutation and its tiles"
        )
    findings.assumptions.append(trust_in(board))
