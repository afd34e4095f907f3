"""The gadgets that bring a constraint graph into its normal form."""

import networkx as nx

from gadgetry.gadgets.games import roles
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.kind import GameGadgets
from gadgetry.gadgets.games.ncl_piece import NclPiece, parse_ncl_piece
from gadgetry.gadgets.games.ncl_vertices import kinds_of
from gadgetry.gadgets.games.roles import Role, Rule, Scheme, always, either, freely, never
from gadgetry.support.errors import InputError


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
_SCHEME = Scheme("graph", _ROLES, [_REPLACED, roles.planar(_can_be_drawn)])
GADGETS = GameGadgets(parse_ncl_piece, [_SCHEME])
