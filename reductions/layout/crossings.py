"""A drawing with few crossings: a maximal planar subgraph, and the rest by shortest ways."""

from collections.abc import Sequence
from itertools import count, pairwise

import networkx as nx

from gadgetry.reductions.layout.faces import embedding_of, faces_of

Edge = tuple[int, int]


class TooManyCrossings(Exception):
    pass


def find_crossings(edges: Sequence[Edge], limit: int) -> dict[Edge, list[int]]:
    """For each edge, the crossings on it from tail to head. Each crossing is on two edges."""
    planar, left_over = _planar_subgraph(edges, limit)
    embedding = embedding_of(planar.edges)
    routes = {edge: list(edge) for edge in edges}
    owner = {frozenset(edge): edge for edge in edges}
    first_name = max(planar, default=0) + 1
    names = count(first_name)
    for edge in left_over:
        at, target = edge
        start, crossed, end = _way_between(embedding, at, target)
        before = start[1]
        for near, far in crossed:
            crossing = next(names)
            if crossing - first_name >= limit:
                raise TooManyCrossings
            split = owner[frozenset((near, far))]
            route = routes[split]
            route.insert(max(route.index(near), route.index(far)), crossing)
            owner[frozenset((near, crossing))] = owner[frozenset((far, crossing))] = split
            _subdivide(embedding, near, far, crossing)
            _join(embedding, (at, before), (crossing, far))
            routes[edge].insert(-1, crossing)
            at, before = crossing, near
        _join(embedding, (at, before), end)
        owner.update(dict.fromkeys(map(frozenset, pairwise(routes[edge])), edge))
    return {edge: route[1:-1] for edge, route in routes.items() if len(route) > 2}


def _planar_subgraph(edges: Sequence[Edge], limit: int) -> tuple["nx.Graph[int]", list[Edge]]:
    """Add edges greedily, whole batches at a time, so that few planarity tests are needed."""
    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(node for edge in edges for node in edge)
    if len(edges) - 3 * len(graph) > limit:
        raise TooManyCrossings
    left_over: list[Edge] = []
    batches = [edges]
    while batches:
        batch = batches.pop()
        graph.add_edges_from(batch)
        if nx.is_planar(graph):
            continue
        graph.remove_edges_from(batch)
        if len(batch) > 1:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
            continue
        left_over += batch
        if len(left_over) > limit:
            raise TooManyCrossings
    return graph, left_over


def _way_between(
    embedding: "nx.PlanarEmbedding[int]", source: int, target: int
) -> tuple[Edge, list[Edge], Edge]:
    """The half-edges to cross, between one from each end that borders the first and last face."""
    faces = faces_of(embedding)
    face_of = {half: index for index, face in enumerate(faces) for half in face}
    dual: nx.DiGraph[int | str] = nx.DiGraph()
    for (tail, head), face in face_of.items():
        dual.add_edge(face, face_of[head, tail], half=(tail, head))
        if tail == source:
            dual.add_edge("source", face, half=(tail, head))
        if tail == target:
            dual.add_edge(face, "target", half=(tail, head))
    way = nx.shortest_path(dual, "source", "target")
    start, *crossed, end = (dual.edges[step]["half"] for step in pairwise(way))
    return start, crossed, end


def _subdivide(embedding: "nx.PlanarEmbedding[int]", near: int, far: int, middle: int) -> None:
    embedding.add_half_edge(near, middle, cw=far)
    embedding.add_half_edge(far, middle, cw=near)
    embedding.add_half_edge(middle, near)
    embedding.add_half_edge(middle, far, cw=near)
    embedding.remove_edge(near, far)


def _join(embedding: "nx.PlanarEmbedding[int]", one: Edge, other: Edge) -> None:
    """Join the tails of two half-edges through the face that both border."""
    embedding.add_half_edge(one[0], other[0], ccw=one[1])
    embedding.add_half_edge(other[0], one[0], ccw=other[1])
