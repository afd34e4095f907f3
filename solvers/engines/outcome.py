"""What an engine is asked for, and what it reports."""

from dataclasses import dataclass

from gadgetry.solvers.backend import Undecided

DEFAULT_MEMORY = 4096


class OutOfRoom(Undecided):
    pass


@dataclass(frozen=True)
class Limits:
    shortest: bool = False
    bound: int | None = None
    memory: int = DEFAULT_MEMORY  # in MiB

    @property
    def by_length(self) -> bool:
        return self.shortest or self.bound is not None

    def check_depth(self, moves: float) -> None:
        if self.bound is not None and moves > self.bound:
            raise Undecided(f"there is no solution of at most {self.bound} moves")

    def check_memory(self, states: int, bytes_each: int) -> None:
        if states * bytes_each > self.memory << 20:
            raise OutOfRoom(
                f"the memory limit of {self.memory:,} MiB was reached at {states:,} states"
            )


@dataclass(frozen=True)
class Outcome:
    """Solvable if it has moves, and unsolvable if it has a proof. Otherwise it is interim news."""

    engine: str
    moves: tuple[str, ...] | None = None
    shortest: bool = False
    proof: str | None = None
    news: str = ""
