"""Cutting a constraint graph into regions: one for each vertex, with a counter for each edge."""

from gadgetry.boards.games.ncl import Ncl
from gadgetry.encoders.games.ncl import ncl_actions
from gadgetry.solvers.invariants.abstraction import (
    Abstraction,
    InvariantBuilder,
    Region,
    Update,
    effect_of,
)


def ncl_abstraction(level: Ncl, hints: None = None) -> Abstraction:
    actions = [action for group in ncl_actions(level).sweep for action in group]
    number = {name: index for index, name in enumerate(level.edges)}
    incident = [tuple(map(number.__getitem__, names)) for names in level.incident.values()]
    return Abstraction(
        start=set(),
        actions=actions,
        names=range(len(number)),
        mutexes=[frozenset()] * len(number),
        wanted={number[level.target]},
        unwanted=set(),
        regions=[Region(frozenset(edges), edges) for edges in incident],
        updates={
            effect_of(x): [Update(max(x.adds + x.removes), "set", len(x.adds))] for x in actions
        },
        visible=set(number.values()),
        described={"facts": list(level.edges)},
    )


BUILDER = InvariantBuilder(ncl_abstraction)
