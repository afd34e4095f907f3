"""The gadgetry command."""

import signal
import sys
from typing import Annotated

import typer

import gadgetry
from gadgetry.cli import gadget_commands, puzzle_commands, reduction_commands
from gadgetry.cli.console import Status

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    reduction_commands.verify,
    reduction_commands.reduce,
    reduction_commands.generate,
    puzzle_commands.solve,
    puzzle_commands.check,
    puzzle_commands.encode,
    puzzle_commands.convert,
    puzzle_commands.solvers,
    puzzle_commands.example,
):
    app.command()(command)
app.add_typer(gadget_commands.app, name="gadget")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"gadgetry {gadgetry.__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Run puzzle hardness proofs: turn a formula into a puzzle, solve both, and compare.

    Exit status: 0 yes or done, 1 no, 2 bad input, 3 unknown.
    """


def main() -> None:
    # Python's own status for a closed pipe or a crash is 1, which would read as a "no".
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        app(prog_name="gadgetry")
    except Exception as error:
        typer.echo(f"internal error, so nothing is decided: {error!r}", err=True)
        sys.exit(Status.UNKNOWN)
