"""The states of a gadget in its surroundings, found on the plain rules as they are needed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, TypeVar

from gadgetry.gadgets.games.harness import Harness, Observation
from gadgetry.gadgets.games.machine import PortMachine, Reading
from gadgetry.solvers.verdict import Undecided

MOST_STATES = 200_000

Node = TypeVar("Node", bound=Hashable)


def shortest_way(
    start: Node, moves: Callable[[Node], Iterable[tuple[str, Node]]], goal: Callable[[Node], object]
) -> list[tuple[str, Node]] | None:
    """The moves to the nearest goal, each with the node that it leads to."""
    came_by: dict[Node, tuple[str, Node] | None] = {start: None}
    queue = [start]
    for node in queue:
        if goal(node):
            way = []
            while step := came_by[node]:
                way.append((step[0], node))
                node = step[1]
            return way[::-1]
        for move, after in moves(node):
            if after not in came_by:
                came_by[after] = (move, node)
                queue.append(after)
    return None


Way = list[tuple[str, int]]
StateTest = Callable[[int], object]


class Exploration:
    """A graph of states, which are numbered as they are met, from 0 for the start."""

    def __init__(self, harness: Harness, machine: PortMachine | None) -> None:
        self.harness, self.machine = harness, machine
        self.states: list[Any] = []
        self.views: list[Observation] = []
        self._numbers: dict[Hashable, int | None] = {}
        self._moves: dict[int, Way] = {}
        self._number(harness.level.start)

    def _number(self, state: Hashable) -> int | None:
        """Number a state, or give None if it is skipped. The start and a leak never are."""
        if state not in self._numbers:
            if len(self.states) == MOST_STATES:
                raise Undecided(f"the gadget has more than {MOST_STATES:,} states")
            view = self.harness.view(state)
            if view.is_skipped and self.states and not view.leak:
                self._numbers[state] = None
            else:
                self._numbers[state] = len(self.states)
                self.states.append(state)
                self.views.append(view)
        return self._numbers[state]

    def moves(self, state: int) -> Way:
        if state not in self._moves:
            found = self.harness.level.moves_from(self.states[state])
            numbered = ((move, self._number(after)) for move, after in found)
            self._moves[state] = [(move, after) for move, after in numbered if after is not None]
        return self._moves[state]

    def moves_to(self, state: int) -> list[str]:
        """A shortest play from the start."""
        return [move for move, _ in self.way(0, state.__eq__) or ()]

    def leak_in(self, position: Hashable) -> str | None:
        """The position need not be one of the states."""
        number = self._numbers.get(position)
        return (self.harness.view(position) if number is None else self.views[number]).leak

    def everything(self) -> Iterator[int]:
        for state, _ in enumerate(self.states):
            self.moves(state)
            yield state

    @cached_property
    def core(self) -> dict[int, None]:
        """Nearest first, what moves reach that can be taken back or are claimed as one-way."""
        core, queue = {0: None}, [0]
        for state in queue:
            for _, after in self.moves(state):
                if after not in core and self._is_safe(state, after):
                    core[after] = None
                    queue.append(after)
        return core

    def _is_safe(self, state: int, after: int) -> bool:
        if not self.harness.losable or self._can_be_taken_back(state, after):
            return True
        before, then = self.views[state].reading, self.views[after].reading
        return bool(self.machine and before and then and self.machine.is_one_way((before, then)))

    def _can_be_taken_back(self, state: int, after: int) -> bool:
        # Most moves are falls and blooms, and so their results need not be explored.
        progress = self.harness.level.progress
        if progress(self.states[after]) > progress(self.states[state]):
            return False
        return any(back == state for _, back in self.moves(after))

    def way(self, start: int, goal: StateTest, through: StateTest = lambda _: True) -> Way | None:
        def moves(state: int) -> Iterator[tuple[str, int]]:
            return ((move, after) for move, after in self.moves(state) if through(after))

        return shortest_way(start, moves, goal)

    def reads(self, state: int, readings: Collection[Reading | None]) -> bool:
        """Whether the state has one of these readings, or is not at rest."""
        return self.views[state].reading is None or self.views[state].reading in readings

    def leading_to(self, goals: Iterable[int], through: StateTest) -> set[int]:
        """The goals, and the states with a way to one."""
        queue = list(goals)
        found = set(queue)
        for state in queue:
            for before in self._predecessors[state]:
                if before not in found and through(before):
                    found.add(before)
                    queue.append(before)
        return found

    @cached_property
    def _predecessors(self) -> dict[int, list[int]]:
        found = defaultdict(list)
        for state in self.everything():
            for _, after in self.moves(state):
                found[after].append(state)
        return found
