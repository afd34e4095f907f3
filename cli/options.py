"""Options that several commands take."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Solver = Annotated[
    str | None, typer.Option(metavar="NAME", help="The back end; see 'gadgetry solvers'.")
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
