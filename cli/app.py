"""The gadgetry command's process: its signals, its warnings and its exit status."""

import gc
import signal
import sys
import warnings

from gadgetry.cli.status import Status, why_undecided
from gadgetry.cli.streams import flush_or_discard, tell, tell_once
from gadgetry.support.errors import InputWarning


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    tell_once(f"warning: {message}")


def main() -> None:
    # Boards are millions of small objects without cycles, which the collector would scan in vain.
    gc.set_threshold(200_000, 50, 100)
    # Python's own status for a closed pipe or a crash is 1, which would read as a "no".
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = _show_warning
    try:
        from gadgetry.cli.dispatch import dispatch  # even importing may fail

        status = dispatch(sys.argv[1:])
    except KeyboardInterrupt:
        status = Status.INTERRUPTED
    except BaseException as error:
        tell(f"error: {why_undecided(error)}")
        status = Status.UNKNOWN
    for stream in (sys.stdout, sys.stderr):
        flush_or_discard(stream)
    gc.freeze()  # a last collection would take a tenth of a small command's time
    sys.exit(status)
