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
from gadgetry.solvers.backends.catalogue import is_program

VIRTUAL_BEST = "virtual best"


Records = Sequence[BenchRecord]


def _has_no_proof(records: Records) -> bool:
    return not any(record.has_own_proof for record in records)


def _is_unproved(records: Records) -> bool:
    """Whether it was to prove a "no", and has proved none."""
    return _has_no_proof(records) and any(r.certify and r.is_correct_no for r in records)


def _may_guess(records: Records) -> bool:
    """Whether it is a program with a "no" that it could have printed without doing the work."""
    return any(is_program(r.solver or "") and r.is_correct_no and not r.certified for r in records)


class Ranking:
    """The setups of one track and conditions. ``wrong`` has the whole file's wrong answers."""

    def __init__(self, track: str, conditions: str, records: Records, wrong: Records) -> None:
        self.track, self.conditions, self.records = track, conditions, records
        self._wrong_builds = {(r.solver, r.build) for r in wrong if is_program(r.solver or "")}
        self._wrong_setups = {r.setup for r in records if r.outcome == "wrong"}
        self.title = f"{track} ({conditions})" if conditions else track
        self.clock = clock_for(records)
        self.instances = len(grouped(records, instance_of))

    def _is_disqualified(self, records: Records) -> bool:
        """Whether their setup gave a wrong answer here, or their program did in any ranking."""
        first = records[0]
        return (
            first.setup in self._wrong_setups or (first.solver, first.build) in self._wrong_builds
        )

    def _lacks_an_instance(self, records: Records) -> bool:
        return len(grouped(records, instance_of)) < self.instances

    @cached_property
    def setups(self) -> dict[str, list[BenchRecord]]:
        """The records of each setup, the best first."""
        groups = grouped(self.records, lambda record: record.setup)

        needs_proofs = any(record.certify and record.is_correct_no for record in self.records)

        def rank(setup: str) -> tuple[Sequence[bool], float, str]:
            own = groups[setup]
            flaws = [
                self._is_disqualified(own),
                self._lacks_an_instance(own),
                not any(record.outcome == "correct" for record in own),
                _has_no_proof(own),
                needs_proofs and _has_no_proof(own) and is_program(own[0].solver or ""),
            ]
            return flaws, self.clock.par2(own), setup

        return {setup: groups[setup] for setup in sorted(groups, key=rank)}

    @cached_property
    def virtual_best(self) -> list[BenchRecord]:
        """For each instance, all repeats of the best setup. The luckiest one would flatter it."""

        def merit(repeats: list[BenchRecord]) -> tuple[bool, float, bool, float]:
            unsolved = fmean(record.outcome != "correct" for record in repeats)
            is_out, score = self._is_disqualified(repeats), self.clock.par2(repeats)
            return is_out, unsolved, _has_no_proof(repeats), score

        instances = grouped(self.records, instance_of).values()
        tries = (grouped(own, lambda record: record.setup).values() for own in instances)
        return [record for setups in tries for record in min(setups, key=merit)]

    @cached_property
    def comparisons(self) -> list[BenchComparison]:
        """Each pair of the setups that gave no wrong answer."""

        def scores(records: Records) -> Scores:
            return {
                instance: (self.clock.par2(own), any(r.outcome == "correct" for r in own))
                for instance, own in grouped(records, instance_of).items()
            }

        kept = (x for x in self.setups.items() if not self._is_disqualified(x[1]))
        return compare({setup: scores(own) for setup, own in kept})

    def _spread(self, records: Records) -> tuple[float, float] | None:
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

        def those(test: Callable[[Records], bool]) -> str:
            return ", ".join(setup for setup, own in setups.items() if test(own))

        if wrong := those(self._is_disqualified):
            yield f"ranked last for a wrong answer: {wrong}"
        if partial := those(self._lacks_an_instance):
            yield f"the setups ran different jobs; ranked after those that ran all: {partial}"
        if unproved := those(_is_unproved):
            yield f"ranked after any with checked proofs of their own, for lack of one: {unproved}"
        if guessing := those(lambda own: _may_guess(own) and not self._is_disqualified(own)):
            yield f'a guessed "no" would score as well, without {{proof}} and --certify: {guessing}'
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


def rankings(records: Records) -> Iterator[Ranking]:
    wrong = [record for record in records if record.outcome == "wrong"]
    for track, members in grouped(records, _track).items():
        for conditions, alike in _by_conditions(members).items():
            yield Ranking(track, conditions, alike, wrong)


def _by_conditions(records: Records) -> dict[str, list[BenchRecord]]:
    """Group by the conditions that vary. Limits count only if some instance has two kinds."""
    limits = ({r.conditions.limits for r in own} for own in grouped(records, instance_of).values())
    varies = [len(set(column)) > 1 for column in zip(*(r.conditions for r in records), strict=True)]
    varies[0] = any(len(own) > 1 for own in limits)

    def conditions(record: BenchRecord) -> str:
        return "; ".join(x for x, counts in zip(record.conditions, varies, strict=True) if counts)

    return grouped(records, conditions)
