"""Options that several commands take."""

import sys
from typing import Annotated, Any

import typer

from gadgetry.cli.jobs import refusing


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help)


def option(metavar: str, help: str, *names: str) -> Any:
    """Declare an option. Without names, it is named after its parameter."""
    return typer.Option(*names, metavar=metavar, help=help)


def output_option(metavar: str, help: str) -> Any:
    return option(metavar, help, "--output", "-o")


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Solver = Annotated[
    str | None, option("NAME", "A name from 'gadgetry solvers', dimacs:COMMAND or smtlib:COMMAND.")
]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", show_default=False, help="Wall time for each input.")
]
Input = Annotated[
    str, argument("INPUT", "A puzz.link URL, a puzzle or level file, or - for standard input.")
]
Certify = Annotated[
    bool, typer.Option("--certify", help="Have each 'no' confirmed by a separate checker.")
]
Proofs = Annotated[str | None, option("DIR", "Certify, and write a proof folder for 'recheck'.")]
AtMostOne = Annotated[
    str | None, option("NAME", "Puzzles: grouped, pairwise, sequential or binary.")
]
Sweeps = Annotated[int | None, option("K", "Games: unroll this many sweeps of ground actions.")]
Theory = Annotated[str | None, option("NAME", "Games: unroll sweeps in bool, bv or lia.")]
Gadgets = Annotated[str | None, option("DIR", "Use your own set of gadgets, from this folder.")]
Force = Annotated[bool, typer.Option("--force", help="Use your set without checking it.")]
Construction = Annotated[
    str | None, option("NAME", "A plug-in's, or a shipped set; see 'gadget list --sets'.")
]


def _load_plugins(paths: list[str] | None) -> None:
    for path in paths or ():
        from gadgetry._plugins import load_file

        with refusing(as_json="--json" in sys.argv):
            load_file(path)


Plugins = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE.py", callback=_load_plugins, help="Add a puzzle from this file."),
]
