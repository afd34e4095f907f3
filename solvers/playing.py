"""Deciding a level by an engine. No moves leave here without being replayed on the plain rules."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from gadgetry.boards.games.game import Game
from gadgetry.boards.registry import Part
from gadgetry.encoders.games.actions import NoActions, TooManyActions
from gadgetry.encoders.games.encoder import GameEncoder, system_of
from gadgetry.encoders.smt import BOOLEAN
from gadgetry.solvers.backends.catalogue import DEFAULT_BMC_SOLVER, DEFAULT_SOLVER
from gadgetry.solvers.backends.ledger import note_check
from gadgetry.solvers.engines.bmc import bmc, sweeping
from gadgetry.solvers.engines.closed_set import (
    confirm_unsolvable,
)
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom, Schedule
from gadgetry.solvers.invariants.abstraction import InvariantBuilder
from gadgetry.solvers.verdict import Undecided, WrongAnswer
from gadgetry.support.errors import InputError

# What the engine "auto" tries first on a large level.
_FIRST_SCHEDULE: Schedule = (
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


class _Asked(NamedTuple):
    """What every engine is given."""

    game: Game[Any]
    limits: Limits
    solver: str | None
    hints: object
    theory: str


def play(
    game: Game[Any],
    engine: str,
    limits: Limits,
    solver: str | None = None,
    hints: object = None,
    schedule: Schedule = (),
    theory: str | None = None,
) -> Iterator[Outcome]:
    """Yield progress, and last the answer. Raises Undecided if there is none.

    If there is a ``schedule``, it runs in the engine's place. ``theory`` is for bmc's sweeps.
    """
    asked = _Asked(game, limits, solver, hints, theory or BOOLEAN)
    outcomes = _first_answer(asked, schedule) if schedule else _run(asked, engine)
    for outcome in outcomes:
        if outcome.moves is not None and (fault := game.replay(outcome.moves)[1]):
            raise WrongAnswer(f"the engine's answer breaks the rules: {fault}")
        if outcome.checked:
            note_check(partial(str, outcome.checked))
        elif outcome.proof:
            note_check(partial(confirm_unsolvable, game))
        yield outcome


def _run(asked: _Asked, engine: str) -> Iterator[Outcome]:
    game, limits, solver, hints, theory = asked
    if engine == "auto":
        yield from _auto(asked)
    elif engine == "search":
        yield from GameSearch.of(game.puzzle).run(game, limits)
    elif engine == "bmc":
        yield from _in_turns(_unrollings(game, limits, solver or DEFAULT_BMC_SOLVER, theory))
    elif engine == "invariant":
        from gadgetry.solvers.invariants.engine import invariant

        yield from invariant(game, solver or DEFAULT_SOLVER, hints)
    else:
        from gadgetry.solvers.engines.pdr import pdr

        yield from pdr(system_of(game), solver or DEFAULT_SOLVER)


def _first_answer(asked: _Asked, schedule: Schedule) -> Iterator[Outcome]:
    """Run one engine after another. Raises OutOfRoom, with their reasons, if none has an answer."""
    reasons = []
    for engine, steps in schedule:
        try:
            yield from _run(asked._replace(limits=replace(asked.limits, steps=steps)), engine)
        except WrongAnswer:
            raise  # another engine's answer must not hide it
        except Undecided as error:
            reasons.append(str(error))
        except InputError as error:
            reasons.append(f"the whole board is beyond {engine}: {error.cause}")
        else:
            return
    raise OutOfRoom("; ".join(reasons))


def _auto(asked: _Asked) -> Iterator[Outcome]:
    game, limits = asked.game, asked.limits
    if GameSearch.of(game.puzzle).is_large(game) and not limits.by_length:
        with suppress(OutOfRoom):
            yield from _first_answer(asked, _FIRST_SCHEDULE)
            return
    # Search is the quickest while its states fit into memory.
    try:
        yield from _run(asked, "search")
    except OutOfRoom as error:
        reason = str(error)
    else:
        return
    try:
        for outcome in _run(asked, "bmc" if limits.by_length else "pdr"):
            yield replace(outcome, progress=f"{outcome.progress}, as {reason}")
    except NoActions as error:
        raise Undecided(f"{reason}, and {error.cause}") from None
    except InputError:
        raise Undecided(f"{reason}, and the level is too large for the other engines") from None


def _unrollings(
    game: Game[Any], limits: Limits, solver: str, theory: str
) -> list[Iterator[Outcome]]:
    """Choose bmc's unrollings. Sweeps go far, but only single moves are counted, or say "no"."""

    def move_by_move() -> Iterator[Outcome]:
        for outcome in bmc(system_of(game), solver, limits):
            if outcome.moves is not None and theory != BOOLEAN:
                raise OutOfRoom("a solution is to be found in the theory that was asked for")
            yield outcome

    if limits.by_length:
        return [move_by_move()]
    builder = InvariantBuilder.find(game.puzzle)
    derive = (builder and builder.to_unroll) or GameEncoder.of(game.puzzle).actions
    try:
        actions = derive(game)
    except TooManyActions:
        # The other unrolling has no limit on its work, and no words.
        if limits.steps is not None or theory != BOOLEAN:
            raise
        return [move_by_move()]
    if limits.steps is not None or (actions.sweep and GameSearch.of(game.puzzle).is_large(game)):
        return [sweeping(actions, solver, limits, theory)]
    return [sweeping(actions, solver, limits, theory), move_by_move()]


def _in_turns(engines: list[Iterator[Outcome]]) -> Iterator[Outcome]:
    """Run the engines in turns until one has the answer. One that reaches a limit drops out."""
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
