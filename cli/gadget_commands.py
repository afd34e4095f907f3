"""gadget list, export and check."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf
from typing import Annotated

import typer

import gadgetry
from gadgetry.cli import console, finding_commands, options
from gadgetry.cli.gadget_output import show_report, status_of
from gadgetry.cli.jobs import FAILURES, Job, fail, refusing, run_jobs
from gadgetry.cli.options import argument, option, output_option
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
    cap: Annotated[
        int | None, option("N", "Count fillings up to this many (10; 2 in a set).")
    ] = None,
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
    run_jobs(jobs, status_of, show_report, as_json)


def _certified_as(
    whole: gadgetry.GadgetReport, part: gadgetry.GadgetReport
) -> gadgetry.GadgetReport:
    part = replace(part, certified=whole.certified, certificate=whole.certificate)
    return replace(part, assumptions=whole.assumptions)


app.command()(finding_commands.find)
app.command()(finding_commands.find_set)
