"""Seeded AND/OR graphs whose target depends on a long chain of other edges."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations
from random import Random

from gadgetry.boards.games.ncl import Ncl
from gadgetry.reductions.generators.random_graph import random_graph
from gadgetry.reductions.sources.flips import find_flips
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.engines.outcome import Limits
from gadgetry.solvers.playing import play
from gadgetry.solvers.verdict import Undecided

_GRAPHS_FOR_A_ROUND = 200
_TARGETS_FOR_A_ROUND = 400


def _depths(graph: Ncl) -> dict[str, int]:
    """The rounds of flips until each edge can turn, if a turned edge still counted at both ends.

    This is a lower bound on a solution's length. An edge that is left out can never turn.
    """
    depths: dict[str, int] = {}

    def can_turn(name: str) -> bool:
        head = graph.edges[name].head
        others = (x for x in graph.incident[head] if x != name)
        inflow = sum(
            graph.edges[x].weight for x in others if x in depths or graph.edges[x].head == head
        )
        return inflow >= graph.minimum[head]

    depth = 0
    while turning := [name for name in graph.edges if name not in depths and can_turn(name)]:
        depth += 1
        depths.update(dict.fromkeys(turning, depth))
    return depths


def _can_point_back(graph: Ncl, target: str) -> bool:
    """Whether the edge is reversed in some legal orientation, reachable or not."""
    is_reversed = {name: variable for variable, name in enumerate(graph.edges, 1)}
    clauses = [[is_reversed[target]]]
    for vertex, names in graph.incident.items():
        arcs = {name: graph.edges[name] for name in names}
        inward = {
            n: is_reversed[n] if arc.tail == vertex else -is_reversed[n] for n, arc in arcs.items()
        }
        for group in chain(*(combinations(names, size) for size in (2, 3))):
            if (
                sum(arcs[name].weight for name in names if name not in group)
                < graph.minimum[vertex]
            ):
                clauses.append([inward[name] for name in group])
    with open_backend(recorded=False) as backend:
        backend.add(clauses)
        return backend.solve() is not None


def deep_answer(graph: Ncl) -> str:
    with suppress(Undecided):
        list(play(graph, "invariant", Limits()))
        return "no"
    return "no" if find_flips(graph, DEFAULT_SOLVER) is None else "yes"


def deep_graphs(rng: Random, size: int) -> Iterator[Ncl]:
    """Each round draws many graphs, and gives their deepest legal targets first."""
    while True:
        graphs = [random_graph(rng, size) for _ in range(_GRAPHS_FOR_A_ROUND)]
        targets = [
            (depth, graph, name) for graph in graphs for name, depth in _depths(graph).items()
        ]
        targets.sort(key=lambda target: -target[0])
        for _, graph, name in targets[:_TARGETS_FOR_A_ROUND]:
            if _can_point_back(graph, name):
                yield replace(graph, target=name)
