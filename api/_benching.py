"""Running benchmark suites, and reporting on their results."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

from gadgetry.benchmarks.analysis import BenchChange, BenchRow, changes, judged, with_builds_named
from gadgetry.benchmarks.export import BenchFile, Unrolled, export_suite
from gadgetry.benchmarks.jobs import Job
from gadgetry.benchmarks.rankings import Ranking, rankings
from gadgetry.benchmarks.results import BenchRecord, Journal, read_results
from gadgetry.benchmarks.scheduling import locally, on_dask
from gadgetry.benchmarks.significance import BenchComparison
from gadgetry.benchmarks.suite import Choices, load_suite, shipped_suites
from gadgetry.benchmarks.tables import remarks, to_csv
from gadgetry.encoders.encoder import check_sweeps
from gadgetry.encoders.export import WRITERS
from gadgetry.encoders.smt import theory_named
from gadgetry.solvers.backends.catalogue import is_program
from gadgetry.solvers.processes import tidy_termination
from gadgetry.support import writing
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import StrPath

REPORT_ENDINGS = (".csv", ".html")


@dataclass(frozen=True)
class SuiteInfo:
    """A shipped suite."""

    name: str
    description: str

    def to_json(self) -> dict[str, object]:
        return asdict(self)


@dataclass(frozen=True, repr=False)
class BenchReport:
    """The latest record of each job, judged against the others; and those of an ``earlier`` run."""

    records: Sequence[BenchRecord]
    earlier: Sequence[BenchRecord] | None = None

    @cached_property
    def rankings(self) -> list[Ranking]:
        """One for each track, or several if its jobs ran under different conditions."""
        return list(rankings(self.records))

    @cached_property
    def rows(self) -> list[BenchRow]:
        return [row for ranking in self.rankings for row in ranking.rows()]

    @property
    def comparisons(self) -> list[BenchComparison]:
        """Each pair of setups within a ranking, with its wins, losses and p-value."""
        return [pair for ranking in self.rankings for pair in ranking.comparisons]

    @property
    def wrong(self) -> list[BenchRecord]:
        return [record for record in self.records if record.outcome == "wrong"]

    @property
    def changes(self) -> list[BenchChange]:
        return [] if self.earlier is None else list(changes(self.earlier, self.records))

    def csv(self) -> str:
        """A row for each job."""
        return to_csv(self.records)

    def html(self) -> str:
        """One self-contained page."""
        from gadgetry.benchmarks.page import results_document
        from gadgetry.support.document_html import to_html

        return to_html(results_document(self.rankings, self.earlier))

    def save(self, path: StrPath) -> None:
        """Write ``.csv`` or ``.html``."""
        is_table = writing.checked_ending(path, REPORT_ENDINGS) == ".csv"
        writing.write_atomically(path, self.csv() if is_table else self.html())

    def to_json(self) -> dict[str, object]:
        names = ("rows", "wrong", "changes")
        lists = {name: [item.to_json() for item in getattr(self, name)] for name in names}
        lists["comparisons"] = [
            {"track": ranking.track, "conditions": ranking.conditions, **pair.to_json()}
            for ranking in self.rankings
            for pair in ranking.comparisons
        ]
        return {"jobs": len(self.records), **lists, "remarks": list(remarks(self.rankings))}

    def __repr__(self) -> str:
        return f"<BenchReport of {len(self.records):,} jobs, {len(self.wrong):,} wrong>"


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def bench_list() -> list[SuiteInfo]:
    """The shipped suites."""
    return [SuiteInfo(name, t.required("description", str)) for name, t in shipped_suites().items()]


def bench_run(
    suite: StrPath,
    output: StrPath,
    *,
    solver: str | Sequence[str] = (),
    engine: str | Sequence[str] = (),
    at_most_one: str | Sequence[str] = (),
    timeout: float | None = None,
    memory: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[BenchRecord, int], object] | None = None,
    repeat: int = 1,
    certify: bool = False,
    theory: str | Sequence[str] = (),
) -> BenchReport:
    """Run the jobs of a suite file, a shipped suite or a folder that ``output`` does not have yet.

    The choices and limits replace the suite's own. So many ``jobs`` run at once, or else all go to
    a Dask ``scheduler``. ``progress`` is given each new record, and the number of jobs left.
    Each job is run ``repeat`` times, with other seeds and clause orders. ``certify`` has
    each "no" checked.
    """
    if repeat < 1:
        raise InputError("the number of repeats must be at least 1")
    if jobs is not None and (jobs < 1 or scheduler is not None):
        raise InputError("give either a positive number of jobs, or a scheduler")
    if not os.path.isfile(output):  # one that exists is added to, and needs no draft beside it
        writing.check_writable(output)
    overrides = Choices(
        _listed(solver), _listed(engine), _listed(at_most_one), _listed(theory), timeout, memory
    )
    planned = (replace(job, certify=certify) for job in load_suite(suite).jobs(overrides, repeat))
    wanted = {job.key: job for job in planned}
    with tidy_termination(), Journal(output) as journal:
        done = {record.job for record in journal.records if _is_of(record, wanted)}
        left = [job for key, job in wanted.items() if key not in done]
        records = locally(left, jobs or 1) if scheduler is None else on_dask(left, scheduler)
        with closing(records):
            for number, record in enumerate(records, 1):
                journal.append(record)
                if progress:
                    progress(record, len(left) - number)
    # Other runs in the file may have solved what one of these jobs denies.
    own = [record for record in journal.records if _is_of(record, wanted)]
    return BenchReport([r for r in judged([*journal.records, *own]) if _is_of(r, wanted)])


def _is_of(record: BenchRecord, jobs: Mapping[str, Job]) -> bool:
    """Whether it measured one of these jobs. Older formats have no build, so programs run again."""
    if (job := jobs.get(record.job)) is None:
        return False
    return record.build == job.build or not (record.build or is_program(record.solver or ""))


def bench_report(
    results: StrPath, *, against: StrPath | None = None, output: StrPath | None = None
) -> BenchReport:
    """Read a result file, and perhaps an earlier one. ``output`` saves ``.csv`` or ``.html``."""
    if output is not None:
        writing.checked_ending(output, REPORT_ENDINGS)
    if not (records := with_builds_named(judged(read_results(results)))):
        raise InputError("there are no results in it", source=str(results))
    report = BenchReport(records, None if against is None else judged(read_results(against)))
    if output is not None:
        report.save(output)
    return report


def bench_export(
    suite: StrPath,
    output: StrPath,
    *,
    formats: str | Sequence[str] = ("cnf", "smt2", "aig"),
    bound: int | None = None,
    progress: Callable[[BenchFile], object] | None = None,
    sweeps: int | None = None,
    theory: str | Sequence[str] = (),
) -> list[BenchFile]:
    """Write a suite's puzzles, their exact encodings and a manifest into a new or empty folder.

    A level is a sequential circuit as AIGER, and needs a ``bound`` on its moves for other formats,
    or else a number of ``sweeps`` of its ground actions. ``theory`` replaces the suite's own.
    """
    endings = list(dict.fromkeys(f".{name.lower().lstrip('.')}" for name in _listed(formats)))
    if unknown := [ending[1:] for ending in endings if ending not in WRITERS]:
        raise InputError(f"there is no format {quoted(unknown[0])}; try cnf, smt2, aag or aig")
    if (bound or 0) < 0:
        raise InputError("the bound must be at least 0")
    check_sweeps(sweeps, bound)
    theories = list(map(theory_named, _listed(theory)))
    writing.check_folder(output)
    loaded, files = load_suite(suite), []
    writing.make_folder(output)
    for file in export_suite(loaded, Path(output), endings, Unrolled(bound, sweeps), theories):
        files.append(file)
        if progress:
            progress(file)
    return files
