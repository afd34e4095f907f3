"""Explicit search in batches, for games whose moves are compiled."""

from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import chain

import numpy as np

from gadgetry.solvers.engines.outcome import Limits, Meter, Outcome
from gadgetry.solvers.engines.rows import Ints, RowSet, grown
from gadgetry.solvers.engines.space import DEAD, GOAL, RowSpace

_NUMBERS_IN_A_BATCH = 2**18
_REPORT_EVERY = 2**17
# Best-first search starts breadth-first, or it could pass a very short solution by.
_STATES_SEARCHED_BY_LENGTH = 200_000


def row_search(space: RowSpace, limits: Limits) -> Iterator[Outcome]:
    width, meter = len(space.start), Meter(limits)
    steps_are_moves = limits.by_length or not space.contract()
    states = RowSet(width)
    states.number(space.start[None])
    parents: Ints = np.zeros(1, np.int32)
    urgencies = space.urgencies(space.start[None])
    if urgencies[0] == GOAL:
        yield Outcome("search", (), shortest=True)
        return
    # Numbers of states, by their rank: first their depth, and later their urgency.
    queue: defaultdict[int, deque[Ints]] = defaultdict(deque)
    if urgencies[0] != DEAD:
        queue[0].append(np.zeros(1, np.int32))
    by_length = True
    while queue:
        rank = min(queue)
        batch = _take(queue, rank, 1 + _NUMBERS_IN_A_BATCH // width**2)
        after, origins = space.successors(states.rows[batch])
        known = states.size
        numbers = states.number(after)
        steps = len(after) * width // 8 + space.take_steps()
        # Arrays double, and both copies exist while they do.
        meter.check(states.size, steps, 12 * width + 40)
        parents, urgencies = grown(parents, states.size), grown(urgencies, states.size)
        new = numbers >= known
        parents[numbers[new]] = batch[origins[new]]
        fresh = np.arange(known, states.size, dtype=np.int32)
        urgencies[fresh] = space.urgencies(states.rows[known : states.size])
        fresh = fresh[urgencies[fresh] != DEAD]
        if not len(fresh):
            continue
        limits.check_depth(rank + 1)
        if len(goals := fresh[urgencies[fresh] == GOAL]):
            moves = _moves(space, states.rows, parents, goals[0])
            yield Outcome("search", moves, shortest=by_length and steps_are_moves)
            return
        if by_length and not limits.by_length and states.size > _STATES_SEARCHED_BY_LENGTH:
            by_length = False
            fresh = np.concatenate([*chain.from_iterable(queue.values()), fresh])
            queue.clear()
        if by_length:
            queue[rank + 1].append(fresh)
        else:
            _file(queue, fresh, urgencies[fresh])
        if known // _REPORT_EVERY != states.size // _REPORT_EVERY:
            yield Outcome("search", progress=f"{states.size:,} states")
    yield Outcome("search", proof=f"complete search of {states.size:,} states")


def _file(queue: defaultdict[int, deque[Ints]], numbers: Ints, ranks: Ints) -> None:
    for rank in np.unique(ranks).tolist():
        queue[rank].append(numbers[ranks == rank])


def _take(queue: dict[int, deque[Ints]], rank: int, wanted: int) -> Ints:
    waiting, taken = queue[rank], []
    while waiting and wanted:
        part = waiting.popleft()
        if len(part) > wanted:
            waiting.appendleft(part[wanted:])
        taken.append(part[:wanted])
        wanted -= len(taken[-1])
    if not waiting:
        del queue[rank]
    return np.concatenate(taken)


def _moves(space: RowSpace, rows: Ints, parents: Ints, number: int) -> tuple[str, ...]:
    moves: list[str] = []
    while number:
        parent = rows[parents[number]]
        matches = (space.successors(parent[None])[0] == rows[number]).all(axis=1)
        moves += reversed(space.moves(parent)[matches.argmax()])
        number = parents[number]
    return tuple(reversed(moves))
