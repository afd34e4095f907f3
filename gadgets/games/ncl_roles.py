"""Constraint-logic gadgets: graphs that stand for some vertices, on the way to the normal form."""

from collections.abc import Iterator
from dataclasses import dataclass

import networkx as nx

from gadgetry.boards.games.game import Line
from gadgetry.boards.games.ncl import Ncl
from gadgetry.gadgets.games import roles
from gadgetry.gadgets.games.gadget import GadgetFile, GameGadget, listing
from gadgetry.gadgets.games.harness import Harness, holding
from gadgetry.gadgets.games.loading import GameGadgets
from gadgetry.gadgets.games.machine import parse_machine
from gadgetry.gadgets.games.ncl_vertices import kinds_of
from gadgetry.gadgets.games.roles import Role, Rule, SetScheme, always, either, freely, never
from gadgetry.gadgets.games.state_machine import parse_state_machine
from gadgetry.support.errors import InputError


@dataclass(frozen=True, eq=False)
class NclPiece(GameGadget):
    """A graph. A port is an edge that ends at a vertex of its own name, which needs no inflow."""

    graph: Ncl

    def harnesses(self) -> Iterator[Harness]:
        ports = []
        for port, _ in self.fields:
            turned = holding([port], "reversed")
            predicates = (turned, turned.negated())
            ports.append(predicates if self.graph.edges[port].tail == port else predicates[::-1])
        yield Harness("as drawn", self.graph, ports)


def parse_ncl_piece(file: GadgetFile) -> NclPiece:
    file.allow_only("claim", "table", "steps", "graph", "machine")
    table, ports, place = file.table, list(file.ports()), file.table.line_of("ports")
    loose = [["inflow", port, "0"] for port in ports] + [["target", ports[0]]]
    with table.blaming("graph"):
        graph = Ncl.parse([*listing(table, "graph"), *(Line(place, words) for words in loose)])
    for port in ports:
        if graph.incident[port] != [port] or graph.edges[port].tail == graph.edges[port].head:
            raise table.error("ports", f"{port} must be the one edge at a vertex of that name")
    fields = file.fields(dict.fromkeys(ports, 2))
    hidden = parse_state_machine(table, fields, has_goal=False)
    machine = parse_machine(table, fields, [()] * len(ports), ends_anywhere=False)
    return NclPiece(*file.heading, fields, machine, graph, state_machine=hidden)


def _graph(weights: str, rule: Rule) -> Role:
    def fits(gadget: GameGadget) -> bool:
        if not isinstance(gadget, NclPiece):
            return False
        found = [gadget.graph.edges[port].weight for port, _ in gadget.fields]
        return found == [{"red": 1, "blue": 2}[word] for word in weights.split()]

    return Role(f"a graph whose ports are, in order: {weights}", fits, freely(rule, never))


def _unreplaced(gadget: NclPiece) -> str | None:
    order = list(_ROLES)
    try:
        kinds = kinds_of(gadget.graph)
    except InputError as error:
        return error.cause
    for vertex in sorted(kinds.keys() - {port for port, _ in gadget.fields}):
        if kinds[vertex] not in ("and", "or", *order[order.index(gadget.role) + 1 :]):
            return f"its vertex {vertex} is a case for {kinds[vertex]}"
    return None


def _can_be_drawn(gadget: NclPiece) -> bool:
    ports = [port for port, _ in gadget.fields]
    graph = nx.Graph([arc[:2] for arc in gadget.graph.edges.values()])
    graph.add_edges_from(zip(ports, [*ports[1:], ports[0]], strict=True))
    graph.add_edges_from((" outside", port) for port in ports)
    return nx.is_planar(graph)


# A gadget here may hold vertices that a later one stands for.
_ROLES = {
    "crossover": _graph("blue blue blue blue", lambda w, n, e, s: (w or e) and (n or s)),
    "half-crossover": _graph("red red red red", lambda *ports: sum(ports) >= 2),
    "red-end": _graph("red", always),
    "red-bend": _graph("red red", either),
    "junctions": _graph("blue red blue red", lambda a, b, c, d: (a or b) and (c or d)),
    "blue-bend": _graph("blue blue", either),
    "blue-end": _graph("blue", always),
}
_REPLACED = roles.on_each("vertices", "each is AND, OR, or replaced later", _unreplaced)
_SCHEME = SetScheme("graph", _ROLES, [_REPLACED, roles.planar(_can_be_drawn)])
GADGETS = GameGadgets(parse_ncl_piece, [_SCHEME])
