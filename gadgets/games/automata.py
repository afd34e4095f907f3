"""Nondeterministic automata with silent steps, and the shortest word on which two differ."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from gadgetry.solvers.verdict import Undecided

MOST_WORK = 20_000_000  # nodes met, over all sets of nodes

Label = tuple[Any, ...]
Nodes = frozenset[Hashable]


class Edge(NamedTuple):
    """A transition, silent if it has no label, with the game's move that it stands for, if any."""

    label: Label | None
    node: Hashable
    move: str = ""


class Automaton(NamedTuple):
    start: Hashable
    edges: Callable[[Any], Iterable[Edge]]
    accepts: Callable[[Any], bool]


class _Subsets:
    """The subset construction, as far as it is asked for."""

    def __init__(self, automaton: Automaton) -> None:
        self._edges = cache(lambda node: list(automaton.edges(node)))
        self._work = 0
        self._closed = cache(self._close)
        self.successors = cache(self._successors)
        self.accepts = cache(lambda nodes: any(map(automaton.accepts, nodes)))
        self.start = self._closed(frozenset([automaton.start]))

    def _close(self, nodes: Nodes) -> Nodes:
        found, queue = set(nodes), list(nodes)
        for node in queue:
            for label, after, _ in self._edges(node):
                if label is None and after not in found:
                    found.add(after)
                    queue.append(after)
        self.spend(len(found))
        return frozenset(found)

    def _successors(self, nodes: Nodes) -> dict[Label, Nodes]:
        targets = defaultdict(set)
        for node in nodes:
            for label, after, _ in self._edges(node):
                if label is not None:
                    targets[label].add(after)
        return {label: self._closed(frozenset(found)) for label, found in targets.items()}

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MOST_WORK:
            raise Undecided("too many sets of states can follow the same run to compare them all")


def shortest_difference(one: Automaton, other: Automaton) -> tuple[list[Label], bool] | None:
    """The first shortest word that just one of them accepts, and whether that is ``one``."""
    left, right = _Subsets(one), _Subsets(other)
    queue = [(left.start, right.start)]
    came_by: dict[tuple[Nodes, Nodes], tuple[Label, tuple[Nodes, Nodes]] | None] = {queue[0]: None}
    for pair in queue:
        if (is_left := left.accepts(pair[0])) != right.accepts(pair[1]):
            word = []
            while step := came_by[pair]:
                word.append(step[0])
                pair = step[1]
            return word[::-1], is_left
        lefts, rights = left.successors(pair[0]), right.successors(pair[1])
        labels = sorted(lefts.keys() | rights.keys())
        left.spend(20 * len(labels))  # a pair costs as much memory as many nodes
        for label in labels:
            after = (lefts.get(label, frozenset()), rights.get(label, frozenset()))
            if after not in came_by:
                came_by[after] = (label, pair)
                queue.append(after)
    return None


def edges_along(
    automaton: Automaton, word: Sequence[Label]
) -> Callable[[tuple[Any, int]], Iterator[tuple[str, tuple[Any, int]]]]:
    """The moves between pairs of a node and the number of the word's labels that are done."""

    def moves(pair: tuple[Any, int]) -> Iterator[tuple[str, tuple[Any, int]]]:
        node, done = pair
        for label, after, move in automaton.edges(node):
            if label is None:
                yield move, (after, done)
            elif done < len(word) and label == word[done]:
                yield move, (after, done + 1)

    return moves
