"""Exit statuses. Scripts read 1 as "no", so nothing but a verdict may give it."""

from enum import IntEnum


class Status(IntEnum):
    YES = 0
    NO = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    INTERRUPTED = 130

    @staticmethod
    def of(answer: bool | None) -> "Status":
        return {True: Status.YES, False: Status.NO, None: Status.UNKNOWN}[answer]


def why_undecided(error: BaseException) -> str:
    """For an error that is not the input's fault."""
    if isinstance(error, MemoryError):
        return "out of memory, so nothing is decided"
    if isinstance(error, OSError):
        return f"system error, so nothing is decided: {error}"
    return f"internal error, so nothing is decided: {error!r}"
