"""Hanano for the checker. A fact is one piece, named by its rank at the start, in one place.

The certificate claims of every reachable position that each piece is one of its facts, that no two
are listed as mutexes, and that a stone that waits for room to bloom reads only the cells listed
for it. The checker confirms this by playing each move in every case that the rules can tell apart.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import product

from gadgetry.boards.games.game import IllegalMove
from gadgetry.boards.games.hanano import Hanano
from gadgetry.boards.games.hanano_rules import Element, Piece, beside
from gadgetry.boards.games.hanano_tracing import TracedSimulation
from gadgetry.boards.grid import Position, Side
from gadgetry.checker.certificate import Certificate, reading_fields
from gadgetry.checker.faults import demand, numbers, typed
from gadgetry.checker.moves import LocalLevel, LocalMove, MoveLister, numbering

_MOST_CASES_FOR_A_FACT = 1000
_MOST_PIECES_IN_A_CASE = 100
_THINGS = {("gray", ""), *product(("stone", "flower"), "RBY")}
_SIDES = {"": None, **Side.__members__}


def _piece(cells: object) -> Piece:
    parts = frozenset(
        (
            (typed(row, int), typed(column, int)),
            Element(typed(kind, str), typed(colour, str), _SIDES[side]),
        )
        for row, column, kind, colour, side in typed(cells, list)
    )
    piece = Piece(parts)
    if not 0 < len(typed(cells, list)) == len(piece.cells):
        raise ValueError("a piece needs cells, and one thing on each")
    if not all((part.kind, part.colour) in _THINGS for _, part in parts):
        raise ValueError("a piece has a part that the game has not")
    return piece


class _Cases:
    def __init__(self, level: Hanano, certificate: Certificate) -> None:
        self._terrain, fields = level.terrain, certificate.fields
        self.mutexes = defaultdict[int, set[int]](set)
        self._waiting = defaultdict[Position, set[int]](set)
        with reading_fields():
            facts = [(typed(name, int), _piece(cells)) for name, cells in fields["facts"]]
            self._number = numbering(facts)
            for fact, others in zip(range(len(facts)), fields["mutexes"], strict=True):
                for other in numbers(others, fact):
                    self.mutexes[fact].add(other)
                    self.mutexes[other].add(fact)
            for fact, cells in typed(fields["blocked"], list):
                waiting = numbers([fact], len(facts))
                for row, column in typed(cells, list):
                    self._waiting[typed(row, int), typed(column, int)].update(waiting)
        self.names = {fact: name for fact, (name, _) in enumerate(facts)}
        self.pieces = [piece for _, piece in facts]
        self._under = [{beside(x, Side.S) for x in p.cells} - p.cells for p in self.pieces]
        self._covering = defaultdict[Position, list[int]](list)
        for fact, piece in enumerate(self.pieces):
            demand(piece.cells <= self._terrain.open_cells, "a fact does not lie on open cells")
            for cell in piece.cells:
                self._covering[cell].append(fact)
        self._cases_left = _MOST_CASES_FOR_A_FACT * len(facts)

    def settled(self, names: Iterable[int], position: TracedSimulation) -> list[int]:
        """The facts of some pieces at rest, which must keep the claims among themselves."""
        facts = list(map(self._number, zip(names, position.pieces, strict=True)))
        demand(all(fact in self.names for fact in facts), "a piece comes to an unlisted place")
        for fact in facts:
            demand(self.mutexes[fact].isdisjoint(facts), "two mutexes hold together")
        for index, cells in position.blocked_blooms():
            is_listed = all(facts[index] in self._waiting[cell] for cell in cells)
            demand(is_listed, "a stone waits to bloom, and is not listed for the cells it reads")
        return facts

    def moves(
        self, mover: int, side: Side, present: Sequence[int], absent: Set[int]
    ) -> Iterator[LocalMove]:
        """The move in all positions that have the ``present`` facts and none that is ``absent``."""
        self._cases_left -= 1
        demand(self._cases_left > 0 and len(present) < _MOST_PIECES_IN_A_CASE, "too many cases")
        pieces = [self.pieces[fact] for fact in present]
        names = [self.names[fact] for fact in present]
        taken = {cell for piece in pieces for cell in piece.cells}
        absent = set(absent)
        excluded = absent.union(*(self.mutexes[fact] for fact in present))

        def can_hold(fact: int) -> bool:
            if fact in excluded or fact in absent or self.names[fact] in names:
                return False
            return taken.isdisjoint(self.pieces[fact].cells)

        def can_rest(fact: int) -> bool:
            under = self._under[fact]
            if not under <= self._terrain.open_cells or under & taken:
                return True
            return any(can_hold(fact) for cell in under for fact in self._covering[cell])

        if not all(map(can_rest, present)):
            return  # the rules leave no piece in the air
        position, is_legal = TracedSimulation(self._terrain, pieces), True
        try:
            position.move(min(self.pieces[mover].cells), side)
        except IllegalMove:
            is_legal = False
        others = [fact for cell in position.read for fact in self._covering[cell]]
        others += sorted(fact for cell in position.written for fact in self._waiting[cell])
        for fact in others:
            if can_hold(fact):
                yield from self.moves(mover, side, sorted([*present, fact]), absent)
                absent.add(fact)
        if is_legal and all(map(can_rest, present)):
            before, after = frozenset(present), frozenset(self.settled(names, position))
            for fact in after - before:
                demand(not any(map(can_hold, self.mutexes[fact])), "a move breaks a mutex")
            yield LocalMove(before, frozenset(absent), before - after, after - before)


def _local_level(level: Hanano, certificate: Certificate) -> LocalLevel:
    cases = _Cases(level, certificate)
    pieces = sorted(level.start, key=lambda piece: min(piece.cells))
    start = cases.settled(range(len(pieces)), TracedSimulation(level.terrain, pieces))
    moves = [
        move
        for fact, side in product(cases.names, (Side.W, Side.E))
        for move in cases.moves(fact, side, [fact], set())
    ]
    buds = frozenset(fact for fact, piece in enumerate(cases.pieces) if piece.bud)
    return LocalLevel(frozenset(start), moves, frozenset(), buds, cases.names, cases.mutexes)


MOVES = MoveLister(_local_level)
