"""Ending processes together with all that they have started."""

import os
import signal
import sys
from contextlib import suppress

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36


def become_worker_of(parent: int) -> None:
    """On Linux, die with the parent, and adopt orphans so that ``end_family`` can find them."""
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
    """Kill what a worker's programs have left behind. With no child, this costs one system call."""
    if sys.platform == "linux":
        with suppress(ChildProcessError):
            os.waitpid(-1, os.WNOHANG)
            end_family(os.getpid())
