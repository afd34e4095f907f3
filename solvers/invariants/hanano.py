"""Cutting a Hanano level into regions: at empty shafts, and near both ends of each tunnel."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from gadgetry.boards.games.hanano import Hanano
from gadgetry.boards.games.hanano_rules import Piece, beside
from gadgetry.boards.grid import SIDES, Position, Side
from gadgetry.encoders.games.actions import Action, Actions
from gadgetry.encoders.games.hanano_actions import HananoActions, derived, hanano_actions
from gadgetry.solvers.invariants.abstraction import (
    Abstraction,
    InvariantBuilder,
    Region,
    Update,
    effect_of,
)
from gadgetry.solvers.verdict import Undecided


def _regions(level: Hanano, found: HananoActions, actions: Sequence[Action]) -> list[int]:
    """The region of each fact."""
    free, pieces = level.terrain.open_cells, found.pieces

    def is_walled(cell: Position, side: Side) -> bool:
        return free.isdisjoint((beside(cell, side), beside(cell, side.opposite)))

    covered = {cell for piece in pieces for cell in piece.cells}
    shafts = {cell for cell in free - covered if is_walled(cell, Side.E)}
    joint = {fact for x in actions if len(x.adds) > 1 for fact in (*x.removes, *x.adds)}
    busy = {
        c for fact, x in enumerate(pieces) if fact in joint or len(x.cells) > 1 for c in x.cells
    }
    tunnels = {cell for cell in free - busy if is_walled(cell, Side.N)}
    # A link joins a cell of a tunnel to the next one on its right.
    links = {cell for cell in tunnels if beside(cell, Side.E) in tunnels}
    cuts = {cell for cell in links if not {beside(cell, Side.W), beside(cell, Side.E)} <= links}

    region_of: dict[Position, int] = {}
    for region, first in enumerate(sorted(covered)):
        queue = [] if first in region_of else [first]
        region_of.setdefault(first, region)
        for cell in queue:
            for other in (beside(cell, side) for side in SIDES):
                is_cut = other[0] == cell[0] and min(cell, other) in cuts
                if other in free and not (is_cut or other in shafts or other in region_of):
                    region_of[other] = region
                    queue.append(other)
    return [region_of[min(piece.cells)] for piece in pieces]


def _described(found: HananoActions) -> dict[str, object]:
    def cells_of(piece: Piece) -> list[tuple[object, ...]]:
        parts = sorted(piece.parts, key=lambda part: part[0])
        return [
            (*cell, kind, colour, side.name if side else "") for cell, (kind, colour, side) in parts
        ]

    return {
        "facts": [
            (name, cells_of(piece)) for name, piece in zip(found.names, found.pieces, strict=True)
        ],
        "mutexes": [
            sorted(x for x in others if x < fact) for fact, others in enumerate(found.mutexes)
        ],
        "blocked": [(fact, sorted(cells)) for fact, cells in sorted(found.blocked.items())],
    }


def hanano_abstraction(level: Hanano, hints: None = None) -> Abstraction:
    """Cut a level up. A counter has the net number of pieces of one size across one border."""
    found = derived(level)
    actions = [action for group in found.actions().sweep for action in group]
    region_of = _regions(level, found, actions)
    borders: dict[tuple[int, ...], int] = {}
    updates = {}
    for action in actions:
        crossings = Counter[int]()
        for before, after in zip(action.removes, action.adds, strict=True):
            ends = (region_of[before], region_of[after])
            if ends[0] != ends[1]:
                cells = found.pieces[before].cells
                (row, column), (new_row, new_column) = min(cells), min(found.pieces[after].cells)
                place = (row, min(column, new_column)) if row == new_row else (-1, new_column)
                counter = borders.setdefault((*sorted(ends), *place, len(cells)), len(borders))
                crossings[counter] += 1 if ends[0] < ends[1] else -1
        if counted := [Update(counter, "add", net) for counter, net in crossings.items() if net]:
            updates[effect_of(action)] = counted

    facts, counters = defaultdict(set), defaultdict(list)
    for fact, region in enumerate(region_of):
        facts[region].add(fact)
    for (one, other, *_), counter in borders.items():
        counters[one].append(counter)
        counters[other].append(counter)
    return Abstraction(
        start=set(found.start),
        actions=actions,
        names=found.names,
        mutexes=found.mutexes,
        wanted=set(),
        unwanted={fact for fact, piece in enumerate(found.pieces) if piece.bud},
        regions=[Region(frozenset(facts[region]), tuple(counters[region])) for region in facts],
        updates=updates,
        visible=set(borders.values()),
        described=_described(found),
    )


def _actions_to_unroll(level: Hanano) -> Actions:
    from gadgetry.solvers.invariants.macros import macro_actions  # networkx is slow to import

    try:
        return macro_actions(hanano_abstraction(level))
    except Undecided:
        return hanano_actions(level)


BUILDER = InvariantBuilder(hanano_abstraction, _actions_to_unroll)
