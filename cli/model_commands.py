"""check-model."""

from functools import partial
from math import inf
from typing import Annotated

import gadgetry
from gadgetry._model_checking import plan
from gadgetry.cli import console, options
from gadgetry.cli.jobs import refusing, run_jobs
from gadgetry.cli.options import argument, option
from gadgetry.cli.status import Status
from gadgetry.solvers.comparison.boards import DEFAULT_BOARDS
from gadgetry.support.errors import counted

_VERDICTS = {True: "agree", False: "differ", None: "unknown"}


def check_model(
    puzzles: Annotated[
        list[str] | None, argument("[PUZZLE]...", "Leave out for every pencil puzzle.")
    ] = None,
    boards: Annotated[int, option("N", "How many random boards to grow.")] = DEFAULT_BOARDS,
    seed: Annotated[int, option("N", "The seed of the random boards.")] = 0,
    sample: Annotated[
        list[str] | None, option("FILE", "Also try this board. May be repeated.")
    ] = None,
    timeout: options.Timeout = inf,
    plugin: options.Plugins = None,
    as_json: options.Json = False,
) -> None:
    """Compare a pencil puzzle's model and encoder with its plain rules, on small boards."""
    with refusing(as_json, len(puzzles or [""])):
        planned = plan(puzzles or [], boards, sample or [])

    def job(name: str) -> gadgetry.ModelCheck:
        with console.Spinner(name) as spinner:
            spinner("comparing")
            return gadgetry.check_model(
                name,
                boards=boards,
                seed=seed,
                sample=planned[name],
                timeout=timeout,
                progress=lambda interim: spinner(f"{counted(interim.boards, 'board')} agree"),
            )

    jobs = ((name, partial(job, name)) for name in planned)
    run_jobs(jobs, lambda result: Status.of(result.agree), _show, as_json)


def _show(result: gadgetry.ModelCheck) -> None:
    verdict = _VERDICTS[result.agree] + (f" ({result.reason})" if result.reason else "")
    console.say_verdict(result.puzzle, verdict, Status.of(result.agree))
    if difference := result.difference:
        console.say(f"  {difference.message[0].upper()}{difference.message[1:]}.")
        console.say_lines(difference.board.text(difference.cells))
        console.say_lines(difference.board.one_line())
    elif result.boards:
        windows = f" and {counted(result.windows, 'window')}" if result.windows else ""
        console.say(
            f"  Compared {' and '.join(result.compared)} with the rules on"
            f" {counted(result.boards, 'board')}, {result.solvable:,} with a solution:"
            f" {counted(result.answers, 'answer')}{windows}."
        )
        if result.unbroken:
            console.say(f"  No answer broke the plain rules {', '.join(result.unbroken)}.")
