"""NCL to Subway Shuffle: one hole visits every gadget, along a purple track."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import networkx as nx

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.ncl import Ncl
from gadgetry.boards.games.subway_shuffle import SubwayShuffle, Tokens
from gadgetry.boards.grid import Grid
from gadgetry.boards.painting import Tint
from gadgetry.gadgets.claims import with_value
from gadgetry.gadgets.games.exploration import Way
from gadgetry.gadgets.games.machine import Reading
from gadgetry.gadgets.games.ncl_vertices import End, vertex_at
from gadgetry.gadgets.games.roles import GameSet
from gadgetry.gadgets.games.subway_piece import BEYOND, IN, LOCKED, TRACK_COLOUR, SubwayPiece
from gadgetry.reductions.games.construction import OTHER_TINT, TINTS, GameBoard, GameScheme
from gadgetry.reductions.games.network import Site, VertexNetwork
from gadgetry.reductions.games.subway_structure import PlacedPiece, check_subway_structure
from gadgetry.reductions.layout.straight import draw_straight
from gadgetry.reductions.ncl.plane import Plane
from gadgetry.reductions.placing import ending_way, flip_way, state_reading
from gadgetry.reductions.report import LiftError
from gadgetry.solvers.invariants.subway_shuffle import EdgeHint, Hints
from gadgetry.support.errors import InputError

_EDGE_TINT = "#5c9e8f"


class Crossing(NamedTuple):
    """How the track gets into a face: from this other face, across this edge."""

    parent: int
    edge: str


def _track(face: int) -> str:
    return f"T{face}"


def _start(gadget: SubwayPiece, reading: Reading) -> int:
    return state_reading(gadget, gadget.drawn, reading, gadget.is_home)


class NclSubway(GameBoard[Sequence[str]]):
    def __init__(self, graph: Ncl, gadgets: GameSet) -> None:
        self._graph, self._network = graph, (network := VertexNetwork.of(graph))
        self._plane = Plane(network.links)
        self._root = self._plane.face_after[End(graph.target, False)]
        self._crossings = self._span_faces()
        self._faces: dict[str, int] = {}  # the face of each node that is joined to the track
        self._port_nodes: dict[End, str] = {}
        self._sites = {
            vertex: self._place_site(vertex, site, gadgets.of(site.role, SubwayPiece))
            for vertex, site in network.sites.items()
        }
        entered = {edge: face for face, (_, edge) in self._crossings.items()}
        self._edges = {
            name: self._place_edge(name, entered.get(name), gadgets) for name in network.links.edges
        }
        self.gadget_count = len(self._sites) + len(self._edges)
        self.level = self._assemble()

    def _span_faces(self) -> dict[int, Crossing]:
        face = self._plane.face_after
        dual: nx.Graph[int] = nx.Graph()
        for name in self._network.links.edges:
            dual.add_edge(face[End(name, False)], face[End(name, True)], name=name)
        tree = nx.bfs_edges(dual, self._root)
        return {child: Crossing(face, dual.edges[face, child]["name"]) for face, child in tree}

    def _place_site(self, vertex: str, site: Site, gadget: SubwayPiece) -> PlacedPiece:
        nodes = {node: f"v:{vertex}:{node}" for node in gadget.colours}
        end_at = {port: end for (port, _), end in zip(gadget.fields, site.ends, strict=True) if end}
        self._port_nodes.update((end, nodes[port]) for port, end in end_at.items())
        if gadget.ring is None:
            raise InputError(f"the gadget {gadget.name} cannot be drawn without crossings")
        around, ring = self._plane.clockwise(vertex), gadget.ring
        ports = [end_at[port] for port in ring if port in end_at]
        first = ports.index(around[0])
        if ports[first:] + ports[:first] != around:  # then its mirror image fits
            ring, ports = ring[::-1], ports[::-1]
        before = ports[-1]
        for port in ring:
            before = end_at.get(port, before)
            if gadget.kinds[port] == "entry":
                self._faces[nodes[port]] = self._plane.face_after[before]
        return PlacedPiece(gadget, nodes, _start(gadget, site.reading))

    def _place_edge(self, name: str, beyond: int | None, gadgets: GameSet) -> PlacedPiece:
        gadget = gadgets.of("edge" if beyond is None else "crossable", SubwayPiece)
        nodes = {node: f"e:{name}:{node}" for node in gadget.colours}
        for (port, _), is_head in zip(gadget.fields, (True, False), strict=True):
            nodes[port] = self._port_nodes[End(name, is_head)]
        (entry,) = gadget.of_kind("entry")
        self._faces[nodes[entry]] = self._plane.face_after[End(name, True)]
        if beyond is not None:
            self._faces[nodes[entry]] = self._crossings[beyond].parent
            self._faces[nodes[gadget.of_kind("cross")[0]]] = beyond
        return PlacedPiece(gadget, nodes, _start(gadget, (1, 0)))

    def _assemble(self) -> SubwayShuffle:
        edges = [(_track(face), node, TRACK_COLOUR) for node, face in self._faces.items()]
        colours = {_track(face): TRACK_COLOUR for face in self._crossings}
        # Vertices come last, as they say which ports are locked.
        for gadget, nodes, start in (*self._edges.values(), *self._sites.values()):
            edges += [(nodes[a], nodes[b], colour) for a, b, colour in gadget.edges]
            colours.update((nodes[node], colour) for node, colour in gadget.tokens(start).items())
        final = self._sites[self._network.final]
        special, target = (final.nodes[node] for node in final.gadget.goal or ())
        pairs = [edge[:2] for edge in edges]
        positions = draw_straight(pairs) if nx.is_planar(nx.Graph(pairs)) else {}
        tokens = Tokens(frozenset(colours.items()), special)
        return SubwayShuffle(tuple(edges), tokens, target, positions)

    def lift(self, witness: Sequence[str]) -> list[str]:
        hole = _Hole(self._root, self._crossings, self._faces, self._edges)
        states = {vertex: placed.start for vertex, placed in self._sites.items()}
        for turn in self._network.turns(witness):
            for value, end in enumerate(turn):
                vertex = vertex_at(self._network.links, end)
                gadget, state = self._sites[vertex].gadget, states[vertex]
                port = self._network.sites[vertex].ends.index(end)
                wanted = with_value(gadget.drawn.views[state].reading or (), port, value)
                way = flip_way(gadget, gadget.drawn, state, wanted, gadget.is_home)
                hole.visit(self._sites[vertex], way)
                states[vertex] = way[-1][1]
            hole.reverse(turn[1])
        final = self._sites[self._network.final]
        hole.visit(final, ending_way(final.gadget, final.gadget.drawn, states[self._network.final]))
        return [f"{after} {before}" for before, after in pairwise(hole.path)]

    def read_back(self, moves: Sequence[str]) -> Sequence[str]:
        assert isinstance(self.level, SubwayShuffle)
        colours = dict(self.level.tokens.colours)
        end_at = {node: end for end, node in self._port_nodes.items()}
        tracks = set(map(_track, range(len(self._plane.faces))))

        def entered() -> Iterator[End]:
            """Yield the ends that point in, each time that the hole is back on the track."""
            touched: dict[str, None] = {}
            for source, goal in map(str.split, moves):
                colours[goal], touched[goal] = colours.pop(source), None
                if source in tracks:
                    ports = (node for node in touched if node in end_at)
                    yield from (end_at[port] for port in ports if colours[port] in (IN, LOCKED))
                    touched.clear()

        return self._network.flips_from(entered())

    def check_structure(self, level: Game[Any], solver: str) -> str:
        assert isinstance(level, SubwayShuffle)
        final = self._network.final
        return check_subway_structure(level, self._graph, final, self._sites, self._edges)

    def hints(self) -> Hints:
        assert isinstance(self.level, SubwayShuffle)
        colours, vertices, edges = dict(self.level.tokens.colours), [], []
        for placed in (*self._sites.values(), *self._edges.values()):
            for part, names in placed.gadget.smallest_parts(placed.nodes):
                nodes = frozenset(names.values())
                if ends := [names[port] for port in part.of_kind("end")]:
                    head = next((end for end in ends if colours[end] in (IN, LOCKED)), ends[0])
                    edges.append(EdgeHint(nodes, head, IN))
                else:
                    vertices.append(nodes)
        return Hints(vertices, edges)

    def tints(self) -> list[Tint]:
        """A square round each of a gadget's nodes, and a vertex's role at the first."""
        assert isinstance(self.level, SubwayShuffle)
        points, tints = self.level.points, []
        shared = set(self._port_nodes.values())
        for placed in (*self._edges.values(), *self._sites.values()):
            role, is_edge = placed.gadget.role, "end" in placed.gadget.kinds.values()
            colour = _EDGE_TINT if is_edge else TINTS.get(role, OTHER_TINT)
            own = [points[n] for n in placed.nodes.values() if not (is_edge and n in shared)]
            tints += [Tint((y - 1, x - 1), Grid(2, 2), colour, meaning=role) for x, y in own]
            if not is_edge:
                tints.append(Tint((own[0][1] + 1, own[0][0] - 1), Grid(0, 0), colour, role))
        return tints


class _Hole:
    """The empty node's way through the board."""

    def __init__(
        self,
        root: int,
        crossings: Mapping[int, Crossing],
        faces: Mapping[str, int],
        edges: Mapping[str, PlacedPiece],
    ) -> None:
        self.path = [_track(root)]
        self._crossings, self._faces, self._edges = crossings, faces, edges
        self._states = {name: placed.start for name, placed in edges.items()}
        # For each face that it has crossed into, from the root on: the way back.
        self._returns: dict[int, list[str]] = {}

    def _go_to(self, face: int) -> None:
        chain = []
        while face in self._crossings:
            chain.append(face)
            face = self._crossings[face].parent
        while self._returns and next(reversed(self._returns)) not in chain:
            self.path += self._returns.popitem()[1]
        for face in reversed([face for face in chain if face not in self._returns]):
            name = self._crossings[face].edge
            gadget, nodes, _ = self._edges[name]
            way = gadget.way_across(gadget.drawn, self._states[name])
            if way is None:
                raise LiftError(f"the hole cannot cross {gadget.name}")
            names = {**nodes, BEYOND: _track(face)}
            steps = [self.path[-1], *(names[move.split()[0]] for move, _ in way)]
            self._returns[face] = steps[-2::-1]
            self.path += steps[1:]

    def visit(self, placed: PlacedPiece, way: Way) -> None:
        """Make a gadget's own moves, and leave out those of its surroundings."""
        face, doors = None, placed.gadget.doors
        for node in (move.split()[0] for move, _ in way):
            if face is None and node in doors:
                self._go_to(face := self._faces[placed.nodes[node]])
            if face is None:
                continue
            if node in placed.nodes:
                self.path.append(placed.nodes[node])
            elif node in doors.values():
                self.path.append(_track(face))
                face = None
            else:
                raise LiftError(f"the hole leaves {placed.gadget.name} by a port")

    def reverse(self, entering: End) -> None:
        placed, state = self._edges[entering.edge], self._states[entering.edge]
        wanted = (int(entering.is_head), int(not entering.is_head))
        way = flip_way(placed.gadget, placed.gadget.drawn, state, wanted, placed.gadget.is_home)
        self.visit(placed, way)
        self._states[entering.edge] = way[-1][1]


CONSTRUCTION = GameScheme(NclSubway)
