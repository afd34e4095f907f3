"""Constraint logic for the checker. A fact is the name of an edge that is reversed."""

from contextlib import suppress
from itertools import compress, product

from gadgetry.boards.games.game import IllegalMove
from gadgetry.boards.games.ncl import Ncl
from gadgetry.checker.certificate import Certificate, reading_fields
from gadgetry.checker.faults import demand, typed
from gadgetry.checker.moves import LocalLevel, LocalMove, MoveLister, numbering
from gadgetry.support.errors import quoted

_MOST_EDGES_AT_A_VERTEX = 12


def _local_level(level: Ncl, certificate: Certificate) -> LocalLevel:
    """Whether a flip is legal depends only on the edges at the vertex that loses it."""
    with reading_fields():
        number = numbering(typed(name, str) for name in certificate.fields["facts"])
    moves = []
    for vertex, names in level.incident.items():
        demand(len(names) <= _MOST_EDGES_AT_A_VERTEX, f"{quoted(vertex)} has too many edges to try")
        for turned in product((False, True), repeat=len(names)):
            state = frozenset(compress(names, turned))
            needs = frozenset(map(number, state))
            forbids = frozenset(map(number, names)) - needs
            for name in (name for name in names if level.arc(state, name).head == vertex):
                with suppress(IllegalMove):
                    after = frozenset(map(number, level.play(state, name)))
                    moves.append(LocalMove(needs, forbids, needs - after, after - needs))
    return LocalLevel(frozenset(), moves, wanted=frozenset([number(level.target)]))


MOVES = MoveLister(_local_level)
