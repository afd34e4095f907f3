"""Standard error, which may be full or closed, and must never be why a command fails."""

import os
import sys
from contextlib import suppress
from functools import cache
from typing import TextIO

from gadgetry.support.errors import printable


def tell(line: str) -> None:
    if sys.stderr is not None:
        with suppress(OSError):
            sys.stderr.write(f"{printable(line)}\n")
        flush_or_discard(sys.stderr)


@cache
def tell_once(line: str) -> None:
    """One source is read again for every puzzle that it is reduced to."""
    tell(line)


def flush_or_discard(stream: TextIO | None) -> None:
    """Python would try again before each fork and at exit, and then change the exit status."""
    if stream is not None:
        try:
            stream.flush()
        except OSError:
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())
