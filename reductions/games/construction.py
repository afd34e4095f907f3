"""A source's reduction to a game: the steps to its normal form, and then a board."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.level import Level
from gadgetry.boards.games.ncl import Ncl
from gadgetry.boards.instance import Instance
from gadgetry.boards.painting import Tint
from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.gadgets.games.check import findings
from gadgetry.gadgets.games.exploration import Exploration
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.roles import GameSet
from gadgetry.gadgets.kind import GadgetKind
from gadgetry.reductions.construction import BuildStage, Built, Disproof, Scheme
from gadgetry.reductions.ncl.normal_form import normal_form
from gadgetry.reductions.ncl.steps import Rewriting, Substitution
from gadgetry.reductions.report import BY_STRUCTURE, StructureError
from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.problem import AnyProblem
from gadgetry.solvers.engines.outcome import CHECKED_INVARIANT, Limits, Schedule
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.playing import play
from gadgetry.solvers.solver import Decision, OnStage
from gadgetry.solvers.verdict import Undecided

TINTS = {"variable": "#1f6fd6", "output": "#d9432b", "final": "#d9432b", "and": "#c2701a"}
OTHER_TINT = "#8b4fc7"
# An assignment, or a list of flips.
Witness = TypeVar("Witness")
# With the engine "auto", the steps of work that each engine gets for the whole board.
STEPS = {"bmc": 100_000_000, "search": 20_000_000}


class GameBoard(ABC, Generic[Witness]):
    level: Game[Any]
    gadget_count: int
    most_gadgets: ClassVar[int] = 600  # so that an invariant takes under about 3 GB

    @abstractmethod
    def lift(self, witness: Witness) -> list[str]:
        """Turn the source's solution into moves. Raises LiftError if a gadget fails its part."""

    @abstractmethod
    def read_back(self, moves: Sequence[str]) -> Witness: ...

    @abstractmethod
    def check_structure(self, level: Game[Any], solver: str) -> str:
        """Show that this level, read from a file, has no solution, given that the source has none.

        Raises StructureError unless it is just the placed gadgets, each correct, properly joined.
        """

    def is_past_limit(self) -> bool:
        """Whether it is too large for an invariant or an unrolling to be tried unasked."""
        return self.gadget_count > self.most_gadgets

    def hints(self) -> object:
        return None

    def tints(self) -> list[Tint]:
        return []


def check_placed(placed: Iterable[tuple[GameGadget, Exploration]]) -> int:
    """Check each gadget in the very form in which it was placed, and count the forms."""
    forms = dict.fromkeys(placed)
    for gadget, found in forms:
        if fault := next(findings(gadget, found), None):
            raise StructureError(f"{gadget.name} fails its check ({fault.kind}): {fault.message}")
    return len(forms)


@dataclass(frozen=True, eq=False)
class GameReduction(Built):
    problem: AnyProblem
    gadgets: GameSet
    steps: Sequence[Rewriting]
    board: GameBoard[Any]
    lifts_after_reading = True

    @cached_property
    def target(self) -> Level:  # type: ignore[override]
        return Level(self.board.level)

    def tints(self) -> Sequence[Tint]:
        return self.board.tints()

    def lift(self, witness: Any) -> list[str]:
        for step in self.steps:
            witness = step.lift(witness)
        return self.board.lift(witness)

    def read_back(self, moves: Sequence[str]) -> Any:
        witness = self.board.read_back(moves)
        for step in reversed(self.steps):
            witness = step.read_back(witness)
        if isinstance(source := self.problem.source, Ncl) and source.target in witness:
            return witness[: witness.index(source.target) + 1]
        return witness

    def misreading(self, witness: Any, read: Any) -> str | None:
        objection = self.problem.objection(read)
        return objection and f"the lifted moves read as {objection}"

    def hints(self) -> object:
        return self.board.hints()

    def decide(self, target: Instance, options: SolveOptions, on_stage: OnStage) -> Decision:
        schedule: Schedule = [(options.engine, None)]
        if options.engine == "auto":
            engines = ["search"] if self.board.is_past_limit() else STEPS
            schedule = [(engine, STEPS[engine]) for engine in engines]
        hints = self.hints() if options.engine == "invariant" else None
        return super().decide(target, options._replace(schedule=schedule, hints=hints), on_stage)

    def refute(self, target: Level, options: SolveOptions) -> Disproof:
        by_argument = self.board.is_past_limit() and options.engine != "invariant"
        stage = (
            "check the gadgets, audit the board" if by_argument else "build and check an invariant"
        )
        try:
            if by_argument:
                return Disproof(
                    stage, self.check_structure(target, options.sat_solver), BY_STRUCTURE
                )
            list(play(target.game, "invariant", Limits(), options.solver, self.hints()))
        except (StructureError, Undecided) as error:
            reason = str(error) if options.engine == "invariant" else None
            return Disproof(stage, f"proves nothing: {error}", reason=reason)
        return Disproof(stage, "holds by the rules, and excludes every solution", CHECKED_INVARIANT)

    def check_structure(self, target: Level, solver: str) -> str:
        kind = GadgetKind.of(self.gadgets.puzzle)
        for condition in kind.conditions(self.gadgets, SolveOptions(solver), lambda: False):
            if fault := condition.counterexample:
                raise StructureError(f"{fault.gadget} fails the condition '{fault.kind}'")
        substitutions = [step for step in self.steps if isinstance(step, Substitution)]
        for step in substitutions:
            step.check_structure()
        check_placed((p.gadget, p.gadget.drawn) for step in substitutions for p in step.patches)
        return self.board.check_structure(target.game, solver)


@dataclass(frozen=True)
class GameScheme(Scheme):
    """A reduction to a game, whose board has AND, OR and the ``kept`` kinds of vertex."""

    of_graph: Callable[[Ncl, GameSet], GameBoard[Any]]
    kept: Collection[str] = ()
    of_circuit: Callable[[Circuit, GameSet], GameBoard[Any]] | None = None

    def stages(self, problem: AnyProblem, gadgets: GameSet) -> Iterator[BuildStage]:
        source, steps = problem.source, []
        if isinstance(source, Ncl):
            patches = gadgets if gadgets.puzzle == Ncl.puzzle else shipped_set(Ncl.puzzle)
            assert isinstance(patches, GameSet)
            for step in normal_form(source, patches, self.kept):
                steps.append(step)
                detail = "{nodes:,} vertices, {edges:,} edges".format(**step.graph.sizes)
                yield BuildStage(f"normal form: {step.name}", detail)
            board = self.of_graph(steps[-1].graph, gadgets)
        else:
            assert self.of_circuit
            circuit = Circuit.of_formula(source) if isinstance(source, Formula) else source
            board = self.of_circuit(circuit, gadgets)
        facts = [f"{amount:,} {unit}" for unit, amount in board.level.sizes.items()]
        if board.gadget_count:
            facts.append(f"{board.gadget_count:,} gadgets")
        yield BuildStage("board", ", ".join(facts), GameReduction(problem, gadgets, steps, board))
