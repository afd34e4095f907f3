"""Time limits. Most back ends cannot be interrupted, so the work runs in a child that is killed."""

import gc
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from gadgetry.boards.registry import loaded_plugins
from gadgetry.solvers.processes import (
    become_worker_of,
    ctrl_c_blocked,
    end_adopted,
    end_family,
    tidy_termination,
)
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError, InputWarning
from gadgetry.support.files import reason_of

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

T = TypeVar("T")

_POLL_SECONDS = 0.1
_STARTING = threading.RLock()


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
    with nullcontext() if timeout is None else tidy_termination():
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
    deadline = time.monotonic() + timeout
    try:
        child, receiver = _start(work)
    except OSError as error:
        raise Undecided(f"no process can be started: {reason_of(error)}") from None
    item = None
    try:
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
            if isinstance(item, Warning):
                warnings.warn(item, stacklevel=1)
            elif isinstance(item, BaseException):
                raise item
            else:
                yield item
        raise Undecided(f"the time limit of {timeout:g} s was reached")
    finally:
        _stop(child, has_finished=isinstance(item, StopIteration))
        receiver.close()


def _start(work: Callable[[], Iterator[object]]) -> tuple["BaseProcess", "Connection"]:
    """Fork, which is far quicker, unless the system cannot or the program has chosen otherwise."""
    import multiprocessing
    import pickle

    receiver, sender = multiprocessing.Pipe(duplex=False)
    child: BaseProcess
    if hasattr(os, "fork") and multiprocessing.get_start_method(allow_none=True) in (None, "fork"):
        process = multiprocessing.get_context("fork").Process
        child = process(target=_serve, args=(work, sender, os.getpid()))
    else:
        plugins = [plugin.reload for plugin in loaded_plugins() if plugin.reload]
        work = partial(_restored, plugins, pickle.dumps(work))
        spawned = multiprocessing.get_context("spawn").Process
        child = spawned(target=_serve, args=(work, sender, os.getpid()))
    # A pool's workers are daemons, which may have no children lest they leave orphans. Ours dies
    # with its parent.
    with _STARTING, sender:
        current = multiprocessing.current_process()
        was_daemon, current.daemon = current.daemon, False
        try:
            # Ignoring it would not do: PySAT installs a handler that jumps out of the solver.
            with ctrl_c_blocked():
                child.start()
        finally:
            current.daemon = was_daemon
    return child, receiver


def _restored(plugins: Sequence[Callable[[], object]], pickled_work: bytes) -> Iterator[object]:
    """Give a spawned child what a forked one inherits. The work may hold a plug-in's objects."""
    import pickle

    for load in plugins:
        load()
    yield from pickle.loads(pickled_work)()


def _stop(child: "BaseProcess", has_finished: bool) -> None:
    assert child.pid is not None
    if not has_finished and child.is_alive():
        end_family(child.pid)
    child.kill()
    child.join()
    if not has_finished:
        from gadgetry.solvers.programs import clear_up_after

        with suppress(OSError):
            clear_up_after(child.pid)


def _serve(work: Callable[[], Iterator[object]], sender: "Connection", parent: int) -> None:
    from pickle import PickleError

    def pass_on(message: object, category: type[Warning], *_: object, **__: object) -> None:
        # A library's own class may not survive pickling.
        kind = next(c for c in category.__mro__ if c is InputWarning or c.__module__ == "builtins")
        sender.send(kind(str(message)))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    become_worker_of(parent)
    gc.freeze()  # scanning what was inherited would make the system copy its pages
    warnings.simplefilter("always", InputWarning)  # the parent's filters decide
    warnings.showwarning = pass_on
    ending: BaseException = StopIteration()
    try:
        for item in work():
            sender.send(item)
    except Warning as error:  # a filter has made it an error, so it must not pass for a warning
        ending = Undecided(f"{type(error).__name__}: {error}")
    except BaseException as error:
        ending = error
    end_adopted()
    with suppress(OSError):
        try:
            sender.send(ending)
        except (PickleError, AttributeError, TypeError):
            sender.send(RuntimeError(repr(ending)))
