"""Deciding a level by an engine. No moves leave here without being replayed on the plain rules."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.registry import Part
from gadgetry.encoders.games.actions import NoActions, TooManyActions
from gadgetry.encoders.games.encoder import GameEncoder, system_of
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.solvers.backends.ledger import note_check
from gadgetry.solvers.engines.bmc import bmc
from gadgetry.solvers.engines.closed_set import (
    confirm_unsolvable,
)
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom, Tries
from gadgetry.solvers.engines.sweeping import sweeping
from gadgetry.solvers.invariants.abstraction import InvariantBuilder
from gadgetry.solvers.verdict import Undecided, WrongAnswer
from gadgetry.support.errors import InputError

DEFAULT_BMC_SOLVER = "z3"


# The first tries of the engine "auto" on a large level.
_FIRST_TRIES: Tries = (
    ("search", 2_000_000),
    ("bmc", 5_000_000),
    ("invariant", None),
    ("bmc", 100_000_000),
)


@dataclass(frozen=True)
class GameSearch(Part):
    """A game's explicit search. Searching the ``sample`` level compiles it.

    A level that ``is_large`` is likely to be beyond search, and beyond unrolling move by move.
    """

    run: Callable[[Any, Limits], Iterator[Outcome]]
    is_large: Callable[[Any], bool]
    sample: str | None = None


def play(
    game: Game[Any],
    engine: str,
    limits: Limits,
    solver: str | None = None,
    hints: object = None,
    tries: Tries = (),
) -> Iterator[Outcome]:
    """Yield progress, and last the answer. Raises Undecided if there is none.

    If there are ``tries``, they run in the engine's place.
    """
    if tries:
        outcomes = _first_answer(game, tries, limits, solver, hints)
    else:
        outcomes = _run(game, engine, limits, solver, hints)
    for outcome in outcomes:
        if outcome.moves is not None and (fault := game.replay(outcome.moves)[1]):
            raise WrongAnswer(f"the engine's answer breaks the rules: {fault}")
        if outcome.checked:
            note_check(partial(str, outcome.checked))
        elif outcome.proof:
            note_check(partial(confirm_unsolvable, game))
        yield outcome


def _run(
    game: Game[Any], engine: str, limits: Limits, solver: str | None, hints: object
) -> Iterator[Outcome]:
    if engine == "auto":
        yield from _auto(game, limits, solver, hints)
    elif engine == "search":
        yield from GameSearch.of(game.puzzle).run(game, limits)
    elif engine == "bmc":
        yield from _in_turns(_unrollings(game, limits, solver or DEFAULT_BMC_SOLVER))
    elif engine == "invariant":
        from gadgetry.solvers.invariants.engine import invariant

        yield from invariant(game, solver or DEFAULT_SOLVER, hints)
    else:
        from gadgetry.solvers.engines.pdr import pdr

        yield from pdr(system_of(game), solver or DEFAULT_SOLVER)


def _first_answer(
    game: Game[Any], tries: Tries, limits: Limits, solver: str | None, hints: object
) -> Iterator[Outcome]:
    """One engine after another. Raises OutOfRoom, with each one's reason, if none has an answer."""
    reasons = []
    for engine, steps in tries:
        try:
            yield from _run(game, engine, replace(limits, steps=steps), solver, hints)
        except WrongAnswer:
            raise  # another engine's answer must not hide it
        except Undecided as error:
            reasons.append(str(error))
        except InputError as error:
            reasons.append(f"the whole board is beyond {engine}: {error.cause}")
        else:
            return
    raise OutOfRoom("; ".join(reasons))


def _auto(game: Game[Any], limits: Limits, solver: str | None, hints: object) -> Iterator[Outcome]:
    if GameSearch.of(game.puzzle).is_large(game) and not limits.by_length:
        with suppress(OutOfRoom):
            yield from _first_answer(game, _FIRST_TRIES, limits, solver, hints)
            return
    # Search is the quickest while its states fit into memory.
    try:
        yield from _run(game, "search", limits, None, hints)
    except OutOfRoom as error:
        reason = str(error)
    else:
        return
    try:
        for outcome in _run(game, "bmc" if limits.by_length else "pdr", limits, solver, hints):
            yield replace(outcome, progress=f"{outcome.progress}, as {reason}")
    except NoActions as error:
        raise Undecided(f"{reason}, and {error.cause}") from None
    except InputError:
        raise Undecided(f"{reason}, and the level is too large for the other engines") from None


def _unrollings(game: Game[Any], limits: Limits, solver: str) -> list[Iterator[Outcome]]:
    """Sweeps go far, but only the unrolling of single moves counts them, or can say "no"."""

    def move_by_move() -> Iterator[Outcome]:
        yield from bmc(system_of(game), solver, limits)

    if limits.by_length:
        return [move_by_move()]
    builder = InvariantBuilder.find(game.puzzle)
    derive = (builder and builder.to_unroll) or GameEncoder.of(game.puzzle).actions
    try:
        actions = derive(game)
    except TooManyActions:
        if limits.steps is not None:  # the other unrolling has no limit on its work
            raise
        return [move_by_move()]
    if limits.steps is not None or (actions.sweep and GameSearch.of(game.puzzle).is_large(game)):
        return [sweeping(actions, solver, limits)]
    return [sweeping(actions, solver, limits), move_by_move()]


def _in_turns(engines: list[Iterator[Outcome]]) -> Iterator[Outcome]:
    """Until one has the answer. One that reaches a limit leaves the others to go on."""
    while len(engines) > 1:
        try:
            yield (outcome := next(engines[0]))
        except (OutOfRoom, InputError):
            del engines[0]
            continue
        if not outcome.progress:
            return
        engines.append(engines.pop(0))
    yield from engines[0]
