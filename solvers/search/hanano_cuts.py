"""Confirming that a Hanano level's cuts hold in every play, even in those that look lost.

Such a play may be saved by a pile that grows up through a cut, and a search for wins never shows it
to the layer below. Here each layer gets all that could fall into it, in any order.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain, pairwise, product

from gadgetry.boards.games.hanano import Pieces
from gadgetry.solvers.search.hanano_layers import Drop, Layer, Layers

# What falls through one cut in one play, sorted.
Load = tuple[Drop, ...]
# Takes the states that are kept, and the steps since the last call, as Meter.check does.
Check = Callable[[int, int], None]
STEPS_FOR_A_NODE = 25


def steps_for(state: Pieces) -> int:
    """Each piece is tried, and each try lays out all of them."""
    return STEPS_FOR_A_NODE + 2 * len(state) ** 2


def confirm_cuts(layers: Layers, cuts: Sequence[int], check: Check) -> int:
    """Return the number of states seen, or raise BadCut. ``check`` may stop it at a limit."""
    loads: list[Load] = [()]
    seen = 0

    def passed_on(room: Layer, load: Load) -> list[Load]:
        nonlocal seen
        dropped = _dropped_in_each_state(room, load, check)
        seen += len(dropped)
        return _largest(dropped, check)

    for top, end in pairwise(cuts):
        rooms, cached = list(layers.between(top, end).rooms()), cache(passed_on)
        below = set()
        for load in loads:
            options = [cached(room, tuple(filter(room.receives, load))) for room in rooms]
            for parts in product(*options):
                below.add(tuple(sorted(chain(*parts))))
                check(len(below), STEPS_FOR_A_NODE)
        loads = _largest(below, check)
    return seen


def _dropped_in_each_state(room: Layer, load: Load, check: Check) -> list[Load]:
    nodes: list[tuple[Pieces, Load, Load]] = [(room.start, load, ())]
    known = set(nodes)
    for state, waiting, dropped in nodes:
        steps = [(waiting, after, drop) for _, after, drop in room.moves(state)]
        for index, arrival in enumerate(waiting):
            steps.append((waiting[:index] + waiting[index + 1 :], *room.after_drop(state, arrival)))
        for rest, after, drop in steps:
            node = (after, rest, tuple(sorted((*dropped, drop))) if drop else dropped)
            if node not in known:
                known.add(node)
                nodes.append(node)
        check(len(nodes), steps_for(state))
    return [dropped for _, _, dropped in nodes]


def _largest(loads: Iterable[Load], check: Check) -> list[Load]:
    """Those that are part of no other. A stone need never arrive, so they stand for the rest."""
    kept: dict[Load, Counter[Drop]] = {}
    for load in sorted(set(loads), key=len, reverse=True):
        counts = Counter(load)
        if not any(counts <= other for other in kept.values()):
            kept[load] = counts
        check(len(kept), STEPS_FOR_A_NODE + len(kept))
    return list(kept)
