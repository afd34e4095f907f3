"""Counting solutions where one's marks are among another's, or where they lie outside a gadget."""

import runpy
from itertools import product

import pytest
from conftest import ROOT
from hypothesis import given, strategies as st

from gadgetry.encoders.options import DEFAULT_ENCODING
from gadgetry.encoders.pencil.encoding import Encoding
from gadgetry.solvers.pencil import solutions

FAULTS = ROOT / "tests" / "faults"
Shade = runpy.run_path(str(FAULTS / "shade.py"))["Shade"]


def test_supersets_are_solutions_too(cli):
    solve = ("solve", FAULTS / "shade.pzprv3", "--plugin", FAULTS / "shade.py", "--json")
    assert cli(*solve, "--unique", "--certify", status=0).lines[0]["unique"] is False
    assert cli(*solve, "--count", status=0).lines[0]["count"] == 7


class Doubled(Encoding):
    """Either of two variables shades a cell, so many models give one answer."""

    def __init__(self, board):
        super().__init__(board, False, DEFAULT_ENCODING)
        self.pairs = [[self.cnf.variable(("",)) for _ in "ab"] for _ in range(board.size)]
        for cell, pair in enumerate(self.pairs):
            for other in board.neighbours(cell):
                self.cnf.clauses += [(-x, -y) for x, y in product(pair, self.pairs[other])]

    def marks(self):
        return ((x, cell, 1) for cell, pair in enumerate(self.pairs) for x in pair)


@pytest.mark.parametrize("solver", ["auto", "cadical195", "kissat404"])
@given(st.integers(1, 2), st.integers(1, 3))
def test_each_answer_comes_once(solver, rows, columns):
    board = Shade(rows, columns)
    expected = [x for x in product((0, 1), repeat=board.size) if not any(board.faults(x))]
    assert sorted(map(tuple, solutions(board, solver, Doubled(board)))) == expected
