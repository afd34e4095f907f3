"""Time limits. Most back ends cannot be interrupted, so the work runs in a child that is killed."""

import os
import signal
import sys
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from gadgetry.puzzles.errors import InputError
from gadgetry.solvers.backend import Undecided

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")

_PR_SET_PDEATHSIG = 1
_POLL_SECONDS = 0.1


def last_report(
    work: Callable[[], Iterator[T]],
    report: T,
    timeout: float | None,
    progress: Callable[[T], object] | None = None,
) -> tuple[T, str | None]:
    """Run work that yields ever fuller reports. Return the last, and why it is cut short if it is.

    With a timeout, even an infinite one, the work runs in a child process. Without, it runs here.
    """
    if timeout is not None and not timeout > 0:
        raise InputError("the timeout must be a positive number of seconds")
    reports = work() if timeout is None else _from_child(work, timeout)
    try:
        for newer in reports:
            report = newer
            if progress:
                progress(report)
    except MemoryError:
        return report, "out of memory"
    except Undecided as error:
        return report, str(error)
    finally:
        if isinstance(reports, Generator):
            reports.close()
    return report, None


def _from_child(work: Callable[[], Iterator[T]], timeout: float) -> Iterator[T]:
    import multiprocessing

    deadline = time.monotonic() + timeout
    receiver, sender = multiprocessing.Pipe(duplex=False)
    arguments = (work, sender, os.getpid())
    if sys.platform == "win32":
        child = multiprocessing.get_context("spawn").Process(target=_serve, args=arguments)
    else:
        child = multiprocessing.get_context("fork").Process(target=_serve, args=arguments)
    item = None
    try:
        child.start()
        sender.close()
        while (remaining := deadline - time.monotonic()) > 0:
            if not receiver.poll(min(remaining, _POLL_SECONDS)):
                continue
            try:
                item = receiver.recv()
            except (EOFError, OSError):
                child.join()
                raise Undecided(f"the solver crashed with status {child.exitcode}") from None
            if isinstance(item, StopIteration):
                return
            if isinstance(item, BaseException):
                raise item
            yield item
        raise Undecided(f"the time limit of {timeout:g} s was reached")
    finally:
        if child.pid is not None:
            child.kill()
            child.join()
            if not isinstance(item, StopIteration):
                from gadgetry.solvers.programs import clear_up_after

                clear_up_after(child.pid)
        receiver.close()


def _serve(work: Callable[[], Iterator[object]], sender: "Connection", parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    die_with(parent)
    try:
        for item in work():
            sender.send(item)
        sender.send(StopIteration())
    except BaseException as error:
        with suppress(OSError):
            sender.send(error)


def die_with(parent: int) -> None:
    """On Linux, end even when the parent is killed too abruptly to clean up."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
