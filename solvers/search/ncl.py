"""Constraint logic for explicit search."""

from collections.abc import Iterator

from gadgetry.boards.games.ncl import Ncl
from gadgetry.solvers.engines.outcome import Limits, Outcome
from gadgetry.solvers.engines.search import MOST_NODES_FOR_A_SHORT_SEARCH, Space, search
from gadgetry.solvers.playing import GameSearch


class NclSpace(Space[int]):
    """States with a bit for each edge. Edges that are not connected to the target never move."""

    def __init__(self, level: Ncl) -> None:
        names = level.connected_edges()
        bit = {name: index for index, name in enumerate(names)}
        self.start = 0
        self._names = names
        # For each vertex: what its loops leave it to need, and its other edges' bit, inward value
        # and weight.
        needs = {}
        for vertex in {vertex for name in names for vertex in level.edges[name][:2]}:
            arcs = [(bit[name], *level.edges[name]) for name in level.incident[vertex]]
            loops = sum(weight for _, tail, head, weight in arcs if tail == head)
            others = [(at, vertex == a, weight) for at, a, b, weight in arcs if a != b]
            needs[vertex] = (level.minimum[vertex] - loops, others)
        self._losers = [(needs[level.edges[n].head], needs[level.edges[n].tail]) for n in names]

    def successors(self, state: int) -> Iterator[tuple[str, int]]:
        for index, name in enumerate(self._names):
            after = state ^ 1 << index
            needed, edges = self._losers[index][state >> index & 1]
            for at, inward, weight in edges:  # sum() would cost more than all the rest
                if after >> at & 1 == inward:
                    needed -= weight
            if needed <= 0:
                yield name, after

    def is_goal(self, state: int) -> bool:
        return bool(state & 1)

    def estimate(self, state: int) -> float:
        """Few reversed edges, and one of them near the target."""
        return (state & -state).bit_length() + state.bit_count()


def _search(level: Ncl, limits: Limits) -> Iterator[Outcome]:
    limits.check_size(level.sizes["nodes"], "nodes", MOST_NODES_FOR_A_SHORT_SEARCH)
    return search(NclSpace(level), limits)


SEARCH = GameSearch(_search, lambda level: len(level.edges) > 40)
