"""A game as the commands solve it: its options, and its results."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, ClassVar

from gadgetry.boards.games.game import Game, parse_game
from gadgetry.boards.games.level import Level
from gadgetry.solvers.backends.catalogue import DEFAULT_BMC_SOLVER
from gadgetry.solvers.backends.ledger import note_check
from gadgetry.solvers.engines.closed_set import (
    confirm_shortest,
    is_plainly_shortest,
)
from gadgetry.solvers.engines.outcome import Limits, Outcome
from gadgetry.solvers.options import ENGINES, Setup, SolveOptions, engine_named
from gadgetry.solvers.playing import GameSearch, play
from gadgetry.solvers.solver import Decision, OnStage, PuzzleSolver, SolveResult
from gadgetry.support.errors import InputError
from gadgetry.support.files import Text


class GameSolver(PuzzleSolver):
    """The solver of any game. Games differ only in their ``GameSearch``."""

    engines: ClassVar[Sequence[str]] = ENGINES

    def __init__(self, search: GameSearch) -> None:
        self.search = search

    def solve(
        self, instance: Level, options: SolveOptions, result: SolveResult
    ) -> Iterator[SolveResult]:
        _check_options(options)
        yield result
        game = instance.game
        for outcome in _played(game, options):
            result = replace(result, engine=outcome.engine, progress=outcome.progress)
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
        outcomes = _played(instance.game, options)
        if options.engine in ("bmc", "pdr"):  # they first speak when their encoding is built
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
        if self.search.sample:
            list(self.search.run(parse_game(Text("", self.search.sample)), Limits()))


def _played(game: Game[Any], options: SolveOptions) -> Iterator[Outcome]:
    engine, limits, solver = options.engine, options.limits, options.solver
    return play(game, engine, limits, solver, options.hints, options.schedule, options.theory)


def _check_options(options: SolveOptions) -> None:
    if options.unique or options.count_all:
        raise InputError("only a pencil puzzle's solutions can be counted or unique")
    if options.at_most_one:
        raise InputError("only a pencil puzzle has a choice of at-most-one encodings")
    engine, limits = engine_named(options.engine), options.limits
    if (limits.bound or 0) < 0 or limits.memory < 1:
        raise InputError("the bound must be at least 0, and the memory limit at least 1")
    if engine in ("invariant", "pdr") and limits.by_length:
        raise InputError(f"the {engine} engine knows no bound and no shortest solution")
    if engine == "search" and options.solver is not None:
        raise InputError("the search engine uses no solver")
