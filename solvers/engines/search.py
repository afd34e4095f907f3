"""Explicit search. Running out of states proves that there is no solution."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator
from heapq import heappop, heappush
from typing import Generic, TypeVar

from gadgetry.solvers.engines.outcome import Budget, Limits, Outcome

State = TypeVar("State", bound=Hashable)

MOST_NODES_FOR_A_SHORT_SEARCH = 400
_REPORT_EVERY = 2**15
_STEPS_FOR_A_STATE = 3
# What a state costs besides itself: its entry among the parents and in the queue.
_BYTES_OF_BOOKKEEPING = 260
# Among equal estimates the oldest state goes first, for short solutions; later the newest does.
_STATES_BEFORE_DIVING = 2**20


class Space(ABC, Generic[State]):
    """Packed states. Positions that differ only by exchanging identical pieces are one state."""

    start: State

    @abstractmethod
    def successors(self, state: State) -> Iterable[tuple[str, State]]: ...

    @abstractmethod
    def is_goal(self, state: State) -> bool: ...

    def is_dead(self, state: State) -> bool:
        """True only if no goal can be reached from the state."""
        return False

    def estimate(self, state: State) -> float:
        """Best-first search takes the lowest first. It is asked once for each state."""
        return 0

    def bytes_of(self, state: State) -> int:
        return sys.getsizeof(state)


def search(space: Space[State], limits: Limits) -> Iterator[Outcome]:
    """Breadth-first if the length matters, and best-first otherwise."""
    by_length = limits.by_length
    budget = Budget(limits)
    parents: dict[State, State | None] = {space.start: None}
    if space.is_goal(space.start):
        yield Outcome("search", (), shortest=True)
        return
    queue: list[tuple[float, int, State]] = []
    if not space.is_dead(space.start):
        queue.append((0, 0, space.start))
    while queue:
        rank, _, state = heappop(queue)
        successors = list(space.successors(state))
        for _, after in successors:
            if after in parents:
                continue
            parents[after] = state
            if space.is_dead(after):
                continue
            limits.check_depth(rank + 1)
            if space.is_goal(after):
                yield Outcome("search", _moves(space, parents, after), shortest=by_length)
                return
            dives = not by_length and len(parents) > _STATES_BEFORE_DIVING
            order = -len(parents) if dives else len(parents)
            heappush(queue, (rank + 1 if by_length else space.estimate(after), order, after))
            if len(parents) % _REPORT_EVERY == 0:
                yield Outcome("search", progress=f"{len(parents):,} states")
        steps = _STEPS_FOR_A_STATE * (1 + len(successors))
        budget.check(len(parents), steps, space.bytes_of(state) + _BYTES_OF_BOOKKEEPING)
    yield Outcome("search", proof=f"complete search of {len(parents):,} states")


def _moves(
    space: Space[State], parents: dict[State, State | None], state: State
) -> tuple[str, ...]:
    moves = []
    while (parent := parents[state]) is not None:
        moves.append(next(move for move, after in space.successors(parent) if after == state))
        state = parent
    return tuple(reversed(moves))
