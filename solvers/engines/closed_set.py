"""Confirming what an engine says of a game on the plain rules, with none of its shortcuts."""

from collections.abc import Sequence
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.checker import levels
from gadgetry.checker.faults import Rejected, TooLarge
from gadgetry.solvers.verdict import Uncertified, WrongAnswer

FEW_STEPS = 1_000_000


def confirm_unsolvable(game: Game[Any]) -> str:
    """Find a set of states that has the start and no solution, and that no move leaves."""
    try:
        size = levels.unsolved_states(game, None, levels.MOST_STEPS)
    except TooLarge as limit:
        raise Uncertified(
            f"the plain rules give no closed set: {limit}; the engine pdr may find an invariant"
        ) from None
    except Rejected:
        raise WrongAnswer("a level that was called unsolvable has a solution") from None
    return f"a closed set of {size:,} states on the plain rules"


def confirm_shortest(
    game: Game[Any], moves: Sequence[str], most_steps: int = levels.MOST_STEPS
) -> str:
    try:
        levels.unsolved_states(game, len(moves), most_steps)
    except TooLarge as limit:
        raise Uncertified(
            "the solution is valid, but the plain rules do not confirm that it is the shortest:"
            f" {limit}"
        ) from None
    except Rejected as error:
        raise WrongAnswer(
            f"a solution of length {len(moves):,} was called the shortest, and {error}"
        ) from None
    return "replayed on the plain rules, where a search of all shorter plays finds no solution"


def is_plainly_shortest(game: Game[Any], moves: Sequence[str]) -> bool:
    """Whether a little work confirms it."""
    try:
        confirm_shortest(game, moves, FEW_STEPS)
    except (Uncertified, WrongAnswer):
        return False
    return True
