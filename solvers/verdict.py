"""The verdicts on a puzzle, and the reasons for having none."""

from typing import Literal

Verdict = Literal["solvable", "unsolvable", "unknown"]


class Undecided(Exception):
    """No answer was reached, for the reason given. This is never a "no"."""


class OverBudget(Undecided):
    pass


class Crashed(Undecided):
    pass


class CannotRun(Undecided):
    """A program could not be started, which is no fault of the solver."""


class WrongAnswer(Undecided):
    """A solver or an engine was caught out."""


class Uncertified(Exception):
    """An answer could not be confirmed. Nothing speaks against it."""
