"""Claims about a game's level, on its plain rules."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from gadgetry.boards.games.game import Game, parse_game
from gadgetry.boards.registry import entry_named
from gadgetry.checker.faults import Rejected, TooLarge, demand
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.invariant import remaining_formula
from gadgetry.checker.lrat import check_refutation
from gadgetry.support.errors import counted
from gadgetry.support.files import Text

MOST_STATES = 500_000
MOST_STEPS = 80_000_000  # a step takes about a microsecond
_STEPS_TO_TRY_A_MOVE = 5


def by_distance(game: Game[Any], most_steps: int = MOST_STEPS) -> Iterator[list[Any]]:
    """The states that take no move, then one move, and so on. Raises TooLarge at a limit."""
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
                raise TooLarge(f"the search does not end within {MOST_STATES:,} states")
            if steps > most_steps:
                raise TooLarge(f"the search does not end within {most_steps:,} steps")
        frontier = fresh


def unsolved_states(game: Game[Any], moves: int | None, most_steps: int = MOST_STEPS) -> int:
    """Count the states that take fewer than so many moves, or all. None of them may be solved."""
    size, layers = 0, by_distance(game, most_steps)
    for length in count() if moves is None else range(moves):
        if not (states := next(layers, None)):
            break
        if any(game.unsolved(state) is None for state in states):
            raise Rejected(f"there is a solution of length {length:,}")
        size += len(states)
    return size


def read_level(name: str, text: str) -> Game[Any]:
    if (game := parse_game(Text(name, text))) is None:
        raise Rejected("it is no level of a known game; a plug-in must be named with --plugin")
    return game


def check_level(claim: Fields, folder: Folder, findings: Findings) -> None:
    name = claim["file"]
    game = read_level(name, folder.text(name))
    if "moves" in claim:
        moves = folder.text(claim["moves"]).splitlines()
        fault = game.replay(moves)[1]
        demand(fault is None, f"the moves are no solution: {fault}")
        answer = f"solved by the {counted(len(moves), 'move')} in {claim['moves']}"
        if claim.get("shortest"):
            unsolved_states(game, len(moves))
            answer += ", and by no fewer"
    elif "invariant" in claim:
        formula = remaining_formula(game, folder.text(claim["invariant"]))
        check_refutation(formula, folder.text(claim["proof"]))
        answer = "unsolvable, by an inductive invariant"
    else:
        answer = f"unsolvable, by a search of its {counted(unsolved_states(game, None), 'state')}"
    findings.answers[name] = "moves" in claim
    findings.claims.append(f"the {game.puzzle} level {name} is {answer}")
    findings.assumptions.append(trust_in(game))


def trust_in(game: Game[Any]) -> str:
    code = "its plug-in" if entry_named(game.puzzle).plugin else type(game).__module__
    return f"the rules of {game.puzzle} are those that {code} plays by"
