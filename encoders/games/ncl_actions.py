"""Constraint logic's ground actions: a flip, for each least set of edges that can stand in."""

from collections.abc import Iterator, Sequence
from itertools import product

from gadgetry.boards.games.ncl import Ncl
from gadgetry.encoders.games.actions import Action, Actions, AtLeast, TooManyActions

_MOST_EDGES_AT_A_VERTEX = 10


def _least_sets(
    terms: Sequence[tuple[int, bool, int]], needed: int
) -> Iterator[list[tuple[int, bool]]]:
    """Yield each least set of terms with so much weight. They must come heaviest first."""
    if needed <= 0:
        yield []
        return
    for index, (fact, holds, weight) in enumerate(terms):
        for rest in _least_sets(terms[index + 1 :], needed - weight):
            yield [(fact, holds), *rest]


def ncl_actions(level: Ncl) -> Actions:
    """A fact says that an edge is reversed. Edges are numbered as in the level."""
    number = {name: index for index, name in enumerate(level.edges)}
    if max(map(len, level.incident.values())) > _MOST_EDGES_AT_A_VERTEX:
        raise TooManyActions

    def inflow_without(name: str, is_reversed: bool) -> AtLeast:
        """What the other edges must bring to the vertex that loses this one, heaviest first."""
        arc = level.edges[name]
        loser = arc.tail if is_reversed else arc.head
        arcs = {other: level.edges[other] for other in level.incident[loser]}
        loops = sum(weight for tail, head, weight in arcs.values() if tail == head)
        others = [(n, x) for n, x in arcs.items() if n != name and x.tail != x.head]
        terms = [(number[n], x.tail == loser, x.weight) for n, x in others]
        terms.sort(key=lambda term: -term[2])
        return AtLeast(terms, 0 if arc.tail == arc.head else level.minimum[loser] - loops)

    def flips(name: str, is_reversed: bool, inflow: AtLeast) -> Iterator[Action]:
        own = (number[name],)
        for facts in _least_sets(*inflow):
            needs = tuple(fact for fact, holds in facts if holds)
            forbids = tuple(fact for fact, holds in facts if not holds)
            if is_reversed:
                yield Action((*own, *needs), forbids, (), own, (name,))
            else:
                yield Action(needs, (*own, *forbids), own, (), (name,))

    sweep: list[list[Action]] = []
    sums = {}
    for is_reversed, name in product((False, True), level.edges):
        inflow = inflow_without(name, is_reversed)
        if group := list(flips(name, is_reversed, inflow)):
            sums[len(sweep)] = inflow
            sweep.append(group)
    return Actions(len(number), set(), sweep, wanted=[number[level.target]], sums=sums)
