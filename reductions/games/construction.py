"""A source's reduction to a game: the steps to its normal form, and then a board."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.gadgets.games.game_set import GameSet
from gadgetry.puzzles.games.level import Level
from gadgetry.puzzles.games.ncl import Ncl
from gadgetry.puzzles.instance import Instance
from gadgetry.puzzles.painting import Tint
from gadgetry.reductions.construction import BuildStage, Construction, Reduced
from gadgetry.reductions.games.board import GameBoard, check_placed
from gadgetry.reductions.ncl.normal_form import normal_form
from gadgetry.reductions.ncl.steps import Rewriting, Substitution
from gadgetry.reductions.report import StructureError
from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.problem import AnyProblem
from gadgetry.solvers.engines.outcome import Limits
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.solver import Decision, OnStage
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError

STEPS_FOR_SEARCH = 20_000_000  # with the engine "auto"


@dataclass(frozen=True, eq=False)
class GameReduction(Reduced):
    problem: AnyProblem
    gadgets: GameSet
    steps: Sequence[Rewriting]
    board: GameBoard[Any]
    lift_stage = "lift a solution"
    lift_fault = "the lifted moves break the rules"
    lifts_after_reading = True

    @property
    def target(self) -> Level:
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

    def decide(self, target: Instance, options: SolveOptions, on_stage: OnStage) -> Decision:
        if options.engine == "auto":
            options = options._replace(engine="search", limits=Limits(steps=STEPS_FOR_SEARCH))
        try:
            return super().decide(target, options, on_stage)
        except InputError as error:
            raise Undecided(f"the whole board is beyond {options.engine}: {error.cause}") from None

    def check_structure(self, target: Level, solver: str) -> str:
        for condition in self.gadgets.scheme.conditions(self.gadgets.gadgets):
            if fault := condition.counterexample:
                raise StructureError(f"{fault.gadget} fails the condition '{fault.kind}'")
        substitutions = [step for step in self.steps if isinstance(step, Substitution)]
        for step in substitutions:
            step.check_structure()
        check_placed((p.gadget, p.gadget.drawn) for step in substitutions for p in step.patches)
        return self.board.check_structure(target._game, solver)


@dataclass(frozen=True)
class GameConstruction(Construction):
    """``kept`` are the kinds of vertex, besides AND and OR, that the board of a graph can have."""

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
