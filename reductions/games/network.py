"""A graph in normal form with its target cut off at the tail, as both games lay it out.

The game is over once the target is reversed, so its tail never gains from it. The target runs to a
FINAL site instead. A loop counts once whichever way it points, so it needs no gadget either.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from gadgetry.boards.games.ncl import Ncl
from gadgetry.gadgets.claims import combinations_of
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.machine import Reading
from gadgetry.gadgets.games.ncl_vertices import End, ends_by_vertex, kinds_of
from gadgetry.reductions.ncl.steps import Names, connected_to_target
from gadgetry.reductions.report import StructureError


class Site(NamedTuple):
    """A gadget's role, and for each port the end there, if any, and whether it points in."""

    role: str
    ends: tuple[End | None, ...]
    reading: Reading


@dataclass(frozen=True)
class VertexNetwork:
    links: Ncl  # the edges that have a gadget, between the sites
    sites: Mapping[str, Site]
    final: str

    @classmethod
    def of(cls, graph: Ncl) -> "VertexNetwork":
        final, target = Names(graph)("FINAL"), graph.target
        edges = {name: arc for name, arc in graph.edges.items() if arc.tail != arc.head}
        edges[target] = graph.edges[target]._replace(tail=final)
        links = connected_to_target(Ncl(edges, {**graph.minimum, final: 0}, target))
        kinds, ends, cut = kinds_of(graph), ends_by_vertex(graph), End(target, False)
        sites = {final: Site("final", (cut,), (0,))}
        for vertex in (vertex for vertex in links.minimum if vertex != final):
            linked = tuple(e if e.edge in links.edges and e != cut else None for e in ends[vertex])
            reading = tuple(int(end.is_head) for end in ends[vertex])
            sites[vertex] = Site(kinds[vertex].rpartition("-")[2], linked, reading)
        return cls(links, sites, final)

    def turns(self, flips: Sequence[str]) -> Iterator[tuple[End, End]]:
        """The end that each flip leaves and the one that it enters, up to the target's."""
        turned: set[str] = set()
        for name in filter(self.links.edges.__contains__, flips):
            leaving = End(name, name not in turned)
            yield leaving, leaving.other
            turned ^= {name}
            if name == self.links.target:
                return

    def flips_from(self, entered: Iterator[End]) -> list[str]:
        """An edge points to the end that it was last seen in."""
        turned: set[str] = set()
        flips = []
        for name, is_head in entered:
            if is_head == (name in turned) and self.links.target not in turned:
                turned ^= {name}
                flips.append(name)
        return flips


class Seen(NamedTuple):
    """A gadget as it is found on a board: for each port, the edge that it is joined to, if any."""

    gadget: GameGadget
    edges: Sequence[str | None]
    reading: Reading


def check_graph(graph: Ncl, final: str, seen: Mapping[str, Seen]) -> None:
    """The gadgets' claims, joined in this way, must allow just what the graph's vertices allow."""
    ends_at = ends_by_vertex(graph)
    for vertex, (gadget, edges, reading) in seen.items():
        machine = gadget.machine
        if machine is None:
            raise StructureError(f"{gadget.name} has no claim")
        if vertex == final:
            if list(edges) != [graph.target] or reading != (0,) or machine.ends != {(1,)}:
                raise StructureError("the level does not end just when the target is reversed")
        elif not any(
            _is_vertex(graph, vertex, ends, seen[vertex]) for ends in permutations(ends_at[vertex])
        ):
            raise StructureError(f"the gadget for {vertex} does not have its edges and its rule")
    if final not in seen:
        raise StructureError("there is no FINAL gadget")


def _is_vertex(graph: Ncl, vertex: str, ends: Sequence[End], seen: Seen) -> bool:
    arcs = [graph.edges[end.edge] for end in ends]
    expected = [
        None if arc.tail == arc.head or end == End(graph.target, False) else end.edge
        for end, arc in zip(ends, arcs, strict=True)
    ]
    if expected != list(seen.edges) or tuple(end.is_head for end in ends) != seen.reading:
        return False
    legal = {
        reading
        for reading in combinations_of(seen.gadget.fields)
        if sum(a.weight * x for a, x in zip(arcs, reading, strict=True)) >= graph.minimum[vertex]
    }
    return seen.gadget.machine is not None and seen.gadget.machine.states == legal
