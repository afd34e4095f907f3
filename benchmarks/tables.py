"""Results as rows of text, for the terminal, CSV and the page."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from gadgetry.benchmarks.analysis import BenchChange, BenchRow
from gadgetry.benchmarks.results import OUTCOMES, BenchRecord
from gadgetry.support.errors import printable


class Sheet(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def summary_sheet(rows: Iterable[BenchRow]) -> Sheet:
    lines = [
        [row.track, row.setup, *map(str, (row.jobs, *row.outcomes.values())), f"{row.par2:.3f}"]
        for row in rows
    ]
    return Sheet(("track", "setup", "jobs", *OUTCOMES, "PAR-2"), lines)


def trouble_sheet(records: Iterable[BenchRecord]) -> Sheet:
    bad = (record for record in records if record.outcome in ("wrong", "crashed"))
    lines = sorted([r.outcome, r.instance, r.setup, r.reason or ""] for r in bad)
    return Sheet(("outcome", "instance", "setup", "reason"), lines[::-1])


def said(record: BenchRecord | None) -> str:
    if record and record.outcome == "correct":
        return f"{record.verdict}, {record.seconds:.3f} s"
    return record.outcome if record else "not run"


def change_sheet(changes: Iterable[BenchChange]) -> Sheet:
    lines = [[c.instance, c.setup, said(c.before), said(c.after)] for c in changes]
    return Sheet(("instance", "setup", "before", "after"), lines)


def _as_text(value: object) -> object:
    """A spreadsheet would run a name that looks like a formula."""
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{printable(value)}" if is_formula else printable(value)


def to_csv(records: Iterable[BenchRecord]) -> str:
    rows = []
    for record in records:
        row = {"setup": record.setup}
        for name, value in record.to_json().items():
            inner = value if isinstance(value, Mapping) else None
            row |= {name: value} if inner is None else {f"{name}.{k}": inner[k] for k in inner}
        rows.append({printable(name): _as_text(value) for name, value in row.items()})
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
