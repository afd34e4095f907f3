"""Hanano's ground actions: whole moves, with their falls and blooms.

A fact is one piece in one place. A move is played on its piece alone. For each fact that could lie
on a cell that the rules read, it is played again with that piece too, and so on. Facts that never
hold together are kept as mutexes, but only among neighbours, so the work follows the level's size.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from gadgetry.boards.games.game import IllegalMove
from gadgetry.boards.games.hanano import Hanano, move_text
from gadgetry.boards.games.hanano_rules import Piece, beside
from gadgetry.boards.games.hanano_tracing import TracedSimulation
from gadgetry.boards.grid import SIDES, Position, Side
from gadgetry.encoders.games.actions import Action, Actions, TooManyActions

_NEAR = 2  # zones
_MOST_CASES_FOR_A_CELL = 30
_FEW_CASES = 4000


class _Play(NamedTuple):
    """A move on some pieces alone. ``after`` is None if it is illegal."""

    taken: set[Position]
    read: list[Position]
    written: set[Position]
    after: list[Piece] | None
    blocked: list[tuple[int, list[Position]]]
    # For each piece that rests on no wall and on none of the others: the cells under it.
    unsupported: list[list[Position]]


def _zones(level: Hanano) -> tuple[dict[Position, int], list[set[int]]]:
    """Give each cell to the nearest piece at the start, and list the zones near each zone."""
    pieces = sorted(level.start, key=lambda piece: min(piece.cells))
    zone_of = {cell: zone for zone, piece in enumerate(pieces) for cell in sorted(piece.cells)}
    touching = [{zone} for zone in range(len(pieces))]
    queue = list(zone_of)
    for cell in queue:
        for other in (beside(cell, side) for side in SIDES):
            if other in zone_of:
                touching[zone_of[cell]].add(zone_of[other])
            elif other in level.terrain.open_cells:
                zone_of[other] = zone_of[cell]
                queue.append(other)
    near = touching
    for _ in range(_NEAR - 1):
        near = [set().union(*(touching[zone] for zone in zones)) for zones in near]
    return zone_of, near


class HananoActions:
    """The closure of a level's facts and actions.

    Facts are indices into ``pieces`` and ``names``. Those of one name exclude each other.
    ``blocked`` has the cells that a stone reads while it waits for room to bloom.
    """

    def __init__(self, level: Hanano) -> None:
        self._terrain = level.terrain
        self._zone_of, self._near = _zones(level)
        self.pieces: list[Piece] = []
        self.names: list[int] = []
        self.mutexes: list[set[int]] = []
        self.blocked: defaultdict[int, set[Position]] = defaultdict(set)
        self.groups: dict[tuple[int, Side], list[Action]] = {}
        self._numbers: dict[tuple[int, Piece], int] = {}
        self._zones: list[int] = []
        self._named: list[list[int]] = [[] for _ in level.start]
        self._covering: defaultdict[Position, list[int]] = defaultdict(list)
        self._waiting: defaultdict[Position, list[int]] = defaultdict(list)
        self._plays: dict[tuple[tuple[int, ...], int, Side], _Play] = {}
        self._most_plays = _FEW_CASES + _MOST_CASES_FOR_A_CELL * len(self._zone_of)
        # For each cell and each fact: the movers whose cases must be redone when it changes.
        self._movers: defaultdict[Position | int, set[int]] = defaultdict(set)
        self._due: set[int] = set()
        self._stack: dict[int, None] = {}

        start = sorted(level.start, key=lambda piece: min(piece.cells))
        self.start = [self._number(name, piece, set()) for name, piece in enumerate(start)]
        self._note_blocked(self.start, TracedSimulation(level.terrain, start).blocked_blooms())
        self._close()

    def _close(self) -> None:
        """Expand the facts whose cases may have changed, the top ones first, until none is due."""
        while self._due:
            order = sorted(self._due, key=lambda fact: (-min(self.pieces[fact].cells)[0], -fact))
            self._stack = dict.fromkeys(order)
            while self._stack:
                if (mover := self._stack.popitem()[0]) in self._due:
                    self._expand(mover)

    def _changed(self, things: Iterable[Position | int]) -> None:
        self._due.update(*(self._movers.get(thing, ()) for thing in things))

    def _number(self, name: int, piece: Piece, excluded: set[int]) -> int:
        if (name, piece) in self._numbers:
            return self._numbers[name, piece]
        fact = self._numbers[name, piece] = len(self.pieces)
        zone = self._zone_of[min(piece.cells)]
        self.pieces.append(piece)
        self.names.append(name)
        self._named[name].append(fact)
        self._zones.append(zone)
        self.mutexes.append(
            {x for x in excluded if self._zones[x] in self._near[zone] and self.names[x] != name}
        )
        for other in self.mutexes[fact]:
            self.mutexes[other].add(fact)
        for cell in piece.cells:
            self._covering[cell].append(fact)
        self._due.add(fact)
        self._changed([*piece.cells, *self.mutexes[fact]])
        return fact

    def _note_blocked(
        self, facts: Sequence[int], blocked: Iterable[tuple[int, list[Position]]]
    ) -> None:
        for index, cells in blocked:
            fact = facts[index]
            for cell in set(cells) - self.blocked[fact]:
                self.blocked[fact].add(cell)
                self._waiting[cell].append(fact)
                self._changed([cell])

    def _play(self, present: tuple[int, ...], mover: int, side: Side) -> _Play:
        if (key := (present, mover, side)) in self._plays:
            return self._plays[key]
        if len(self._plays) > self._most_plays:
            raise TooManyActions
        pieces = [self.pieces[fact] for fact in present]
        taken = set().union(*(piece.cells for piece in pieces))
        free = self._terrain.open_cells
        unsupported = []
        for piece in pieces:
            under = {(row + 1, column) for row, column in piece.cells} - piece.cells
            if under <= free and taken.isdisjoint(under):
                unsupported.append(list(under))
        simulation = TracedSimulation(self._terrain, pieces)
        try:
            simulation.move(min(self.pieces[mover].cells), side)
        except IllegalMove:
            play = _Play(taken, [], set(), None, [], [])
        else:
            read = [cell for cell in simulation.read if cell in free and cell not in taken]
            blocked = list(simulation.blocked_blooms())
            play = _Play(taken, read, simulation.written, simulation.pieces, blocked, unsupported)
        self._plays[key] = play
        for fact in present:
            self._movers[fact].add(mover)
        for cell in chain(play.read, play.written, *play.unsupported):
            self._movers[cell].add(mover)
        return play

    def _expand(self, mover: int) -> None:
        self._due.discard(mover)
        for side in (Side.W, Side.E):
            known, cases = len(self.pieces), list(self._cases((mover,), frozenset(), mover, side))
            self.groups[mover, side] = [self._apply(*case, mover, side, known) for case in cases]

    def _cases(
        self, present: tuple[int, ...], earlier: frozenset[int], mover: int, side: Side
    ) -> Iterator[tuple[tuple[int, ...], set[int], _Play]]:
        """Facts that hold, facts that do not, and what the move then does."""
        play = self._play(present, mover, side)
        if play.after is None:
            return
        names, absent = {self.names[fact] for fact in present}, set(earlier)
        excluded = absent.union(*(self.mutexes[fact] for fact in present))

        def on(cells: Iterable[Position], index: Mapping[Position, list[int]]) -> list[int]:
            facts = [fact for cell in cells if cell in index for fact in index[cell]]
            return [
                fact
                for fact in facts
                if fact not in excluded
                and self.names[fact] not in names
                and play.taken.isdisjoint(self.pieces[fact].cells)
            ]

        supports = [on(cells, self._covering) for cells in play.unsupported]
        if not all(supports):
            return
        for fact in on(play.read, self._covering) + sorted(on(play.written, self._waiting)):
            if fact not in absent:
                more = tuple(sorted((*present, fact)))
                yield from self._cases(more, frozenset(absent), mover, side)
                absent.add(fact)
        if not any(absent.issuperset(facts) for facts in supports):
            yield present, absent, play

    def _apply(
        self,
        present: tuple[int, ...],
        absent: set[int],
        play: _Play,
        mover: int,
        side: Side,
        known: int,
    ) -> Action:
        """Enter what the case leads to among the facts, and give up the mutexes that it breaks."""
        assert play.after is not None
        excluded = absent.union(*(self.mutexes[fact] for fact in present))
        names = [self.names[fact] for fact in present]
        if len(names) > 1:
            excluded.update(*(self._named[name] for name in names))
        after = [self._number(*named, excluded) for named in zip(names, play.after, strict=True)]
        adds = [fact for fact in after if fact not in present]
        for fact in adds:
            # A fact that is newer than the case was not considered; the next round does that.
            broken = {other for other in self.mutexes[fact] - excluded if other < known}
            broken |= self.mutexes[fact].intersection(after)
            for other in broken:
                self.mutexes[other].remove(fact)
            self.mutexes[fact] -= broken
            self._movers[fact].add(mover)
            if broken:
                self._changed([fact, *broken])
            if fact >= known or (broken and self.names[fact] == self.names[mover]):
                self._stack[fact] = None
        self._note_blocked(after, play.blocked)
        removes = tuple(fact for fact in present if fact not in after)
        move = move_text(min(self.pieces[mover].cells), side)
        return Action(present, tuple(sorted(absent)), tuple(adds), removes, (move,))

    def actions(self) -> Actions:
        """Order the actions downward, and rightward before leftward, so that a sweep goes far."""

        def turn(group: tuple[int, Side]) -> tuple[int, ...]:
            fact, side = group
            cells = self.pieces[fact].cells
            column = min(cells)[1]
            return (max(cells)[0], 0, column) if side is Side.E else (max(cells)[0], 1, -column)

        groups = ([x for x in self.groups[key] if x.adds] for key in sorted(self.groups, key=turn))
        buds = [fact for fact, piece in enumerate(self.pieces) if piece.bud]
        pairs = [(x, y) for x, others in enumerate(self.mutexes) for y in sorted(others) if y < x]
        sweep = list(filter(None, groups))
        return Actions(len(self.pieces), set(self.start), sweep, (), buds, (), self._named, pairs)


@lru_cache(maxsize=1)
def derived(level: Hanano) -> HananoActions:
    """List a level's actions once, for both the unrolling and the search for an invariant."""
    return HananoActions(level)


def hanano_actions(level: Hanano) -> Actions:
    return derived(level).actions()
