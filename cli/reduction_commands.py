"""reduce and verify."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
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
from gadgetry.cli.options import Json, Solver, Timeout
from gadgetry.puzzles.errors import InputError, printable
from gadgetry.puzzles.files import Text, ending_of, read_text
from gadgetry.solvers.catalogue import DEFAULT_SOLVER

_MOST_LITERALS_SHOWN = 100

Gadgets = Annotated[
    str | None, typer.Option(metavar="DIR", help="Use your own tile set, from this folder.")
]
Force = Annotated[bool, typer.Option("--force", help="Use your set without checking it.")]


def reduce(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A DIMACS file, or - for standard input.")
    ],
    to: Annotated[str, typer.Option(metavar="PUZZLE", help="makaro, dosun-fuwari or herugolf.")],
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="FILE", help="A .pzprv3, .url, .svg or .png file."),
    ],
    construction: Annotated[
        str | None, typer.Option(metavar="NAME", help="A shipped tile set, such as paper.")
    ] = None,
    gadgets: Gadgets = None,
    force: Force = False,
    tint: Annotated[
        bool, typer.Option("--tint", help="Colour and label the gadgets in a picture.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Turn a formula into a puzzle."""
    with refusing(as_json), Spinner(source) as spinner:
        ending_of(output, WRITERS)
        reduction = gadgetry.reduce(
            source,
            to,
            construction=construction,
            gadgets=gadgets,
            force=force,
            tint=tint,
            progress=lambda stage: spinner(f"done: {stage}"),
        )
        puzzle = reduction.puzzle
        puzzle.save(output)
    if as_json:
        say_json({"output": output, **reduction.to_json()})
    else:
        size = f"{puzzle.rows:,} x {puzzle.columns:,}"
        say_verdict(output, f"{puzzle.kind} ({reduction.construction}), {size}", Status.YES)


def verify(
    sources: Annotated[
        list[str],
        typer.Argument(metavar="SOURCE...", help="DIMACS files, or - for standard input."),
    ],
    to: Annotated[
        str, typer.Option(metavar="PUZZLE", help="makaro, dosun-fuwari, herugolf or all.")
    ] = "all",
    construction: Annotated[
        str | None, typer.Option(metavar="NAME", help="A shipped tile set, such as paper; or all.")
    ] = None,
    gadgets: Gadgets = None,
    force: Force = False,
    output: Annotated[
        str | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Save the solved board: .pzprv3, .svg or .png."
        ),
    ] = None,
    solver: Solver = DEFAULT_SOLVER,
    timeout: Timeout = inf,
    as_json: Json = False,
) -> None:
    """Reduce each formula, solve formula and puzzle apart, and check that they agree."""
    from gadgetry._reducing import targets

    with refusing(as_json):
        chosen = targets(to, construction, gadgets)
        if output is not None and len(chosen) * len(sources) > 1:
            raise InputError("an output file needs a single source and a single puzzle")

    def job(read: Callable[[], Text], puzzle: str, name: str | None) -> gadgetry.Verification:
        text = read()
        with Spinner(f"{text.name} to {puzzle}") as spinner:
            return gadgetry.verify(
                text,
                puzzle,
                construction=name,
                gadgets=gadgets,
                force=force,
                solver=solver,
                timeout=timeout,
                output=output,
                progress=lambda interim: spinner(f"done: {interim.stages[-1].name}"),
            )

    def jobs() -> Iterator[Callable[[], gadgetry.Verification]]:
        for source in sources:
            read = cache(partial(read_text, source))  # standard input can be read only once
            yield from (partial(job, read, puzzle, name) for puzzle, name in chosen)

    run_jobs(jobs(), lambda result: Status.of(result.equivalent), _show_verified, as_json)


def _show_verified(result: gadgetry.Verification) -> None:
    verdict = {True: "equivalent", False: "NOT equivalent", None: "unknown"}[result.equivalent]
    subject = f"{result.input} to {result.puzzle} ({result.construction})"
    say_verdict(subject, verdict, Status.of(result.equivalent))
    if result.stages:
        rows = [(stage.name, stage.detail, f"{stage.seconds:.2f}") for stage in result.stages]
        say_table(("stage", "result", "seconds"), rows)
    source = {"yes": "satisfiable", "no": "unsatisfiable", "unknown": "undecided"}[result.source]
    target = f"{result.target} by {result.method}" if result.method else "undecided"
    say(f"  The formula is {source}; the puzzle is {target}.")
    if result.assignment:
        more = " ..." * (len(result.assignment) > _MOST_LITERALS_SHOWN)
        say(f"  Read back: {' '.join(map(str, result.assignment[:_MOST_LITERALS_SHOWN]))}{more}")
    for failure in result.failures:
        say(printable(f"  {failure.direction}: {failure.detail}"))
    if result.reason:
        say(f"  Stopped early: {result.reason}.")
    say()
