"""The very board that a set's theorem is about, as a construction."""

from collections.abc import Iterator
from dataclasses import dataclass

from gadgetry.boards.grid import Grid, Side
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.gadgets.pencil.placing import Observer
from gadgetry.gadgets.pencil.ports import holding
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.reductions.construction import BuildStage, StagedConstruction
from gadgetry.reductions.pencil.laid_board import LaidBoard
from gadgetry.reductions.pencil.tiled_board import TINTS
from gadgetry.reductions.report import LiftError
from gadgetry.reductions.sources.formula import Assignment
from gadgetry.reductions.sources.problem import FormulaProblem
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError
from gadgetry.theorems.errors import Beyond, NoProof
from gadgetry.theorems.pencil.crossbar import BLANK, PORTS, Crossbar, Piece
from gadgetry.theorems.pencil.fillings import find_fillings
from gadgetry.theorems.pencil.formalising import formalised, windows_of
from gadgetry.theorems.pencil.puzzles import Formalised


@dataclass(frozen=True, eq=False)
class CrossbarBoard(LaidBoard):
    problem: FormulaProblem
    puzzle: Formalised
    crossbar: Crossbar
    board: CellBoard

    def lift(self, model: Assignment) -> Answer:
        try:
            fillings = find_fillings(self.puzzle, windows_of(self.puzzle))
        except NoProof as error:
            raise LiftError(str(error)) from None
        except Beyond as error:
            raise Undecided(str(error)) from None
        pieces, tiles = self.crossbar.pieces(model), self.crossbar.grid
        side, columns = self.puzzle.tiling.side, self.board.columns
        marks = [0] * self.board.size
        for i, j in map(tiles.position, range(tiles.size)):
            for (row, column), mark in fillings[pieces.get((i, j), Piece(BLANK))].items():
                marks[(i * side + row) * columns + j * side + column] = mark
        return self.puzzle.answer(self.board, marks)

    def read_back(self, answer: Answer) -> Assignment:
        side, wire = self.puzzle.tiling.side, self.puzzle.tiling.gadgets["NS"]
        port = wire.port_on(Side.S)
        assert port is not None

        def is_true(variable: int) -> bool:
            i, j = self.crossbar.source_of(variable)
            observer = Observer(wire, self.board, answer, (i * side, j * side))
            return not observer.is_true(holding(wire, port))

        return frozenset(filter(is_true, self.crossbar.variables))

    def misreading(self, witness: Assignment, read: Assignment) -> str | None:
        """Unused variables have no columns."""
        is_same = read == witness.intersection(self.crossbar.variables)
        return None if is_same else "a lifted model reads back as another assignment"

    def tints(self) -> list[Tint]:
        side, crossbar = self.puzzle.tiling.side, self.crossbar
        labels = {crossbar.source_of(x): f"x{x}" for x in crossbar.variables}
        tints = []
        for (i, j), piece in crossbar.pieces().items():
            is_wire = len(PORTS[piece.tile]) == 2
            role = "wire" if is_wire else self.puzzle.tiling.gadgets[piece.tile].role
            label = labels.get((i, j), "")
            tints.append(Tint((i * side, j * side), Grid(side, side), TINTS[role], label, role))
        return tints


class CrossbarConstruction(StagedConstruction):
    def __init__(self, tile_set: TileSet) -> None:
        self.gadgets = tile_set
        self.name, self.puzzle = tile_set.construction, tile_set.puzzle
        try:
            self._formalised = formalised(tile_set)
        except Beyond as error:
            raise InputError(f"there is no crossbar, as {error}", source=tile_set.name) from None

    def stages(self, problem: FormulaProblem) -> Iterator[BuildStage]:  # type: ignore[override]
        crossbar = Crossbar(problem.source.clauses)
        tiles = crossbar.grid
        yield BuildStage("layout", f"a crossbar of {tiles.rows:,} x {tiles.columns:,} tiles")
        board = self._formalised.tiling.board(crossbar)
        built = CrossbarBoard(problem, self._formalised, crossbar, board)
        yield BuildStage("board", f"{board.rows:,} x {board.columns:,} cells", built)
