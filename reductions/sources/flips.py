"""Deciding a constraint graph that is too large to search whole."""

from collections.abc import Iterator
from contextlib import suppress

from gadgetry.boards.games.ncl import Arc, Ncl
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom
from gadgetry.solvers.playing import play

_STATES_FOR_SEARCH = 5000


def _neighbourhoods(graph: Ncl) -> Iterator[Ncl]:
    """Ever more vertices round the target. The rest lose their needs, which only helps a player."""
    near = list(dict.fromkeys(graph.edges[graph.target][:2]))
    size = 0
    while len(near) > size:
        size = len(near)
        names = list(dict.fromkeys(name for vertex in near for name in graph.incident[vertex]))
        edges: dict[str, Arc] = {name: graph.edges[name] for name in names}
        needs = {vertex: graph.minimum[vertex] for vertex in near}
        near = list(dict.fromkeys([*near, *(v for arc in edges.values() for v in arc[:2])]))
        yield Ncl(edges, dict.fromkeys(near, 0) | needs, graph.target)


def decide_by_search(graph: Ncl, states: int = _STATES_FOR_SEARCH) -> Outcome | None:
    """The same answer on every machine, or None if the states do not suffice."""
    with suppress(OutOfRoom):
        for part in _neighbourhoods(graph):
            *_, outcome = play(part, "search", Limits(states=states))
            if outcome.moves is None or graph.replay(outcome.moves)[1] is None:
                return outcome
    return None


def find_flips(graph: Ncl, solver: str) -> tuple[str, ...] | None:
    outcome = decide_by_search(graph)
    if outcome is None:
        *_, outcome = play(graph, "auto", Limits(), solver)
    return outcome.moves
