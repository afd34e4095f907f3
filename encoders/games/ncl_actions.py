"""Constraint logic's ground actions: a flip, for each least set of edges that can stand in."""

from collections.abc import Iterator, Sequence

from gadgetry.boards.games.ncl import Ncl
from gadgetry.encoders.games.actions import Action, Actions, TooManyActions

_MOST_EDGES_AT_A_VERTEX = 10


def _least_sets(weights: Sequence[tuple[str, int]], needed: int) -> Iterator[list[str]]:
    """The weights must come heaviest first."""
    if needed <= 0:
        yield []
        return
    for index, (name, weight) in enumerate(weights):
        yield from ([name, *rest] for rest in _least_sets(weights[index + 1 :], needed - weight))


def ncl_actions(level: Ncl) -> Actions:
    """A fact says that an edge is reversed. Edges are numbered as in the level."""
    number = {name: index for index, name in enumerate(level.edges)}
    if max(map(len, level.incident.values())) > _MOST_EDGES_AT_A_VERTEX:
        raise TooManyActions

    def flips(name: str, is_reversed: bool) -> Iterator[Action]:
        arc, own = level.edges[name], (number[name],)
        loser = arc.tail if is_reversed else arc.head
        arcs = {other: level.edges[other] for other in level.incident[loser]}
        loops = sum(weight for tail, head, weight in arcs.values() if tail == head)
        others = [(n, x.weight) for n, x in arcs.items() if n != name and x.tail != x.head]
        others.sort(key=lambda other: -other[1])
        needed = 0 if arc.tail == arc.head else level.minimum[loser] - loops
        for names in _least_sets(others, needed):
            needs = tuple(number[n] for n in names if arcs[n].tail == loser)
            forbids = tuple(number[n] for n in names if arcs[n].head == loser)
            if is_reversed:
                yield Action((*own, *needs), forbids, (), own, (name,))
            else:
                yield Action(needs, (*own, *forbids), own, (), (name,))

    groups = [list(flips(name, back)) for back in (False, True) for name in level.edges]
    return Actions(len(number), set(), list(filter(None, groups)), wanted=[number[level.target]])
