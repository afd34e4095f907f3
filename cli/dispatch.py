"""From the arguments to the command that they call."""

from typing import Annotated, Any

import typer

import gadgetry
from gadgetry.cli.console import say_json
from gadgetry.cli.options import Plugins
from gadgetry.cli.status import Status
from gadgetry.cli.streams import tell

_REDUCING = ("verify", "reduce", "audit", "generate")
_SOLVING = ("solve", "check", "encode", "convert", "solvers", "example")
_COMMANDS = (*_REDUCING, *_SOLVING, "prove", "recheck", "check-model", "gadget", "bench")


def _command(name: str) -> Any:
    """Only the command that is called is loaded, which starts it sooner."""
    if name == "gadget":
        from gadgetry.cli import gadget_commands

        return gadget_commands.app
    if name == "bench":
        from gadgetry.cli import bench_commands

        return bench_commands.app
    if name == "recheck":
        from gadgetry.cli import proof_commands

        return proof_commands.recheck
    if name == "prove":
        from gadgetry.cli import theorem_commands

        return theorem_commands.prove
    if name == "check-model":
        from gadgetry.cli import model_commands

        return model_commands.check_model
    if name in _REDUCING:
        from gadgetry.cli import reduction_commands

        return getattr(reduction_commands, name)
    from gadgetry.cli import puzzle_commands

    return getattr(puzzle_commands, name)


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


def app_for(called: str = "") -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [called] if called in _COMMANDS else _COMMANDS:
        command = _command(name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command()(command)
    return app


def dispatch(arguments: list[str]) -> int:
    """Return the exit status. Left to itself, Typer would give 1 for several errors."""
    app = app_for("".join(arguments[:1]))
    try:
        status = app(arguments, prog_name="gadgetry", standalone_mode=False)
    except Exception as error:
        # The class of usage errors is Click's or Typer's, by the version, and is not exported.
        if not hasattr(error, "format_message"):
            raise
        if message := error.format_message():  # there is none if the help was shown instead
            context = getattr(error, "ctx", None)
            command = context.command_path if context else "gadgetry"
            tell(f"error: {message.removesuffix('.')}; see '{command} --help'")
            if "--json" in arguments:
                say_json({"error": message})
        return Status.BAD_INPUT
    return Status.YES if status is None else int(status)
