"""What the round trips to pencil puzzles and to games have in common."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gadgetry.reductions.report import WHOLE_BOARD, Failure, Stage, Verification
from gadgetry.reductions.sources.problem import Problem
from gadgetry.solvers.verdict import Undecided


class Trip(ABC):
    """Its report is true at every moment, so that it can be used if time runs out."""

    def __init__(self, problem: Problem[Any], solver: str, report: Verification) -> None:
        self.problem, self.solver = problem, solver
        self.report = replace(report, kind=problem.kind)
        self._clock = 0.0

    @abstractmethod
    def run(self) -> Iterator[Verification]: ...

    def _start_clock(self) -> None:
        self._clock = time.perf_counter()

    def _note(self, **fields: Any) -> Verification:
        self.report = replace(self.report, **fields)
        return self.report

    def _done(self, name: str, detail: str) -> Verification:
        before, self._clock = self._clock, time.perf_counter()
        return self._note(stages=(*self.report.stages, Stage(name, detail, self._clock - before)))

    def _fail(self, direction: str, detail: str) -> str:
        self._note(failures=(*self.report.failures, Failure(direction, detail)))
        return "FAILED"

    def _decide_source(self) -> Any:
        """A witness, or None."""
        witness = self.problem.witness(self.solver)
        self._note(source="no" if witness is None else "yes")
        self._done(f"decide the {self.problem.kind}", self.problem.words[witness is not None])
        return witness

    def _conclude(self, witness: object, method: str) -> None:
        self._note(target="solvable", method=method, **self.problem.fields(witness))

    def _found_unsolvable(self, detail: str) -> Iterator[Verification]:
        if self.report.target == "solvable":
            yield self._note(
                target="unknown", method=None, assignment=None, inputs=None, flips=None
            )
            raise Undecided("the solver calls the board unsolvable, but it has a valid solution")
        self._note(target="unsolvable", method=WHOLE_BOARD)
        if self.report.source == "yes":
            said = f"the {self.problem.kind} is {self.problem.words[True]}"
            self._fail("yes became no", f"{said}, and the board unsolvable")
        yield self._done("solve the board", detail)

    def _found_solvable(self, witness: object, detail: str) -> Iterator[Verification]:
        """The witness is what the board's solution reads as."""
        self._done("solve the board", detail)
        self._conclude(witness, WHOLE_BOARD)
        objection, kind = self.problem.objection(witness), self.problem.kind
        outcome = f"a solution of the {kind}"
        if self.report.source == "no" and objection is None:
            yield self._note(source="unknown")
            raise Undecided(
                f"the solver calls the {kind} {self.problem.words[False]}, but it has a solution"
            )
        if self.report.source == "no":
            said = f"the {kind} is {self.problem.words[False]}"
            outcome = self._fail("no became yes", f"{said}, and the board solvable")
        elif objection is not None:
            outcome = self._fail("read-back failed", f"the board's solution reads as {objection}")
        yield self._done("read back", outcome)
