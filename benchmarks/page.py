"""Results as one self-contained HTML page."""

from collections.abc import Iterator, Sequence

from gadgetry.benchmarks import plots
from gadgetry.benchmarks.analysis import by_setup, changes, grouped, rows_of, track_of
from gadgetry.benchmarks.results import BenchRecord
from gadgetry.benchmarks.tables import change_sheet, said, summary_sheet, trouble_sheet
from gadgetry.support.markup import folded, page, table, tag

_TITLES = {"pencil": "Pencil puzzles", "games": "Games"}


def results_page(records: Sequence[BenchRecord], earlier: Sequence[BenchRecord] | None) -> str:
    suites = ", ".join(dict.fromkeys(record.suite for record in records))
    return page(f"Benchmark: {suites}", _sections(records, earlier))


def _sections(
    records: Sequence[BenchRecord], earlier: Sequence[BenchRecord] | None
) -> Iterator[str]:
    if wrong := sum(record.outcome == "wrong" for record in records):
        yield tag("p", f"{wrong} of {len(records)} answers are WRONG.", "bad")
    if (trouble := trouble_sheet(records)).rows:
        yield table(*trouble)
    yield table(*summary_sheet(rows_of(records)))
    yield tag(
        "p",
        "PAR-2 is the mean time, with twice the time limit for each job that is not solved."
        " The virtual best takes the best setup for each instance.",
    )
    if earlier is not None:
        yield tag("h2", "Difference from the earlier run")
        sides = ({(r.instance, r.setup): r for r in run} for run in (earlier, records))
        yield plots.scatter(("before", next(sides)), ("after", next(sides)))
        sheet = change_sheet(changes(earlier, records))
        yield table(*sheet) if sheet.rows else tag("p", "No outcome differs, and no time twofold.")
    for track, members in grouped(records, track_of).items():
        setups = by_setup(members)
        yield tag("h2", _TITLES[track]) + tag("h3", "Cactus") + plots.cactus(setups)
        if drawn := "".join(plots.scatters(setups)):
            note = "Seconds for each instance. Red ones were not solved by both, as in PAR-2."
            yield tag("h3", "Scatter") + tag("p", note) + drawn
        if drawn := "".join(plots.scalings(setups)):
            yield tag("h3", "Scaling") + drawn
    yield tag("h2", "Details")
    jobs = [
        [r.instance, r.setup, said(r), f"{r.peak_mib or 0:.0f}", r.reason or ""]
        for r in sorted(records, key=lambda record: (record.instance, record.setup))
    ]
    yield folded("Every job", table(("instance", "setup", "result", "peak MiB", "reason"), jobs))
    facts = dict.fromkeys(
        (str(name), str(value))
        for r in records
        for name, value in {**r.machine, **r.versions, "seconds for a job": r.timeout}.items()
    )
    yield table(("measured with", ""), list(facts))
