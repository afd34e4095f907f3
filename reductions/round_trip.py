"""The round trip: decide a formula and its board apart, and check both maps between them."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gadgetry.puzzles.board import Answer, Board
from gadgetry.puzzles.files import Text
from gadgetry.puzzles.formats import parse_pencil, to_pzprv3
from gadgetry.reductions.layout.drawing import Drawing
from gadgetry.reductions.pencil import LiftError, PencilReduction, reduction_stages
from gadgetry.reductions.report import Failure, Stage, Verification
from gadgetry.reductions.sources.formula import Assignment, Formula
from gadgetry.reductions.sources.normal_form import Step
from gadgetry.reductions.tiles.tile_set import TileSet
from gadgetry.solvers.backend import Undecided
from gadgetry.solvers.catalogue import open_backend
from gadgetry.solvers.pencil import decide


def find_model(formula: Formula, solver: str) -> Assignment | None:
    with open_backend(solver) as backend:
        backend.add(formula.clauses)
        model = backend.solve()
    if model is not None and (clause := formula.falsified(model)) is not None:
        raise Undecided(f"the solver's model makes the clause {list(clause)} false")
    return model


def describe_stage(made: Step | Drawing | PencilReduction) -> tuple[str, str]:
    if isinstance(made, Step):
        return f"normal form: {made.name}", str(made.formula)
    if isinstance(made, Drawing):
        return "layout", f"{made.extent.rows:,} x {made.extent.columns:,} grid points"
    board = made.board
    return "board", f"{board.rows:,} x {board.columns:,} cells, {len(made.placed):,} tiles"


@dataclass
class RoundTrip:
    """Its report is true at every moment, so that it can be used if time runs out."""

    formula: Formula
    tile_set: TileSet
    solver: str
    report: Verification
    reduction: PencilReduction | None = None
    solution: Answer | None = None
    _clock: float = 0

    def run(self) -> Iterator[Verification]:
        self._clock = time.perf_counter()
        for made in reduction_stages(self.formula, self.tile_set):
            yield self._done(*describe_stage(made))
        assert isinstance(made, PencilReduction)
        self.reduction = reduction = made
        self.report = replace(self.report, rows=made.board.rows, columns=made.board.columns)
        yield self.report

        model = find_model(self.formula, self.solver)
        self.report = replace(self.report, source="no" if model is None else "yes")
        yield self._done("decide the formula", "unsatisfiable" if model is None else "satisfiable")
        if model is not None:
            yield self._done("lift a model", self._lift(reduction, model))

        written = to_pzprv3(reduction.board)
        board, _ = parse_pencil(Text("the reduced board", written))
        yield self._done("write and read the board", f"{len(written):,} bytes")
        yield from self._solve(reduction, board)

    def _done(self, name: str, detail: str) -> Verification:
        before, self._clock = self._clock, time.perf_counter()
        stages = (*self.report.stages, Stage(name, detail, self._clock - before))
        self.report = replace(self.report, stages=stages)
        return self.report

    def _fail(self, direction: str, detail: str) -> str:
        failures = (*self.report.failures, Failure(direction, detail))
        self.report = replace(self.report, failures=failures)
        return "FAILED"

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
        self._conclude(answer, assignment, "lifted solution")
        return "valid by the rules"

    def _solve(self, reduction: PencilReduction, board: Board) -> Iterator[Verification]:
        def encoded(variables: int, clauses: int) -> None:
            self._done("encode", f"{variables:,} variables, {clauses:,} clauses")

        answer = decide(board, self.solver, lambda e: encoded(e.cnf.variables, len(e.cnf.clauses)))
        if answer is None and self.solution is not None:
            self.report = replace(self.report, target="unknown", method=None, assignment=None)
            yield self.report
            raise Undecided("the solver calls the board unsolvable, but it has a valid solution")
        if answer is None:
            self.report = replace(self.report, target="unsolvable", method="whole-board solve")
            if self.report.source == "yes":
                self._fail("yes became no", "the formula is satisfiable, and the board unsolvable")
            yield self._done("solve the board", "unsolvable")
            return
        self._done("solve the board", "solvable, valid by the rules")
        assignment = reduction.read_back(answer)
        self._conclude(answer, assignment, "whole-board solve")
        clause = self.formula.falsified(assignment)
        outcome = "satisfies the formula"
        if self.report.source == "no" and clause is None:
            self.report = replace(self.report, source="unknown")
            yield self.report
            raise Undecided("the solver calls the formula unsatisfiable, but it has a model")
        if self.report.source == "no":
            outcome = self._fail(
                "no became yes", "the formula is unsatisfiable, and the board solvable"
            )
        elif clause is not None:
            detail = (
                f"the board's solution reads as an assignment that fails the clause {list(clause)}"
            )
            outcome = self._fail("read-back failed", detail)
        yield self._done("read back", outcome)

    def _conclude(self, answer: Answer, assignment: Assignment, method: str) -> None:
        self.solution = answer
        literals = tuple(self.formula.literals(assignment))
        self.report = replace(self.report, target="solvable", method=method, assignment=literals)
