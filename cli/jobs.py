"""Working through a command's inputs. Each gets its line, whatever becomes of the others."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn, Protocol, TypeVar

import typer

from gadgetry.cli.console import say_json
from gadgetry.cli.status import Status, why_undecided
from gadgetry.cli.streams import tell_once
from gadgetry.support.errors import InputError, printable

# A plug-in may call sys.exit.
FAILURES = (Exception, SystemExit)
_PRECEDENCE = (Status.YES, Status.NO, Status.UNKNOWN, Status.BAD_INPUT)


class Result(Protocol):
    def to_json(self) -> Mapping[str, object]: ...


R = TypeVar("R", bound=Result)
# An input's name, and the work on it.
Job = tuple[str, Callable[[], R]]


def _complain(error: BaseException, subject: str, as_json: bool) -> Status:
    if isinstance(error, InputError):
        message, status = str(error), Status.BAD_INPUT
    else:
        place = f"{subject}: " if subject else ""
        message, status = printable(place + why_undecided(error)), Status.UNKNOWN
    tell_once(f"error: {message}")
    if as_json:
        say_json({"error": message})
    return status


@contextmanager
def refusing(as_json: bool, inputs: int = 1) -> Iterator[None]:
    """End the command with one message if this fails. In JSON, each input gets it."""
    try:
        yield
    except FAILURES as error:
        for _ in range(inputs):
            status = _complain(error, "", as_json)
        raise typer.Exit(status) from None


def fail(error: BaseException) -> NoReturn:
    """The work on an input that has failed already."""
    raise error


def run_jobs(
    jobs: Iterable[Job[R]],
    status_of: Callable[[R], Status],
    show: Callable[[R], None],
    as_json: bool,
) -> NoReturn:
    """Report each job in turn, go on after a failure, and exit with the gravest status."""
    statuses = [Status.YES]
    for subject, work in jobs:
        try:
            result = work()
            fields = result.to_json() if as_json else None
        except FAILURES as error:
            statuses.append(_complain(error, subject, as_json))
            continue
        statuses.append(status_of(result))
        if getattr(result, "certified", None) is False:  # it was asked for, and is undecided
            statuses.append(Status.UNKNOWN)
        if fields is None:
            show(result)
        else:
            say_json(fields)
    raise typer.Exit(max(statuses, key=_PRECEDENCE.index))
