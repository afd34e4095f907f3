"""Solving games. No moves leave here without being replayed on the plain rules."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, ClassVar

from gadgetry.encoders.games.encoder import system_of
from gadgetry.puzzles.games.game import Game, parse_game
from gadgetry.puzzles.games.level import Level
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.solvers.backends.ledger import note_check
from gadgetry.solvers.engines.bmc import bmc
from gadgetry.solvers.engines.closed_set import (
    confirm_shortest,
    confirm_unsolvable,
    is_plainly_shortest,
)
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom
from gadgetry.solvers.options import ENGINES, Setup, SolveOptions, engine_named
from gadgetry.solvers.solver import Decision, OnStage, PuzzleSolver, SolveResult
from gadgetry.solvers.verdict import Undecided, WrongAnswer
from gadgetry.support.errors import InputError
from gadgetry.support.files import Text

DEFAULT_BMC_SOLVER = "z3"


@dataclass(frozen=True)
class GameSolver(PuzzleSolver):
    """``search`` is the game's explicit search. Searching the ``sample`` level compiles it."""

    search: Callable[[Any, Limits], Iterator[Outcome]]
    sample: str | None = None
    engines: ClassVar[Sequence[str]] = ENGINES

    def solve(
        self, instance: Level, options: SolveOptions, result: SolveResult
    ) -> Iterator[SolveResult]:
        _check_options(options)
        yield result
        game = instance._game
        for outcome in play(game, options.engine, options.limits, options.solver):
            result = replace(result, engine=outcome.engine, news=outcome.progress)
            if outcome.moves is not None:
                solved = replace(instance, moves=outcome.moves)
                result = replace(result, verdict="solvable", solved=solved)
                if outcome.shortest and options.certify and not options.limits.shortest:
                    # Nobody asked for this claim, so it is made only if it is cheap to confirm.
                    yield result
                    is_shortest = is_plainly_shortest(game, outcome.moves)
                    result = replace(result, shortest=is_shortest or None)
                elif outcome.shortest:
                    note_check(partial(confirm_shortest, game, outcome.moves))
                    result = replace(result, shortest=True)
            elif outcome.proof:
                result = replace(result, verdict="unsolvable", method=outcome.proof)
            yield result

    def decide(self, instance: Level, options: SolveOptions, on_stage: OnStage) -> Decision:
        outcomes = play(instance._game, options.engine, options.limits, options.solver)
        if options.engine in ("bmc", "pdr"):  # they first speak when their system is built
            on_stage("encoding", {})
            outcomes = chain([next(outcomes)], outcomes)
        on_stage("solving", {})
        *_, last = outcomes
        if last.moves is None:
            return Decision(None, f"unsolvable: {last.proof}", last.engine)
        detail = f"{len(last.moves):,} moves by {last.engine}, valid by the rules"
        return Decision(last.moves, detail, last.engine)

    def setups(
        self, solvers: Sequence[str], engines: Sequence[str], at_most_one: Sequence[str]
    ) -> Iterator[Setup]:
        for engine in engines or ["bmc" if solvers else "auto"]:
            if engine == "bmc":
                yield from (Setup(name, engine, None) for name in solvers or [DEFAULT_BMC_SOLVER])
            else:
                yield Setup(None, engine, None)

    def warm_up(self) -> None:
        if self.sample:
            list(self.search(parse_game(Text("", self.sample)), Limits()))


def _check_options(options: SolveOptions) -> None:
    if options.unique or options.count_all:
        raise InputError("only a pencil puzzle's solutions can be counted or unique")
    if options.at_most_one:
        raise InputError("only a pencil puzzle has a choice of at-most-one encodings")
    engine, limits = engine_named(options.engine), options.limits
    if (limits.bound or 0) < 0 or limits.memory < 1:
        raise InputError("the bound must be at least 0, and the memory limit at least 1")
    if engine == "pdr" and limits.by_length:
        raise InputError("the pdr engine knows no bound and no shortest solution")
    if engine == "search" and options.solver is not None:
        raise InputError("the search engine uses no solver")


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
        yield from GameSolver.of(game.puzzle).search(game, limits)
    elif engine == "bmc":
        yield from bmc(system_of(game), solver or DEFAULT_BMC_SOLVER, limits)
    else:
        from gadgetry.solvers.engines.pdr import pdr

        yield from pdr(system_of(game), solver or DEFAULT_SOLVER)
