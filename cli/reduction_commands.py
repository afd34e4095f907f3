"""reduce, verify, audit and generate."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import inf
from typing import Annotated

import typer

import gadgetry
from gadgetry.cli.console import (
    Spinner,
    described,
    say,
    say_assumptions,
    say_certificate,
    say_json,
    say_lines,
    say_table,
    say_verdict,
)
from gadgetry.cli.jobs import FAILURES, Job, fail, refusing, run_jobs
from gadgetry.cli.options import (
    Certify,
    Construction,
    Gadgets,
    Json,
    Plugins,
    Proofs,
    Solver,
    Timeout,
)
from gadgetry.cli.status import Status
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import Text, read_text
from gadgetry.support.writing import check_folder, check_writable, checked_ending, write_atomically

_MOST_LITERALS_SHOWN = 100

Force = Annotated[bool, typer.Option("--force", help="Use your set without checking it.")]
OutputPin = Annotated[str | None, typer.Option(metavar="NAME", help="Circuits: the output to use.")]
_SOURCES = "DIMACS, a circuit (.bench, AIGER, BLIF, ...) or .ncl, or - for standard input."
_PUZZLES = "makaro, dosun-fuwari, herugolf, hanano, subway-shuffle or ncl"


def reduce(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=_SOURCES)],
    to: Annotated[str, typer.Option(metavar="PUZZLE", help=f"{_PUZZLES}.")],
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The puzzle's own kind of file, or .svg or .png."
        ),
    ],
    construction: Construction = None,
    gadgets: Gadgets = None,
    force: Force = False,
    output_pin: OutputPin = None,
    tint: Annotated[
        bool, typer.Option("--tint", help="Colour and label the gadgets in a picture.")
    ] = False,
    plugin: Plugins = None,
    as_json: Json = False,
) -> None:
    """Turn a formula, a circuit or a constraint graph into a puzzle."""
    from gadgetry.puzzles.instance import Format
    from gadgetry.reductions.targets import targets

    with refusing(as_json), Spinner(source) as spinner:
        chosen = targets(to, construction, gadgets, None)
        checked_ending(
            output, dict.fromkeys(e for name, _ in chosen for e in Format.of(name).endings)
        )
        reduction = gadgetry.reduce(
            source,
            to,
            construction=construction,
            gadgets=gadgets,
            force=force,
            tint=tint,
            output_pin=output_pin,
            progress=lambda stage: spinner(f"done: {stage}"),
        )
        puzzle = reduction.puzzle
        puzzle.save(output)
    if as_json:
        say_json({"output": output, **reduction.to_json()})
    else:
        size = described(puzzle.sizes)
        say_verdict(output, f"{puzzle.kind} ({reduction.construction}), {size}", Status.YES)


def verify(
    sources: Annotated[list[str], typer.Argument(metavar="SOURCE...", help=_SOURCES)],
    to: Annotated[
        str, typer.Option(metavar="PUZZLE", help=f"{_PUZZLES}; or all that fit.")
    ] = "all",
    construction: Annotated[
        str | None, typer.Option(metavar="NAME", help="A shipped set, such as paper; or all.")
    ] = None,
    gadgets: Gadgets = None,
    force: Force = False,
    output_pin: OutputPin = None,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Save a report (.html), or the solved board: .pzprv3, .moves, .svg or .png.",
        ),
    ] = None,
    engine: Annotated[
        str,
        typer.Option(metavar="NAME", help="Games: auto, search, bmc or pdr for the whole board."),
    ] = "auto",
    solver: Solver = None,
    certify: Certify = False,
    proofs: Proofs = None,
    timeout: Timeout = inf,
    plugin: Plugins = None,
    as_json: Json = False,
) -> None:
    """Reduce each source, solve source and puzzle apart, and check that they agree."""
    with refusing(as_json, len(sources)):
        from gadgetry.reductions.sources.reading import kind_of
        from gadgetry.reductions.targets import targets

        targets(to, construction, gadgets, None)
        if output is not None and len(sources) > 1:
            raise InputError("an output file needs a single source and a single puzzle")
        if output is not None:
            check_writable(output)

    def job(text: Text, puzzle: str, name: str | None) -> gadgetry.Verification:
        with Spinner(f"{text.name} to {puzzle}") as spinner:
            return gadgetry.verify(
                text,
                puzzle,
                construction=name,
                gadgets=gadgets,
                force=force,
                output_pin=output_pin,
                engine=engine,
                solver=solver,
                certify=certify,
                proofs=proofs,
                timeout=timeout,
                output=output,
                progress=lambda interim: spinner(f"done: {interim.stages[-1].name}"),
            )

    def jobs() -> Iterator[Job[gadgetry.Verification]]:
        for source in sources:
            try:
                text = read_text(source)
                with blaming(text.name):
                    chosen = targets(to, construction, gadgets, kind_of(text))
                if output is not None and len(chosen) > 1:
                    raise InputError("an output file needs a single source and a single puzzle")
            except FAILURES as error:
                yield source, partial(fail, error)
            else:
                for puzzle, name in chosen:
                    yield f"{text.name} to {puzzle}", partial(job, text, puzzle, name)

    run_jobs(jobs(), lambda result: Status.of(result.equivalent), _show_verified, as_json)


def _show_verified(result: gadgetry.Verification) -> None:
    verdict = {True: "equivalent", False: "NOT equivalent", None: "unknown"}[result.equivalent]
    subject = f"{result.input} to {result.puzzle} ({result.construction})"
    say_verdict(subject, verdict, Status.of(result.equivalent))
    if result.stages:
        rows = [(stage.name, stage.detail, f"{stage.seconds:.2f}") for stage in result.stages]
        say_table(("stage", "result", "seconds"), rows)
    say(f"  {result.summary()}")
    say_certificate(result)
    say_assumptions(result)
    if read := result.reading():
        more = " ..." if len(read) > _MOST_LITERALS_SHOWN else ""
        say(f"  Read back: {' '.join(read[:_MOST_LITERALS_SHOWN])}{more}")
    for failure in result.failures:
        say(f"  {failure.direction}: {failure.detail}")
    if result.reason:
        say(f"  Stopped early: {result.reason}.")
    say()


def audit(
    to: Annotated[str, typer.Option(metavar="PUZZLE", help="A puzzle, or all.")] = "all",
    construction: Construction = None,
    gadgets: Gadgets = None,
    trials: Annotated[int, typer.Option(metavar="N", help="Sources for each reduction.")] = 60,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed, other sources.")] = 0,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="DIR", help="A new folder for a disagreement."),
    ] = None,
    solver: Solver = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="For each source.")] = 20,
    plugin: Plugins = None,
    as_json: Json = False,
) -> None:
    """Try a reduction on small and random sources, and shrink any disagreement."""
    from gadgetry.reductions.targets import targets

    def folder_for(puzzle: str, name: str | None) -> str | None:
        return f"{output}-{puzzle}-{name}" if output and chosen[1:] else output

    with refusing(as_json):
        chosen = targets(to, construction, gadgets, None)
        for puzzle, name in chosen:
            if (folder := folder_for(puzzle, name)) is not None:
                check_folder(folder)

    def job(puzzle: str, name: str | None) -> gadgetry.AuditResult:
        with Spinner(puzzle) as spinner:
            return gadgetry.audit(
                puzzle,
                construction=name,
                gadgets=gadgets,
                trials=trials,
                seed=seed,
                solver=solver,
                timeout=timeout,
                output=folder_for(puzzle, name),
                progress=lambda interim: spinner(f"{interim.yes + interim.no} sources agree"),
            )

    jobs = ((puzzle, partial(job, puzzle, name)) for puzzle, name in chosen)
    run_jobs(jobs, lambda result: Status.of(result.passed), _show_audited, as_json)


def _show_audited(result: gadgetry.AuditResult) -> None:
    verdict = {True: "no disagreement", False: "DISAGREES", None: "unknown"}[result.passed]
    say_verdict(f"{result.puzzle} ({result.construction})", verdict, Status.of(result.passed))
    say(f"  Agreed: {result.yes} yes and {result.no} no. Undecided: {result.undecided}.")
    if result.source and result.verification:
        for failure in result.verification.failures:
            say(f"  {failure.direction}: {failure.detail}")
        say("  A minimal source:")
        for line in result.source.splitlines():
            say(f"    {line}")
        say(f"  Saved: {', '.join(result.files) or 'nothing; give -o DIR'}")


def generate(
    kind: Annotated[
        str,
        typer.Argument(
            metavar="KIND",
            help="formula, circuit, graph; or a hard board: exponential, chessboards, pigeonholes.",
        ),
    ],
    size: Annotated[
        int | None, typer.Option(metavar="N", help="Variables, gates, vertices, and so on.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same text.")] = 0,
    answer: Annotated[
        str | None, typer.Option(metavar="yes|no", help="Ask for this answer.")
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Instead of printing it.")
    ] = None,
) -> None:
    """Make a seeded formula, circuit or planar AND/OR graph, or a hard board."""
    with refusing(as_json=False), Spinner(kind) as spinner:
        if output is not None:
            check_writable(output)
        spinner("generating")
        text = gadgetry.generate(kind, size=size, seed=seed, answer=answer)
        if output is not None:
            write_atomically(output, text)
    if output is None:
        say_lines(text)
