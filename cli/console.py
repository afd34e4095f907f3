"""Printing and progress, shared by all commands. Control characters are escaped here."""

import json
import re
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal

import typer

from gadgetry.boards.pencil.terminal import PLAIN_ASCII
from gadgetry.cli.status import Status
from gadgetry.support.errors import printable

if TYPE_CHECKING:
    from rich.progress import Progress

    from gadgetry.solvers.certification import Certifiable

_QUIET_SECONDS = 0.5
_MOVES_IN_A_LINE = 5
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {Status.YES: "green", Status.NO: "red", Status.UNKNOWN: "yellow"}


def _write(text: str) -> None:
    if sys.stdout is None:
        raise OSError("standard output is closed")
    encoding = sys.stdout.encoding or "ascii"
    if not encoding.lower().startswith("utf"):
        text = text.translate(PLAIN_ASCII)
    typer.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def say(text: str = "") -> None:
    """One line."""
    _write(printable(text))


def say_lines(text: str) -> None:
    """A picture or a file's content, which keeps its line breaks and tabs."""
    _write(_CONTROL.sub(lambda found: printable(found[0]), text.rstrip("\n")))


def say_verdict(subject: str, verdict: str, status: Status) -> None:
    coloured = typer.style(printable(verdict), fg=_COLOURS[status], bold=True)
    _write(f"{printable(subject)}: {coloured}")


def say_certificate(result: "Certifiable") -> None:
    if result.certified is not None:
        say(f"  {'Certified' if result.certified else 'NOT certified'}: {result.certificate}.")


def say_assumptions(result: "Certifiable") -> None:
    """A certificate that holds may have named some already."""
    for assumption in result.assumptions:
        if not (result.certified and assumption in (result.certificate or "")):
            say(f"  This rests on {assumption}.")


def described(sizes: Mapping[str, int]) -> str:
    return ", ".join(f"{amount:,} {unit}" for unit, amount in sizes.items())


def say_moves(moves: Sequence[str]) -> None:
    for at in range(0, len(moves), _MOVES_IN_A_LINE):
        say(f"{at + 1:4}. {'; '.join(moves[at : at + _MOVES_IN_A_LINE])}")


def say_json(fields: Mapping[str, object]) -> None:
    _write(json.dumps(fields))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
    for heading in headings:
        side: Literal["left", "right"] = "right" if heading == "seconds" else "left"
        table.add_column(printable(heading), justify=side, overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    width = None if sys.stdout.isatty() else 200
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:
        console.print(table)
    _write("\n".join(line.rstrip() for line in captured.get().splitlines()))


class Spinner:
    """Shows a message and a clock on a terminal's standard error, once work has taken a while.

    Its thread starts with the first message, which comes after any child process is forked.
    """

    def __init__(self, subject: str) -> None:
        self._subject = printable(subject)
        self._message = ""
        self._timer: threading.Timer | None = None
        self._display: Progress | None = None

    def __call__(self, message: str) -> None:
        self._message = f"{self._subject}: {printable(message)}"
        if self._display:
            self._display.update(self._display.task_ids[0], description=self._message)
        elif not self._timer and sys.stderr and sys.stderr.isatty():
            self._timer = threading.Timer(_QUIET_SECONDS, self._show)
            self._timer.start()

    def _show(self) -> None:
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        text = TextColumn("{task.description}", markup=False)
        columns = (SpinnerColumn(), text, TimeElapsedColumn())
        display = Progress(*columns, console=Console(stderr=True), transient=True)
        display.add_task(self._message, total=None)
        display.start()
        self._display = display

    def __enter__(self) -> "Spinner":
        return self

    def __exit__(self, *_: object) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if self._display:
            self._display.stop()
