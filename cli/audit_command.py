"""audit."""

from __future__ import annotations

from functools import partial
from typing import Annotated

import typer

import gadgetry
from gadgetry.cli.console import Spinner, say, say_verdict
from gadgetry.cli.jobs import refusing, run_jobs
from gadgetry.cli.options import Construction, Gadgets, Json, Plugins, Solver
from gadgetry.cli.status import Status
from gadgetry.support.writing import check_folder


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
    from gadgetry.reductions.catalogue import targets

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
    run_jobs(jobs, lambda result: Status.of(result.passed), _show, as_json)


def _show(result: gadgetry.AuditResult) -> None:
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
