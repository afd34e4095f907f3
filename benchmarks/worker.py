"""One job, in a process of its own: python -m gadgetry.benchmarks.worker FOLDER PARENT

It reads the folder's job.json, and appends to its log.jsonl, so that what was measured before the
process is killed is kept.
"""

import json
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from gadgetry.benchmarks.boards import writer_of
from gadgetry.benchmarks.jobs import Job
from gadgetry.boards.games.level import Level
from gadgetry.boards.instance import Instance
from gadgetry.boards.reading import load
from gadgetry.reductions.report import BuildError, ReadBackError
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, is_program, open_backend
from gadgetry.solvers.backends.ledger import LEDGER, Ledger
from gadgetry.solvers.backends.meter import Meter, metering
from gadgetry.solvers.engines.outcome import Limits, OutOfRoom
from gadgetry.solvers.engines.sweeping import within_sweeps
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.processes import become_worker_of, end_adopted
from gadgetry.solvers.solver import PuzzleSolver
from gadgetry.solvers.verdict import Crashed, Uncertified, Undecided, WrongAnswer
from gadgetry.support.errors import InputError

# The first that fits.
_OUTCOMES: dict[type[Exception], str] = {
    WrongAnswer: "wrong",
    ReadBackError: "wrong",
    Crashed: "crashed",
    BuildError: "crashed",
    MemoryError: "out of memory",
    OutOfRoom: "out of memory",
    Undecided: "unknown",
    Uncertified: "unknown",
    InputError: "unknown",
    Exception: "crashed",
}


class _Measurement:
    def __init__(self, job: Job, log: TextIO) -> None:
        self._job, self._log = job, log
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._sizes: dict[str, int] = {}
        self._stage, self._clock = "", 0.0
        self._meter = Meter(job.repeat, self._tell_meter)
        self._ledger = Ledger() if job.certify else None

    def tell(self, **fields: object) -> None:
        print(json.dumps(fields), file=self._log, flush=True)

    def _tell_meter(self) -> None:
        self.tell(solver_cpu_seconds=self._meter.seconds, running_since=self._meter.running_since)

    def _enter(self, stage: str) -> None:
        before, self._clock = self._clock, time.perf_counter()
        if self._stage:
            self._seconds[f"{self._stage}_seconds"] += self._clock - before
        self._stage = stage
        self.tell(**self._seconds, sizes=self._sizes, stage=stage)

    @contextmanager
    def _timing(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._enter("")
            self.tell(seconds=sum(self._seconds.values()))

    def _warm_up(self) -> None:
        """Imports and compiling are not the job's work."""
        instance, setup = self._job.instance, self._job.setup
        for path in self._job.plugins:
            from gadgetry._plugins import load_file

            load_file(path)
        solver = PuzzleSolver.of(instance.puzzle)
        if setup.solver and not is_program(setup.solver):
            open_backend(setup.solver).close()
        if setup.engine in ("auto", "search"):
            solver.warm_up()

    def run(self) -> None:
        self._warm_up()
        if not self._is_solvable() and self._ledger:
            from gadgetry.benchmarks.confirming import confirm

            self.tell_peak()
            self.tell(certified=False)
            confirm(self._ledger, self.tell)
            self.tell(certified=True)

    def tell_peak(self) -> None:
        with suppress(OSError):  # only Linux keeps the exact peak
            status = Path("/proc/self/status").read_text()
            self.tell(peak_mib=int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024)

    def _is_solvable(self) -> bool:
        write, instance = writer_of(self._job.instance), self._job.instance
        self.tell(ready=True)
        with self._timing():
            self._enter("reducing" if instance.construction else "")
            text, reduced = write()
            self._enter("reading")
            solution = self._solve(load(text), reduced.hints() if reduced else None)
        self.tell(verdict=(verdict := "unsolvable" if solution is None else "solvable"))
        if instance.expected not in (None, verdict):
            raise WrongAnswer(f"it is {verdict}, and was expected to be {instance.expected}")
        if reduced is None:
            return solution is not None
        if solution is not None:
            if objection := reduced.problem.objection(reduced.read_back(solution)):
                raise WrongAnswer(f"the solution reads back as {objection}")
            return True
        follows_the_source = not instance.expected and instance.sweeps is None
        if follows_the_source and reduced.problem.witness(DEFAULT_SOLVER) is not None:
            raise WrongAnswer("it is unsolvable, and its source has a solution")
        return False

    def _solve(self, board: Instance, hints: object) -> object:
        def on_stage(stage: str, sizes: Mapping[str, int]) -> None:
            self._sizes |= sizes
            self._enter(stage)

        solver, engine, at_most_one = self._job.setup
        limits = Limits(memory=self._job.memory)
        options = SolveOptions(
            solver, engine or "auto", limits, at_most_one, self._job.certify, hints=hints
        )
        self._sizes |= board.sizes
        with self._recording():
            if (sweeps := self._job.instance.sweeps) is None:
                return PuzzleSolver.of(board.kind).decide(board, options, on_stage).solution
            assert isinstance(board, Level)
            return within_sweeps(board.game, sweeps, options.sat_solver, on_stage)

    @contextmanager
    def _recording(self) -> Iterator[None]:
        """An engine that has no back end to choose is itself the solver that is measured."""
        with ExitStack() as stack:
            stack.callback(LEDGER.reset, LEDGER.set(self._ledger))
            if self._job.setup.solver:
                stack.enter_context(metering(self._meter))
                stack.callback(lambda: self.tell(**self._meter.effort))
            else:
                stack.enter_context(metering(Meter(self._job.repeat)))  # only for its seed
                stack.enter_context(self._meter.running())
            yield


def main(folder: Path, parent: int) -> None:
    become_worker_of(parent)
    job = Job.from_json(json.loads((folder / "job.json").read_text("utf-8")))
    with (folder / "log.jsonl").open("a", encoding="utf-8") as log:
        measurement = _Measurement(job, log)
        try:
            measurement.run()
        except Exception as error:
            outcome = next(word for kind, word in _OUTCOMES.items() if isinstance(error, kind))
            reason = (
                str(error)
                if isinstance(error, Undecided | Uncertified | InputError)
                else repr(error)
            )
        else:
            outcome, reason = "correct", ""
        end_adopted()
        measurement.tell_peak()
        measurement.tell(outcome=outcome, reason=reason or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
