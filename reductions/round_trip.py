"""The round trip to a pencil puzzle: decide a formula and its board apart, and check both maps."""

from collections.abc import Iterator

from gadgetry.encoders.pencil.encoding import Encoding, encode_board
from gadgetry.gadgets.pencil.tile_set import TileSet
from gadgetry.puzzles.pencil.board import Answer, Board
from gadgetry.puzzles.pencil.formats import parse_pencil, to_pzprv3
from gadgetry.reductions.layout.drawing import Drawing
from gadgetry.reductions.pencil.construction import PencilReduction, reduction_stages
from gadgetry.reductions.report import LIFTED, LiftError, Verification
from gadgetry.reductions.sources.formula import Assignment, Formula
from gadgetry.reductions.sources.normal_form import Step
from gadgetry.reductions.sources.problem import FormulaProblem
from gadgetry.reductions.trip import Trip
from gadgetry.solvers.pencil import decide
from gadgetry.support.files import Text


def describe_stage(made: Step | Drawing | PencilReduction) -> tuple[str, str]:
    if isinstance(made, Step):
        return f"normal form: {made.name}", str(made.formula)
    if isinstance(made, Drawing):
        return "layout", f"{made.extent.rows:,} x {made.extent.columns:,} grid points"
    board = made.board
    return "board", f"{board.rows:,} x {board.columns:,} cells, {len(made.placed):,} tiles"


class RoundTrip(Trip):
    def __init__(
        self, formula: Formula, tile_set: TileSet, solver: str, report: Verification
    ) -> None:
        super().__init__(FormulaProblem(formula), solver, report)
        self._formula, self._tile_set = formula, tile_set
        self.reduction: PencilReduction | None = None
        self.solution: Answer | None = None

    def run(self) -> Iterator[Verification]:
        self._start_clock()
        for made in reduction_stages(self._formula, self._tile_set):
            yield self._done(*describe_stage(made))
        assert isinstance(made, PencilReduction)
        self.reduction = reduction = made
        yield self._note(rows=made.board.rows, columns=made.board.columns)

        model = self._decide_source()
        yield self.report
        if model is not None:
            yield self._done("lift a model", self._lift(reduction, model))

        written = to_pzprv3(reduction.board)
        board, _ = parse_pencil(Text("the reduced board", written))
        yield self._done("write and read the board", f"{len(written):,} bytes")
        yield from self._solve(reduction, board)

    def _lift(self, reduction: PencilReduction, model: Assignment) -> str:
        try:
            answer = reduction.lift(model)
        except LiftError as error:
            return self._fail("lift failed", str(error))
        if fault := next(reduction.board.faults(answer), None):
            return self._fail("lift failed", f"the lifted answer breaks the rules at {fault}")
        assignment = reduction.read_back(answer)
        if assignment != reduction.kept_part(model):
            return self._fail("read-back failed", "a lifted model reads back as another assignment")
        self.solution = answer
        self._conclude(assignment, LIFTED)
        return "valid by the rules"

    def _solve(self, reduction: PencilReduction, board: Board) -> Iterator[Verification]:
        def encode(relaxed: bool) -> Encoding:
            cnf = (encoding := encode_board(board, relaxed=relaxed)).cnf
            self._done("encode", f"{cnf.variables:,} variables, {len(cnf.clauses):,} clauses")
            return encoding

        answer = decide(board, self.solver, encode)
        if answer is None:
            yield from self._found_unsolvable("unsolvable")
        else:
            self.solution = answer
            yield from self._found_solvable(
                reduction.read_back(answer), "solvable, valid by the rules"
            )
