"""What stored results come to. Pencil puzzles and games are ranked apart."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from statistics import fmean
from typing import TypeVar

from gadgetry.benchmarks.results import OUTCOMES, BenchRecord

K = TypeVar("K", bound=Hashable)

VIRTUAL_BEST = "virtual best"
# A time has changed if it differs by both of these.
_NOTABLE_FACTOR = 2
_NOTABLE_SECONDS = 0.1


def grouped(
    records: Iterable[BenchRecord], key: Callable[[BenchRecord], K]
) -> dict[K, list[BenchRecord]]:
    groups = defaultdict(list)
    for record in records:
        groups[key(record)].append(record)
    return dict(groups)


def track_of(record: BenchRecord) -> str:
    return "games" if record.engine else "pencil"


def instance_of(record: BenchRecord) -> tuple[str, str]:
    return record.instance, record.digest


def penalised(record: BenchRecord) -> float:
    """For PAR-2."""
    return record.seconds if record.outcome == "correct" else 2 * record.timeout


def judged(records: Iterable[BenchRecord]) -> list[BenchRecord]:
    """The latest of each job. A "no" is wrong if any setup has a solution that the rules accept."""
    every = list(records)
    solver_of = {record.digest: record.setup for record in every if record.verdict == "solvable"}

    def against_the_others(record: BenchRecord) -> BenchRecord:
        if record.verdict != "unsolvable" or record.digest not in solver_of:
            return record
        reason = f"it is called unsolvable, but {solver_of[record.digest]} has a solution"
        return replace(record, outcome="wrong", reason=reason)

    latest = {(instance_of(record), record.setup): record for record in every}
    return list(map(against_the_others, latest.values()))


def virtual_best(records: Iterable[BenchRecord]) -> list[BenchRecord]:
    def merit(record: BenchRecord) -> tuple[bool, bool, float]:
        return record.outcome != "correct", record.outcome == "wrong", penalised(record)

    return [min(tries, key=merit) for tries in grouped(records, instance_of).values()]


def by_setup(records: Sequence[BenchRecord]) -> dict[str, list[BenchRecord]]:
    """The best first, and the virtual best last."""
    groups = grouped(records, lambda record: record.setup)
    order = sorted(groups, key=lambda setup: (fmean(map(penalised, groups[setup])), setup))
    return {setup: groups[setup] for setup in order} | {VIRTUAL_BEST: virtual_best(records)}


@dataclass(frozen=True)
class BenchRow:
    """One setup. ``par2`` is the mean time, with twice the time limit for each job not solved."""

    track: str
    setup: str
    jobs: int
    outcomes: Mapping[str, int]
    par2: float

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def rows_of(records: Sequence[BenchRecord]) -> Iterator[BenchRow]:
    for track, members in grouped(records, track_of).items():
        for setup, own in by_setup(members).items():
            counts = Counter(record.outcome for record in own)
            outcomes = {outcome: counts[outcome] for outcome in OUTCOMES}
            yield BenchRow(track, setup, len(own), outcomes, fmean(map(penalised, own)))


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


def changes(before: Sequence[BenchRecord], after: Sequence[BenchRecord]) -> Iterator[BenchChange]:
    """By name, since a new release may build another board from the same source."""
    old, new = ({(r.instance, r.setup): r for r in records} for records in (before, after))
    for key in sorted(old | new):
        first, second = old.get(key), new.get(key)
        if first and second and (first.outcome, first.verdict) == (second.outcome, second.verdict):
            quick, slow = sorted((first.seconds, second.seconds))
            is_notable = slow > max(quick * _NOTABLE_FACTOR, quick + _NOTABLE_SECONDS)
            if first.outcome != "correct" or not is_notable:
                continue
        yield BenchChange(*key, first, second)
