"""Printing what the check of a gadget or a set has found."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gadgetry.cli import console
from gadgetry.cli.status import Status

if TYPE_CHECKING:
    from gadgetry.gadgets.findings import Counterexample
    from gadgetry.gadgets.report import GadgetReport, RelationRow

_MOST_ROWS = 64
_WORDS = {True: "yes", False: "no", None: "-"}


def status_of(report: GadgetReport) -> Status:
    if report.correct is None:
        return Status.UNKNOWN if report.reason else Status.YES
    return Status.of(report.correct)


def _verdict(report: GadgetReport) -> str:
    if report.correct is None:
        return f"unknown ({report.reason})" if report.reason else "no claim to check"
    if report.correct:
        return f"correct {report.scope}".strip() + f", assuming {report.assume}" * bool(
            report.assume
        )
    return f"INCORRECT ({', '.join(dict.fromkeys(x.kind for x in report.counterexamples))})"


def show_report(report: GadgetReport) -> None:
    console.say_verdict(report.name, _verdict(report), status_of(report))
    console.say_certificate(report)
    console.say_assumptions(report)
    if report.relation:
        _show_relation(report)
    if report.gadgets:
        rows = []
        for part in report.gadgets:
            name = part.name.rpartition("/")[2]
            count = _WORDS[part.parsimonious] if part.states is None else f"{part.states:,}"
            rows.append((name, _verdict(part), str(part.orientations), count))
        last = "parsimonious" if report.gadgets[0].states is None else "states"
        console.say_table(("gadget", "verdict", "orientations", last), rows)
    if report.conditions:
        lines = [(c.name, "holds" if c.holds else "FAILS", c.statement) for c in report.conditions]
        console.say_table(("condition", "verdict", "statement"), lines)
    for fault in report.counterexamples:
        _show_fault(fault)
    console.say()


def _show_fault(fault: Counterexample) -> None:
    console.say(f"{fault.kind}: {fault.gadget}, {fault.orientation}: {fault.message}")
    is_real = fault.view is not None and fault.view.is_real
    if fault.moves:
        console.say_moves(fault.moves)
        console.say("After these moves (-o FILE.html replays them):")
    elif fault.cells and fault.kind in ("too strict", "no filling") and not is_real:
        console.say("The bracketed cells are in conflict:")
    if fault.picture:
        console.say_lines(fault.picture)
    if is_real:
        console.say_lines(f"The board: {fault.link}")


def _show_relation(report: GadgetReport) -> None:
    """Print a table of the states, and with no claim a picture of each."""
    rows, is_game = report.relation, report.states is not None

    def amount(row: RelationRow, number: int) -> str:
        return f"{number}{'+' * (number == report.cap or row.may_have_more)}"

    has_filler = any(row.fillings != row.essential_fillings for row in rows)
    columns = [(name, [str(row.ports[name]) for row in rows]) for name in rows[0].ports]
    more = {
        "connects": [row.connects or "" for row in rows],
        "claimed": [_claimed(row, is_game) for row in rows],
        "found": [_found(row, is_game) for row in rows],
        "fillings": [] if is_game else [amount(row, row.fillings) for row in rows],
        "filler aside": [amount(row, row.essential_fillings) for row in rows if has_filler],
        "": [_note(row, report) for row in rows],
    }
    columns += [(name, cells) for name, cells in more.items() if any(cells)]
    lines = list(zip(*(cells for _, cells in columns), strict=True))
    console.say_table([name for name, _ in columns], lines[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        console.say(f"  ... and {len(rows) - _MOST_ROWS:,} more rows, which --json gives.")
    orientations = f"Orientations checked: {report.orientations}."
    if is_game:
        console.say(f"  {orientations} States: {report.states:,}.")
        return
    possible = {tuple(row.ports.values()) for row in rows if row.possible}
    console.say(
        f"  Possible: {len(possible):,} of {report.combinations:,} combinations. {orientations}"
        f" Parsimonious: {_WORDS[report.parsimonious]}."
    )
    for row in rows[:_MOST_ROWS] if report.correct is None and not report.reason else ():
        if row.picture:
            states = " ".join(f"{name}={state}" for name, state in row.ports.items())
            console.say(
                f"{states or 'A filling'}{f', connecting {row.connects}' * bool(row.connects)}:"
            )
            console.say_lines(row.picture)


def _claimed(row: RelationRow, is_game: bool) -> str:
    if row.required or (row.claimed and is_game):
        return "yes"
    return {True: "may", False: "no", None: ""}[row.claimed]


def _found(row: RelationRow, is_game: bool) -> str:
    if not row.possible:
        return "no" if row.possible is False else "unknown"
    if row.guaranteed or is_game:
        return "yes"
    return "alone, and in some surroundings" if row.alone else "in some surroundings"


def _note(row: RelationRow, report: GadgetReport) -> str:
    if row.claimed is False and row.possible:
        return "too loose"
    is_wanted = row.claimed if report.states is not None else row.required
    is_spoilt = row.guaranteed is False and report.surroundings != "some"
    return "too strict" if is_wanted and (row.possible is False or is_spoilt) else ""
