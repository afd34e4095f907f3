"""Printing, progress and exit statuses, shared by all commands."""

import json
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, NoReturn, Protocol, TypeVar

import typer

from gadgetry.puzzles.errors import InputError, printable
from gadgetry.puzzles.terminal import PLAIN_ASCII

if TYPE_CHECKING:
    from rich.progress import Progress

    from gadgetry.solvers.certification import Certifiable

_QUIET_SECONDS = 0.5
_MOVES_IN_A_LINE = 5


class Status(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3

    @staticmethod
    def of(answer: bool | None) -> "Status":
        return {True: Status.YES, False: Status.NO, None: Status.UNKNOWN}[answer]


_PRECEDENCE = (Status.YES, Status.NO, Status.UNKNOWN, Status.BAD_INPUT)
_COLOURS = {Status.YES: "green", Status.NO: "red", Status.UNKNOWN: "yellow"}


class Result(Protocol):
    def to_json(self) -> Mapping[str, object]: ...


R = TypeVar("R", bound=Result)


def say(text: str = "") -> None:
    encoding = sys.stdout.encoding or "ascii"
    if not encoding.lower().startswith("utf"):
        text = text.translate(PLAIN_ASCII)
    typer.echo(text.encode(encoding, "backslashreplace").decode(encoding))


def say_verdict(subject: str, verdict: str, status: Status) -> None:
    say(f"{printable(subject)}: {typer.style(printable(verdict), fg=_COLOURS[status], bold=True)}")


def say_certificate(result: "Certifiable") -> None:
    if result.certified is not None:
        say(
            printable(
                f"  {'Certified' if result.certified else 'NOT certified'}: {result.certificate}."
            )
        )


def counted(amount: int, thing: str) -> str:
    return f"{amount:,} {thing}" + "s" * (amount != 1)


def described(sizes: Mapping[str, int]) -> str:
    return ", ".join(f"{amount:,} {unit}" for unit, amount in sizes.items())


def say_moves(moves: Sequence[str]) -> None:
    for at in range(0, len(moves), _MOVES_IN_A_LINE):
        say(printable(f"{at + 1:4}. {'; '.join(moves[at : at + _MOVES_IN_A_LINE])}"))


def say_json(fields: Mapping[str, object]) -> None:
    typer.echo(json.dumps(fields))


def say_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
    for heading in headings:
        table.add_column(
            heading, justify="right" if heading == "seconds" else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*map(printable, row))
    width = None if sys.stdout.isatty() else 200
    console = Console(markup=False, emoji=False, highlight=False, width=width)
    with console.capture() as captured:
        console.print(table)
    say("\n".join(line.rstrip() for line in captured.get().splitlines()))


@cache
def _warn_once(message: str) -> None:
    """One bad source fails for every puzzle that it is reduced to."""
    typer.echo(f"error: {message}", err=True)


def complain(error: InputError, as_json: bool) -> Status:
    _warn_once(str(error))
    if as_json:
        say_json({"error": str(error)})
    return Status.BAD_INPUT


@contextmanager
def refusing(as_json: bool) -> Iterator[None]:
    """End the command with one line if its arguments are bad."""
    try:
        yield
    except InputError as error:
        raise typer.Exit(complain(error, as_json)) from None


def fail(error: InputError) -> NoReturn:
    """The job for an input that is known to be bad."""
    raise error


def run_jobs(
    jobs: Iterable[Callable[[], R]],
    status_of: Callable[[R], Status],
    show: Callable[[R], None],
    as_json: bool,
) -> NoReturn:
    """Report each job in turn, go on after bad input, and exit with the gravest status."""
    statuses = [Status.YES]
    for job in jobs:
        try:
            result = job()
        except InputError as error:
            statuses.append(complain(error, as_json))
            continue
        statuses.append(status_of(result))
        if as_json:
            say_json(result.to_json())
        else:
            show(result)
    raise typer.Exit(max(statuses, key=_PRECEDENCE.index))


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
        self._message = f"{self._subject}: {message}"
        if self._display:
            self._display.update(self._display.task_ids[0], description=self._message)
        elif not self._timer and sys.stderr.isatty():
            self._timer = threading.Timer(_QUIET_SECONDS, self._show)
            self._timer.start()

    def _show(self) -> None:
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            TimeElapsedColumn(),
        )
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
