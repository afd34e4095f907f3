"""How soon each back end stops: python -m measurements.stopping"""

import signal
import subprocess
import sys
import time

from gadgetry.boards.pencil.formats import to_link
from gadgetry.reductions.generators.hard_boards import chessboards
from gadgetry.solvers.backends.catalogue import SOLVERS

_SECONDS = 1


def hard_link() -> str:
    return to_link(chessboards(15))


def overrun(solver: str, *, interrupted: bool) -> float:
    """The seconds that the whole process lives beyond the limit, or beyond Ctrl-C."""
    command = [sys.executable, "-m", "gadgetry", "solve", hard_link(), "--solver", solver]
    started = time.perf_counter()
    limit = [] if interrupted else ["--timeout", str(_SECONDS)]
    with subprocess.Popen([*command, *limit], stdout=subprocess.DEVNULL) as process:
        if interrupted:
            time.sleep(_SECONDS)
            process.send_signal(signal.SIGINT)
    return time.perf_counter() - started - _SECONDS


if __name__ == "__main__":
    for name in (info.name for info in SOLVERS if info.available):
        late = [overrun(name, interrupted=interrupted) for interrupted in (False, True)]
        print(f"{name}: {late[0]:.2f} s after the timeout, {late[1]:.2f} s after Ctrl-C")
