"""prove."""

from typing import Annotated

import gadgetry
from gadgetry.cli import console, options
from gadgetry.cli.jobs import run_jobs
from gadgetry.cli.options import argument, output_option
from gadgetry.cli.status import Status


def prove(
    puzzle: Annotated[str, argument("PUZZLE", "One that has a set of gadgets, or a plug-in's.")],
    output: Annotated[str, output_option("DIR", "A new folder for the Lean project.")],
    construction: options.Construction = None,
    gadgets: options.Gadgets = None,
    force: options.Force = False,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Write a theorem for all sizes about a set of gadgets, and have Lean check it."""

    def job() -> gadgetry.ProveResult:
        with console.Spinner(puzzle) as spinner:
            choice = {"construction": construction, "gadgets": gadgets}
            return gadgetry.prove(puzzle, output, **choice, force=force, progress=spinner)

    run_jobs([(puzzle, job)], lambda result: Status.of(result.proved), _show, as_json)


def _show(result: gadgetry.ProveResult) -> None:
    verdict = {True: "proved", False: "NOT proved", None: "unknown"}[result.proved]
    subject = f"{result.puzzle} ({result.construction})"
    console.say_verdict(subject, verdict, Status.of(result.proved))
    if result.proved:
        console.say(f"  {result.claim}")
        console.say(f"  Lean accepts {result.theorem}, with the axioms {', '.join(result.axioms)}.")
        for assumption in result.assumptions:
            console.say(f"  Not proved: {assumption}.")
    else:
        console.say(f"  {'Not checked' if result.output else 'No theorem'}: {result.reason}.")
    if result.output:
        console.say(f"  The project is in {result.output}. Its README.md says what to read.")
