"""recheck."""

import shutil
import textwrap
from functools import partial
from typing import Annotated

import gadgetry
from gadgetry.cli import console, options
from gadgetry.cli.jobs import refusing, run_jobs
from gadgetry.cli.options import argument, option
from gadgetry.cli.status import Status


def recheck(
    folders: Annotated[list[str], argument("DIR...", "A folder that --proofs wrote.")],
    renew: Annotated[
        str | None, option("NEW", "Write the folder again there, proving its claims with a solver.")
    ] = None,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Confirm the claims of a proof folder, with no solver."""
    with refusing(as_json, len(folders)):
        if renew is not None and len(folders) > 1:
            raise gadgetry.InputError("--renew takes one folder at a time")

    def job(folder: str) -> gadgetry.RecheckResult:
        with console.Spinner(folder) as spinner:
            spinner("checking" if renew is None else "proving")
            return gadgetry.recheck(folder, renew=renew)

    jobs = ((folder, partial(job, folder)) for folder in folders)
    run_jobs(jobs, lambda result: Status.of(result.valid), _show, as_json)


def _show(result: gadgetry.RecheckResult) -> None:
    from gadgetry.checker.recheck import NOTE

    verdict = "valid" if result.valid else "NOT valid"
    console.say_verdict(result.input, verdict, Status.of(result.valid))
    lists = {"Faults": result.faults, "Confirmed": result.claims, "Assumed": result.assumptions}
    for heading, sentences in lists.items():
        if sentences:
            console.say(f"  {heading}:")
        for sentence in sentences:
            for line in _wrapped(sentence) if sentence.startswith(NOTE) else [f"    - {sentence}"]:
                console.say(line)


def _wrapped(note: str) -> list[str]:
    """Mark each line of the folder's own text, so that the terminal starts none with it."""
    width = min(max(shutil.get_terminal_size().columns, 20), 80) - 1
    return textwrap.TextWrapper(width, "    - ", "      > ", break_on_hyphens=False).wrap(note)
