"""Results as a document."""

from collections.abc import Iterator, Sequence

from gadgetry.benchmarks import plots
from gadgetry.benchmarks.analysis import WHOLE_TIME, changes, typical_runs
from gadgetry.benchmarks.rankings import Ranking
from gadgetry.benchmarks.results import BenchRecord
from gadgetry.benchmarks.tables import (
    change_table,
    comparison_table,
    job_table,
    remarks,
    summary_table,
    trouble_table,
)
from gadgetry.support.document import Block, Document, Figure, Items, Paragraph, Section, Table
from gadgetry.support.errors import counted

_TITLES = {"pencil": "Pencil puzzles", "games": "Games", "smt": "SMT: unrolled levels"}
_EXPLANATIONS = (
    "PAR-2 is the mean time in seconds, with twice the time limit for each job that is not solved."
    " Setups are ranked by the solver's own CPU time, and any with a wrong answer come last."
    " The whole time adds reducing, reading and encoding. The spread is the range of the ranking"
    " score over the repeats. The virtual best takes the best setup for each instance.",
    "A setup wins an instance if its mean time there is over 5% better. The p-value is that of"
    " Wilcoxon's signed-rank test on the instances' log ratios, with Holm's correction for the"
    " number of pairs. More instances may separate two setups; more repeats only reduce the noise.",
    "A certified “no” has the solver's own proof, which was checked. An unconfirmed one has no"
    " expected answer, source or checked proof behind it.",
)


def results_document(
    rankings: Sequence[Ranking], earlier: Sequence[BenchRecord] | None
) -> Document:
    records = [record for ranking in rankings for record in ranking.records]
    suites = ", ".join(dict.fromkeys(record.suite for record in records))
    blocks: list[Block] = []
    if wrong := sum(record.outcome == "wrong" for record in records):
        blocks.append(Paragraph(f"{wrong} of {len(records)} answers are WRONG.", mood="bad"))
    if (trouble := trouble_table(records)).rows:
        blocks.append(trouble)
    blocks += [summary_table(rankings), *map(Paragraph, remarks(rankings))]
    if earlier is not None:
        blocks.append(Section("Difference from the earlier run", _difference(earlier, records)))
    for ranking in rankings:
        title = _TITLES[ranking.track] + ranking.title.removeprefix(ranking.track)
        blocks.append(Section(title, list(_comparison(ranking))))
    blocks.append(Section("How to read this", [Items(_EXPLANATIONS)]))
    blocks.append(Section("Details", [_facts(records), job_table(records)]))
    return Document(f"Benchmark: {suites}", counted(len(records), "job"), blocks)


def _difference(earlier: Sequence[BenchRecord], records: Sequence[BenchRecord]) -> list[Block]:
    before, after = (
        {key: [record] for key, record in typical_runs(run).items()} for run in (earlier, records)
    )
    table = change_table(changes(earlier, records))
    blocks: list[Block] = [table if table.rows else Paragraph("No outcome or time has changed.")]
    if drawing := plots.scatter(("before", before), ("after", after), WHOLE_TIME):
        blocks.append(Figure("Each job's whole seconds.", drawing))
    return blocks


def _comparison(ranking: Ranking) -> Iterator[Block]:
    if ranking.comparisons:
        yield comparison_table([ranking])
    caption = (
        f"Cactus plot. Of an instance's repeats, each counts for its share; a curve that stops"
        f" before {ranking.instances} has runs that were not solved."
    )
    yield Figure(caption, plots.cactus(ranking))
    caption = (
        f"Scatter plot. Each point is an instance, in {ranking.clock.name}, with bars over its"
        " repeats. Red ones were not always solved by both, and count as in PAR-2."
    )
    yield from (Figure(caption, drawing) for drawing in plots.scatters(ranking) if drawing)
    caption = "Scaling, at the sizes where every run was solved."
    yield from (Figure(caption, drawing) for drawing in plots.scalings(ranking))


def _facts(records: Sequence[BenchRecord]) -> Table:
    facts = dict.fromkeys(
        (str(name), str(value))
        for r in records
        for name, value in {
            **r.machine,
            **r.versions,
            "limits": r.conditions.limits,
            f"build of {r.solver}": r.build,
        }.items()
        if value is not None
    )
    return Table("What it was measured with.", ("", "is"), list(facts))
