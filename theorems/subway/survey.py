"""The states of a Subway Shuffle gadget, and tours through it, as Proof/Gadget.lean checks them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from gadgetry.gadgets.games.subway_piece import IN, LOCKED, OUT, TRACK_COLOUR, SubwayPiece
from gadgetry.theorems.errors import Beyond, NoProof

COLOURS = (TRACK_COLOUR, OUT, IN, LOCKED)
PURPLE, YELLOW, BLUE, GREEN, _SPECIAL, EMPTY = 0, 1, 2, 3, 4, 8
REST, ENTERED, OPENED = range(3)  # a gadget is opened at port 0; the next phases are for 1 and 2
PHASES, PORTS = range(5), range(3)
_MOST_NODES, _MOST_EDGES, _MOST_STATES = 32, 100, 20_000

PointsIn = tuple[bool, ...]
PATTERNS: list[PointsIn] = [pattern[::-1] for pattern in product((False, True), repeat=3)]
_NEEDS: dict[str, Callable[[PointsIn], bool]] = {
    "and": lambda x: x[0] or (x[1] and x[2]),
    "or": any,
    "final": lambda _: True,
}


class State(NamedTuple):
    points_in: PointsIn
    phase: int
    held: tuple[int, ...]  # a digit for each node

    def put(self, node: int, digit: int, phase: int) -> "State":
        return State(self.points_in, phase, (*self.held[:node], digit, *self.held[node + 1 :]))

    def pointing(self, port: int, is_in: bool) -> "State":
        return self._replace(points_in=(*self.points_in[:port], is_in, *self.points_in[port + 1 :]))


class Survey:
    """The gadget's ports are its first three nodes. Any that it lacks hold an idle token."""

    def __init__(self, gadget: SubwayPiece) -> None:
        self.name, self._needs = gadget.name, _NEEDS[gadget.role]
        ports = [*gadget.ports, *(f"unused port {n}" for n in range(len(gadget.ports), 3))]
        self.nodes = list(dict.fromkeys([*ports, *gadget.colours]))
        number = self.nodes.index
        self.edges = [(number(a), number(b), colour) for a, b, colour in gadget.edges]
        self.entries = list(map(number, gadget.of_kind("entry")))
        if not {*gadget.colours.values(), *(edge[2] for edge in self.edges)} <= set(COLOURS):
            raise Beyond(f"{self.name} has a colour other than {', '.join(COLOURS)}")
        if len(self.nodes) > _MOST_NODES or len(self.edges) + len(self.entries) > _MOST_EDGES:
            raise Beyond(f"{self.name} has more than {_MOST_NODES} nodes or {_MOST_EDGES} edges")
        self.special = number(gadget.goal[0]) if gadget.goal else None
        self.goal = number(gadget.goal[1]) if gadget.goal else None
        held = [COLOURS.index(gadget.colours.get(node, OUT)) for node in self.nodes]
        if self.special is not None:
            held[self.special] += _SPECIAL
        self._drawn = State(tuple(held[port] != YELLOW for port in PORTS), REST, tuple(held))

    def _fault(self, what: str) -> NoProof:
        return NoProof(f"in {self.name}, {what}")

    def _own_moves(self, state: State) -> Iterator[State]:
        held = state.held
        if state.phase == REST:
            yield from (state.put(node, EMPTY, ENTERED) for node in self.entries)
            return
        hole = held.index(EMPTY)
        if hole in self.entries:
            yield state.put(hole, PURPLE, REST)
        for a, b, colour in self.edges:
            if hole in (a, b) and a != b and COLOURS[held[other := a + b - hole] % 4] == colour:
                yield state.put(hole, held[other], state.phase).put(other, EMPTY, state.phase)

    def _moves_at_ports(self, state: State) -> Iterator[State]:
        for port in PORTS:
            if state.phase == REST and state.held[port] != GREEN:
                yield state.put(port, EMPTY, OPENED + port).pointing(port, False)
            elif state.phase == OPENED + port and state.held[port] == EMPTY:
                yield state.put(port, YELLOW, REST)
                yield state.put(port, BLUE, REST).pointing(port, True)

    def _objection(self, state: State) -> str | None:
        points_in, phase, held = state
        if not self._needs(points_in):
            return "an edge that the vertex needs can be taken away"
        if phase >= OPENED and held.index(EMPTY) in self.entries:
            return "the empty node can get from a port to the track"
        if phase == REST and any(held[node] != PURPLE for node in self.entries):
            return "an entry can be left without its purple token"
        for port in PORTS:
            if phase == REST and held[port] not in (
                (BLUE, GREEN) if points_in[port] else (YELLOW,)
            ):
                return f"the port {self.nodes[port]} changes as only its edge may change it"
            if held[port] == EMPTY and not points_in[port] and phase != OPENED + port:
                return f"the empty node can leave by the port {self.nodes[port]}"
        if self._is_finished(state) and not points_in[0]:
            return "the special token can reach its target before the edge points in"
        return None

    def _is_finished(self, state: State) -> bool:
        return self.goal is not None and _SPECIAL <= state.held[self.goal] < EMPTY

    def states(self) -> list[State]:
        """List all that it can get into, whatever its edges do."""
        found, seen = [self._drawn], {self._drawn}
        for state in found:
            if objection := self._objection(state):
                raise self._fault(objection)
            if len(found) > _MOST_STATES:
                raise Beyond(f"{self.name} has more than {_MOST_STATES:,} states")
            for after in (*self._own_moves(state), *self._moves_at_ports(state)):
                found += [after] * (after not in seen)
                seen.add(after)
        return found

    def start(self, states: Sequence[State], points_in: PointsIn) -> State | None:
        if not self._needs(points_in):
            return None
        for state in states:
            is_unplayed = self.special is None or state.held[self.special] >= _SPECIAL
            if state[:2] == (points_in, REST) and is_unplayed:
                return state
        raise self._fault("some directions that its edges may have cannot be reached")

    def tours(self, state: State) -> Iterator[list[State]]:
        """From a state at rest, give one that frees each spare port, and one that finishes."""
        for port in PORTS:
            if state.points_in[port] and self._needs(state.pointing(port, False).points_in):
                ends = (
                    x for x in self._ways(state) if x[-1].phase == REST and x[-1].held[port] == BLUE
                )
                yield self._first(ends, f"the port {self.nodes[port]} cannot be freed")
        if self.goal is not None and state.points_in[0]:
            ends = (way for way in self._ways(state) if self._is_finished(way[-1]))
            yield self._first(ends, "the special token cannot reach its target")

    def _first(self, ways: Iterator[list[State]], otherwise: str) -> list[State]:
        if (way := next(ways, None)) is None:
            raise self._fault(otherwise)
        return way

    def _ways(self, start: State) -> Iterator[list[State]]:
        """Give a shortest way to each state that its own moves lead to."""
        ways, seen = [[start]], {start}
        for way in ways:
            yield way
            for after in self._own_moves(way[-1]):
                ways += [[*way, after]] * (after not in seen)
                seen.add(after)
