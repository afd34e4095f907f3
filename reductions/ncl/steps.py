"""Rewritings of a constraint graph, each with the maps between its flips and its source's."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import NamedTuple

from gadgetry.boards.games.ncl import Arc, Ncl
from gadgetry.gadgets.claims import combinations_of, with_value
from gadgetry.gadgets.games.ncl_roles import NclPiece
from gadgetry.gadgets.games.ncl_vertices import End, ends_by_vertex, vertex_at
from gadgetry.reductions.placing import flip_way, state_reading
from gadgetry.reductions.report import StructureError


class Names:
    """New names that nothing in a graph has."""

    def __init__(self, graph: Ncl) -> None:
        self._taken = {*graph.edges, *graph.minimum}

    def __call__(self, wanted: str) -> str:
        options = (f"{wanted}~{number}" if number > 1 else wanted for number in count(1))
        name = next(option for option in options if option not in self._taken)
        self._taken.add(name)
        return name


@dataclass(frozen=True, eq=False)
class Rewriting(ABC):
    name: str
    source: Ncl
    graph: Ncl

    @abstractmethod
    def lift(self, flips: Iterable[str]) -> list[str]: ...

    @abstractmethod
    def read_back(self, flips: Iterable[str]) -> list[str]: ...


@dataclass(frozen=True, eq=False)
class Trimming(Rewriting):
    """What is left keeps its names. Reversing a loop changes nothing, so that is not passed on."""

    def lift(self, flips: Iterable[str]) -> list[str]:
        edges = self.graph.edges
        return [name for name in flips if name in edges and edges[name].tail != edges[name].head]

    def read_back(self, flips: Iterable[str]) -> list[str]:
        return list(flips)


def loosened(source: Ncl) -> Ncl:
    """Give each edge at a vertex that needs no inflow a loose end of its own."""
    fresh, edges, minimum = Names(source), dict(source.edges), dict(source.minimum)
    for vertex, ends in ends_by_vertex(source).items():
        if minimum[vertex]:
            continue
        for end in ends[1:]:
            minimum[loose := fresh(vertex)] = 0
            edges[end.edge] = _moved(edges[end.edge], end, loose)
    return Ncl(edges, minimum, source.target)


def connected_to_target(graph: Ncl) -> Ncl:
    connected = set(graph.connected_edges())
    edges = {name: arc for name, arc in graph.edges.items() if name in connected}
    minimum = {vertex: graph.minimum[vertex] for arc in edges.values() for vertex in arc[:2]}
    return Ncl(edges, minimum, graph.target)


def _moved(arc: Arc, end: End, vertex: str) -> Arc:
    return arc._replace(head=vertex) if end.is_head else arc._replace(tail=vertex)


@dataclass(frozen=True, eq=False)
class Subdivision(Rewriting):
    """Edges are cut into pieces, at joints that need one piece in. The tail's keeps the name."""

    pieces: Mapping[str, Sequence[str]]

    def joints(self, edge: str) -> list[str]:
        return [self.graph.edges[piece].head for piece in self.pieces[edge][:-1]]

    def lift(self, flips: Iterable[str]) -> list[str]:
        turned: set[str] = set()
        lifted: list[str] = []
        for name in flips:
            lifted += self.pieces.get(name, [name])[:: 1 if name in turned else -1]
            turned ^= {name}
        return lifted

    def read_back(self, flips: Iterable[str]) -> list[str]:
        """An edge points to the end that last had a piece pointing in."""
        head_of = {pieces[-1]: name for name, pieces in self.pieces.items()}
        turned_pieces: set[str] = set()
        turned: set[str] = set()
        read = []
        for piece in flips:
            turned_pieces ^= {piece}
            if piece in self.source.edges and piece not in self.pieces:
                read.append(piece)
            elif piece in self.pieces and piece in turned_pieces and piece not in turned:
                read.append(piece)
                turned.add(piece)
            elif piece not in turned_pieces and head_of.get(piece) in turned:
                read.append(head_of[piece])
                turned.remove(head_of[piece])
        return read


def subdivide(name: str, source: Ncl, weights: Mapping[str, Sequence[int]]) -> Subdivision:
    """Cut edges into pieces, whose ``weights`` are given from tail to head."""
    fresh, edges, minimum = Names(source), dict(source.edges), dict(source.minimum)
    pieces = {}
    for edge, wanted in weights.items():
        tail, head, _ = source.edges[edge]
        joints = [fresh(f"{edge}+{number}") for number in range(1, len(wanted))]
        minimum.update(zip(joints, map(min, pairwise(wanted)), strict=True))
        pieces[edge] = [edge, *(fresh(f"{edge}.{n}") for n in range(2, len(wanted) + 1))]
        ends = pairwise([tail, *joints, head])
        for piece, (a, b), weight in zip(pieces[edge], ends, wanted, strict=True):
            edges[piece] = Arc(a, b, weight)
    return Subdivision(name, source, Ncl(edges, minimum, source.target), pieces)


class Patch(NamedTuple):
    """A gadget in place of the vertices at these ends, which are in the order of its ports."""

    gadget: NclPiece
    ends: Sequence[End]


@dataclass(frozen=True, eq=False)
class Substitution(Rewriting):
    patches: Sequence[Patch]
    starts: Sequence[int]
    inner_names: Sequence[Mapping[str, str]]

    def lift(self, flips: Iterable[str]) -> list[str]:
        places = {}
        for index, patch in enumerate(self.patches):
            places.update({end: (index, port) for port, end in enumerate(patch.ends)})
        states, turned = list(self.starts), set[str]()
        lifted: list[str] = []
        for name in flips:
            leaving = End(name, name not in turned)
            for end in filter(places.__contains__, (leaving, leaving.other)):
                (index, port), value = places[end], int(end != leaving)
                gadget, state = self.patches[index].gadget, states[index]
                wanted = with_value(gadget.drawn.views[state].reading or (), port, value)
                *inner, (_, states[index]) = flip_way(gadget, gadget.drawn, state, wanted)
                lifted += [self.inner_names[index][move] for move, _ in inner]
            lifted.append(name)
            turned ^= {name}
        return lifted

    def read_back(self, flips: Iterable[str]) -> list[str]:
        return [name for name in flips if name in self.source.edges]

    def check_structure(self) -> None:
        """Check that each gadget claims just what the vertices that it stands for allow."""
        source, ends_at = self.source, ends_by_vertex(self.source)
        for gadget, ends in self.patches:
            vertices = {vertex_at(source, end) for end in ends}
            legal = set()
            for reading in combinations_of(gadget.fields):
                inward = {end for end, value in zip(ends, reading, strict=True) if value}
                inflow = {end: source.edges[end.edge].weight for end in inward}
                got = {v: sum(inflow.get(end, 0) for end in ends_at[v]) for v in vertices}
                if all(got[vertex] >= source.minimum[vertex] for vertex in vertices):
                    legal.add(reading)
            is_whole = sorted(ends) == sorted(end for vertex in vertices for end in ends_at[vertex])
            if not is_whole or gadget.machine is None or gadget.machine.states != legal:
                raise StructureError(f"{gadget.name} does not stand for the vertex {min(vertices)}")


def substitute(name: str, source: Ncl, patches: Sequence[Patch]) -> Substitution:
    fresh, edges, minimum = Names(source), dict(source.edges), dict(source.minimum)
    starts, inner_names = [], []
    for gadget, ends in patches:
        ports, inside = [port for port, _ in gadget.fields], gadget.graph
        prefix = vertex_at(source, ends[0])
        vertices = {v: fresh(f"{prefix}.{v}") for v in inside.minimum if v not in ports}
        minimum.update((new, inside.minimum[old]) for old, new in vertices.items())
        for port, end in zip(ports, ends, strict=True):
            minimum.pop(vertex_at(source, end), None)
            (inner,) = set(inside.edges[port][:2]) - {port}
            edges[end.edge] = _moved(edges[end.edge], end, vertices[inner])
        starts.append(state_reading(gadget, gadget.drawn, tuple(int(end.is_head) for end in ends)))
        turned = gadget.drawn.states[starts[-1]]
        inner_names.append({e: fresh(f"{prefix}.{e}") for e in inside.edges if e not in ports})
        for old, new in inner_names[-1].items():
            tail, head, weight = inside.arc(turned, old)
            edges[new] = Arc(vertices[tail], vertices[head], weight)
    graph = Ncl(edges, minimum, source.target)
    return Substitution(name, source, graph, patches, starts, inner_names)
