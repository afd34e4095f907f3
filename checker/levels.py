"""Claims about a game's level, on its plain rules."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from gadgetry.boards.games.game import Game, LevelFormat, parse_game
from gadgetry.boards.registry import entries, entry_named
from gadgetry.checker.faults import Rejected, TooLarge, Unjudged, demand, typed
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.invariant import remaining_formula
from gadgetry.checker.lrat import lines_of
from gadgetry.support.errors import counted
from gadgetry.support.files import Text

MOST_STATES = 500_000
MOST_STEPS = 80_000_000  # a step takes about a microsecond
_STEPS_TO_TRY_A_MOVE = 5
# Of the games whose rules would take a move in several spellings.
_SPELLINGS = {"hanano": "[1-9][0-9]*,[1-9][0-9]* (left|right)"}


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
    game = parse_game(Text(name, text))
    if game is None or not name.endswith(game.ending):
        endings = (LevelFormat.of(entry.name).game.ending for entry in entries() if entry.is_game)
        is_built_in = game is not None and not entry_named(game.puzzle).plugin
        demand(not (is_built_in or name.endswith(tuple(endings))), "it is no level of its ending")
        raise Unjudged("its game is a plug-in's, which you must name with --plugin")
    demand(game.source() == text, "the level is not written as Gadgetry writes it")
    return game


def _read_moves(game: Game[Any], text: str) -> list[str]:
    spelling = re.compile(_SPELLINGS.get(game.puzzle, r"\S+( \S+)*"))
    for move in (moves := lines_of(text)):
        is_plain = spelling.fullmatch(move) and "//" not in move
        demand(is_plain and [*game.moves_in(move)] == [move], "a line is not just one move")
        game.check_notation(move)
    return moves


def check_level(claim: Fields, folder: Folder, findings: Findings) -> None:
    name = claim["file"]
    game = read_level(name, folder.text(name))
    if "moves" in claim:
        moves = _read_moves(game, folder.text(claim["moves"], ".moves"))
        fault = game.replay(moves)[1]
        demand(fault is None, f"the moves are no solution: {fault}")
        answer = f"solved by the {counted(len(moves), 'move')} in {claim['moves']}"
        if typed(claim["shortest"], bool):
            unsolved_states(game, len(moves))
            answer += ", and by no fewer"
    elif "invariant" in claim:
        formula = remaining_formula(game, folder.text(claim["invariant"], ".json"))
        folder.confirm_refuted(formula, claim["proof"])
        answer = "unsolvable, by an inductive invariant"
    else:
        answer = f"unsolvable, by a search of its {counted(unsolved_states(game, None), 'state')}"
    findings.answers[name] = "moves" in claim
    findings.claims.append(f"the {game.puzzle} level {name} is {answer}")
    findings.assumptions.append(trust_in(game))


def trust_in(game: Game[Any]) -> str:
    code = "its plug-in" if entry_named(game.puzzle).plugin else type(game).__module__
    return f"the rules of {game.puzzle} are those that {code} plays by"
