"""Filling in one gadget, for given values of its ports."""

from collections.abc import Generator
from contextlib import closing

from gadgetry.puzzles.board import Answer
from gadgetry.reductions.tiles.kit import Trial
from gadgetry.solvers.backend import Undecided
from gadgetry.solvers.pencil import solutions


def fillings(trial: Trial, solver: str, *, relaxed: bool) -> Generator[Answer, None, None]:
    """Each solution of a trial, on the gadget's own cells; if relaxed, filler is not varied."""
    cells = trial.gadget_cells()
    with closing(solutions(trial.board, solver, trial.encode(relaxed=relaxed))) as answers:
        for answer in answers:
            if any(answer[cell] and test(answer[cell]) for cell, test in trial.barred.items()):
                raise Undecided("the solver's answer does not keep to the ports' values")
            yield [answer[cell] for cell in cells]


def first_filling(trial: Trial, solver: str) -> Answer | None:
    with closing(fillings(trial, solver, relaxed=True)) as found:
        return next(found, None)
