"""gadget list, export and check."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf
from typing import Annotated

import typer

import gadgetry
from gadgetry.cli import console, drawn_output, finding_commands, options
from gadgetry.cli.jobs import FAILURES, Job, fail, refusing, run_jobs
from gadgetry.cli.options import argument, option, output_option
from gadgetry.cli.status import Status
from gadgetry.support.errors import InputError

app = typer.Typer(no_args_is_help=True, help="List, export, check and find gadgets.")


@app.command("list")
def list_gadgets(
    sets: Annotated[bool, typer.Option("--sets", help="List the tile sets instead.")] = False,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """List the shipped gadgets."""
    with refusing(as_json):
        listed = gadgetry.gadget_list(sets=sets)
    if as_json:
        for info in listed:
            console.say_json(info.to_json())
    else:
        rows = [(info.name, info.role, info.description) for info in listed]
        console.say_table(("name", "role", "description"), rows)


@app.command()
def export(
    name: Annotated[str, argument("NAME", "A name from 'gadgetry gadget list'.")],
    output: Annotated[str | None, output_option("PATH", "A file; for a set, a new folder.")] = None,
    plugin: options.Plugins = None,
) -> None:
    """Print or copy a shipped gadget or set, to start your own from."""
    with refusing(as_json=False):
        text = gadgetry.gadget_export(name, output)
    if output is None:
        console.say_lines(text)


@app.command()
def check(
    gadgets: Annotated[
        list[str] | None,
        argument("NAME_OR_FILE...", "Gadget files, set folders, or shipped names."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every shipped gadget and set.")
    ] = False,
    cap: Annotated[int, option("N", "Count fillings up to this many.")] = 10,
    output: Annotated[
        str | None,
        output_option(
            "FILE", "Draw the gadget: .svg, .png or .tex; or replay a game's counterexample: .html."
        ),
    ] = None,
    engine: Annotated[str, option("NAME", "Games: search (the default) or bmc.")] = "auto",
    bound: Annotated[int | None, option("K", "For bmc: at most this many moves (12).")] = None,
    solver: options.Solver = None,
    certify: options.Certify = False,
    proofs: options.Proofs = None,
    timeout: options.Timeout = inf,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Compare what a gadget does with its claim; for a set, also check that its tiles compose."""
    with refusing(as_json, len(gadgets) if gadgets else 1):
        if everything == bool(gadgets):
            raise InputError("name some gadgets, or give --all")
        if output is not None and len(gadgets or ()) != 1:
            raise InputError("an output file needs a single gadget")

    def job(given: str) -> gadgetry.GadgetReport:
        with console.Spinner(given) as spinner:
            return gadgetry.gadget_check(
                given,
                cap=cap,
                engine=engine,
                bound=bound,
                solver=solver,
                certify=certify,
                proofs=proofs,
                timeout=timeout,
                output=output,
                progress=lambda interim: spinner(f"{len(interim.gadgets)} gadgets checked"),
            )

    def shipped() -> Iterator[Job[gadgetry.GadgetReport]]:
        """A set's report holds its gadgets', which JSON also gives on lines of their own."""
        from gadgetry.gadgets.kind import GadgetKind

        with refusing(as_json):
            sets = gadgetry.gadget_list(sets=True)
        for info in sets:
            if engine.lower() == "bmc" and "bmc" not in GadgetKind.of(info.puzzle).engines:
                continue
            try:
                report = job(info.name)
            except FAILURES as error:
                yield info.name, partial(fail, error)
                continue
            for part in [*report.gadgets, report] if as_json else [report]:
                yield part.name, partial(_certified_as, report, part)

    jobs = shipped() if everything else ((x, partial(job, x)) for x in gadgets or ())
    run_jobs(jobs, _status, _show, as_json)


def _certified_as(
    whole: gadgetry.GadgetReport, part: gadgetry.GadgetReport
) -> gadgetry.GadgetReport:
    part = replace(part, certified=whole.certified, certificate=whole.certificate)
    return replace(part, assumptions=whole.assumptions)


def _status(report: gadgetry.GadgetReport) -> Status:
    if report.correct is None:
        return Status.UNKNOWN if report.reason else Status.YES
    return Status.of(report.correct)


def _verdict(report: gadgetry.GadgetReport) -> str:
    if report.correct is None:
        return f"unknown ({report.reason})" if report.reason else "no claim to check"
    kinds = dict.fromkeys(fault.kind for fault in report.counterexamples)
    if not report.correct:
        return f"INCORRECT ({', '.join(kinds)})"
    if report.assume:
        return f"correct, assuming {report.assume}"
    if report.combinations is None:
        return "correct"
    return f"correct in {report.surroundings} surrounding" + "s" * (report.surroundings != "every")


def _show(report: gadgetry.GadgetReport) -> None:
    console.say_verdict(report.name, _verdict(report), _status(report))
    console.say_certificate(report)
    console.say_assumptions(report)
    if report.combinations is not None:
        drawn_output.show_states(report)
    elif report.relation:
        _show_relation(report)
    if report.gadgets:
        rows = []
        for part in report.gadgets:
            name = part.name.rpartition("/")[2]
            count = _yes(part.parsimonious) if part.states is None else f"{part.states:,}"
            rows.append((name, _verdict(part), str(part.orientations), count))
        last = "parsimonious" if report.gadgets[0].states is None else "states"
        console.say_table(("gadget", "verdict", "orientations", last), rows)
    if report.conditions:
        lines = [(c.name, "holds" if c.holds else "FAILS", c.statement) for c in report.conditions]
        console.say_table(("condition", "verdict", "statement"), lines)
    for fault in report.counterexamples:
        console.say(f"{fault.kind}: {fault.gadget}, {fault.orientation}: {fault.message}")
        if fault.moves:
            console.say_moves(fault.moves)
            console.say("After these moves (-o FILE.html replays them):")
        elif fault.cells and fault.kind in ("too strict", "no filling"):
            console.say("The bracketed cells are in conflict:")
        if fault.picture:
            console.say_lines(fault.picture)
    console.say()


def _yes(answer: bool | None) -> str:
    return {True: "yes", False: "no", None: "-"}[answer]


def _show_relation(report: gadgetry.GadgetReport) -> None:
    def counted(number: int) -> str:
        return f"{number}+" if number == report.cap else str(number)

    count_headings = ["fillings"] if report.states is None else []
    if count_headings and any(row.fillings != row.essential_fillings for row in report.relation):
        count_headings.append("filler aside")
    rows = []
    for row in report.relation:
        found = _yes(row.possible) if row.possible == row.guaranteed else "in some surroundings"
        is_met = row.guaranteed or (row.possible and report.surroundings == "some")
        loose, strict = row.claimed is False and row.possible, row.claimed and not is_met
        counts = [counted(row.fillings), counted(row.essential_fillings)][: len(count_headings)]
        note = "too loose" if loose else "too strict" if strict else ""
        rows.append([*map(str, row.ports.values()), _yes(row.claimed), found, *counts, note])
    console.say_table([*report.relation[0].ports, "claimed", "found", *count_headings, ""], rows)
    last = f"Parsimonious: {_yes(report.parsimonious)}"
    if report.states is not None:
        last = f"States: {report.states:,}"
    console.say(f"  Orientations checked: {report.orientations}. {last}.")


app.command()(finding_commands.find)
app.command()(finding_commands.find_set)
