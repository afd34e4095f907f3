"""The gadgetry command."""

import gc
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import gadgetry
from gadgetry.cli.console import Status
from gadgetry.cli.options import Plugins

# Each command's module. Only the one that is called is loaded, which starts it sooner.
_COMMANDS = {
    "verify": "reduction_commands",
    "reduce": "reduction_commands",
    "audit": "audit_command",
    "generate": "reduction_commands",
    **dict.fromkeys(
        ("solve", "check", "encode", "convert", "solvers", "example"), "puzzle_commands"
    ),
}
_GROUPS = {"gadget": "gadget_commands", "bench": "bench_commands"}


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"gadgetry {gadgetry.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
    plugin: Plugins = None,
) -> None:
    """Run puzzle hardness proofs: turn a formula into a puzzle, solve both, and compare.

    Exit status: 0 yes or done, 1 no, 2 bad input, 3 unknown.
    """


def _app(called: str) -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    homes = _COMMANDS | _GROUPS
    for name in [called] if called in homes else homes:
        module = import_module(f"gadgetry.cli.{homes[name]}")
        if name in _GROUPS:
            app.add_typer(module.app, name=name)
        else:
            app.command()(getattr(module, name))
    return app


def main() -> None:
    # Boards are millions of small objects without cycles, which the collector would scan in vain.
    gc.set_threshold(200_000, 50, 100)
    # Python's own status for a closed pipe or a crash is 1, which would read as a "no".
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        _app("".join(sys.argv[1:2]))(prog_name="gadgetry")
    except Exception as error:
        typer.echo(f"internal error, so nothing is decided: {error!r}", err=True)
        sys.exit(Status.UNKNOWN)
    finally:
        gc.freeze()  # a last collection would take a tenth of a small command's time
