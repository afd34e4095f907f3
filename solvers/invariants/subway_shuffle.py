"""Cutting a Subway Shuffle level into regions, with hints of where its gadgets lie.

A vertex and an edge share one node, a port. Each such pair is a region, since the hole can stray
from one into the other. A counter for each port says whether the hole came in from the edge, and
a visible one for each edge says whether its token has left the port where it began.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from gadgetry.boards.games.subway_shuffle import EMPTY, SPECIAL, SubwayShuffle
from gadgetry.encoders.games.actions import Action
from gadgetry.encoders.games.subway_actions import token_kinds
from gadgetry.solvers.invariants.abstraction import (
    Abstraction,
    Effect,
    InvariantBuilder,
    Region,
    Update,
    effect_of,
)
from gadgetry.solvers.verdict import Undecided

_MOST_NODES_WITHOUT_HINTS = 60


class EdgeHint(NamedTuple):
    """A token of this colour leaves the ``head`` port when the edge is reversed."""

    nodes: frozenset[str]
    head: str
    colour: str


class Hints(NamedTuple):
    vertices: Sequence[frozenset[str]]
    edges: Sequence[EdgeHint] = ()


def subway_abstraction(level: SubwayShuffle, hints: Hints | None = None) -> Abstraction:
    """Cut a level into regions. With no hints, the whole level is one."""
    if hints is None and len(level.nodes) > _MOST_NODES_WITHOUT_HINTS:
        raise Undecided("a large Subway Shuffle level gets an invariant only from its reduction")
    vertices, edges = hints or Hints([frozenset(level.nodes)])
    kinds = token_kinds(level)
    number = {fact: index for index, fact in enumerate(product(level.nodes, [EMPTY, *kinds]))}
    slides = {
        (source, goal, kind): Action(
            needs := (number[source, kind], number[goal, EMPTY]),
            (),
            (number[goal, kind], number[source, EMPTY]),
            needs,
            (),
        )
        for source, goal, colour in sorted(level.tracks)
        for kind in kinds
        if kinds[kind][0] == colour and source != goal
    }
    vertex_at = {node: vertex for vertex in vertices for node in vertex}
    edge_at = {n: index for index, edge in enumerate(edges) for n in edge.nodes if n in vertex_at}
    entered = {port: counter for counter, port in enumerate(sorted(edge_at), len(edges))}
    updates = defaultdict[Effect, list[Update]](list)
    for (source, goal, kind), action in slides.items():
        for port, other, has_left in ((source, goal, 1), (goal, source, 0)):
            if port in edge_at and other in (edge := edges[edge_at[port]]).nodes:
                updates[effect_of(action)].append(Update(entered[port], "set", has_left))
                if (port, kind) == (edge.head, edge.colour):
                    updates[effect_of(action)].append(Update(edge_at[port], "set", has_left))

    def region(nodes: frozenset[str], directions: Iterable[int]) -> Region:
        facts = frozenset(number[fact] for fact in product(nodes, [EMPTY, *kinds]))
        ports = (entered[node] for node in nodes if node in entered)
        return Region(facts, tuple(sorted({*directions, *ports})))

    regions = []
    for vertex in vertices:
        own = sorted({edge_at[node] for node in vertex if node in edge_at})
        regions += [region(vertex, own), *(region(vertex | edges[x].nodes, [x]) for x in own)]
    start = {number[node, kind] for kind in kinds for node in kinds[kind][1]}
    holes = set(level.nodes).difference(dict(level.tokens.colours))
    is_hole = [kind == EMPTY and len(holes) == 1 for _, kind in number]
    return Abstraction(
        start=start.union(number[node, EMPTY] for node in holes),
        actions=list(slides.values()),
        names=[-1 if is_hole[fact] else fact for fact in number.values()],
        mutexes=[frozenset()] * len(number),
        wanted={number[level.target, SPECIAL]},
        unwanted=set(),
        regions=regions,
        updates=updates,
        visible=set(range(len(edges))),
        described={"facts": list(number)},
    )


BUILDER = InvariantBuilder(subway_abstraction)
