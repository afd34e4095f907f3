"""Explicit search of a Hanano level, one layer after the other.

All that the layers above can do for those below is to drop stones, in some order, and end up
solved. Those orders are kept as a minimal automaton, so moves in different layers are never
interleaved.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import takewhile
from typing import NamedTuple

from gadgetry.boards.games.hanano import Hanano, Pieces
from gadgetry.solvers.engines.outcome import Limits, Meter, Outcome
from gadgetry.solvers.search.hanano_cuts import STEPS_FOR_A_NODE, Check, confirm_cuts, steps_for
from gadgetry.solvers.search.hanano_layers import BadCut, Drop, Layer, Layers, TooTangled

_BYTES_FOR_A_NODE = 900


class Orders(NamedTuple):
    """A state of an automaton without cycles. Its followers are given by their numbers."""

    may_end: bool
    after: frozenset[tuple[Drop, int]]


# The last state is the start. With no states, nothing is possible.
Automaton = list[Orders]


class Event(NamedTuple):
    """A move, or a stone's arrival from above; and what falls out because of it."""

    cause: str | Drop
    drop: Drop | None
    node: int


class _Product:
    """A layer's states, paired with those of the automaton above it. Node 0 is the start."""

    def __init__(self, layer: Layer, above: Automaton, check: Check) -> None:
        nodes: list[tuple[int, Pieces]] = [(len(above) - 1, layer.start)]
        numbers = {nodes[0]: 0}
        self.events: list[list[Event]] = []
        for upper, state in nodes:
            found: list[tuple[str | Drop, int, Pieces, Drop | None]] = [
                (move, upper, after, drop) for move, after, drop in layer.moves(state)
            ]
            found += [
                (drop, then, *layer.after_drop(state, drop))
                for drop, then in sorted(above[upper].after)
            ]
            self.events.append([])
            for cause, then, after, drop in found:
                if numbers.setdefault((then, after), len(nodes)) == len(nodes):
                    nodes.append((then, after))
                self.events[-1].append(Event(cause, drop, numbers[then, after]))
            check(len(nodes), steps_for(state))
        self.size = len(nodes)
        self.ends = {
            n for n, (up, state) in enumerate(nodes) if above[up].may_end and layer.is_solved(state)
        }
        self._drop_dead_ends()

    def _drop_dead_ends(self) -> None:
        before = defaultdict(list)
        for node, events in enumerate(self.events):
            for event in events:
                before[event.node].append(node)
        queue, live = list(self.ends), set(self.ends)
        for node in queue:
            queue += (fresh := set(before[node]) - live)
            live |= fresh
        self.events = [[event for event in events if event.node in live] for events in self.events]

    def _closed(self, nodes: Iterable[int]) -> frozenset[int]:
        found = set(nodes)
        queue = list(found)
        for node in queue:
            queue += (
                fresh := {event.node for event in self.events[node] if not event.drop} - found
            )
            found |= fresh
        return frozenset(found)

    def automaton(self, check: Check) -> Automaton:
        numbers: dict[Orders, int] = {}

        @cache
        def number(nodes: frozenset[int]) -> int:
            check(0, STEPS_FOR_A_NODE + len(nodes))
            by_drop = defaultdict(set)
            for event in (event for node in nodes for event in self.events[node]):
                if event.drop:
                    by_drop[event.drop].add(event.node)
            after = frozenset(
                (drop, number(self._closed(by_drop[drop]))) for drop in sorted(by_drop)
            )
            return numbers.setdefault(Orders(not self.ends.isdisjoint(nodes), after), len(numbers))

        if self.ends:
            number(self._closed([0]))
        return list(numbers)

    def play(self, drops: Sequence[Drop]) -> list[Event]:
        """The fewest events that solve this layer and those above, and drop just these stones."""
        ways: dict[tuple[int, int], list[Event]] = {(0, 0): []}
        queue = [(0, 0)]
        for node, done in queue:
            if done == len(drops) and node in self.ends:
                break
            for event in self.events[node]:
                after = (event.node, done + bool(event.drop))
                if after not in ways and event.drop in (None, *drops[done : done + 1]):
                    ways[after] = [*ways[node, done], event]
                    queue.append(after)
        return ways[node, done]


def layer_search(level: Hanano, limits: Limits) -> Iterator[Outcome]:
    """Yields no answer if the level does not fall into small layers."""
    layers = Layers(level)
    cuts = [0, *layers.cuts(), level.terrain.rows]
    check = partial(Meter(limits).check, bytes_each=_BYTES_FOR_A_NODE)
    automata: list[Automaton] = [[Orders(True, frozenset())]]
    states = 0
    while layers.are_spread(cuts):
        try:
            if not automata[-1]:
                states += confirm_cuts(layers, cuts, check)
                proof = f"complete search of {states:,} states, in {len(cuts) - 1:,} layers"
                yield Outcome("search", proof=proof)
                return
            if (done := len(automata)) == len(cuts):
                yield Outcome("search", _solution(layers, cuts, automata))
                return
            found = _Product(layers.between(cuts[done - 1], cuts[done]), automata[-1], check)
        except BadCut as bad:
            if bad.row == cuts[-1]:
                return
            del automata[cuts.index(bad.row) :]
            cuts.remove(bad.row)
        except TooTangled:
            return
        else:
            states += found.size
            automata.append(found.automaton(check))
            yield Outcome("search", progress=f"layer {done:,} of {len(cuts) - 1:,}")


def _solution(
    layers: Layers, cuts: Sequence[int], automata: Sequence[Automaton]
) -> tuple[str, ...]:
    """From the bottom up: a layer's moves go between the arrivals that the one below waits for."""
    script: list[str | Drop] = []
    for index in reversed(range(len(cuts) - 1)):
        layer = layers.between(cuts[index], cuts[index + 1])
        product = _Product(layer, automata[index], check=lambda *_: None)
        events = product.play([item for item in script if isinstance(item, Drop)])
        script = list(_merged(events, script))
    return tuple(map(str, script))


def _merged(events: Iterable[Event], below: Iterable[str | Drop]) -> Iterator[str | Drop]:
    rest = iter(below)
    for event in events:
        if event.drop:  # the moves that come before this stone's arrival
            yield from takewhile(lambda item: not isinstance(item, Drop), rest)
        yield event.cause
    yield from rest
