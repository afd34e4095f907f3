"""CNF to a pencil puzzle: one algorithm for every tile set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from gadgetry.gadgets.pencil.filling import lifted_marks
from gadgetry.gadgets.pencil.laying import cells_under
from gadgetry.gadgets.pencil.tile_set import TileSet
from gadgetry.puzzles.grid import Grid, Position
from gadgetry.puzzles.painting import Tint
from gadgetry.puzzles.pencil.board import Answer, Board
from gadgetry.reductions.layout.drawing import Drawing, Edge, Node
from gadgetry.reductions.pencil.arrangement import arrange
from gadgetry.reductions.pencil.tiling import PlacedTile, lay_board, literal_of, place_tiles
from gadgetry.reductions.report import LiftError
from gadgetry.reductions.sources.formula import Assignment, Formula, is_true
from gadgetry.reductions.sources.normal_form import Step

_TINTS = {
    "variable": "#1f6fd6",
    "clause": "#d9432b",
    "join": "#c2701a",
    "crossover": "#8b4fc7",
    "wire": "#f0c93c",
    "terminator": "#5c9e8f",
}


@dataclass(frozen=True, eq=False)
class PencilReduction:
    """A board, with the maps between the source's models and the board's solutions."""

    source: Formula
    steps: Sequence[Step]
    tile_set: TileSet
    placed: Mapping[Position, PlacedTile]
    board: Board

    def read_back(self, answer: Answer) -> Assignment:
        """A variable is true when its tile gives the positive literal away."""
        true = set()
        for point, (tile, joints, node) in self.placed.items():
            if node and node.kind == "variable":
                filling = [answer[cell] for cell in cells_under(point, self.tile_set, self.board)]
                port = next(
                    port
                    for port in tile.ports
                    if (edge := joints[port.side].edge)[1].kind != "exit"
                    and literal_of(self.steps[-1].formula, edge) > 0
                )
                if not self.tile_set.kit.holds(tile, port, filling):
                    true.add(node.number)
        assignment = frozenset(true)
        for step in reversed(self.steps):
            assignment = step.read_back(assignment)
        return assignment

    def kept_part(self, model: Assignment) -> Assignment:
        """The model without the unused variables that have no gadget."""
        return model.intersection(self.steps[0].kept)

    def lift(self, model: Assignment) -> Answer:
        """Fill each tile on its own, for the signals that the model sends along the edges."""
        for step in self.steps:
            model = step.lift(model)
        signals = self._signals(model)
        answer = self.board.blank_answer()
        # Nodes come first, because they decide what goes down their drains.
        for point, placed in sorted(self.placed.items(), key=lambda item: not item[1].node):
            if marks := self._fill(point, placed, signals):
                cells = cells_under(point, self.tile_set, self.board)
                for cell, mark in marks:
                    answer[cells[cell]] = mark
        self.tile_set.kit.finish(self.board, answer)
        return answer

    def _signals(self, model: Assignment) -> dict[Edge, bool]:
        signals: dict[Edge, bool] = {}
        for _, joints, node in self.placed.values():
            for edge, inward in joints.values() if node else ():
                if inward and edge[0].kind == "variable":
                    signals[edge] = is_true(literal_of(self.steps[-1].formula, edge), model)
                    if edge[1].kind == "join":
                        onward = (edge[1], Node("clause", edge[1].number))
                        signals[onward] = signals.get(onward, False) or signals[edge]
        return signals

    def _fill(
        self, point: Position, placed: PlacedTile, signals: dict[Edge, bool]
    ) -> list[tuple[int, int]]:
        drains = [edge for edge, _ in placed.joints.values() if edge not in signals]
        for drained in (False, True):
            signals.update(dict.fromkeys(drains, drained))
            held = (
                side for side, (edge, inward) in placed.joints.items() if signals[edge] == inward
            )
            marks = lifted_marks(self.tile_set, placed.tile, frozenset(held))
            if marks is not None:
                return marks
        row, column = (index * self.tile_set.pitch + 1 for index in point)
        raise LiftError(
            f"the tile {placed.tile.name} at row {row}, column {column} cannot be filled"
        )

    def tints(self) -> list[Tint]:
        size, pitch, overlap = self.tile_set.size, self.tile_set.pitch, self.tile_set.overlap
        names = self._variable_names()
        tints = []
        for (row, column), (tile, _, node) in self.placed.items():
            if tile.role == "blank":
                continue
            label = ""
            if node:
                label = names[node.number] if node.kind == "variable" else node.kind
            corner = (row * pitch + overlap / 2, column * pitch + overlap / 2)
            tints.append(Tint(corner, Grid(pitch, pitch), _TINTS[tile.role], label))
        if self.tile_set.terminator:
            top = (max(row for row, _ in self.placed) + 1) * size
            rest = Grid(self.board.rows - top, self.board.columns)
            tints.append(Tint((top, 0), rest, _TINTS["terminator"], "terminator"))
        return tints

    def _variable_names(self) -> dict[int, str]:
        """Each variable of the normal form as a source literal, or as a helper."""
        origin = {variable: variable for variable in range(1, self.source.variables + 1)}
        for step in self.steps:
            copied = {v: x for v, x in enumerate(step.kept, 1) if abs(x) in origin}
            origin = {v: origin[abs(x)] * (1 if x > 0 else -1) for v, x in copied.items()}
            for variable, conjunction in enumerate(step.defined, len(step.kept) + 1):
                if len(conjunction) == 1 and abs(x := conjunction[0]) in origin:
                    origin[variable] = origin[abs(x)] * (1 if x > 0 else -1)
        names = dict.fromkeys(range(1, self.steps[-1].formula.variables + 1), "helper")
        return names | {v: f"x{x}" if x > 0 else f"not x{-x}" for v, x in origin.items()}


def reduction_stages(
    source: Formula, tile_set: TileSet
) -> Iterator[Step | Drawing | PencilReduction]:
    """Yield each thing as it is made; the last is the reduction."""
    steps: list[Step] = []
    for made in arrange(source, tile_set):
        yield made
        if isinstance(made, Step):
            steps.append(made)
        else:
            placed = place_tiles(made, steps[-1].formula, tile_set)
            board = lay_board(placed, steps[-1].formula, tile_set)
            yield PencilReduction(source, steps, tile_set, placed, board)


def reduce_formula(source: Formula, tile_set: TileSet) -> PencilReduction:
    *_, reduction = reduction_stages(source, tile_set)
    assert isinstance(reduction, PencilReduction)
    return reduction
