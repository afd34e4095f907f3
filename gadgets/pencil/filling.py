"""Filling in one gadget, for given values of its ports."""

from collections.abc import Generator
from contextlib import closing
from functools import lru_cache

from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.trial import Trial
from gadgetry.puzzles.grid import Side, where
from gadgetry.puzzles.pencil.board import Answer
from gadgetry.solvers.options import DEFAULT_OPTIONS, SolveOptions
from gadgetry.solvers.pencil import solutions
from gadgetry.solvers.verdict import Undecided

Marks = list[tuple[int, int]]


def fillings(trial: Trial, options: SolveOptions, relaxed: bool) -> Generator[Answer, None, None]:
    """Each way to fill the gadget's own cells in a trial; if relaxed, filler is not varied."""
    cells = trial.gadget_cells()
    encoding = trial.encode(relaxed=relaxed, _options=options.encoding)
    with closing(solutions(trial.board, options.sat_solver, encoding, cells)) as answers:
        for answer in answers:
            if any(answer[cell] and test(answer[cell]) for cell, test in trial.barred.items()):
                raise Undecided("the solver's answer does not keep to the ports' values")
            yield [answer[cell] for cell in cells]


def first_filling(trial: Trial, options: SolveOptions) -> Answer | None:
    with closing(fillings(trial, options, relaxed=True)) as found:
        return next(found, None)


@lru_cache(maxsize=4096)
def lifted_marks(tile_set: TileSet, tile: Gadget, held: frozenset[Side]) -> Marks | None:
    """Each marked cell and its mark, in a filling where exactly these ports hold the signal."""
    kit = tile_set.kit
    values = {port: kit.signal(tile, port, port.side in held) for port in tile.ports}
    filling = first_filling(kit.trial(tile, values, hostile=True), DEFAULT_OPTIONS)
    return None if filling is None else [(cell, filling[cell]) for cell in where(filling)]
