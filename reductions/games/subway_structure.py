"""Checking that a Subway Shuffle board is exactly its gadgets and their track."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from gadgetry.boards.games.ncl import Ncl
from gadgetry.boards.games.subway_shuffle import SubwayShuffle
from gadgetry.gadgets.games.exploration import Exploration
from gadgetry.gadgets.games.machine import Reading
from gadgetry.gadgets.games.subway_piece import TRACK_COLOUR, SubwayPiece
from gadgetry.reductions.games.construction import check_placed
from gadgetry.reductions.games.network import Seen, check_graph
from gadgetry.reductions.report import StructureError


class PlacedPiece(NamedTuple):
    gadget: SubwayPiece
    nodes: Mapping[str, str]  # each node's name on the board
    start: int

    @property
    def ports(self) -> list[str]:
        return [self.nodes[port] for port, _ in self.gadget.fields]


def check_subway_structure(
    level: SubwayShuffle,
    graph: Ncl,
    final: str,
    sites: Mapping[str, PlacedPiece],
    edges: Mapping[str, PlacedPiece],
) -> str:
    everything = [*sites.values(), *edges.values()]
    _check_nodes(level, sites, edges)
    _check_track(level, everything)
    goals = [tuple(p.nodes[node] for node in p.gadget.goal) for p in everything if p.gadget.goal]
    if goals != [(level.tokens.special, level.target)] or not sites[final].gadget.goal:
        raise StructureError("the special token and its target are not those of FINAL")
    colours = dict(level.tokens.colours)
    for name, placed in edges.items():
        machine = placed.gadget.machine
        if machine is None or any(all(state) for state in machine.states):
            raise StructureError(f"{placed.gadget.name} may point both ways")
        if sorted(map(bool, _reading(name, placed, colours))) != [False, True]:
            raise StructureError(f"the edge {name} points nowhere")
    edge_at = {port: name for name, placed in edges.items() for port in placed.ports}
    seen = {}
    for vertex, placed in sites.items():
        joined = [edge_at.get(port) for port in placed.ports]
        seen[vertex] = Seen(placed.gadget, joined, _reading(vertex, placed, colours))
    check_graph(graph, final, seen)
    gadgets = dict.fromkeys(placed.gadget for placed in everything)
    check_placed((g, Exploration(h, g.machine)) for g in gadgets for h in g.harnesses())
    count = len(everything)
    return f"{count:,} gadgets of {len(gadgets)} kinds, all correct, joined as the graph is"


def _check_nodes(
    level: SubwayShuffle, sites: Mapping[str, PlacedPiece], edges: Mapping[str, PlacedPiece]
) -> None:
    """Check that gadgets share no node, except that each port of an edge is one of a vertex."""
    uses = Counter(node for p in (*sites.values(), *edges.values()) for node in p.nodes.values())
    owner = {port: vertex for vertex, placed in sites.items() for port in placed.ports}
    for name, placed in edges.items():
        if len({owner.get(port) for port in placed.ports} - {None}) != 2:
            raise StructureError(f"the edge {name} does not join two vertices")
        uses.subtract(placed.ports)
    port_uses = Counter(port for placed in edges.values() for port in placed.ports)
    if set(uses.values()) != {1} or max(port_uses.values()) > 1:
        raise StructureError("two gadgets overlap")
    if not uses.keys() <= set(level.nodes):
        raise StructureError("a gadget's node is missing")


def _check_track(level: SubwayShuffle, everything: list[PlacedPiece]) -> None:
    """Check that all else is purple, has the one hole, and touches gadgets only at entries."""
    inner = {(nodes[a], nodes[b], c) for gadget, nodes, _ in everything for a, b, c in gadget.edges}
    if not inner <= level.tracks:
        raise StructureError("a gadget's edge is missing")
    track = set(level.nodes).difference(node for p in everything for node in p.nodes.values())
    doors = {p.nodes[n] for p in everything for n in p.gadget.of_kind("entry")}
    doors |= {p.nodes[n] for p in everything for n in p.gadget.of_kind("cross")}
    for a, b, colour in level.tracks:
        is_track = colour == TRACK_COLOUR and {a, b} & track and {a, b} - track <= doors
        if not (is_track or (a, b, colour) in inner or (b, a, colour) in inner):
            raise StructureError(f"the edge from {a} to {b} belongs to no gadget, nor to the track")
    colours = dict(level.tokens.colours)
    if Counter(map(colours.get, track)) != Counter({None: 1, TRACK_COLOUR: len(track) - 1}):
        raise StructureError("the track does not have purple tokens and one hole")


def _reading(name: str, placed: PlacedPiece, colours: Mapping[str, str]) -> Reading:
    """What the ports show, if the tokens are those of a state that was checked."""
    gadget = placed.gadget
    on_board = {node: colours.get(own) for node, own in placed.nodes.items()}
    for state in filter(gadget.is_home, gadget.drawn.core):
        if gadget.tokens(state) == on_board:
            return gadget.drawn.views[state].reading or ()
    raise StructureError(f"the tokens of {name} are not a state of {gadget.name}")
