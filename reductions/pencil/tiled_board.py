"""A board of tiles, with the maps between its solutions and the models of a formula."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from gadgetry.boards.grid import Grid, Position, moved
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.gadgets.assembly.pieces import short_name
from gadgetry.gadgets.assembly.squares import AssembledTile
from gadgetry.gadgets.pencil.gadget import Port
from gadgetry.gadgets.pencil.placing import Observer
from gadgetry.gadgets.pencil.ports import Conventions, holding
from gadgetry.gadgets.tiles.composition import Filling, TileState, chosen_filling
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.reductions.construction import Disproof
from gadgetry.reductions.layout.drawing import Edge
from gadgetry.reductions.pencil.laid_board import LaidBoard
from gadgetry.reductions.pencil.tiling import PlacedTile
from gadgetry.reductions.report import BY_TILES, LiftError
from gadgetry.reductions.sources.formula import Assignment
from gadgetry.reductions.sources.normal_form import Step
from gadgetry.reductions.sources.problem import FormulaProblem
from gadgetry.solvers.backends.ledger import note_check
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.proof_folder import ProofFolder

if TYPE_CHECKING:
    from gadgetry.reductions.pencil.proof import ConstructionProof

# Past this, a refutation of the whole board would take too long to write and to check.
MOST_TILES_REFUTED_WHOLE = 1000
TINTS = {
    "variable": "#1f6fd6",
    "clause": "#d9432b",
    "join": "#c2701a",
    "crossover": "#8b4fc7",
    "wire": "#f0c93c",
    "terminator": "#5c9e8f",
    "split": "#5c9e8f",
    "reservoir": "#5c9e8f",
    "one-in-three": "#d9432b",
    "bend": "#7cb342",
    "shift": "#29b6d6",
    "not": "#d64f9e",
}
_GATE_TINT = "#c2701a"


def _tinted_pieces(tile: AssembledTile, first: Position, label: str) -> Iterator[Tint]:
    """Tint each of the paper's figures. The label goes on the first, which is the tile's core."""
    label = "" if tile.role == "not" else label  # any of its pieces may be the one that negates
    for piece, corner, shape in tile.outlines():
        colour = TINTS.get(piece.role, _GATE_TINT)
        yield Tint(moved(corner, first), shape, colour, label, short_name(piece))
        label = ""


@dataclass(frozen=True, eq=False)
class TiledBoard(LaidBoard):
    """A board, with the maps between the source's models and the board's solutions."""

    problem: FormulaProblem
    steps: Sequence[Step]
    gadgets: TileSet
    placed: Mapping[Position, PlacedTile]
    board: CellBoard

    @cached_property
    def _proof(self) -> "ConstructionProof":
        from gadgetry.reductions.pencil.proof import ConstructionProof

        parts = (self.problem.source, self.steps, self.gadgets, self.placed, self.board)
        return ConstructionProof(*parts)

    def refute(self, target: Puzzle, options: SolveOptions) -> Disproof | None:
        if not options.certify or len(self.placed) <= MOST_TILES_REFUTED_WHOLE:
            return None
        stage = "check the steps and the tiles"
        if self._proof.gap:
            return Disproof(stage, f"proves nothing: {self._proof.gap}")
        note_check(lambda: f"{self._proof}, each with a checked proof")
        return Disproof(stage, str(self._proof), BY_TILES)

    def claim_in(self, folder: ProofFolder, source: str, target: str) -> None:
        self._proof.add_to(folder, source, target)

    def read_back(self, answer: Answer) -> Assignment:
        """A variable is true when its tile gives the positive literal away."""
        true = set()
        for point, placed in self.placed.items():
            if not placed.node or placed.node.kind != "variable":
                continue
            if not self._holds(point, self._positive_port(placed), answer):
                true.add(placed.node.number)
        assignment = frozenset(true)
        for step in reversed(self.steps):
            assignment = step.read_back(assignment)
        return assignment

    def _holds(self, point: Position, port: Port, answer: Answer) -> bool:
        tile, pitch = self.placed[point].tile, self.gadgets.pitch
        observer = Observer(tile, self.board, answer, (point[0] * pitch, point[1] * pitch))
        return observer.is_true(holding(tile, port))

    def misreading(self, witness: Assignment, read: Assignment) -> str | None:
        """Unused variables have no gadget."""
        if read == witness.intersection(self.steps[0].kept):
            return None
        return "a lifted model reads back as another assignment"

    def lift(self, model: Assignment) -> Answer:
        """Fill each tile on its own, for the signals that the model sends along the edges."""
        for step in self.steps:
            model = step.lift(model)
        signals = self._signals(model)
        answer, columns = self.board.blank_answer(), self.board.columns
        # Nodes come first, because they decide what goes down their drains.
        for point, placed in sorted(self.placed.items(), key=lambda item: not item[1].node):
            first = (point[0] * columns + point[1]) * self.gadgets.pitch
            for (row, column), mark in self._fill(point, placed, signals).items():
                answer[first + row * columns + column] |= mark
        Conventions.of(self.gadgets.puzzle).complete(self.board, answer)
        return answer

    @abstractmethod
    def _signals(self, model: Assignment) -> dict[Edge, bool]:
        """The value on each edge but the drains, for a model of the last step's formula."""

    @abstractmethod
    def _positive_port(self, placed: PlacedTile) -> Port:
        """Of a variable's tile."""

    def _fill(self, point: Position, placed: PlacedTile, signals: dict[Edge, bool]) -> Filling:
        drains = [edge for edge, _ in placed.joints.values() if edge not in signals]
        for drained in (False, True):
            signals.update(dict.fromkeys(drains, drained))
            held = (s for s, joint in placed.joints.items() if signals[joint.edge] == joint.inward)
            marks = chosen_filling(self.gadgets, TileState(placed.tile, frozenset(held)))
            if marks is not None:
                return marks
        row, column = (index * self.gadgets.pitch + 1 for index in point)
        place = f"row {row}, column {column}"
        raise LiftError(f"the tile {placed.tile.name} at {place} cannot be filled")

    def tints(self) -> list[Tint]:
        size, pitch, overlap = self.gadgets.size, self.gadgets.pitch, self.gadgets.overlap
        names = self._variable_names()
        tints: list[Tint] = []
        for (row, column), (tile, _, node) in self.placed.items():
            if tile.role == "blank":
                continue
            label = ""
            if node and node.kind != "wire":
                label = names.get(node.number, "helper") if node.kind == "variable" else node.kind
            corner = (row * pitch + overlap / 2, column * pitch + overlap / 2)
            if isinstance(tile, AssembledTile):
                tints += _tinted_pieces(tile, (row * pitch, column * pitch), label)
                continue
            colour = TINTS.get(tile.role, _GATE_TINT)
            tints.append(Tint(corner, Grid(pitch, pitch), colour, label, tile.role))
        if self.gadgets.terminator:
            top = (max(row for row, _ in self.placed) + 1) * size
            rest = Grid(self.board.rows - top, self.board.columns)
            tints.append(Tint((top, 0), rest, TINTS["terminator"], "terminator"))
        return tints

    def _variable_names(self) -> dict[int, str]:
        """The variables of the normal form that stand for source literals."""
        origin = {variable: variable for variable in range(1, self.problem.source.variables + 1)}
        for step in self.steps:
            copied = {v: x for v, x in enumerate(step.kept, 1) if abs(x) in origin}
            origin = {v: origin[abs(x)] * (1 if x > 0 else -1) for v, x in copied.items()}
            for variable, conjunction in enumerate(step.defined, len(step.kept) + 1):
                if len(conjunction) == 1 and abs(x := conjunction[0]) in origin:
                    origin[variable] = origin[abs(x)] * (1 if x > 0 else -1)
        return {v: f"x{x}" if x > 0 else f"not x{-x}" for v, x in origin.items()}
