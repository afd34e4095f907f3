"""Judging stored results against each other, scoring them, and comparing two runs."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import NamedTuple, TypeVar

from gadgetry.benchmarks.results import BenchRecord
from gadgetry.solvers.backends.catalogue import is_program

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# A time has changed if it differs by both of these.
_NOTABLE_FACTOR = 2
_NOTABLE_SECONDS = 0.1


def grouped(records: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(groups)


def instance_of(record: BenchRecord) -> tuple[str, str]:
    return record.instance, record.digest


class Clock(NamedTuple):
    """One of the two times that a job has."""

    name: str
    seconds: Callable[[BenchRecord], float]

    def penalised(self, record: BenchRecord) -> float:
        return self.seconds(record) if record.outcome == "correct" else 2 * record.timeout

    def par2(self, records: Iterable[BenchRecord]) -> float:
        """The mean penalised time. Each instance counts once, however often it was repeated."""
        runs = grouped(records, instance_of).values()
        return fmean(fmean(map(self.penalised, own)) for own in runs)


WHOLE_TIME = Clock("whole seconds", lambda record: record.seconds)
SOLVER_TIME = Clock("solver CPU seconds", lambda record: record.solver_cpu_seconds or 0)


def clock_for(records: Iterable[BenchRecord]) -> Clock:
    """Choose the solver's time, unless a result of format 1 has only the whole time."""
    is_measured = all(record.solver_cpu_seconds is not None for record in records)
    return SOLVER_TIME if is_measured else WHOLE_TIME


def judged(records: Iterable[BenchRecord]) -> list[BenchRecord]:
    """Keep the latest record of each job and build, and judge it against all the others.

    A "no" is wrong if any setup has a solution that the rules accept. Otherwise it is confirmed if
    any has had it checked.
    """
    every = list(records)
    solver_of = {record.digest: record.setup for record in every if record.verdict == "solvable"}
    prover_of = {
        record.digest: record.confirmer or record.setup
        for record in every
        if record.certified or record.confirmed_by
    }

    def against_the_others(record: BenchRecord) -> BenchRecord:
        if record.verdict == "unsolvable" and record.digest in solver_of:
            reason = f"it is called unsolvable, but {solver_of[record.digest]} has a solution"
            return replace(record, outcome="wrong", reason=reason)
        if record.unconfirmed and record.digest in prover_of:
            return replace(record, confirmed_by=prover_of[record.digest])
        return record

    latest = {(instance_of(r), r.setup, r.build, r.conditions, r.repeat): r for r in every}
    return list(map(against_the_others, latest.values()))


def with_builds_named(records: Sequence[BenchRecord]) -> list[BenchRecord]:
    """Make each build a setup of its own, where a solver has several."""
    known = (r for r in records if r.build or is_program(r.solver or ""))
    builds = {x: {r.build for r in own} for x, own in grouped(known, lambda r: r.solver).items()}
    return [replace(r, shows_build=len(builds.get(r.solver, ())) > 1) for r in records]


@dataclass(frozen=True)
class BenchRow:
    """One setup. A PAR-2 is the mean time, with twice the time limit for each job not solved.

    ``par2`` is that of the whole time, and ``solver_par2`` that of the solver's CPU time. Rows are
    ranked by the second where it is known. ``spread`` has the least and greatest such score of one
    repeat, and ``tied_with`` the setups that cannot be told apart from this one. Of the correct
    jobs, ``certified`` counts those whose own proof was checked, ``confirmed`` those that another's
    proof confirms, and ``unconfirmed`` those whose "no" nothing confirms. ``conditions`` says how
    this ranking differs from the track's others, if there are any.
    """

    track: str
    setup: str
    jobs: int
    outcomes: dict[str, int]
    par2: float
    solver_par2: float | None = None
    spread: tuple[float, float] | None = None
    tied_with: tuple[str, ...] = ()
    unconfirmed: int = 0
    certified: int = 0
    confirmed: int = 0
    conditions: str = ""

    def to_json(self) -> dict[str, object]:
        return asdict(self)


@dataclass(frozen=True)
class BenchChange:
    """A job whose outcome or time differs between two runs, or that only one of them has."""

    instance: str
    setup: str
    before: BenchRecord | None
    after: BenchRecord | None

    def to_json(self) -> dict[str, object]:
        sides = {"before": self.before, "after": self.after}
        told = {k: r and {"outcome": r.outcome, "seconds": r.seconds} for k, r in sides.items()}
        return {"instance": self.instance, "setup": self.setup, **told}


def typical_runs(records: Iterable[BenchRecord]) -> dict[tuple[str, str], BenchRecord]:
    """For each instance and setup, a wrong repeat of its last run, or else the median one."""

    def typical(runs: list[BenchRecord]) -> BenchRecord:
        last = runs[-1]
        repeats = [r for r in runs if (r.build, r.conditions) == (last.build, last.conditions)]
        median = sorted(repeats, key=WHOLE_TIME.penalised)[len(repeats) // 2]
        return next((record for record in repeats if record.outcome == "wrong"), median)

    runs = grouped(records, lambda record: (record.instance, str(record.choices)))
    return {key: typical(repeats) for key, repeats in runs.items()}


def changes(before: Sequence[BenchRecord], after: Sequence[BenchRecord]) -> Iterator[BenchChange]:
    """Yield the jobs that differ. They are paired by name, since a release may change a board."""
    old, new = typical_runs(before), typical_runs(after)
    for key in sorted(old | new):
        first, second = old.get(key), new.get(key)
        if first and second and (first.outcome, first.verdict) == (second.outcome, second.verdict):
            quick, slow = sorted((first.seconds, second.seconds))
            is_notable = slow > max(quick * _NOTABLE_FACTOR, quick + _NOTABLE_SECONDS)
            if first.outcome != "correct" or not is_notable:
                continue
        yield BenchChange(*key, first, second)
