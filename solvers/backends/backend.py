"""The interface that hides the back ends."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

from gadgetry.encoders.cnf import Clause

# The true variables. It may be empty, so compare it with None.
Model = frozenset[int]


class Backend(ABC):
    @abstractmethod
    def add(self, clauses: Sequence[Clause]) -> None: ...

    @abstractmethod
    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        """A model, or None if there is none. Raises Undecided otherwise.

        A back end that can count conflicts raises OverBudget after this many.
        """

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Restarting(Backend):
    """It keeps the clauses, and starts afresh for each call."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._clauses: list[Clause] = []

    def add(self, clauses: Sequence[Clause]) -> None:
        self._clauses += clauses

    def _formula(self, assumptions: Sequence[int]) -> list[Clause]:
        return [*self._clauses, *([literal] for literal in assumptions)]

    def close(self) -> None:
        self._clauses.clear()
