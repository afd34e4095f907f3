"""Hanano's explicit search, which is compiled."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from gadgetry.boards.games.hanano import Hanano
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom
from gadgetry.solvers.playing import GameSearch

_MOST_PIECES_FOR_A_SHORT_SEARCH = 60
_STATES_SEARCHED_UNGUIDED = 2**19


def _search(level: Hanano, limits: Limits) -> Iterator[Outcome]:
    limits.check_size(len(level.pieces), "pieces", _MOST_PIECES_FOR_A_SHORT_SEARCH)
    from gadgetry.solvers.engines.row_search import row_search  # Numba is slow to import
    from gadgetry.solvers.search.hanano_space import HananoSpace

    # The gap cost misleads on some levels, so a short search without it comes first. The two share
    # nothing, since each would use up the other's novelty.
    if not limits.by_length and limits.steps is None and limits.states is None:
        with suppress(OutOfRoom):
            unguided = replace(limits, states=_STATES_SEARCHED_UNGUIDED)
            yield from row_search(HananoSpace(level, is_guided=False), unguided)
            return
    yield from row_search(HananoSpace(level), limits)


SEARCH = GameSearch(_search, lambda level: len(level.pieces) > 20, "hanano\n. . .\nR^ . R*")
