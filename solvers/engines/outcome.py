"""What an engine is asked for, and what it reports."""

import time
from dataclasses import dataclass
from math import inf

from gadgetry.solvers.backend import Undecided

DEFAULT_MEMORY = 4096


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
    seconds: float = inf  # for search

    @property
    def by_length(self) -> bool:
        return self.shortest or self.bound is not None

    def check_depth(self, moves: float) -> None:
        if self.bound is not None and moves > self.bound:
            raise OutOfBound(f"there is no solution of at most {self.bound} moves")

    def check_room(self, states: int, bytes_each: int, started: float) -> None:
        if self.states is not None and states > self.states:
            raise OutOfRoom(f"search passed {self.states:,} states")
        if time.monotonic() > started + self.seconds:
            raise OutOfRoom(f"search was given {self.seconds:g} s")
        if states * bytes_each > self.memory << 20:
            raise OutOfRoom(
                f"the memory limit of {self.memory:,} MiB was reached at {states:,} states"
            )


@dataclass(frozen=True)
class Outcome:
    """Solvable if it has moves, and unsolvable if it has a proof. Otherwise it is interim news.

    ``checked`` says how the engine has had its proof checked. Otherwise ``--certify`` does that.
    """

    engine: str
    moves: tuple[str, ...] | None = None
    shortest: bool = False
    proof: str | None = None
    news: str = ""
    checked: str | None = None
