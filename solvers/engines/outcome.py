"""What an engine is asked for, and what it reports."""

from collections.abc import Sequence
from dataclasses import dataclass

from gadgetry.solvers.verdict import Undecided

DEFAULT_MEMORY = 4096
CHECKED_INVARIANT = "checked invariant"

# Engines to run in order until one answers, each with its steps of work, or None for no limit.
Schedule = Sequence[tuple[str, int | None]]


class OutOfBound(Undecided):
    pass


class OutOfRoom(Undecided):
    pass


@dataclass(frozen=True)
class Limits:
    shortest: bool = False
    bound: int | None = None
    memory: int = DEFAULT_MEMORY  # in MiB
    states: int | None = None  # the most that search may keep
    # The most work for a search. Work is weighed so that a step takes about a microsecond.
    steps: int | None = None

    @property
    def by_length(self) -> bool:
        return self.shortest or self.bound is not None

    def check_size(self, size: int, unit: str, most: int) -> None:
        """Refuse a search with few steps on a board where it could not get far."""
        if self.steps is not None and size > most:
            raise OutOfRoom(f"with {size:,} {unit}, the board is beyond a short search")

    def check_depth(self, moves: float) -> None:
        if self.bound is not None and moves > self.bound:
            raise OutOfBound(f"there is no solution of at most {self.bound} moves")


class Budget:
    """Holds one search to its limits. It counts work and not time, so load changes no answer."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._steps = 0

    def check(self, states: int, steps: int, bytes_each: int) -> None:
        """Take the states that are kept now, and the steps since the last call."""
        limits = self._limits
        self._steps += steps
        if limits.states is not None and states > limits.states:
            raise OutOfRoom(f"search passed {limits.states:,} states")
        if limits.steps is not None and self._steps > limits.steps:
            raise OutOfRoom(f"search was given {limits.steps:,} steps")
        if states * bytes_each > limits.memory << 20:
            raise OutOfRoom(
                f"the memory limit of {limits.memory:,} MiB was reached at {states:,} states"
            )


@dataclass(frozen=True)
class Outcome:
    """An engine's report: solvable if it has moves, unsolvable with a proof, and else progress.

    ``checked`` says how the engine has had its proof checked. Otherwise ``--certify`` does that.
    """

    engine: str
    moves: tuple[str, ...] | None = None
    shortest: bool = False
    proof: str | None = None
    progress: str = ""
    checked: str | None = None
