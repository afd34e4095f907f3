"""Explicit search in batches, for games whose moves are compiled."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import chain

import numpy as np

from gadgetry.solvers.engines.outcome import Budget, Limits, Outcome
from gadgetry.solvers.engines.rows import Flags, Ints, RowSet, grown

_NUMBERS_IN_A_BATCH = 2**18
_NUMBERS_IN_A_TURN = 2**15
_REPORT_EVERY = 2**17
# Best-first search starts breadth-first, or it could pass a very short solution by.
_STATES_SEARCHED_BY_LENGTH = 50_000


class RowSpace(ABC):
    """A compiled game's states. Each is a row of integers, and many are handled at once."""

    start: Ints

    @abstractmethod
    def take_steps(self) -> int:
        """The work that was done since the last call, apart from making successors."""

    @abstractmethod
    def successors(self, states: Ints) -> tuple[Ints, Ints]:
        """All successors, and for each the index of the state that it comes from."""

    @abstractmethod
    def moves(self, state: Ints) -> list[list[str]]:
        """The moves to each of one state's successors, in their order."""

    @abstractmethod
    def contract(self) -> bool:
        """Let one step stand for several moves from now on, and tell if any step does."""

    @abstractmethod
    def are_goals(self, states: Ints) -> Flags: ...

    @abstractmethod
    def are_dead(self, states: Ints) -> Flags:
        """True only if no goal can be reached. Such a state has no successors."""

    @abstractmethod
    def are_doubtful(self, states: Ints, parents: Ints | None) -> Flags:
        """A guess that they are dead, which the parents were not. Search leaves them till last."""

    @abstractmethod
    def stages_and_ranks(self, states: Ints) -> tuple[Ints, Ints]:
        """Best-first search takes the stages in turn, and the lowest rank within each."""


class _Queue:
    """Numbers of states. The lowest rank goes first, and within it the oldest."""

    def __init__(self) -> None:
        self.by_rank: defaultdict[int, deque[Ints]] = defaultdict(deque)

    def add(self, numbers: Ints, ranks: Ints) -> None:
        for rank in np.unique(ranks).tolist():
            self.by_rank[rank].append(numbers[ranks == rank])

    def take(self, wanted: int) -> tuple[int, Ints]:
        waiting, taken = self.by_rank[rank := min(self.by_rank)], []
        while waiting and wanted:
            part = waiting.popleft()
            if len(part) > wanted:
                waiting.appendleft(part[wanted:])
            taken.append(part[:wanted])
            wanted -= len(taken[-1])
        if not waiting:
            del self.by_rank[rank]
        return rank, np.concatenate(taken)


class _Tree:
    """The states met so far, numbered from 0 for the start, each with its parent."""

    def __init__(self, space: RowSpace, limits: Limits) -> None:
        self.space, self._budget = space, Budget(limits)
        self.states = RowSet(len(space.start))
        self.states.number(space.start[None])
        self.parents: Ints = np.zeros(1, np.int32)
        self._reported = 0

    def expand(self, batch: Ints) -> Ints:
        """Return the numbers of the new successors."""
        states, known, width = self.states, self.states.size, len(self.space.start)
        after, origins = self.space.successors(states.rows[batch])
        numbers = states.number(after)
        steps = len(after) * width // 8 + self.space.take_steps()
        # Arrays double, and both copies exist while they do.
        self._budget.check(states.size, steps, 12 * width + 40)
        self.parents = grown(self.parents, states.size)
        new = numbers >= known
        self.parents[numbers[new]] = batch[origins[new]]
        return np.arange(known, states.size, dtype=np.int32)

    def solution_among(self, numbers: Ints) -> tuple[str, ...] | None:
        rows = self.states.rows
        if not len(goals := numbers[self.space.are_goals(rows[numbers])]):
            return None
        moves: list[str] = []
        number = goals[0]
        while number:
            parent = rows[self.parents[number]]
            matches = (self.space.successors(parent[None])[0] == rows[number]).all(axis=1)
            moves += reversed(self.space.moves(parent)[matches.argmax()])
            number = self.parents[number]
        return tuple(reversed(moves))

    def progress(self) -> Iterator[Outcome]:
        if self.states.size // _REPORT_EVERY > self._reported:
            self._reported = self.states.size // _REPORT_EVERY
            yield Outcome("search", progress=f"{self.states.size:,} states")

    def exhausted(self) -> Outcome:
        return Outcome("search", proof=f"complete search of {self.states.size:,} states")


def row_search(space: RowSpace, limits: Limits) -> Iterator[Outcome]:
    steps_are_moves = limits.by_length or not space.contract()
    tree, queue = _Tree(space, limits), _Queue()
    if space.are_goals(space.start[None])[0]:
        yield Outcome("search", (), shortest=True)
        return
    queue.by_rank[0].append(np.zeros(1, np.int32))
    while queue.by_rank:
        if not limits.by_length and tree.states.size > _STATES_SEARCHED_BY_LENGTH:
            yield from _best_first(tree, np.concatenate([*chain(*queue.by_rank.values())]))
            return
        depth, batch = queue.take(1 + _NUMBERS_IN_A_BATCH // len(space.start) ** 2)
        fresh = tree.expand(batch)
        if limits.bound is not None:  # a dead state past the bound leaves nothing open
            fresh = fresh[~space.are_dead(tree.states.rows[fresh])]
        if len(fresh):
            limits.check_depth(depth + 1)
            if moves := tree.solution_among(fresh):
                yield Outcome("search", moves, shortest=steps_are_moves)
                return
            queue.by_rank[depth + 1].append(fresh)
        yield from tree.progress()
    yield tree.exhausted()


def _best_first(tree: _Tree, frontier: Ints) -> Iterator[Outcome]:
    """Each stage gets its turn, so that a late one that is full of dead ends starves no other."""
    space, states = tree.space, tree.states
    by_stage, doubtful = defaultdict[int, _Queue](_Queue), _Queue()
    wanted = 1 + _NUMBERS_IN_A_TURN // len(space.start) ** 2

    def file(numbers: Ints) -> None:
        stages, ranks = space.stages_and_ranks(states.rows[numbers])
        for stage in np.unique(stages).tolist():
            by_stage[stage].add(numbers[stages == stage], ranks[stages == stage])

    def promising(numbers: Ints, parents: Ints | None) -> Ints:
        put_off = space.are_doubtful(states.rows[numbers], parents)
        doubtful.add(numbers[put_off], np.zeros_like(numbers[put_off]))
        return numbers[~put_off]

    file(promising(frontier, None))
    while True:
        batches = [queue.take(wanted)[1] for queue in by_stage.values() if queue.by_rank]
        if batches:
            batch = np.concatenate(batches)
            batch = promising(batch, states.rows[tree.parents[batch]])
        elif doubtful.by_rank:
            _, batch = doubtful.take(wanted)
        else:
            yield tree.exhausted()
            return
        fresh = tree.expand(batch)
        if moves := tree.solution_among(fresh):
            yield Outcome("search", moves)
            return
        file(fresh)
        yield from tree.progress()
