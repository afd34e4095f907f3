"""Subway Shuffle for the checker. A fact is a node with what is on it."""

from gadgetry.boards.games.subway_shuffle import EMPTY, SPECIAL, SubwayShuffle
from gadgetry.checker.certificate import Certificate, reading_fields
from gadgetry.checker.faults import typed
from gadgetry.checker.moves import LocalLevel, LocalMove, MoveLister, numbering


def _local_level(level: SubwayShuffle, certificate: Certificate) -> LocalLevel:
    """A token slides along an edge of its colour to an empty node, so the holes stay as many."""
    with reading_fields():
        facts = (typed(fact, list) for fact in certificate.fields["facts"])
        number = numbering((typed(node, str), typed(kind, str)) for node, kind in facts)
    colours, special = dict(level.start.colours), level.start.special
    start = dict.fromkeys(level.nodes, EMPTY) | colours | {special: SPECIAL}
    riders = {colour: [colour] for node, colour in colours.items() if node != special}
    riders.setdefault(colours[special], []).append(SPECIAL)
    moves = []
    for source, goal, colour in sorted(level.tracks):
        for kind in riders.get(colour, ()):
            before = frozenset([number((source, kind)), number((goal, EMPTY))])
            after = frozenset([number((source, EMPTY)), number((goal, kind))])
            if source != goal:
                moves.append(LocalMove(before, frozenset(), before, after))
    has_one_hole = len(level.nodes) == len(colours) + 1
    return LocalLevel(
        frozenset(map(number, start.items())),
        moves,
        wanted=frozenset([number((level.target, SPECIAL))]),
        names={number((node, EMPTY)): 0 for node in level.nodes} if has_one_hole else {},
    )


MOVES = MoveLister(_local_level)
