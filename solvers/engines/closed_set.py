"""Confirming a game's "no" on the plain rules, with none of the engines' shortcuts."""

import time
from typing import Any

from gadgetry.puzzles.games.game import Game
from gadgetry.solvers.backend import WrongAnswer
from gadgetry.solvers.ledger import Uncertified

MOST_STATES = 500_000
_MOST_SECONDS = 60


def confirm_unsolvable(game: Game[Any]) -> str:
    """Find a set of states that has the start and no solution, and that no move leaves."""
    closed, queue, deadline = {game.start}, [game.start], time.monotonic() + _MOST_SECONDS
    for state in queue:
        if game.unsolved(state) is None:
            raise WrongAnswer("a level that was called unsolvable has a solution")
        queue += (fresh := {after for _, after in game.moves_from(state)} - closed)
        closed |= fresh
        if len(closed) > MOST_STATES or time.monotonic() > deadline:
            raise Uncertified(
                f"the plain rules give no closed set within {MOST_STATES:,} states and"
                f" {_MOST_SECONDS} s; the engine pdr may find an invariant"
            )
    return f"a closed set of {len(closed):,} states on the plain rules"
