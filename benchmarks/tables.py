"""Results as rows of text, for the terminal, CSV and the page."""

import csv
import io
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import compress
from math import inf

from gadgetry.benchmarks.analysis import BenchChange, grouped
from gadgetry.benchmarks.rankings import Ranking
from gadgetry.benchmarks.results import OUTCOMES, BenchRecord
from gadgetry.support.document import Table
from gadgetry.support.errors import printable


def _seconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return f"{seconds:.3f}" if seconds >= 0.01 else f"{seconds:.5f}"


def _filled(
    caption: str,
    headings: Sequence[str],
    lines: Sequence[Sequence[str]],
    always: Container[str] = (),
) -> Table:
    """Make a table without the columns that hold nothing but blanks and zeros."""
    kept = [
        heading in always or any(line[index] not in ("", "0") for line in lines)
        for index, heading in enumerate(headings)
    ]
    rows = [list(compress(line, kept)) for line in lines]
    return Table(caption, list(compress(headings, kept)), rows)


def summary_table(rankings: Iterable[Ranking]) -> Table:
    """Tabulate outcomes and scores. A "no" that nothing confirms is not shown as correct."""
    lines = []
    for ranking in rankings:
        for row in ranking.rows():
            correct, *others = row.outcomes.values()
            proved = (row.certified, row.confirmed, row.unconfirmed)
            counts = (row.jobs, correct - row.unconfirmed, *proved, *others)
            spread = " to ".join(map(_seconds, row.spread or ()))
            scores = (_seconds(row.solver_par2), spread, _seconds(row.par2))
            lines.append([ranking.title, row.setup, *map(str, counts), *scores])
    outcomes = (OUTCOMES[0], "certified", "proved by another", "unconfirmed", *OUTCOMES[1:])
    headings = ("track", "setup", "jobs", *outcomes, "solver PAR-2", "spread", "whole PAR-2")
    return _filled("Outcomes and scores.", headings, lines, always=("correct", "wrong"))


def comparison_table(rankings: Iterable[Ranking], most: float = inf) -> Table:
    """Tabulate the pairs of setups. Of more than ``most``, each setup is shown with the next."""
    lines = []
    for ranking in rankings:
        pairs = ranking.comparisons
        if len(pairs) > most:
            pairs = [own[0] for own in grouped(pairs, lambda pair: pair.first).values()]
        for x in pairs:
            counts = map(str, (x.wins, x.losses, x.draws))
            p = "" if x.p is None else f"{x.p:.2g}"
            lines.append([ranking.title, x.first, x.second, *counts, p, x.result])
    headings = ("track", "setup", "against", "wins", "losses", "draws", "p", "result")
    return Table("Pairs of setups, instance by instance.", headings, lines)


def remarks(rankings: Sequence[Ranking]) -> Iterator[str]:
    for track in dict.fromkeys(ranking.track for ranking in rankings if ranking.conditions):
        yield f"{track}: runs under different conditions cannot be compared, and are ranked apart"
    for ranking in rankings:
        yield from (f"{ranking.title}: {remark}" for remark in ranking.remarks())


def job_table(records: Iterable[BenchRecord]) -> Table:
    def count(number: int | None) -> str:
        return "" if number is None else f"{number:,}"

    columns: dict[str, Callable[[BenchRecord], str]] = {
        "instance": lambda r: r.instance,
        "setup": lambda r: r.setup,
        "repeat": lambda r: str(r.repeat),
        "result": said,
        "solver CPU seconds": lambda r: _seconds(r.solver_cpu_seconds),
        "conflicts": lambda r: count(r.conflicts),
        "decisions": lambda r: count(r.decisions),
        "proof bytes": lambda r: count(r.proof_bytes),
        "checking seconds": lambda r: _seconds(r.checking_seconds),
        "peak MiB": lambda r: f"{r.peak_mib or 0:.0f}",
        "reason": lambda r: r.reason or "",
    }
    ordered = sorted(
        records, key=lambda r: (r.family or r.instance, r.size or 0, r.instance, r.setup, r.repeat)
    )
    lines = [[cell(r) for cell in columns.values()] for r in ordered]
    return _filled("Every job.", list(columns), lines)


def trouble_table(records: Iterable[BenchRecord]) -> Table:
    bad = (record for record in records if record.outcome in ("wrong", "crashed"))
    lines = sorted([r.outcome, r.instance, r.setup, r.reason or ""] for r in bad)
    return Table(
        "Wrong answers and crashes.", ("outcome", "instance", "setup", "reason"), lines[::-1]
    )


def said(record: BenchRecord | None) -> str:
    if record and record.outcome == "correct":
        standing = " (unconfirmed)" if record.unconfirmed else ""
        if record.has_own_proof:
            standing = " (certified)"
        elif record.confirmer:
            standing = f" (confirmed by {record.confirmer})"
        return f"{record.verdict}{standing}, {record.seconds:.3f} s"
    return record.outcome if record else "not run"


def change_table(changes: Iterable[BenchChange]) -> Table:
    lines = [[c.instance, c.setup, said(c.before), said(c.after)] for c in changes]
    return Table("Jobs that have changed.", ("instance", "setup", "before", "after"), lines)


def _as_text(value: object) -> object:
    """Quote a name that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{printable(value)}" if is_formula else printable(value)


def to_csv(records: Iterable[BenchRecord]) -> str:
    rows = []
    for record in records:
        row = {"setup": record.setup, "unconfirmed": record.unconfirmed}
        for name, value in record.to_json().items():
            inner = value if isinstance(value, Mapping) else None
            row |= {name: value} if inner is None else {f"{name}.{k}": inner[k] for k in inner}
        rows.append({printable(name): _as_text(value) for name, value in row.items()})
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
