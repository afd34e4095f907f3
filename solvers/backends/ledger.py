"""A record of every "no" that some work relies on, so that each can be confirmed afterwards."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gadgetry.encoders.cnf import Clause
from gadgetry.solvers.backends.backend import Backend, Model


class Refutation(NamedTuple):
    """A solver's claim that the first ``length`` clauses contradict the assumptions.

    ``proof`` is what the solver wrote to show that.
    """

    clauses: Sequence[Clause]
    length: int
    assumptions: tuple[int, ...]
    proof: bytes | None = None

    def formula(self) -> list[Clause]:
        return [*self.clauses[: self.length], *([literal] for literal in self.assumptions)]


class Invariant(NamedTuple):
    """A level's file with its ending, a certificate for it, and the formula that this leaves."""

    ending: str
    level: str
    certificate: str
    rest: Refutation


@dataclass
class Ledger:
    refutations: list[Refutation] = field(default_factory=list)
    # Each says what it has confirmed, or raises Uncertified or WrongAnswer.
    checks: list[Callable[[], str]] = field(default_factory=list)
    invariants: list[Invariant] = field(default_factory=list)
    # Each is given a proof folder and the work's last report, and adds its claims.
    writers: list[Callable[[Any, Any], None]] = field(default_factory=list)


LEDGER: ContextVar[Ledger | None] = ContextVar("ledger", default=None)


def note_check(check: Callable[[], str]) -> None:
    if ledger := LEDGER.get():
        ledger.checks.append(check)


def note_writer(writer: Callable[[Any, Any], None]) -> None:
    if ledger := LEDGER.get():
        ledger.writers.append(writer)


@contextmanager
def unrecorded() -> Iterator[None]:
    """Keep out of the ledger some work whose "no" nothing relies on."""
    token = LEDGER.set(None)
    try:
        yield
    finally:
        LEDGER.reset(token)


class Recorded(Backend):
    def __init__(self, backend: Backend, ledger: Ledger) -> None:
        self._backend, self._ledger = backend, ledger
        self._clauses: list[Clause] = []

    def add(self, clauses: Sequence[Clause]) -> None:
        self._clauses += clauses
        self._backend.add(clauses)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        model = self._backend.solve(assumptions, conflicts)
        if model is None:
            proof = self._backend.proof()
            claim = Refutation(self._clauses, len(self._clauses), tuple(assumptions), proof)
            self._ledger.refutations.append(claim)
        return model

    def close(self) -> None:
        self._backend.close()
