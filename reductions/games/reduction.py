"""A source's reduction to a game: the steps to its normal form, and then a board."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gadgetry.gadgets.games.game_set import GameSet, shipped_game_set
from gadgetry.gadgets.games.roles import set_conditions
from gadgetry.gadgets.pencil.tile_set import constructions_of
from gadgetry.puzzles.games.game import Game
from gadgetry.puzzles.games.ncl import Ncl
from gadgetry.reductions.games.board import GameBoard, check_placed
from gadgetry.reductions.games.circuit_hanano import CircuitHanano
from gadgetry.reductions.games.ncl_hanano import KEPT_KINDS, NclHanano
from gadgetry.reductions.games.ncl_subway import NclSubway
from gadgetry.reductions.ncl.normal_form import normal_form
from gadgetry.reductions.ncl.steps import Rewriting, Substitution
from gadgetry.reductions.report import StructureError
from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.problem import AnyProblem


class _NormalForm(GameBoard[Sequence[str]]):
    """The normal form itself, as a level of constraint logic."""

    def __init__(self, graph: Ncl, gadgets: GameSet) -> None:
        self.level, self.gadget_count = graph, 0

    def lift(self, witness: Sequence[str]) -> list[str]:
        return list(witness)

    def read_back(self, moves: Sequence[str]) -> Sequence[str]:
        return moves

    def check_structure(self, level: Game[Any], solver: str) -> str:
        if level != self.level:
            raise StructureError("the graph was changed by being written and read")
        return "the graph is the normal form"


_BOARDS: dict[str, Callable[[Ncl, GameSet], GameBoard[Sequence[str]]]] = {
    "hanano": NclHanano,
    "subway-shuffle": NclSubway,
    "ncl": _NormalForm,
}


@dataclass(frozen=True, eq=False)
class GameReduction:
    problem: AnyProblem
    gadgets: GameSet
    steps: Sequence[Rewriting]
    board: GameBoard[Any]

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

    def check_structure(self, level: Game[Any], solver: str) -> str:
        gadgets = self.gadgets
        for condition in set_conditions(gadgets.puzzle, gadgets.source, gadgets.by_role):
            if fault := condition.counterexample:
                raise StructureError(f"{fault.gadget} fails the condition '{fault.kind}'")
        substitutions = [step for step in self.steps if isinstance(step, Substitution)]
        for step in substitutions:
            step.check_structure()
        check_placed((p.gadget, p.gadget.drawn) for step in substitutions for p in step.patches)
        return self.board.check_structure(level, solver)


def game_stages(problem: AnyProblem, gadgets: GameSet) -> Iterator[Rewriting | GameReduction]:
    """Yield each thing as it is made; the last is the reduction."""
    source = problem.source
    if not isinstance(source, Ncl):
        circuit = Circuit.of_formula(source) if isinstance(source, Formula) else source
        yield GameReduction(problem, gadgets, (), CircuitHanano(circuit, gadgets))
        return
    patches = (
        gadgets if gadgets.puzzle == "ncl" else shipped_game_set("ncl", constructions_of("ncl")[0])
    )
    steps = []
    for step in normal_form(source, patches, KEPT_KINDS if "bend" in gadgets.by_role else ()):
        steps.append(step)
        yield step
    yield GameReduction(problem, gadgets, steps, _BOARDS[gadgets.puzzle](steps[-1].graph, gadgets))


def describe_game_stage(made: Rewriting | GameReduction) -> tuple[str, str]:
    if isinstance(made, Rewriting):
        sizes = made.graph.sizes
        return f"normal form: {made.name}", f"{sizes['nodes']:,} vertices, {sizes['edges']:,} edges"
    facts = [f"{amount:,} {unit}" for unit, amount in made.board.level.sizes.items()]
    return "board", ", ".join(
        facts + [f"{made.board.gadget_count:,} gadgets"] * bool(made.board.gadget_count)
    )
