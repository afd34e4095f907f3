"""Hanano for the engines."""

from gadgetry.puzzles.games.hanano import Hanano
from gadgetry.solvers.engines.space import RowSpace


def hanano_space(level: Hanano) -> RowSpace:
    from gadgetry.solvers.search.hanano_space import HananoSpace  # Numba is slow to import

    return HananoSpace(level)


SPACE = hanano_space
