"""Filling in one gadget, for given values of its ports."""

from collections.abc import Iterator

from gadgetry.encoders.encoding import encode_board
from gadgetry.puzzles.board import Answer
from gadgetry.reductions.tiles.kit import Trial
from gadgetry.solvers.pencil import solutions


def fillings(trial: Trial, solver: str) -> Iterator[Answer]:
    """Each solution of a trial, on the gadget's own cells."""
    encoding = encode_board(trial.board)
    encoding.cnf.clauses += [[literal] for literal in trial.assumptions(encoding)]
    cells = trial.gadget_cells()
    for answer in solutions(trial.board, solver, encoding):
        yield [answer[cell] for cell in cells]
