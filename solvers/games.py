"""Solving games. No moves leave here without being replayed on the plain rules."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from gadgetry.puzzles.games.game import Game, parse_game
from gadgetry.puzzles.games.hanano import Hanano
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.solvers.backends.ledger import note_check
from gadgetry.solvers.engines.bmc import bmc
from gadgetry.solvers.engines.closed_set import confirm_unsolvable
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom
from gadgetry.solvers.engines.search import search
from gadgetry.solvers.engines.space import RowSpace, space_of, system_of
from gadgetry.solvers.search.hanano_layer_search import layer_search
from gadgetry.solvers.verdict import Undecided, WrongAnswer
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text

DEFAULT_BMC_SOLVER = "z3"
ENGINES = ("auto", "search", "bmc", "pdr")
_MOST_FOR_A_SHORT_SEARCH = {"pieces": 60, "nodes": 400}


def check_options(engine: str, limits: Limits, solver: str | None) -> None:
    if engine not in ENGINES:
        raise InputError(f"there is no engine {quoted(engine)}; there are {', '.join(ENGINES)}")
    if (limits.bound or 0) < 0 or limits.memory < 1:
        raise InputError("the bound must be at least 0, and the memory limit at least 1")
    if engine == "pdr" and limits.by_length:
        raise InputError("the pdr engine knows no bound and no shortest solution")
    if engine == "search" and solver is not None:
        raise InputError("the search engine uses no solver")


def warm_up(puzzle: str) -> None:
    """Compile or load the game's search now, so that no time limit has to cover that."""
    if puzzle == Hanano.puzzle and (level := parse_game(Text("", "hanano\n. . .\nR^ . R*"))):
        list(_search(level, Limits()))


def play(
    game: Game[Any], engine: str, limits: Limits, solver: str | None = None
) -> Iterator[Outcome]:
    """Yield progress, and last the answer. Raises Undecided if there is none."""
    for outcome in _run(game, engine, limits, solver):
        if outcome.moves is not None and (fault := game.replay(outcome.moves)[1]):
            raise WrongAnswer(f"the engine's answer breaks the rules: {fault}")
        if outcome.checked:
            note_check(partial(str, outcome.checked))
        elif outcome.proof:
            note_check(partial(confirm_unsolvable, game))
        yield outcome


def _search(game: Game[Any], limits: Limits) -> Iterator[Outcome]:
    if isinstance(game, Hanano) and not limits.by_length:
        for outcome in layer_search(game, limits):
            yield outcome
            if not outcome.progress:
                return
    size, unit = (
        (len(game.pieces), "pieces") if isinstance(game, Hanano) else (game.sizes["nodes"], "nodes")
    )
    if limits.steps is not None and size > _MOST_FOR_A_SHORT_SEARCH[unit]:
        raise OutOfRoom(f"with {size:,} {unit}, the board is beyond a short search")
    space = space_of(game)
    if isinstance(space, RowSpace):
        from gadgetry.solvers.engines.row_search import row_search

        yield from row_search(space, limits)
    else:
        yield from search(space, limits)


def _run(game: Game[Any], engine: str, limits: Limits, solver: str | None) -> Iterator[Outcome]:
    if engine == "auto":
        # Search is the quickest while its states fit into memory.
        try:
            yield from _run(game, "search", limits, None)
        except OutOfRoom as error:
            reason = str(error)
        else:
            return
        try:
            for outcome in _run(game, "bmc" if limits.by_length else "pdr", limits, solver):
                yield replace(outcome, progress=f"{outcome.progress}, as {reason}")
        except InputError:
            raise Undecided(f"{reason}, and the level is too large for the other engines") from None
    elif engine == "search":
        yield from _search(game, limits)
    elif engine == "bmc":
        yield from bmc(system_of(game), solver or DEFAULT_BMC_SOLVER, limits)
    else:
        from gadgetry.solvers.engines.pdr import pdr

        yield from pdr(system_of(game), solver or DEFAULT_SOLVER)
