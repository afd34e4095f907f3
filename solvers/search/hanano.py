"""Hanano's explicit search, which is compiled."""

from collections.abc import Iterator

from gadgetry.boards.games.hanano import Hanano
from gadgetry.solvers.engines.outcome import Limits, Outcome
from gadgetry.solvers.playing import GameSearch

_MOST_PIECES_FOR_A_SHORT_SEARCH = 60


def _search(level: Hanano, limits: Limits) -> Iterator[Outcome]:
    limits.check_size(len(level.pieces), "pieces", _MOST_PIECES_FOR_A_SHORT_SEARCH)
    from gadgetry.solvers.engines.row_search import row_search  # Numba is slow to import
    from gadgetry.solvers.search.hanano_space import HananoSpace

    yield from row_search(HananoSpace(level), limits)


SEARCH = GameSearch(_search, lambda level: len(level.pieces) > 20, "hanano\n. . .\nR^ . R*")
