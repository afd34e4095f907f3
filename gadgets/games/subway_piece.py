"""Subway Shuffle gadgets: a graph full of tokens, which the one hole visits from a purple track.

A port's token is yellow (0) if the edge does not point in, blue (1) if it does, and green (2) if
the vertex has locked it. In the surroundings, each port is on a triangle that exchanges two of
these.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import networkx as nx

from gadgetry.boards.games.game import Line, by_keyword
from gadgetry.boards.games.subway_shuffle import EMPTY, FORMS, SPECIAL, SubwayShuffle, Tokens
from gadgetry.gadgets.games.exploration import Exploration, Way
from gadgetry.gadgets.games.gadget import Finding, GadgetFile, GameGadget, listing
from gadgetry.gadgets.games.harness import NEVER, Harness, Leak, Predicate, holding
from gadgetry.gadgets.games.machine import CLAIM_KEYS, PortMachine, parse_machine
from gadgetry.gadgets.games.state_machine import parse_state_machine
from gadgetry.support.errors import InputError, blaming, quoted
from gadgetry.support.limits import refuse_above

OUT, IN, LOCKED, TRACK_COLOUR = "yellow", "blue", "green", "purple"
# A gadget's own nodes have no colon in their names.
TRACK, BEYOND = ":track", ":beyond"
_SPARE = ":spare"
# How many values each kind of port has. A socket's 1 is blue or green.
_VALUES = {"socket": 2, "latch": 3, "end": 3, "entry": 0, "cross": 0}
_MOST_NODES = 500

Edge = tuple[str, str, str]


@dataclass(frozen=True, eq=False)
class SubwayPiece(GameGadget):
    edges: tuple[Edge, ...]
    colours: Mapping[str, str]
    kinds: Mapping[str, str]  # of the ports
    goal: tuple[str, str] | None  # the special token's node, and its target
    # If it has nothing but parts: each of them, with the names that its nodes have here.
    parts: tuple[tuple["SubwayPiece", Mapping[str, str]], ...] = ()

    def smallest_parts(
        self, names: Mapping[str, str]
    ) -> Iterator[tuple["SubwayPiece", Mapping[str, str]]]:
        """Yield the innermost parts, each with the names that its nodes get from these."""
        if not self.parts:
            yield self, names
        for part, inner in self.parts:
            yield from part.smallest_parts({node: names[name] for node, name in inner.items()})

    def of_kind(self, kind: str) -> list[str]:
        return [node for node, other in self.kinds.items() if other == kind]

    @property
    def ports(self) -> list[str]:
        """The ports that have a value."""
        return [port for port, _ in self.fields]

    @cached_property
    def ring(self) -> list[str] | None:
        """The ports in their order round the outside of a drawing without crossings, if any."""
        pairs = [edge[:2] for edge in self.edges] + [(TRACK, port) for port in self.kinds]
        planar, embedding = nx.check_planarity(nx.Graph(pairs))
        if planar and isinstance(embedding, nx.PlanarEmbedding):
            return list(embedding.neighbors_cw_order(TRACK))
        return None

    @cached_property
    def doors(self) -> dict[str, str]:
        """The node outside each entry, as drawn. Two entries may lie in different faces."""
        entries = self.of_kind("entry")
        return {entry: f":{entry}:door" if entries[1:] else TRACK for entry in entries}

    def harnesses(self) -> Iterator[Harness]:
        """Yield the surroundings that every board offers, and then all that any board could."""
        yield self._harness("as drawn", is_free=False)
        yield self.free_harness()

    def free_harness(self, with_pockets: bool = False) -> Harness:
        """Let the hole stray. A pocket takes a green token off a port, and only puts it back."""
        sides = "the track on both sides" if self.of_kind("cross") else "the hole free to stray"
        return self._harness(f"with {sides}", is_free=True, with_pockets=with_pockets)

    def _track(self, is_free: bool) -> tuple[list[Edge], dict[str, str]]:
        """Draw the track. Unless it is free, the hole must leave by the entry where it came in."""
        edges, colours = [], {}
        for entry, door in self.doors.items():
            if is_free or door == TRACK:
                edges.append((TRACK, entry, TRACK_COLOUR))
            else:  # its token has a colour of its own, so it opens from the track's side only
                edges += [(TRACK, door, door), (door, entry, TRACK_COLOUR)]
                colours[door] = door
        for node in self.of_kind("cross"):
            edges.append((TRACK if is_free else BEYOND, node, TRACK_COLOUR))
            if not is_free:
                colours[BEYOND] = TRACK_COLOUR
        return edges, colours

    def _harness(self, orientation: str, is_free: bool, with_pockets: bool = False) -> Harness:
        edges, colours = self._track(is_free)
        edges, colours = [*self.edges, *edges], {**self.colours, **colours}
        bases = [f":{port}:base" for port in self.ports]
        at_rest = holding([TRACK, *bases, *self.doors, *self.doors.values()], EMPTY)
        leaks: list[Leak] = []
        strays: list[tuple[Predicate, ...]] = []
        for port, base in zip(self.ports, bases, strict=True):
            store = f":{port}:store"
            outer, inner = (IN, LOCKED) if self.kinds[port] == "end" else (OUT, IN)
            edges += [(base, port, outer), (port, store, inner), (store, base, outer)]
            edges.append((TRACK, base, TRACK_COLOUR))
            colours[base] = TRACK_COLOUR
            is_inner = self.colours[port] in (inner, LOCKED)
            colours[store] = outer if is_inner else inner
            leaks += self._leaks(port, base, store, at_rest)
            is_turning = holding([base], TRACK_COLOUR, EMPTY).negated()
            strays.append((is_turning, holding(self.colours.keys() - {port}, EMPTY)))
            if with_pockets:
                pocket = f":{port}:pocket"
                edges += [(TRACK, pocket, TRACK_COLOUR), (pocket, port, LOCKED)]
                colours[pocket] = TRACK_COLOUR
                is_full = holding([pocket], LOCKED)
                leaks.append(Leak(f"the hole gets from {port} to the track", is_full, at_rest))
        if self.goal:
            shared = [TRACK, *(colours.keys() - self.colours.keys())]
            on_port = holding(self.ports, SPECIAL)
            leaks.append(Leak("the special token leaves", holding(shared, SPECIAL)))
            leaks.append(Leak("the special token is left on a port", at_rest, on_port))
        special, target = self.goal or (_SPARE, TRACK)
        colours.setdefault(special, TRACK_COLOUR)
        level = SubwayShuffle(tuple(edges), Tokens(frozenset(colours.items()), special), target, {})
        by_value = {2: [[OUT], [IN, LOCKED]], 3: [[OUT], [IN], [LOCKED]]}
        ports = [
            [holding([port], *x) for x in by_value[len(values)]] for port, values in self.fields
        ]
        finished = holding([target], SPECIAL) if self.goal else NEVER
        skipped = [] if is_free else strays
        return Harness(orientation, level, ports, leaks, at_rest, finished, skipped=skipped)

    def _leaks(self, port: str, base: str, store: str, at_rest: Predicate) -> Iterator[Leak]:
        idle = holding([base], TRACK_COLOUR, EMPTY)
        busy = idle.negated()
        if self.kinds[port] == "end":
            inside = holding(self.colours.keys() - {port}, EMPTY)
            yield Leak(f"{port} is not sealed: the hole gets in from its vertex", busy, inside)
            pairs = [([OUT, IN], LOCKED), ([LOCKED], IN)]
        else:
            yield Leak(f"the hole leaves by {port}", idle, holding([store], EMPTY))
            pairs = [([OUT], IN), ([IN, LOCKED], OUT)]
        yield Leak(f"the hole gets from {port} to the track", busy, at_rest)
        message = f"the gadget changes {port} as only its surroundings may"
        for shown, held in pairs:
            yield Leak(message, at_rest, holding([port], *shown), holding([store], held).negated())
        yield Leak(message, at_rest, holding([port], OUT, IN, LOCKED).negated())

    def can_take_green(self) -> bool:
        """Whether this is an edge that can empty a port while its vertex has locked it."""
        if not self.of_kind("end"):
            return False
        # A port's store holds the blue token just while the port is locked.
        cases = [
            {(port, EMPTY), (f":{port}:base", TRACK_COLOUR), (f":{port}:store", IN)}
            for port in self.of_kind("end")
        ]
        found = Exploration(self.free_harness(), self.machine)
        states = (found.harness.level.facts(found.states[state]) for state in found.everything())
        return any(case <= facts for facts in states for case in cases)

    def hole(self, found: Exploration, state: int) -> str:
        facts = found.harness.level.facts(found.states[state])
        return next(str(node) for node, content in facts if content == EMPTY)

    def is_home(self, state: int) -> bool:
        return self.hole(self.drawn, state) == TRACK

    def tokens(self, state: int) -> dict[str, str]:
        found: Tokens = self.drawn.states[state]
        return {node: colour for node, colour in sorted(found.colours) if node in self.colours}

    def way_across(self, found: Exploration, state: int) -> Way | None:
        """Find a crossing that touches no port, and so can be undone whatever they have become."""
        inner = (self.colours.keys() - self.ports) | {BEYOND}
        inner.update(door for door in self.doors.values() if door != TRACK)
        return found.way(
            state, lambda s: self.hole(found, s) == BEYOND, lambda s: self.hole(found, s) in inner
        )

    def shortfalls(self, found: Exploration, machine: PortMachine) -> Iterator[Finding]:
        yield from super().shortfalls(found, machine)
        assert isinstance(found.harness.level, SubwayShuffle)
        if BEYOND not in found.harness.level.nodes:
            return
        for state in found.core:
            if self.hole(found, state) == TRACK and self.way_across(found, state) is None:
                message = "from here the hole cannot cross"
                yield Finding("too strict", message, found.moves_to(state))


def parse_subway_piece(file: GadgetFile) -> SubwayPiece:
    file.allow_only(*CLAIM_KEYS, "graph", "machine")
    kinds = {name: port.choice("kind", _VALUES) for name, port in file.ports("kind").items()}
    table, lines = file.table, listing(file.table, "graph")
    with table.blaming("graph"):
        groups = by_keyword((line for line in lines if line.words[0].lower() != "part"), FORMS)
        edges = [(a, b, colour.lower()) for _, (a, b, colour) in groups["edge"]]
        colours = {node: colour.lower() for _, (node, colour) in groups["token"]}
        parts = []
        for line in (line for line in lines if line.words[0].lower() == "part"):
            with blaming(table.text.name, line.number):
                parts.append(_add_part(line, file, edges, colours, kinds))
        goal = tuple(line.words[0] for line in groups["special"] + groups["target"])
        if not len(groups["special"]) == len(groups["target"]) <= 1:
            raise InputError("give one 'special' and one 'target' line, or neither")
        _check_nodes(edges, colours, kinds, goal)
    fields = file.fields({node: _VALUES[k] for node, k in kinds.items() if _VALUES[k]})
    outside = [(1,) if kinds[port] == "end" else (0,) for port, _ in fields]
    hidden = parse_state_machine(table, fields, has_goal=bool(goal))
    machine = parse_machine(table, fields, outside, ends_anywhere=False)
    pair = (goal[0], goal[1]) if goal else None
    made_of = () if groups["edge"] else tuple(parts)
    piece = SubwayPiece(*file.heading, fields, machine, tuple(edges), colours, kinds, pair, made_of)
    return replace(piece, state_machine=hidden)


def _add_part(
    line: Line, file: GadgetFile, edges: list[Edge], colours: dict[str, str], kinds: dict[str, str]
) -> tuple[SubwayPiece, dict[str, str]]:
    """Add a part's graph. A token that is given already stays, and its entries become ours."""
    if len(line.words) < 3 or not all("=" in word for word in line.words[3:]):
        raise line.error("expected 'part NAME GADGET PORT=NODE ...'")
    part = file.find(line.words[2])
    if not isinstance(part, SubwayPiece) or part.goal or part.of_kind("cross"):
        raise line.error("a part cannot have a special token or be crossed")
    given = dict(word.split("=", 1) for word in line.words[3:])
    if unknown := given.keys() - part.kinds.keys():
        raise line.error(f"{part.name} has no port {quoted(min(unknown))}")
    names = {node: given.get(node, f"{line.words[1]}.{node}") for node in part.colours}
    edges += [(names[a], names[b], colour) for a, b, colour in part.edges]
    for node, colour in part.colours.items():
        colours.setdefault(names[node], colour)
    kinds.update((names[node], "entry") for node in part.of_kind("entry"))
    return part, names


def _check_nodes(
    edges: Sequence[Edge], colours: Mapping[str, str], kinds: Mapping[str, str], goal: Sequence[str]
) -> None:
    refuse_above(_MOST_NODES, len(colours), "nodes in a gadget")
    for node in (*(node for edge in edges for node in edge[:2]), *kinds, *goal, *colours):
        if node not in colours or ":" in node:
            raise InputError(f"the node {quoted(node)} needs a token, and a name without a colon")
    for node, kind in kinds.items():
        wanted = {"entry": [TRACK_COLOUR], "cross": [colours[node]]}.get(kind, [OUT, IN, LOCKED])
        if colours[node] not in wanted:
            raise InputError(f"the token on {node} must be {' or '.join(wanted)}")
    if "entry" not in kinds.values():
        raise InputError("the gadget needs a port of the kind 'entry'")
