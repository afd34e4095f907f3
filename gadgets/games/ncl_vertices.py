"""The kinds of vertex in a constraint graph that can be reduced."""

from typing import NamedTuple

from gadgetry.boards.games.ncl import Ncl
from gadgetry.support.errors import InputError, quoted, shortened

RED, BLUE = 1, 2
# By the weights of the edges and the minimum inflow. Others than AND and OR are named after the
# gadget that stands for them.
_KINDS: dict[tuple[tuple[int, ...], int], str] = {
    ((RED, RED, BLUE), 2): "and",
    **{((BLUE, BLUE, BLUE), needed): "or" for needed in (1, 2)},
    **{((BLUE, BLUE), needed): "blue-bend" for needed in (1, 2)},
    ((RED, RED), 1): "red-bend",
    ((RED, BLUE), 1): "junctions",
    ((RED, RED, RED, RED), 2): "half-crossover",
    ((BLUE,), 0): "blue-end",
    ((RED,), 0): "red-end",
}


class End(NamedTuple):
    """One end of an edge. At the start, the edge points in at its head."""

    edge: str
    is_head: bool

    @property
    def other(self) -> "End":
        return End(self.edge, not self.is_head)


def vertex_at(graph: Ncl, end: End) -> str:
    return graph.edges[end.edge].head if end.is_head else graph.edges[end.edge].tail


def ends_by_vertex(graph: Ncl) -> dict[str, list[End]]:
    """List each vertex's ends of edges, the blue ones first. A loop gives two."""
    found: dict[str, list[End]] = {vertex: [] for vertex in graph.minimum}
    for name in sorted(graph.edges, key=lambda name: -graph.edges[name].weight):
        for end in (End(name, False), End(name, True)):
            found[vertex_at(graph, end)].append(end)
    return found


def kinds_of(graph: Ncl) -> dict[str, str]:
    kinds = {}
    for vertex, ends in ends_by_vertex(graph).items():
        weights = tuple(sorted(graph.edges[end.edge].weight for end in ends))
        if (weights, graph.minimum[vertex]) not in _KINDS:
            raise InputError(
                f"the vertex {quoted(vertex)} has edges of weight"
                f" {shortened(', '.join(map(str, weights)))} and needs an inflow of"
                f" {graph.minimum[vertex]}; only AND, OR, loose ends, red-blue junctions, bends"
                " and half-crossovers can be reduced"
            )
        kinds[vertex] = _KINDS[weights, graph.minimum[vertex]]
    return kinds
