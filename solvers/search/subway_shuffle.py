"""Subway Shuffle for explicit search."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from gadgetry.boards.games.subway_shuffle import SPECIAL, SubwayShuffle
from gadgetry.encoders.games.subway_actions import distances_along, token_kinds
from gadgetry.solvers.engines.outcome import Limits, Outcome
from gadgetry.solvers.engines.search import MOST_NODES_FOR_A_SHORT_SEARCH, Space, search
from gadgetry.solvers.playing import GameSearch

_NODES_PER_TOKEN_IF_SPARSE = 4


class SubwaySpace(Space[int]):
    """States with a row of bits for each kind of token, and a last row for the empty nodes."""

    def __init__(self, level: SubwayShuffle) -> None:
        index = {node: place for place, node in enumerate(level.nodes)}
        kinds = token_kinds(level)
        row = {kind: number * len(index) for number, kind in enumerate(kinds)}
        self._empties = len(kinds) * len(index)
        taken = dict(level.tokens.colours)
        self.start = sum(1 << row[k] + index[n] for k, (_, nodes) in kinds.items() for n in nodes)
        self.start += sum(1 << self._empties + index[node] for node in index if node not in taken)
        # By empty node: a move, the token's bit before and after it, and the bit that it empties.
        self._into: list[list[tuple[str, int, int, int]]] = [[] for _ in index]
        for source, goal, track in sorted(level.tracks):
            for kind in (kind for kind, (colour, _) in kinds.items() if colour == track):
                before, after = row[kind] + index[source], row[kind] + index[goal]
                vacated = self._empties + index[source]
                self._into[index[goal]].append((f"{source} {goal}", before, after, vacated))
        self._special = row[SPECIAL]
        self._everywhere = (1 << len(index)) - 1
        to_go = distances_along(level, kinds[SPECIAL][0], [level.target])
        self._to_go = [to_go.get(node) for node in index]

    def successors(self, state: int) -> Iterator[tuple[str, int]]:
        empties = state >> self._empties
        while empties:
            node = empties.bit_length() - 1
            empties ^= 1 << node
            for move, source, goal, vacated in self._into[node]:
                if state >> source & 1:
                    flips = 1 << source | 1 << goal | 1 << vacated | 1 << self._empties + node
                    yield move, state ^ flips

    def _distance(self, state: int) -> int | None:
        return self._to_go[(state >> self._special & self._everywhere).bit_length() - 1]

    def is_goal(self, state: int) -> bool:
        return self._distance(state) == 0

    def is_dead(self, state: int) -> bool:
        return self._distance(state) is None

    def estimate(self, state: int) -> float:
        return self._distance(state) or 0


class SparseSubwaySpace(Space[tuple[int, ...]]):
    """States that list the tokens' nodes, so that their size does not grow with the empty ones.

    The special token comes first, and the nodes of each other kind are sorted.
    """

    def __init__(self, level: SubwayShuffle) -> None:
        self._names = level.nodes
        index = {node: place for place, node in enumerate(level.nodes)}
        beside: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
        for source, goal, colour in sorted(level.tracks):
            beside[colour].setdefault(index[source], []).append(index[goal])
        kinds = token_kinds(level)
        special = kinds.pop(SPECIAL)
        start: list[int] = []
        # For each kind: its part of a state, and where its tokens can go from each node.
        self._kinds: list[tuple[int, int, dict[int, list[int]]]] = []
        for colour, nodes in (special, *kinds.values()):
            self._kinds.append((len(start), len(start) + len(nodes), beside[colour]))
            start += sorted(index[node] for node in nodes)
        self.start = tuple(start)
        to_go = distances_along(level, special[0], [level.target])
        self._to_go = [to_go.get(node) for node in index]

    def successors(self, state: tuple[int, ...]) -> Iterator[tuple[str, tuple[int, ...]]]:
        taken = set(state)
        for first, end, beside in self._kinds:
            alike = state[first:end]
            for source in alike:
                for goal in beside.get(source, ()):
                    if goal not in taken:
                        moved = sorted(goal if node == source else node for node in alike)
                        after = (*state[:first], *moved, *state[end:])
                        yield f"{self._names[source]} {self._names[goal]}", after

    def is_goal(self, state: tuple[int, ...]) -> bool:
        return self._to_go[state[0]] == 0

    def is_dead(self, state: tuple[int, ...]) -> bool:
        return self._to_go[state[0]] is None

    def estimate(self, state: tuple[int, ...]) -> float:
        return self._to_go[state[0]] or 0


def subway_space(level: SubwayShuffle) -> Space[Any]:
    """Choose the packing. Moves are found from the empty nodes, unless those are far too many."""
    is_sparse = len(level.nodes) > _NODES_PER_TOKEN_IF_SPARSE * len(level.tokens.colours)
    return SparseSubwaySpace(level) if is_sparse else SubwaySpace(level)


def _search(level: SubwayShuffle, limits: Limits) -> Iterator[Outcome]:
    limits.check_size(level.sizes["nodes"], "nodes", MOST_NODES_FOR_A_SHORT_SEARCH)
    return search(subway_space(level), limits)


SEARCH = GameSearch(_search, lambda level: len(level.nodes) > 50)
