"""solve, check, encode, convert, solvers and example."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from math import inf
from typing import Annotated

import typer

import gadgetry
from gadgetry.boards.instance import Format
from gadgetry.boards.reading import PuzzleInput, one_by_one
from gadgetry.cli import console, options
from gadgetry.cli.jobs import FAILURES, Job, fail, refusing, run_jobs
from gadgetry.cli.options import argument, option, output_option
from gadgetry.cli.status import Status
from gadgetry.solvers.engines.outcome import DEFAULT_MEMORY
from gadgetry.support.errors import InputError, counted
from gadgetry.support.writing import check_writable, checked_ending

_LARGEST_SIDE_SHOWN = 60
_MOST_FAULTS_SHOWN = 20

Bound = Annotated[int | None, option("K", "Games: at most this many moves.")]


def solve(
    inputs: Annotated[
        list[str],
        argument("INPUT...", "puzz.link URLs, puzzle or level files, or - for standard input."),
    ],
    unique: Annotated[bool, typer.Option("--unique", help="Look for a second solution.")] = False,
    count: Annotated[bool, typer.Option("--count", help="Count all solutions.")] = False,
    output: Annotated[
        str | None,
        output_option(
            "FILE", "Save the solution: .pzprv3, .moves, .html (a replay), .svg or .png."
        ),
    ] = None,
    shortest: Annotated[
        bool, typer.Option("--shortest", help="Games: use the fewest moves.")
    ] = False,
    engine: Annotated[str, option("NAME", "Games: auto, search, bmc, invariant or pdr.")] = "auto",
    bound: Bound = None,
    memory: Annotated[int, option("MIB", "Games: the memory for search.")] = DEFAULT_MEMORY,
    solver: options.Solver = None,
    at_most_one: options.AtMostOne = None,
    theory: options.Theory = None,
    certify: options.Certify = False,
    proofs: options.Proofs = None,
    timeout: options.Timeout = inf,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Decide each puzzle or level, and show a solution."""
    if output is not None:
        with refusing(as_json, len(inputs)):
            checked_ending(output, (".pzprv3", ".moves", ".html", ".svg", ".png"))
            if len(inputs) > 1:
                raise InputError("an output file needs a single input")

    def job(given: PuzzleInput) -> gadgetry.SolveResult:
        with console.Spinner("solving") as spinner:

            def progress(interim: gadgetry.SolveResult) -> None:
                spinner(interim.progress or "working")
                # The first report comes before the work, and says what the input is.
                if output is not None and interim.puzzle and not interim.progress:
                    checked_ending(output, Format.of(interim.puzzle).endings)

            result = gadgetry.solve(
                given,
                unique=unique,
                count=count,
                shortest=shortest,
                engine=engine,
                bound=bound,
                memory=memory,
                solver=solver,
                at_most_one=at_most_one,
                theory=theory,
                certify=certify,
                proofs=proofs,
                timeout=timeout,
                progress=progress,
            )
        if output is not None and result.solved:
            result.solved.save(output)
        return result

    def jobs() -> Iterator[Job[gadgetry.SolveResult]]:
        for given in inputs:
            try:
                levels = one_by_one(given) if output is None else [given]
            except FAILURES as error:
                yield given, partial(fail, error)
            else:
                yield from ((given, partial(job, level)) for level in levels)

    run_jobs(jobs(), _solve_status, partial(_show_solved, is_counted=count), as_json)


def _solve_status(result: gadgetry.SolveResult) -> Status:
    return Status.of(None if result.reason else result.verdict == "solvable")


def _show_solved(result: gadgetry.SolveResult, is_counted: bool) -> None:
    facts = [str(result.verdict)]
    if is_counted and result.found:
        amount = counted(result.found, "solution")
        facts.append(amount if result.count else f"at least {amount}")
    elif result.unique is not None:
        facts.append("unique" if result.unique else "not unique")
    moves = result.solved.listed_moves() if result.solved else None
    if moves is not None:
        facts.append(counted(len(moves), "move"))
    if result.shortest:
        facts.append("shortest")
    if result.engine:
        facts.append(f"by {result.engine}" + (f": {result.method}" if result.method else ""))
    reason = f" ({result.reason})" if result.reason else ""
    console.say_verdict(result.input, ", ".join(facts) + reason, _solve_status(result))
    console.say_certificate(result)
    console.say_moves(moves or ())
    if result.solved and _show_board(result.solved, result.differences) and result.second:
        console.say(f"A second solution differs in the {len(result.differences)} bracketed cells:")
        _show_board(result.second, result.differences)
    console.say_assumptions(result)


def _show_board(
    puzzle: gadgetry.Puzzle | gadgetry.Level, bracketed: Sequence[tuple[int, int]]
) -> bool:
    if max(puzzle.sizes.values()) <= _LARGEST_SIDE_SHOWN:
        text = puzzle.text(bracketed)
        if not sys.stdout.isatty() or text.find("\n") <= shutil.get_terminal_size().columns:
            console.say_lines(text)
            return True
    console.say(f"With {console.described(puzzle.sizes)}, it is too large to show; save a picture.")
    return False


def check(
    puzzle: options.Input,
    moves: Annotated[
        str | None, argument("[MOVES]", "A move list, a printed solution, or a solver's model.")
    ] = None,
    invariant: Annotated[
        str | None, option("FILE", "Instead: a certificate that the level has no solution.")
    ] = None,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Judge a filled-in pzprv3 file, or a level with a move list, by the rules alone."""
    jobs = [(puzzle, partial(gadgetry.check, puzzle, moves, invariant=invariant))]
    run_jobs(jobs, lambda result: Status.of(result.valid), _show_checked, as_json)


def _show_checked(result: gadgetry.CheckResult) -> None:
    verdict = "valid" if result.valid else "invalid"
    console.say_verdict(result.input, verdict, Status.of(result.valid))
    if result.faults:
        _show_board(result.puzzle, [fault.cell for fault in result.faults if fault.cell])
    for fault in result.faults[:_MOST_FAULTS_SHOWN]:
        console.say(f"  {fault}")
    if hidden := result.faults[_MOST_FAULTS_SHOWN:]:
        console.say(f"  and {len(hidden):,} more; --json lists them all")


def encode(
    puzzle: options.Input,
    output: Annotated[str, output_option("FILE", "A .cnf, .smt2, .aag or .aig file.")],
    bound: Bound = None,
    sweeps: options.Sweeps = None,
    at_most_one: options.AtMostOne = None,
    theory: options.Theory = None,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Write a puzzle or level as a formula with labelled variables."""
    with refusing(as_json), console.Spinner(output) as spinner:
        spinner("encoding")
        sizes = gadgetry.encode(
            puzzle, output, bound=bound, at_most_one=at_most_one, sweeps=sweeps, theory=theory
        )
    _report_file(output, {}, sizes, as_json)


def convert(
    puzzle: options.Input,
    output: Annotated[
        str, output_option("FILE", "A .svg, .png, .pzprv3 or .url file, or a game's own kind.")
    ],
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Write a puzzle in another format, or as a picture."""
    with refusing(as_json), console.Spinner(output) as spinner:
        check_writable(output)
        spinner("converting")
        done = gadgetry.convert(puzzle, output)
    _report_file(output, {"puzzle": done.kind}, done.sizes, as_json)


def _report_file(output: str, facts: dict[str, str], sizes: dict[str, int], as_json: bool) -> None:
    if as_json:
        console.say_json({"output": output, **facts, **sizes})
    else:
        summary = ", ".join([*facts.values(), console.described(sizes)])
        console.say_verdict(output, summary, Status.YES)


def solvers(as_json: options.Json = False) -> None:
    """List the back ends, what each can do, and how to get a missing one."""
    if as_json:
        for info in gadgetry.list_solvers():
            console.say_json(info.to_json())
        return
    rows = []
    for info in gadgetry.list_solvers():
        name = f"{info.name} (default)" if info.default else info.name
        calls = "incremental" if info.incremental else "restarts for each call"
        available = "yes" if info.available else f"no: {info.install}"
        rows.append((name, info.description, calls, available))
    console.say_table(("name", "solver", "repeated calls", "available"), rows)
    console.say("Any other program is --solver 'dimacs:COMMAND' or 'smtlib:COMMAND'.")


def example(
    name: Annotated[str | None, argument("[NAME]", "Leave out for a list.")] = None,
) -> None:
    """Print an example formula or puzzle."""
    from gadgetry._examples import example_names

    with refusing(as_json=False):
        text = gadgetry.example(name).read_text("utf-8") if name else "\n".join(example_names())
        console.say_lines(text)
