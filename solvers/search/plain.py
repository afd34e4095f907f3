"""Explicit search on a game's plain rules, for a game that has no search of its own."""

import sys
from collections.abc import Hashable, Iterator
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.solvers.engines.search import Space, search
from gadgetry.solvers.playing import GameSearch

_WEIGH_EVERY = 256


def _bytes_in(value: object) -> int:
    """A set's members are left out, as states mostly share them."""
    parts = value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()
    is_plain = isinstance(value, tuple) or hasattr(value, "__dataclass_fields__")
    return sys.getsizeof(value) + (sum(map(_bytes_in, parts)) if is_plain else 0)


class PlainSpace(Space[Hashable]):
    def __init__(self, game: Game[Any]) -> None:
        self._game, self.start = game, game.start
        self._asked = self._bytes = 0

    def successors(self, state: Hashable) -> Iterator[tuple[str, Hashable]]:
        return self._game.moves_from(state)

    def is_goal(self, state: Hashable) -> bool:
        return self._game.unsolved(state) is None

    def estimate(self, state: Hashable) -> float:
        return self._game.estimate(state)

    def bytes_of(self, state: Hashable) -> int:
        if self._asked % _WEIGH_EVERY == 0:
            self._bytes = _bytes_in(state)
        self._asked += 1
        return self._bytes


SEARCH = GameSearch(lambda game, limits: search(PlainSpace(game), limits), lambda game: False)
