"""Confirming what an engine says of a game on the plain rules, with none of its shortcuts."""

from collections.abc import Iterator, Sequence
from typing import Any

from gadgetry.puzzles.games.game import Game
from gadgetry.solvers.verdict import Uncertified, WrongAnswer

MOST_STATES = 500_000
# In the steps of ``Limits.steps``.
_MOST_STEPS = 80_000_000
_FEW_STEPS = 1_000_000
_STEPS_TO_TRY_A_MOVE = 5


def _by_distance(game: Game[Any], most_steps: int) -> Iterator[list[Any]]:
    """The states that take no move, then one move, and so on. Raises Uncertified at a limit."""
    steps_to_try = _STEPS_TO_TRY_A_MOVE * len(list(game.conceivable_moves(game.start)))
    steps_to_make = game.steps_for_a_move
    seen, frontier, steps = {game.start}, [game.start], 0
    while frontier:
        yield frontier
        fresh = []
        for state in frontier:
            steps += steps_to_try
            for _, after in game.moves_from(state):
                steps += steps_to_make
                if after not in seen:
                    seen.add(after)
                    fresh.append(after)
            if len(seen) > MOST_STATES:
                raise Uncertified(f"within {MOST_STATES:,} states")
            if steps > most_steps:
                raise Uncertified(f"within {most_steps:,} steps")
        frontier = fresh


def _has_solution(game: Game[Any], states: Sequence[Any]) -> bool:
    return any(game.unsolved(state) is None for state in states)


def confirm_unsolvable(game: Game[Any]) -> str:
    """Find a set of states that has the start and no solution, and that no move leaves."""
    size = 0
    try:
        for states in _by_distance(game, _MOST_STEPS):
            if _has_solution(game, states):
                raise WrongAnswer("a level that was called unsolvable has a solution")
            size += len(states)
    except Uncertified as limit:
        raise Uncertified(
            f"the plain rules give no closed set {limit}; the engine pdr may find an invariant"
        ) from None
    return f"a closed set of {size:,} states on the plain rules"


def confirm_shortest(game: Game[Any], moves: Sequence[str], most_steps: int = _MOST_STEPS) -> str:
    try:
        for length, states in zip(range(len(moves)), _by_distance(game, most_steps), strict=False):
            if _has_solution(game, states):
                raise WrongAnswer(
                    f"a solution of length {len(moves):,} was called the shortest,"
                    f" and there is one of length {length:,}"
                )
    except Uncertified as limit:
        raise Uncertified(
            "the solution is valid, but the plain rules do not confirm that it is the shortest"
            f" {limit}"
        ) from None
    return "replayed on the plain rules, where a search of all shorter plays finds no solution"


def is_plainly_shortest(game: Game[Any], moves: Sequence[str]) -> bool:
    """Whether a little work confirms it."""
    try:
        confirm_shortest(game, moves, _FEW_STEPS)
    except (Uncertified, WrongAnswer):
        return False
    return True
