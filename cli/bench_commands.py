"""bench list, bench run, bench report and bench export."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import Annotated

import typer

import gadgetry
from gadgetry.cli import console, options
from gadgetry.cli.jobs import refusing, run_jobs
from gadgetry.cli.options import argument, option, output_option
from gadgetry.cli.status import Status
from gadgetry.cli.streams import tell
from gadgetry.support.document import Table
from gadgetry.support.errors import InputError, counted
from gadgetry.support.writing import checked_ending

app = typer.Typer(no_args_is_help=True, help="Run benchmark suites, and compare back ends.")

Suite = Annotated[str, argument("SUITE", "A shipped suite, a suite file, or a folder of inputs.")]
Theories = Annotated[list[str] | None, option("NAME", "bool, bv or lia. Repeat it for more.")]
_MOST_PAIRS_SHOWN = 10


@app.command("list")
def list_suites(as_json: options.Json = False) -> None:
    """List the shipped suites."""
    suites = gadgetry.bench_list()
    if as_json:
        for info in suites:
            console.say_json(info.to_json())
    else:
        rows = [(info.name, info.description) for info in suites]
        console.say_table(("name", "description"), rows)


@app.command()
def run(
    suite: Suite,
    output: Annotated[str, output_option("RESULTS", "A file to add the results to.")],
    solver: Annotated[list[str] | None, option("NAME", "A back end. Repeat it for more.")] = None,
    engine: Annotated[
        list[str] | None, option("NAME", "A game's engine. Repeat it for more.")
    ] = None,
    at_most_one: Annotated[
        list[str] | None, option("NAME", "An encoding. Repeat it for more.")
    ] = None,
    theory: Theories = None,
    timeout: Annotated[float | None, option("SECONDS", "The solver's CPU time for a job.")] = None,
    memory: Annotated[int | None, option("MIB", "The solver's memory for a job.")] = None,
    repeat: Annotated[
        int, option("N", "Run each job N times, with other seeds and clause orders.")
    ] = 1,
    certify: Annotated[
        bool, typer.Option("--certify", help='Check each "no", and record what that costs.')
    ] = False,
    jobs: Annotated[int | None, option("N", "Run this many at once.", "--jobs", "-j")] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Run them on this Dask scheduler.")] = None,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Run the jobs that RESULTS does not have yet. Options replace the suite's own choices."""

    def job() -> gadgetry.BenchReport:
        with console.Spinner(suite) as spinner:
            spinner("starting")

            def progress(record: gadgetry.BenchRecord, left: int) -> None:
                spinner(f"{left:,} jobs left")
                if record.outcome == "wrong":
                    tell(f"WRONG: {record.instance} by {record.setup}: {record.reason}")

            return gadgetry.bench_run(
                suite,
                output,
                solver=solver or (),
                engine=engine or (),
                at_most_one=at_most_one or (),
                theory=theory or (),
                timeout=timeout,
                memory=memory,
                repeat=repeat,
                certify=certify,
                jobs=jobs,
                scheduler=scheduler,
                progress=progress,
            )

    run_jobs([(suite, job)], _status, partial(_show, output), as_json)


@app.command()
def report(
    results: Annotated[
        list[str], argument("[EARLIER] RESULTS", "A result file, or two to compare.")
    ],
    output: Annotated[list[str] | None, output_option("FILE", "Also write .csv or .html.")] = None,
    as_json: options.Json = False,
) -> None:
    """Make tables and plots from stored results."""

    def job() -> gadgetry.BenchReport:
        from gadgetry._benching import REPORT_ENDINGS

        if len(results) > 2:
            raise InputError("give one result file, or two to compare")
        for path in output or ():
            checked_ending(path, REPORT_ENDINGS)
        made = gadgetry.bench_report(results[-1], against=results[0] if results[1:] else None)
        for path in output or ():
            made.save(path)
        return made

    run_jobs([(results[-1], job)], _status, partial(_show, results[-1]), as_json)


def _status(made: gadgetry.BenchReport) -> Status:
    return Status.of(not made.wrong)


def _show(subject: str, made: gadgetry.BenchReport) -> None:
    from gadgetry.benchmarks import tables

    def say(table: Table) -> None:
        if table.rows:
            console.say_table(table.headings, table.rows)
            console.say()

    say(tables.summary_table(made.rankings))
    if said := list(tables.remarks(made.rankings)):
        for remark in said:
            console.say(f"  {remark}")
        console.say()
    say(tables.comparison_table(made.rankings, _MOST_PAIRS_SHOWN))
    say(tables.change_table(made.changes))
    say(tables.trouble_table(made.records))
    wrong = f"{len(made.wrong):,} WRONG" if made.wrong else "none wrong"
    facts = [counted(len(made.records), "job"), wrong]
    if unconfirmed := sum(record.unconfirmed for record in made.records):
        facts.append(f"{unconfirmed:,} unconfirmed")
    if made.earlier is not None:
        facts.append(f"{len(made.changes):,} changed")
    console.say_verdict(subject, ", ".join(facts), _status(made))


@app.command()
def export(
    suite: Suite,
    output: Annotated[str, output_option("DIR", "A new folder.")],
    formats: Annotated[
        list[str] | None, option("NAME", "cnf, smt2, aag or aig. Repeat it for more.", "--format")
    ] = None,
    bound: Annotated[int | None, option("K", "The most moves, for levels as cnf and smt2.")] = None,
    sweeps: options.Sweeps = None,
    theory: Theories = None,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Write a suite as DIMACS, SMT-LIB and AIGER, with provenance and expected answers."""
    with refusing(as_json), console.Spinner(suite) as spinner:
        files = gadgetry.bench_export(
            suite,
            output,
            formats=formats or ("cnf", "smt2", "aig"),
            bound=bound,
            sweeps=sweeps,
            theory=theory or (),
            progress=lambda file: spinner(file.instance),
        )
    if as_json:
        for file in files:
            console.say_json(file.to_json())
        return
    console.say_verdict(output, f"{sum(bool(file.file) for file in files):,} files", Status.YES)
    for reason, amount in Counter(file.reason for file in files if file.reason).items():
        console.say(f"  {amount:,} left out: {reason}")
