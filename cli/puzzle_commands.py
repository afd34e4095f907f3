"""solve, check, encode, convert, solvers and example."""

import shutil
import sys
from collections.abc import Sequence
from functools import partial
from math import inf
from typing import Annotated

import typer

import gadgetry
from gadgetry._puzzle import WRITERS
from gadgetry.cli.console import (
    Spinner,
    Status,
    refusing,
    run_jobs,
    say,
    say_json,
    say_table,
    say_verdict,
)
from gadgetry.cli.options import Input, Json, Solver, Timeout
from gadgetry.puzzles.errors import InputError
from gadgetry.puzzles.files import ending_of
from gadgetry.solvers.catalogue import DEFAULT_SOLVER

_LARGEST_SIDE_SHOWN = 60
_MOST_FAULTS_SHOWN = 20


def solve(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT...", help="puzz.link URLs, pzprv3 files, or - for standard input."
        ),
    ],
    unique: Annotated[bool, typer.Option("--unique", help="Look for a second solution.")] = False,
    count: Annotated[bool, typer.Option("--count", help="Count all solutions.")] = False,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save the solution: .pzprv3, .svg or .png."
        ),
    ] = None,
    solver: Solver = DEFAULT_SOLVER,
    timeout: Timeout = inf,
    as_json: Json = False,
) -> None:
    """Decide each puzzle and show a solution."""
    if output is not None:
        with refusing(as_json):
            ending_of(output, [ending for ending in WRITERS if ending != ".url"])
            if len(inputs) > 1:
                raise InputError("an output file needs a single input")

    def job(given: str) -> gadgetry.SolveResult:
        with Spinner("solving") as spinner:
            result = gadgetry.solve(
                given,
                unique=unique,
                count=count,
                solver=solver,
                timeout=timeout,
                progress=lambda interim: spinner(f"{interim.found:,} solutions so far"),
            )
        if output is not None and result.solved:
            result.solved.save(output)
        return result

    jobs = (partial(job, given) for given in inputs)
    run_jobs(jobs, _solve_status, partial(_show_solved, counted=count), as_json)


def _solve_status(result: gadgetry.SolveResult) -> Status:
    return Status.of(None if result.reason else result.verdict == "solvable")


def _show_solved(result: gadgetry.SolveResult, counted: bool) -> None:
    facts = [str(result.verdict)]
    if counted and result.found:
        amount = f"{result.found:,} solution" + "s" * (result.found > 1)
        facts.append(amount if result.count else f"at least {amount}")
    elif result.unique is not None:
        facts.append("unique" if result.unique else "not unique")
    reason = f" ({result.reason})" if result.reason else ""
    say_verdict(result.input, ", ".join(facts) + reason, _solve_status(result))
    if result.solved and _show_board(result.solved, result.differences) and result.second:
        say(f"A second solution differs in the {len(result.differences)} bracketed cells:")
        _show_board(result.second, result.differences)


def _show_board(puzzle: gadgetry.Puzzle, bracketed: Sequence[tuple[int, int]]) -> bool:
    if max(puzzle.rows, puzzle.columns) <= _LARGEST_SIDE_SHOWN:
        text = puzzle.text(bracketed)
        if not sys.stdout.isatty() or text.index("\n") <= shutil.get_terminal_size().columns:
            say(text)
            return True
    say(f"The board is {puzzle.rows} x {puzzle.columns}, too large to show; save a picture.")
    return False


def check(puzzle: Input, as_json: Json = False) -> None:
    """Judge a filled-in pzprv3 file by the rules alone."""
    jobs = [partial(gadgetry.check, puzzle)]
    run_jobs(jobs, lambda result: Status.of(result.valid), _show_checked, as_json)


def _show_checked(result: gadgetry.CheckResult) -> None:
    say_verdict(result.input, "valid" if result.valid else "invalid", Status.of(result.valid))
    if result.faults:
        _show_board(result.puzzle, [fault.cell for fault in result.faults])
    for fault in result.faults[:_MOST_FAULTS_SHOWN]:
        say(f"  {fault}")
    if len(result.faults) > _MOST_FAULTS_SHOWN:
        say(f"  and {len(result.faults) - _MOST_FAULTS_SHOWN:,} more; --json lists them all")


def encode(
    puzzle: Input,
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FILE", help="A .cnf, .smt2, .aag or .aig file."),
    ],
    as_json: Json = False,
) -> None:
    """Write a puzzle as a formula with labelled variables."""
    with refusing(as_json), Spinner(output) as spinner:
        spinner("encoding")
        sizes = gadgetry.encode(puzzle, output)
    if as_json:
        say_json({"output": output, **sizes})
    else:
        say_verdict(
            output, "{variables:,} variables, {clauses:,} clauses".format(**sizes), Status.YES
        )


def convert(
    puzzle: Input,
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FILE", help="A .pzprv3, .url, .svg or .png file."),
    ],
    as_json: Json = False,
) -> None:
    """Write a puzzle in another format, or as a picture."""
    with refusing(as_json), Spinner(output) as spinner:
        spinner("converting")
        done = gadgetry.convert(puzzle, output)
    if as_json:
        say_json(
            {"output": output, "puzzle": done.kind, "rows": done.rows, "columns": done.columns}
        )
    else:
        say_verdict(output, f"{done.kind}, {done.rows} x {done.columns}", Status.YES)


def solvers(as_json: Json = False) -> None:
    """List the back ends, what each can do, and how to get a missing one."""
    if as_json:
        for info in gadgetry.list_solvers():
            say_json(info.to_json())
        return
    rows = [
        (
            info.name + " (default)" * info.default,
            info.description,
            "incremental" if info.incremental else "restarts for each call",
            "yes" if info.available else f"no: {info.install}",
        )
        for info in gadgetry.list_solvers()
    ]
    say_table(("name", "solver", "repeated calls", "available"), rows)


def example(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Leave out for a list.")
    ] = None,
) -> None:
    """Print an example formula or puzzle."""
    from gadgetry._examples import example_names

    with refusing(as_json=False):
        say(
            gadgetry.example(name).read_text("utf-8").rstrip("\n")
            if name
            else "\n".join(example_names())
        )
