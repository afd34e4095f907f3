"""Counting solutions where one's marks are among another's, or where they lie outside a gadget."""

import runpy
import subprocess
import sys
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


KIT = """
class Kit(api.Kit):
    port_kinds, legend = ("cell",), "."
    def is_token(self, token): return token == "."
    def fields(self, gadget, port): return [api.Field(port.name, range(2))]
    def signal(self, gadget, port, holds): return (int(holds),)
    def holds(self, gadget, port, filling): return bool(filling[gadget.cell_of(port)])
    def cells(self, gadget): return list(gadget.tokens)
    def board(self, grid, cells): return Shade(grid.rows, grid.columns)
    def trial(self, gadget, values, *, hostile):
        return api.Trial(Shade(gadget.rows + 2, gadget.columns + 2), gadget, 1)
    def conditions(self, tile_set): return iter(())
KIT = Kit()
"""


def test_free_cells_round_a_gadget_are_no_fillings(cli, tmp_path):
    (tmp_path / "shade.py").write_text((FAULTS / "shade.py").read_text() + KIT)
    gadget = 'format = 1\npuzzle = "shade"\ngrid = ". ."\n'
    options = ("--cap", 1000, "--plugin", "shade.py", "--json")
    (row,) = cli("gadget", "check", "-", *options, stdin=gadget, status=0).lines[0]["relation"]
    assert (row["fillings"], row["essential_fillings"]) == (3, 3)


def test_the_encoder_check_counts_the_same():
    script = (
        "from gadgetry import plugin; shade = plugin.load('shade.py');"
        " print(plugin.check_encoder(shade.ENCODING, [shade.BOARD(2, 2)], lambda *_: (0, 1)))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=FAULTS, capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (0, b"7")
