"""Ending processes together with all that they have started."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_TERMINATIONS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Terminated(BaseException):
    pass


def _unwind(number: int, _: object) -> None:
    raise _Terminated(number)


@contextmanager
def tidy_termination() -> Iterator[None]:
    """Let the block clear up before SIGTERM or SIGHUP ends the process.

    A program that has its own handlers keeps them.
    """
    is_main = threading.current_thread() is threading.main_thread()
    caught = [x for x in _TERMINATIONS if is_main and signal.getsignal(x) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, _unwind)
    try:
        yield
    except _Terminated as termination:
        signal.signal(termination.args[0], signal.SIG_DFL)
        signal.raise_signal(termination.args[0])
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def ctrl_c_blocked() -> Iterator[None]:
    """Hold back SIGINT. A process that is started meanwhile never gets it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def become_worker_of(parent: int) -> None:
    """On Linux, die with the parent, and adopt orphans so that ``end_family`` can find them."""
    for number in _TERMINATIONS:
        if signal.getsignal(number) is _unwind:  # a solver would not stop for it
            signal.signal(number, signal.SIG_DFL)
    if sys.platform == "linux":
        import ctypes

        prctl = ctypes.CDLL(None).prctl
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        prctl(_PR_SET_CHILD_SUBREAPER, 1)
        if os.getppid() != parent:
            os._exit(1)


def end_family(process: int) -> None:
    """Kill a process, unless it is this one, and its descendants. It must not be reaped yet."""
    import psutil

    stopped: set[psutil.Process] = set()
    with suppress(psutil.Error):
        root = psutil.Process(process)
        # They are stopped first, so that none starts another while the rest are being killed.
        while fresh := {root, *root.children(recursive=True)} - stopped - {psutil.Process()}:
            stopped |= fresh
            for member in fresh:
                with suppress(psutil.Error):
                    member.suspend()
    for member in stopped:
        with suppress(psutil.Error):
            member.kill()


def end_adopted() -> None:
    """Kill and reap what a worker's programs have left behind, so that its CPU time is counted."""
    if sys.platform == "linux":
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
            end_family(os.getpid())
            while True:
                os.waitpid(-1, 0)
