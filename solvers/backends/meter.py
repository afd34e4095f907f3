"""Measuring the solvers' own work apart from ours, and varying it between repeats of a job."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from random import Random

from gadgetry.encoders.cnf import Clause
from gadgetry.solvers.backends.backend import Backend, Model

COUNTED = ("conflicts", "decisions")
# Those of the counts that a solver tells.
Effort = Mapping[str, int]


def cpu_seconds() -> float:
    """The CPU time of this process, and of the programs that it has run."""
    with suppress(ImportError):
        import resource

        programs = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + programs.ru_utime + programs.ru_stime
    return time.process_time()


@dataclass
class Meter:
    """Adds up the solvers' CPU time. With the ``seed`` 0, clauses keep their order.

    ``on_start`` and ``on_stop`` are called just outside the time that is measured, and
    ``before_stop`` just inside it.
    """

    seed: int = 0
    on_start: Callable[[], object] = lambda: None
    before_stop: Callable[[], object] = lambda: None
    on_stop: Callable[[], object] = lambda: None
    seconds: float = 0
    last_seconds: float = 0
    efforts: dict[object, Effort] = field(default_factory=dict)

    @contextmanager
    def running(self) -> Iterator[None]:
        self.on_start()
        started = cpu_seconds()
        try:
            yield
        finally:
            self.before_stop()
            self.last_seconds = cpu_seconds() - started
            self.seconds += self.last_seconds
            self.on_stop()

    @property
    def effort(self) -> Effort:
        """The sums of those counts that all the solvers have told."""
        efforts = self.efforts.values()
        told = (name for name in COUNTED if efforts and all(name in each for each in efforts))
        return {name: sum(each[name] for each in efforts) for name in told}


METER: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metering(meter: Meter | None) -> Iterator[None]:
    token = METER.set(meter)
    try:
        yield
    finally:
        METER.reset(token)


def solver_time() -> AbstractContextManager[None]:
    """Measure a call in which a solver takes in clauses or searches."""
    meter = METER.get()
    return meter.running() if meter else nullcontext()


@contextmanager
def repeating_last_run() -> Iterator[None]:
    """Charge only the longer of the last run and the one in this block, which repeats it."""
    if (meter := METER.get()) is None:
        yield
        return
    first = meter.last_seconds
    meter.seconds -= first
    try:
        yield
    finally:
        meter.seconds += max(0, first - meter.last_seconds)
        meter.on_stop()


def solver_seed() -> int:
    meter = METER.get()
    return meter.seed if meter else 0


def note_effort(solver: object, so_far: Callable[[], Effort]) -> None:
    """Record a solver's counts so far, under any small key that stands for it."""
    if meter := METER.get():
        meter.efforts[solver] = so_far()


class Shuffled(Backend):
    """Shuffles the clauses, in the same way for every back end with the same seed."""

    def __init__(self, backend: Backend, seed: int) -> None:
        self._backend, self._random = backend, Random(seed)

    def add(self, clauses: Sequence[Clause]) -> None:
        shuffled = list(clauses)
        self._random.shuffle(shuffled)
        self._backend.add(shuffled)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        return self._backend.solve(assumptions, conflicts)

    def close(self) -> None:
        self._backend.close()
