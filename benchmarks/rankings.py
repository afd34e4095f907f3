"""Ranking the setups. Results are ranked together only if they were measured alike."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from statistics import fmean

from gadgetry.benchmarks.analysis import (
    SOLVER_TIME,
    WHOLE_TIME,
    BenchRow,
    clock_for,
    grouped,
    instance_of,
)
from gadgetry.benchmarks.results import FORMAT_VERSION, OUTCOMES, BenchRecord
from gadgetry.benchmarks.significance import FASTER, SLOWER, BenchComparison, Scores, compare

VIRTUAL_BEST = "virtual best"


def _is_wrong(records: Sequence[BenchRecord]) -> bool:
    return any(record.outcome == "wrong" for record in records)


def _has_no_proof(records: Sequence[BenchRecord]) -> bool:
    return not any(record.has_own_proof for record in records)


def _is_unproved(records: Sequence[BenchRecord]) -> bool:
    return _has_no_proof(records) and any(r.certify and r.is_correct_no for r in records)


class Ranking:
    def __init__(self, track: str, conditions: str, records: Sequence[BenchRecord]) -> None:
        self.track, self.conditions, self.records = track, conditions, records
        self.title = f"{track} ({conditions})" if conditions else track
        self.clock = clock_for(records)
        self.instances = len(grouped(records, instance_of))

    def _lacks_an_instance(self, records: Sequence[BenchRecord]) -> bool:
        return len(grouped(records, instance_of)) < self.instances

    @cached_property
    def setups(self) -> dict[str, list[BenchRecord]]:
        """The records of each setup, the best first."""
        groups = grouped(self.records, lambda record: record.setup)

        def rank(setup: str) -> tuple[bool, bool, bool, float, str]:
            own = groups[setup]
            flaws = _is_wrong(own), self._lacks_an_instance(own), _has_no_proof(own)
            return *flaws, self.clock.par2(own), setup

        return {setup: groups[setup] for setup in sorted(groups, key=rank)}

    @cached_property
    def virtual_best(self) -> list[BenchRecord]:
        """For each instance, all repeats of the best setup. The luckiest one would flatter it."""

        def merit(repeats: list[BenchRecord]) -> tuple[bool, float, bool, float]:
            unsolved = fmean(record.outcome != "correct" for record in repeats)
            return _is_wrong(repeats), unsolved, _has_no_proof(repeats), self.clock.par2(repeats)

        instances = grouped(self.records, instance_of).values()
        tries = (grouped(own, lambda record: record.setup).values() for own in instances)
        return [record for setups in tries for record in min(setups, key=merit)]

    @cached_property
    def comparisons(self) -> list[BenchComparison]:
        """Each pair of the setups that gave no wrong answer."""

        def scores(records: Sequence[BenchRecord]) -> Scores:
            return {
                instance: (self.clock.par2(own), any(r.outcome == "correct" for r in own))
                for instance, own in grouped(records, instance_of).items()
            }

        return compare({x: scores(own) for x, own in self.setups.items() if not _is_wrong(own)})

    def _spread(self, records: Sequence[BenchRecord]) -> tuple[float, float] | None:
        """The range of the scores of those repeats that have all of the setup's instances."""
        instances = len(grouped(records, instance_of))
        repeats = grouped(records, lambda record: record.repeat).values()
        scores = [self.clock.par2(own) for own in repeats if len(own) == instances]
        return (min(scores), max(scores)) if len(scores) > 1 else None

    def rows(self) -> Iterator[BenchRow]:
        ties = [(x.first, x.second) for x in self.comparisons if x.result not in (FASTER, SLOWER)]
        for setup, own in {**self.setups, VIRTUAL_BEST: self.virtual_best}.items():
            counts = Counter(record.outcome for record in own)
            refuted = [record for record in own if record.is_correct_no]
            yield BenchRow(
                self.track,
                setup,
                len(own),
                {outcome: counts[outcome] for outcome in OUTCOMES},
                WHOLE_TIME.par2(own),
                self.clock.par2(own) if self.clock is SOLVER_TIME else None,
                self._spread(own),
                tuple(x for pair in ties if setup in pair for x in pair if x != setup),
                sum(record.unconfirmed for record in refuted),
                sum(record.has_own_proof for record in refuted),
                sum(bool(record.confirmer) for record in refuted),
                self.conditions,
            )

    def remarks(self) -> Iterator[str]:
        """Yield what a reader of the ranking must know."""
        records, setups = self.records, self.setups

        def those(test: Callable[[Sequence[BenchRecord]], bool]) -> str:
            return ", ".join(setup for setup, own in setups.items() if test(own))

        if partial := those(self._lacks_an_instance):
            yield f"the setups ran different jobs; ranked after those that ran all: {partial}"
        if unproved := those(_is_unproved):
            yield f"ranked after any with checked proofs of their own, for lack of one: {unproved}"
        if self.clock is not SOLVER_TIME:
            yield "ranked by the whole time, as some results lack the solver's own"
        if len({(r.format < FORMAT_VERSION, r.versions.get("gadgetry")) for r in records}) > 1:
            yield "not comparable: the results are from releases that encode or measure otherwise"
        inexact = those(lambda own: any(record.exported is False for record in own))
        if inexact and any(record.exported for record in records):
            yield f"solved in Gadgetry's own way, and not as the exported formula: {inexact}"
        if (hosts := len({str(record.machine.get("host")) for record in records})) > 1:
            yield f"run on {hosts} machines of one kind, whose speeds may still differ"


def _track(record: BenchRecord) -> str:
    if record.sweeps is not None:
        return "smt"
    return "games" if record.engine else "pencil"


def rankings(records: Sequence[BenchRecord]) -> Iterator[Ranking]:
    for track, members in grouped(records, _track).items():
        yield from _rankings_of(track, members)


def _rankings_of(track: str, records: Sequence[BenchRecord]) -> Iterator[Ranking]:
    """A suite may give each instance its own limits, so these count only if one has two kinds."""
    limits = ({r.conditions.limits for r in own} for own in grouped(records, instance_of).values())
    varies = [len(set(column)) > 1 for column in zip(*(r.conditions for r in records), strict=True)]
    varies[0] = any(len(own) > 1 for own in limits)

    def conditions(record: BenchRecord) -> str:
        return "; ".join(x for x, counts in zip(record.conditions, varies, strict=True) if counts)

    for text, members in grouped(records, conditions).items():
        yield Ranking(track, text, members)
