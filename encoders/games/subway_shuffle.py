"""Subway Shuffle for the engines."""

from collections import defaultdict, deque
from collections.abc import Iterator
from functools import partial

from gadgetry.encoders.games.space import Space
from gadgetry.encoders.games.system import FALSE, System
from gadgetry.puzzles.games.game import Fact
from gadgetry.puzzles.games.subway_shuffle import EMPTY, SPECIAL, SubwayShuffle

_NODES_PER_TOKEN_IF_SPARSE = 4


def _distances(level: SubwayShuffle, colour: str, sources: list[str]) -> dict[str, int]:
    """How far each node is from the sources along one colour, where it can be reached at all."""
    beside = defaultdict(list)
    for source, goal, track in sorted(level.tracks):
        if track == colour:
            beside[source].append(goal)
    found = dict.fromkeys(sources, 0)
    queue = deque(found)
    while queue:
        node = queue.popleft()
        for other in beside[node]:
            if other not in found:
                found[other] = found[node] + 1
                queue.append(other)
    return found


def _kinds(level: SubwayShuffle) -> dict[str, tuple[str, list[str]]]:
    """For each kind of token, its colour and where its tokens start."""
    kinds: dict[str, tuple[str, list[str]]] = {}
    for node, colour in sorted(level.tokens.colours):
        kind = SPECIAL if node == level.tokens.special else colour
        kinds.setdefault(kind, (colour, []))[1].append(node)
    return kinds


def subway_system(level: SubwayShuffle) -> System:
    """Each node has a latch for each kind of token that could get there, and one for empty."""
    system = System()
    holds: dict[str, dict[str, int]] = {node: {} for node in level.nodes}
    kinds = _kinds(level)
    for kind, (colour, starts) in kinds.items():
        for node, distance in _distances(level, colour, starts).items():
            holds[node][kind] = system.latch(distance == 0)
    taken = dict(level.tokens.colours)
    empty = {node: system.latch(node not in taken) for node in level.nodes}
    carried: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for source, goal, colour in sorted(level.tracks):
        if source != goal:
            carried[source, goal] += [kind for kind in holds[source] if kinds[kind][0] == colour]
    moves = {pair: system.move(" ".join(pair)) for pair, riders in carried.items() if riders}
    leaving, arriving = defaultdict(list), defaultdict(list)
    for (source, goal), move in moves.items():
        system.require(-move, empty[goal])
        system.require(-move, -empty[source])
        system.require(-move, *(holds[source][kind] for kind in carried[source, goal]))
        for kind, latch in holds[source].items():
            if kind not in carried[source, goal]:
                system.require(-move, -latch)
        leaving[source].append(move)
        arriving[goal].append((move, source))
        system.undoing.append((move, moves[goal, source]))
    system.take_turns()
    # These follow from the rules, and spare the solver from finding them out.
    for node in level.nodes:
        system.exactly_one([empty[node], *holds[node].values()])
    for kind in (kind for kind, (_, starts) in kinds.items() if len(starts) == 1):
        system.exactly_one([latches[kind] for latches in holds.values() if kind in latches])
    if len(level.nodes) == len(taken) + 1:
        system.exactly_one(empty.values())
    for node in level.nodes:
        left = system.any(leaving[node])
        entered = system.any(move for move, _ in arriving[node])
        system.set_next(empty[node], system.either(left, system.both(empty[node], -entered)))
        for kind, latch in holds[node].items():
            comes = [
                system.both(move, holds[source][kind])
                for move, source in arriving[node]
                if kind in carried[source, node]
            ]
            system.set_next(latch, system.either(system.both(latch, -left), *comes))
    system.fact = partial(_fact, system, holds, empty, kinds[SPECIAL][0])
    system.goal = system.fact((level.target, SPECIAL))
    return system


def _fact(
    system: System,
    holds: dict[str, dict[str, int]],
    empty: dict[str, int],
    special_colour: str,
    fact: Fact,
) -> int:
    node, wanted = str(fact[0]), fact[1]
    kinds = [wanted, *[SPECIAL] * (wanted == special_colour)]
    return empty[node] if wanted == EMPTY else system.any(holds[node].get(k, FALSE) for k in kinds)


class SubwaySpace(Space[int]):
    """A state has a row of bits for each kind of token, and a last row for the empty nodes."""

    def __init__(self, level: SubwayShuffle) -> None:
        index = {node: place for place, node in enumerate(level.nodes)}
        kinds = _kinds(level)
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
        to_go = _distances(level, kinds[SPECIAL][0], [level.target])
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

    def urgency(self, state: int) -> float:
        return self._distance(state) or 0


class SparseSubwaySpace(Space[tuple[int, ...]]):
    """A state lists the tokens' nodes, so its size does not grow with the empty ones.

    The special token comes first, and the nodes of each other kind are sorted.
    """

    def __init__(self, level: SubwayShuffle) -> None:
        self._names = level.nodes
        index = {node: place for place, node in enumerate(level.nodes)}
        beside: defaultdict[str, dict[int, list[int]]] = defaultdict(dict)
        for source, goal, colour in sorted(level.tracks):
            beside[colour].setdefault(index[source], []).append(index[goal])
        kinds = _kinds(level)
        special = kinds.pop(SPECIAL)
        start: list[int] = []
        # For each kind: its part of a state, and where its tokens can go from each node.
        self._kinds: list[tuple[int, int, dict[int, list[int]]]] = []
        for colour, nodes in (special, *kinds.values()):
            self._kinds.append((len(start), len(start) + len(nodes), beside[colour]))
            start += sorted(index[node] for node in nodes)
        self.start = tuple(start)
        to_go = _distances(level, special[0], [level.target])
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

    def urgency(self, state: tuple[int, ...]) -> float:
        return self._to_go[state[0]] or 0


def subway_space(level: SubwayShuffle) -> SubwaySpace | SparseSubwaySpace:
    """Moves are found from the empty nodes, unless those far outnumber the tokens."""
    is_sparse = len(level.nodes) > _NODES_PER_TOKEN_IF_SPARSE * len(level.tokens.colours)
    return SparseSubwaySpace(level) if is_sparse else SubwaySpace(level)


SYSTEM = subway_system
SPACE = subway_space
