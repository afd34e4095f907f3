"""One job, in a process of its own: python -m gadgetry.benchmarks.worker FOLDER PARENT

It reads the folder's job.json, and appends to its log.jsonl, so that what was measured before the
process is killed is kept.
"""

import json
import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

import psutil

from gadgetry.benchmarks.asking import ask
from gadgetry.benchmarks.jobs import Job, Running, writer_of
from gadgetry.benchmarks.results import PLAIN_RULES, PROVER
from gadgetry.boards.games.level import Level
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.reading import load
from gadgetry.reductions.report import BuildError, ReadBackError
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, is_program, open_backend
from gadgetry.solvers.backends.ledger import LEDGER, Ledger
from gadgetry.solvers.backends.meter import Meter, cpu_seconds, metering
from gadgetry.solvers.certification import judge_proof, proof_of
from gadgetry.solvers.engines.outcome import Limits, OutOfRoom
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.processes import become_worker_of, end_adopted
from gadgetry.solvers.solver import PuzzleSolver
from gadgetry.solvers.verdict import CannotRun, Crashed, Uncertified, Undecided, WrongAnswer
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


def _confirm(ledger: Ledger, tell: Callable[..., object]) -> str | None:
    """Check all that the "no" rests on, and say whose evidence that was, unless the solver's own.

    Raises Uncertified or WrongAnswer. Costs are told as they arise, since time may run out.
    """
    seconds, size = defaultdict[str, float](float), 0

    @contextmanager
    def timed(field: str) -> Iterator[None]:
        started = cpu_seconds()
        yield
        seconds[field] += cpu_seconds() - started
        tell(**seconds)

    if not ledger.refutations and not ledger.checks:
        raise Uncertified("the engine left nothing to check")
    for claim in ledger.refutations:
        proof: bytes | str | None = claim.proof
        if proof is None:
            with timed("proving_seconds"):
                proof = proof_of(claim)
        tell(proof_bytes=(size := size + len(proof)))
        with timed("checking_seconds"):
            judge_proof(claim, proof)
    for check in ledger.checks:
        with timed("checking_seconds"):
            check()
    if any(claim.proof is None for claim in ledger.refutations):
        return PROVER
    return PLAIN_RULES if ledger.checks else None


class _Memory:
    """The memory of a solver in this process: all growth, but for that between its calls."""

    def __init__(self) -> None:
        self._process = psutil.Process()
        self.own = self._at_last_stop = 0

    def start(self) -> None:
        resident = self._process.memory_info().rss
        self.own = min(resident, self.own + max(0, resident - self._at_last_stop))
        with suppress(OSError):  # Linux keeps the exact peak, and this starts it again
            Path("/proc/self/clear_refs").write_text("5")

    def stop(self) -> int:
        """Return the solver's peak since the start, in bytes."""
        peak = self._at_last_stop = self._process.memory_info().rss
        with suppress(OSError):
            if os.access("/proc/self/clear_refs", os.W_OK):
                status = Path("/proc/self/status").read_text()
                peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) << 10
        return peak - self.own


class _Measurement:
    def __init__(self, job: Job, log: TextIO) -> None:
        self._job, self._log = job, log
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._sizes: dict[str, int] = {}
        self._stage, self._clock = "", 0.0
        self._meter = Meter(job.repeat, self._on_start, end_adopted, self._on_stop)
        self._memory = None if is_program(job.setup.solver or "") else _Memory()
        self._ledger = Ledger() if job.certify else None

    def tell(self, **fields: object) -> None:
        print(json.dumps(fields), file=self._log, flush=True)

    def _on_start(self) -> None:
        if self._memory:
            self._memory.start()
        own = self._memory.own if self._memory else None
        self.tell(solver_cpu_seconds=self._meter.seconds, running=Running(cpu_seconds(), own))

    def _on_stop(self) -> None:
        peak = self._memory.stop() if self._memory else 0
        self.tell(solver_cpu_seconds=self._meter.seconds, running=None, peak_mib=peak / 2**20)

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

    def warm_up(self) -> None:
        """Import and compile, which is not the job's work."""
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
        if not self._is_solvable() and self._ledger:
            own = psutil.Process().memory_info().rss
            self.tell(certified=False, running=Running(cpu_seconds(), own))
            other = _confirm(self._ledger, self.tell)
            # An engine with no back end to choose is Gadgetry, and so all evidence is its own.
            other = other if self._job.setup.solver else None
            self.tell(certified=other is None, confirmed_by=other)

    def _is_solvable(self) -> bool:
        write, instance = writer_of(self._job.instance), self._job.instance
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

    def _solve(self, board: Puzzle | Level, hints: object) -> object:
        def on_stage(stage: str, sizes: Mapping[str, int]) -> None:
            self._sizes |= sizes
            self._enter(stage)

        job = self._job
        solver, engine, at_most_one, theory = job.setup
        limits = Limits(memory=job.memory)
        options = SolveOptions(
            solver, engine or "auto", limits, at_most_one, job.certify, hints=hints, theory=theory
        )
        self._sizes |= board.sizes
        with self._recording():
            if job.is_exported_formula:
                return ask(board, job, on_stage)
            return PuzzleSolver.of(board.kind).decide(board, options, on_stage).solution

    @contextmanager
    def _recording(self) -> Iterator[None]:
        """Measure the back end, or else the engine if it has no back end to choose."""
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
            measurement.warm_up()
        except Exception as error:
            measurement.tell(cannot_run=str(error))
            return
        try:
            measurement.run()
        except CannotRun as error:
            measurement.tell(cannot_run=str(error))
            return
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
        measurement.tell(outcome=outcome, reason=reason or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
