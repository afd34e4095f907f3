"""Hanano for the engines."""

from gadgetry.encoders.games.hanano_system import hanano_system
from gadgetry.encoders.games.space import RowSpace
from gadgetry.puzzles.games.hanano import Hanano


def hanano_space(level: Hanano) -> RowSpace:
    from gadgetry.encoders.games.hanano_space import HananoSpace  # Numba is slow to import

    return HananoSpace(level)


SYSTEM = hanano_system
SPACE = hanano_space
