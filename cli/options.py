"""Options that several commands take."""

import sys
from typing import Annotated

import typer

from gadgetry.cli.jobs import refusing

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Solver = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="A name from 'gadgetry solvers', dimacs:COMMAND or smtlib:COMMAND."
    ),
]
Timeout = Annotated[
    float,
    typer.Option(metavar="SECONDS", show_default=False, help="Wall time for each input."),
]
Input = Annotated[
    str,
    typer.Argument(
        metavar="INPUT", help="A puzz.link URL, a puzzle or level file, or - for standard input."
    ),
]
Certify = Annotated[
    bool, typer.Option("--certify", help="Have each 'no' confirmed by a separate checker.")
]
Proofs = Annotated[
    str | None, typer.Option(metavar="DIR", help="Certify, and save each CNF and DRAT proof here.")
]
AtMostOne = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Puzzles: grouped, pairwise, sequential or binary."),
]
Gadgets = Annotated[
    str | None, typer.Option(metavar="DIR", help="Use your own set of gadgets, from this folder.")
]
Construction = Annotated[
    str | None, typer.Option(metavar="NAME", help="A shipped set; see 'gadget list --sets'.")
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
