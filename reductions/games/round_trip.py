"""The round trip to a game. What holds at any size comes first, and the whole board last."""

from collections.abc import Iterator, Sequence
from typing import Any

from gadgetry.gadgets.games.game_set import GameSet
from gadgetry.puzzles.games.game import Game, parse_game
from gadgetry.reductions.games.reduction import GameReduction, describe_game_stage, game_stages
from gadgetry.reductions.report import BY_STRUCTURE, LIFTED, LiftError, StructureError, Verification
from gadgetry.reductions.sources.problem import AnyProblem
from gadgetry.reductions.trip import Trip
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.solvers.engines.outcome import Limits
from gadgetry.solvers.games import play
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError
from gadgetry.support.files import Text

STEPS_FOR_SEARCH = 20_000_000  # with the engine "auto"


class GameTrip(Trip):
    def __init__(
        self,
        problem: AnyProblem,
        gadgets: GameSet,
        engine: str,
        solver: str | None,
        report: Verification,
    ) -> None:
        super().__init__(problem, solver or DEFAULT_SOLVER, report)
        self._stages = game_stages(problem, gadgets)
        self._engine, self._engine_solver = engine, solver
        self.reduction: GameReduction | None = None
        self.solution: Sequence[str] | None = None

    def run(self) -> Iterator[Verification]:
        self._start_clock()
        for made in self._stages:
            yield self._done(*describe_game_stage(made))
        assert isinstance(made, GameReduction)
        self.reduction = made
        yield self._note(**made.board.level.sizes)

        witness = self._decide_source()
        yield self.report
        written = made.board.level.source()
        level = parse_game(Text("the reduced board", written))
        assert level is not None
        yield self._done("write and read the board", f"{len(written):,} bytes")
        if witness is None:
            yield self._done("check the gadgets, audit the board", self._audit(made, level))
        else:
            yield self._done("lift a solution", self._lift(made, level, witness))
        yield from self._solve(made, level)

    def _audit(self, reduction: GameReduction, level: Game[Any]) -> str:
        try:
            outcome = reduction.check_structure(level, self.solver)
        except (StructureError, Undecided) as error:
            return f"proves nothing: {error}"
        self._note(target="unsolvable", method=BY_STRUCTURE)
        return outcome

    def _lift(self, reduction: GameReduction, level: Game[Any], witness: object) -> str:
        try:
            moves = reduction.lift(witness)
        except LiftError as error:
            return self._fail("lift failed", str(error))
        if fault := level.replay(moves)[1]:
            return self._fail("lift failed", f"the lifted moves break the rules at {fault}")
        read = reduction.read_back(moves)
        if objection := self.problem.objection(read):
            return self._fail("read-back failed", f"the lifted moves read as {objection}")
        self.solution = moves
        self._conclude(read, LIFTED)
        return f"{len(moves):,} moves, valid by the rules"

    def _solve(self, reduction: GameReduction, level: Game[Any]) -> Iterator[Verification]:
        engine, limits = self._engine, Limits()
        if engine == "auto":
            engine, limits = "search", Limits(steps=STEPS_FOR_SEARCH)
        try:
            *_, outcome = play(level, engine, limits, self._engine_solver)
        except InputError as error:
            raise Undecided(f"the whole board is beyond {engine}: {error.cause}") from None
        self._note(engine=outcome.engine)
        if outcome.moves is None:
            yield from self._found_unsolvable(f"unsolvable: {outcome.proof}")
        else:
            self.solution = outcome.moves
            detail = f"{len(outcome.moves):,} moves by {outcome.engine}, valid by the rules"
            yield from self._found_solvable(reduction.read_back(outcome.moves), detail)
