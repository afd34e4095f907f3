"""Steps from a constraint graph to a planar one of AND and OR vertices. None of them solves it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count, pairwise

import networkx as nx

from gadgetry.boards.games.ncl import Arc, Ncl
from gadgetry.gadgets.games.ncl_roles import NclPiece
from gadgetry.gadgets.games.ncl_vertices import BLUE, RED, End, ends_by_vertex, kinds_of, vertex_at
from gadgetry.gadgets.games.roles import GameSet
from gadgetry.reductions.layout.crossings import TooManyCrossings, find_crossings
from gadgetry.reductions.ncl import steps
from gadgetry.reductions.ncl.plane import Plane
from gadgetry.reductions.ncl.steps import Patch, Rewriting, Trimming, subdivide, substitute
from gadgetry.support.errors import InputError
from gadgetry.support.limits import MAX_GRAPH_EDGES, refuse_above

MOST_CROSSINGS = 100


def normal_form(source: Ncl, gadgets: GameSet, kept: Collection[str] = ()) -> Iterator[Rewriting]:
    """Yield the steps that change something. Vertices of the ``kept`` kinds are not replaced."""
    graph = steps.loosened(source)
    kinds_of(graph)
    tail, head, _ = source.edges[source.target]
    if tail == head:  # a loop can always be reversed, and so can an edge with two loose ends
        edges = {source.target: Arc("tail", "head", BLUE)}
        graph = Ncl(edges, {"tail": 0, "head": 0}, source.target)
    graph = steps.connected_to_target(graph)
    refuse_above(MAX_GRAPH_EDGES, len(graph.edges), "edges in the graph")
    yield Trimming("the target's component", source, graph)
    order = ("half-crossover", "red-end", "red-bend", "junctions", "blue-bend", "blue-end")
    for kind in ("crossover", *(kind for kind in order if kind not in kept)):
        replacer = {"crossover": _uncross, "junctions": _pair_junctions}.get(kind, _replace)
        for step in replacer(graph, gadgets.of(kind, NclPiece)):
            yield step
            graph = step.graph
    if strays := [v for v, kind in kinds_of(graph).items() if kind not in ("and", "or", *kept)]:
        raise InputError(f"the gadgets leave the vertex {strays[0]}, which is neither AND nor OR")


def _vertices(graph: Ncl, kind: str) -> list[str]:
    return [vertex for vertex, other in kinds_of(graph).items() if other == kind]


def _replace(graph: Ncl, gadget: NclPiece) -> Iterator[Rewriting]:
    plane = Plane(graph)
    if patches := [Patch(gadget, plane.clockwise(v)) for v in _vertices(graph, gadget.role)]:
        yield substitute(f"{gadget.role}s", graph, patches)


def _crossings(graph: Ncl) -> dict[str, list[int]]:
    """The crossings on each edge, from its tail. A middle node keeps parallel edges apart."""
    number = {vertex: index for index, vertex in enumerate(graph.minimum)}
    middles = count(len(number))
    links = {
        name: list(pairwise((number[tail], next(middles), number[head])))
        for name, (tail, head, _) in graph.edges.items()
        if tail != head
    }
    try:
        found = find_crossings(list(chain(*links.values())), MOST_CROSSINGS)
    except TooManyCrossings:
        raise InputError(f"too large: the graph needs over {MOST_CROSSINGS} crossings") from None
    along = {edge: [x for link in links[edge] for x in found.get(link, ())] for edge in links}
    return {name: crossings for name, crossings in along.items() if crossings}


def _uncross(graph: Ncl, gadget: NclPiece) -> Iterator[Rewriting]:
    """Replace each crossing by a bend on both edges, and then the two bends by a crossover."""
    if not (crossings := _crossings(graph)):
        return
    reds = {name: [RED] if graph.edges[name].weight == RED else [] for name in crossings}
    weights = {e: [*reds[e], *[BLUE] * (len(crossings[e]) + 1), *reds[e]] for e in crossings}
    yield (cut := subdivide("cuts at crossings", graph, weights))
    ends, bends = ends_by_vertex(cut.graph), defaultdict(list)
    for name, along in crossings.items():
        for crossing, joint in zip(along, cut.joints(name)[len(reds[name]) :], strict=False):
            bends[crossing].append(ends[joint])
    patches = [Patch(gadget, [a[0], b[0], a[1], b[1]]) for a, b in bends.values()]
    yield substitute("crossovers", cut.graph, patches)


def _pair_junctions(graph: Ncl, gadget: NclPiece) -> Iterator[Rewriting]:
    """Red edges form cycles in an AND/OR graph, so junctions go in pairs, joined through a face."""
    ends = ends_by_vertex(graph)
    if not (junctions := _vertices(graph, "junctions")):
        return
    plane = Plane(graph)
    corners, crossed = _even_faces(plane, [ends[vertex] for vertex in junctions])
    # For each end that a face's walk leaves by: the junctions that face that way there.
    waiting = defaultdict(list, {end: [vertex_at(graph, end)] for end in corners})
    if crossed:
        weights = {name: graph.edges[name].weight for name in crossed}
        cuts = {name: [weight, RED + BLUE - weight, weight] for name, weight in weights.items()}
        yield (cut := subdivide("cuts to pair junctions", graph, cuts))
        for name in crossed:
            for is_head, joint in zip((False, True), cut.joints(name), strict=True):
                waiting[End(name, is_head)].append(joint)
        graph, ends = cut.graph, ends_by_vertex(cut.graph)
    in_order = [vertex for face in plane.faces for end in face for vertex in waiting[end]]
    pairs = zip(in_order[::2], in_order[1::2], strict=True)
    yield substitute("junctions", graph, [Patch(gadget, ends[a] + ends[b]) for a, b in pairs])


def _even_faces(plane: Plane, junctions: Sequence[Sequence[End]]) -> tuple[list[End], list[str]]:
    """A corner for each junction, and edges that get two more, so that every face is even."""
    face, corners = plane.face_after, [ends[0] for ends in junctions]
    dual: nx.Graph[int] = nx.Graph()
    for name in plane.graph.edges:
        dual.add_edge(face[End(name, False)], face[End(name, True)], weight=1, link=name)
    for index, (blue, red) in enumerate(junctions):
        dual.add_edge(face[blue], face[red], weight=0, link=index)
    is_odd = [False] * len(plane.faces)
    for end in corners:
        is_odd[face[end]] ^= True
    crossed = []
    for parent, child in reversed(list(nx.bfs_edges(nx.minimum_spanning_tree(dual), 0))):
        if is_odd[child]:
            is_odd[parent] ^= True
            if isinstance(link := dual.edges[parent, child]["link"], str):
                crossed.append(link)
            else:
                corners[link] = junctions[link][1]
    return corners, crossed
