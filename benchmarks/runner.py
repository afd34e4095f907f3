"""Running one job under its limits. They are enforced from outside, so no solver evades them."""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from gadgetry.benchmarks.jobs import Job, Running
from gadgetry.benchmarks.results import BenchRecord
from gadgetry.solvers.backends.catalogue import build_of
from gadgetry.solvers.engines.outcome import DEFAULT_MEMORY
from gadgetry.solvers.processes import end_family
from gadgetry.support.errors import InputError, quoted

_POLL_SECONDS = 0.05
# The backstops, in seconds of wall time beyond a multiple of the limit: for the whole job, and for
# a solver that neither works nor waits for a processor.
_WALL_FACTOR, _WALL_SECONDS = 20, 300
_IDLE_FACTOR, _IDLE_SECONDS = 3, 5
_CHECKING_FACTOR = 10
_PACKAGES = ("gadgetry", "python-sat", "z3-solver", "cvc5", "bitwuzla", "pycryptosat", "numba")


@cache
def versions() -> dict[str, str]:
    found = {"python": platform.python_version()}
    for package in _PACKAGES:
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    return found


@cache
def machine() -> dict[str, object]:
    models = [platform.processor() or platform.machine()]
    with suppress(OSError):
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        models += [x.partition(":")[2].strip() for x in lines if x.startswith("model name")]
    return {
        "host": platform.node(),
        "system": platform.platform(),
        "processor": models[-1],
        "cores": os.cpu_count(),
        "memory_mib": psutil.virtual_memory().total >> 20,
    }


def _blank_record(job: Job) -> BenchRecord:
    about = asdict(job.instance)
    del about["content"]
    return BenchRecord(
        job=job.key,
        suite=job.suite,
        instance=about.pop("name"),
        digest=job.instance.digest,
        **{key: value for key, value in about.items() if key != "output_pin"},
        **job.setup._asdict(),
        build=job.build,
        exported=job.is_exported_formula,
        certify=job.certify,
        repeat=job.repeat,
        timeout=job.timeout,
        memory=job.memory,
        outcome="crashed",
        solver_cpu_seconds=0,
        seconds=0,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=versions(),
        machine=machine(),
    )


class _Sample(NamedTuple):
    """A worker with all its descendants, at one moment."""

    cpu_seconds: float  # with that of the processes that they have waited for
    descendants: dict[psutil.Process, float]  # the CPU time of each
    worker_bytes: int
    descendants_bytes: int
    is_runnable: bool


def _sample(worker: psutil.Process) -> _Sample:
    spent, descendants, worker_bytes, other_bytes, is_runnable = 0.0, {}, 0, 0, False
    with suppress(psutil.Error):
        command = worker.cmdline()
        for member in [worker, *worker.children(recursive=True)]:
            with suppress(psutil.Error):
                times = member.cpu_times()
                spent += sum(times[:4])
                is_runnable |= member.status() == psutil.STATUS_RUNNING
                if member is worker:
                    worker_bytes = member.memory_info().rss
                    continue
                descendants[member] = times.user + times.system
                if member.cmdline() != command:  # until its program starts, it shows our memory
                    other_bytes += member.memory_info().rss
    return _Sample(spent, descendants, worker_bytes, other_bytes, is_runnable)


@dataclass
class _Usage:
    """What the solver has used, or the checker. Each figure is the most that is certain."""

    most_seconds: float
    most_mib: int
    cpu_seconds: float = 0
    peak_mib: float = 0
    idle_seconds: float = 0
    started: float = field(default_factory=time.monotonic)
    # A process whose parent ignores its end is missing from every total of the system's.
    descendants: dict[psutil.Process, float] = field(default_factory=dict)

    def note(self, sample: _Sample, running: Running, earlier: float, interval: float) -> None:
        """Take a sample from while it ran. Its calls before this one took ``earlier`` seconds."""
        before = self.cpu_seconds
        self.descendants |= sample.descendants
        total = earlier + sample.cpu_seconds - running.since
        self.cpu_seconds = max(before, total, sum(self.descendants.values()))
        inside = 0 if running.own_bytes is None else sample.worker_bytes - running.own_bytes
        self.peak_mib = max(self.peak_mib, (inside + sample.descendants_bytes) / 2**20)
        if self.cpu_seconds == before and not sample.is_runnable:
            self.idle_seconds += interval

    def breach(self) -> tuple[str, str] | None:
        """The outcome and its reason, if a limit has been passed."""
        if self.peak_mib > self.most_mib:
            return "out of memory", f"it took over {self.most_mib:,} MiB"
        if self.cpu_seconds > self.most_seconds:
            return "out of time", f"it took over {self.most_seconds:g} s of CPU time"
        if self.idle_seconds > self.most_seconds * _IDLE_FACTOR + _IDLE_SECONDS:
            return "out of time", f"it was idle for {self.idle_seconds:.0f} s of wall time"
        return None


class _Supervisor:
    def __init__(self, job: Job, process: psutil.Popen, log: Path) -> None:
        self._job, self._process, self._log = job, process, log
        self.fields: dict[str, Any] = {"solver_cpu_seconds": 0}
        self.solver = _Usage(job.timeout, job.memory)
        self.checker: _Usage | None = None
        self._running: Running | None = None
        self._backstop: tuple[str, str] | None = None
        self._bytes_read, self._looked = 0, time.monotonic()

    def _hear(self, told: dict[str, Any]) -> None:
        solver = self.solver
        solver.peak_mib = max(solver.peak_mib, told.pop("peak_mib", 0))
        if "running" in told:
            running = told.pop("running")
            self._running = running and Running(*running)
        if (seconds := told.get("solver_cpu_seconds")) is not None:
            if seconds < self.fields["solver_cpu_seconds"]:  # a run is not to be counted
                solver.cpu_seconds, solver.descendants = 0, {}
            solver.cpu_seconds = max(solver.cpu_seconds, seconds)
        if "certified" in told and not self.checker and not solver.breach():
            self.checker = _Usage(self._job.timeout * _CHECKING_FACTOR, self._job.memory)
        self.fields |= told

    def look(self) -> None:
        running, sample = self._running, _sample(self._process)
        with self._log.open("rb") as log:
            log.seek(self._bytes_read)
            for line in log.read().split(b"\n")[:-1]:
                self._hear(json.loads(line))
                self._bytes_read += len(line) + 1
        usage, before, self._looked = self.checker or self.solver, self._looked, time.monotonic()
        if "outcome" in self.fields:
            return
        if running and running is self._running:  # else the sample may be of our own work
            earlier = 0 if self.checker else self.fields["solver_cpu_seconds"]
            usage.note(sample, running, earlier, self._looked - before)
        is_ours = not self._running or self._running.own_bytes is None
        if is_ours and sample.worker_bytes >> 20 > usage.most_mib + DEFAULT_MEMORY:
            whose = "its output" if self._running else "Gadgetry's own work"
            self._backstop = "unknown", f"{whose} took too much memory"
        wall = self._looked - usage.started
        if wall > usage.most_seconds * _WALL_FACTOR + _WALL_SECONDS:
            outcome = "out of time" if self._running else "unknown"
            self._backstop = outcome, f"it was stopped after {wall:.0f} s of wall time"

    def breach(self) -> tuple[str, str] | None:
        return (self.checker or self.solver).breach() or self._backstop

    def until_the_end(self, is_cancelled: Callable[[], bool]) -> None:
        try:
            while not (self.breach() or "outcome" in self.fields):
                has_ended = self._process.poll() is not None
                self.look()
                if has_ended or is_cancelled() or "outcome" in self.fields:
                    break
                time.sleep(_POLL_SECONDS)
        finally:
            if self._process.returncode is None:
                end_family(self._process.pid)
            self._process.wait()


def run_job(job: Job, is_cancelled: Callable[[], bool]) -> BenchRecord:
    """Measure a job. Raises InputError if this machine cannot run it as it was planned."""
    if job.build and (solver := str(job.setup.solver)) and build_of(solver) != job.build:
        raise InputError(f"{quoted(solver)} is not the build with which the run began")
    record = _blank_record(job)
    with tempfile.TemporaryDirectory(prefix="gadgetry-") as name:
        folder = Path(name)
        (folder / "job.json").write_text(json.dumps(job.to_json()), "utf-8")
        (folder / "log.jsonl").touch()
        (folder / "scratch").mkdir()
        with (folder / "output").open("wb") as output:
            process = psutil.Popen(
                [sys.executable, "-P", "-m", "gadgetry.benchmarks.worker", name, str(os.getpid())],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={**os.environ, "TMPDIR": str(folder / "scratch")},
                start_new_session=True,  # so that Ctrl-C is not recorded as a crash
            )
        supervisor = _Supervisor(job, process, folder / "log.jsonl")
        supervisor.until_the_end(is_cancelled)
        last = (folder / "output").read_text("utf-8", "replace").strip().rpartition("\n")[2]
    if cause := supervisor.fields.get("cannot_run"):
        raise InputError(cause)
    ending = f"the process ended with status {process.returncode}: {last}".strip(": ")
    return replace(record, **_measured(supervisor, ending))


def _measured(supervisor: _Supervisor, ending: str) -> dict[str, Any]:
    """The record's fields. ``ending`` is the reason if the worker has not lived to give one."""
    solver, breach = supervisor.solver, supervisor.breach()
    told = {"seconds": time.monotonic() - solver.started, "reason": ending, **supervisor.fields}
    told |= {"solver_cpu_seconds": solver.cpu_seconds, "peak_mib": round(solver.peak_mib, 1)}
    stage = told.pop("stage", None)
    if told.get("outcome") != "wrong":
        if supervisor.checker:
            # As in the SAT Competition, a solver whose proof cannot be checked has solved nothing.
            is_own = "proof_bytes" in told and "proving_seconds" not in told
            told["outcome"] = "correct"
            if told["certified"] or told.get("confirmed_by"):
                told["reason"] = None
            elif is_own:
                told["outcome"] = "unknown"
            if breach and told["reason"]:
                told["reason"] = f"the check {'of its proof ' * is_own}ran {breach[0]}"
        elif breach:
            told["outcome"] = breach[0]
            told["reason"] = f"while {stage}, {breach[1]}" if stage else breach[1]
    return {key: round(x, 6) if isinstance(x, float) else x for key, x in told.items()}
