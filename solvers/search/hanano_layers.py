"""A Hanano level cut into layers, each of which affects the next only by dropping single stones.

A cut is above a row that has nothing but empty shafts. It is sound as long as nothing comes to rest
in that row or blooms into it, and each move drops at most one piece of one cell through it. A layer
checks this for every move, and raises BadCut otherwise.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gadgetry.boards.games.game import IllegalMove
from gadgetry.boards.games.hanano import Hanano, Pieces, move_text
from gadgetry.boards.games.hanano_rules import Element, Piece, Simulation, Terrain, beside
from gadgetry.boards.grid import SIDES, Side

_MOST_STATES_OF_A_LAYER = 3_000  # layers run on the plain rules, which are slow
_PIT = 3


class Drop(NamedTuple):
    column: int
    part: Element


# A move, the position after it, and what it drops into the layer below.
Step = tuple[str, Pieces, Drop | None]


class BadCut(Exception):
    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row


class TooTangled(Exception):
    pass


class Layers:
    def __init__(self, level: Hanano) -> None:
        self.level = level
        self.columns: defaultdict[int, set[int]] = defaultdict(set)  # the open ones in each row
        for row, column in level.terrain.open_cells:
            self.columns[row].add(column)
        self.pieces: defaultdict[int, list[Piece]] = defaultdict(list)  # by their first rows
        for piece in level.start:
            self.pieces[min(piece.cells)[0]].append(piece)

    def cuts(self) -> list[int]:
        """The first row of each run of shafts."""
        terrain, columns = self.level.terrain, self.columns
        taken = {row for piece in self.level.start for row, _ in piece.cells}
        taken.update(row for row, _ in terrain.flowers)

        def is_shafts(row: int) -> bool:
            apart = columns[row].isdisjoint(column + 1 for column in columns[row])
            return row not in taken and apart and columns[row] <= columns[row + 1]

        rows = range(1, terrain.rows)
        return [
            r
            for r in rows
            if is_shafts(r) and not (is_shafts(r - 1) and columns[r - 1] == columns[r])
        ]

    def are_spread(self, cuts: Sequence[int]) -> bool:
        """Whether pieces start in several layers. If not, the cuts save nothing."""
        return len({bisect(cuts, row) for row, pieces in self.pieces.items() if pieces}) > 1

    def between(self, top: int, end: int) -> "Layer":
        whole, rows = self.level.terrain, range(top, end)
        cells = {(row, column) for row in rows for column in self.columns[row]}
        cells.update((end + down, column) for column in self.columns[end] for down in range(_PIT))
        flowers = frozenset(flower for flower in whole.fixed_flowers if flower[0][0] in rows)
        terrain = Terrain(whole.rows, whole.columns, frozenset(cells), flowers)
        return Layer(top, end, terrain, frozenset(p for row in rows for p in self.pieces[row]))


class Layer:
    """The rows from ``top`` up to ``end``, with a pit under each shaft that goes on."""

    def __init__(self, top: int, end: int, terrain: Terrain, start: Pieces) -> None:
        self._top, self._end, self._terrain, self.start = top, end, terrain, start
        self._steps: dict[Pieces, list[Step]] = {}
        self._arrivals: dict[tuple[Pieces, Drop], tuple[Pieces, Drop | None]] = {}

    def rooms(self) -> Iterator["Layer"]:
        """The parts that walls keep apart."""
        left = set(self._terrain.open_cells)
        while left:
            cells = [left.pop()]
            for cell in cells:
                cells += (fresh := left.intersection(beside(cell, side) for side in SIDES))
                left -= fresh
            terrain = replace(self._terrain, open_cells=frozenset(cells))
            start = frozenset(piece for piece in self.start if piece.cells <= terrain.open_cells)
            yield Layer(self._top, self._end, terrain, start)

    def receives(self, drop: Drop) -> bool:
        return (self._top, drop.column) in self._terrain.open_cells

    def is_solved(self, state: Pieces) -> bool:
        return not any(piece.bud for piece in state)

    def moves(self, state: Pieces) -> list[Step]:
        """Raises TooTangled when it has been asked about too many positions."""
        if state not in self._steps:
            self._steps[state] = list(self._try_moves(state))
            if len(self._steps) > _MOST_STATES_OF_A_LAYER:
                raise TooTangled
        return self._steps[state]

    def _try_moves(self, state: Pieces) -> Iterator[Step]:
        for corner in sorted(min(piece.cells) for piece in state):
            for side in (Side.W, Side.E):
                simulation = Simulation(self._terrain, state, landed=True)
                try:
                    simulation.slide(corner, side)
                except IllegalMove:
                    continue
                yield move_text(corner, side), *self._settled(simulation)

    def after_drop(self, state: Pieces, drop: Drop) -> tuple[Pieces, Drop | None]:
        if (state, drop) not in self._arrivals:
            arrival = Piece(frozenset({((self._top, drop.column), drop.part)}))
            self._arrivals[state, drop] = self._settled(
                Simulation(self._terrain, [*state, arrival])
            )
        return self._arrivals[state, drop]

    def _settled(self, simulation: Simulation) -> tuple[Pieces, Drop | None]:
        while True:
            simulation.fall()
            fallen = self._fallen_out(simulation)
            simulation.events.clear()
            if not simulation.bloom_pass():
                break
            # A second shove in one pass could hide where the first one went.
            hidden = simulation.events.count("push") + simulation.events.count("recoil") > 1
            if self._fallen_out(simulation) != fallen or hidden:
                raise BadCut(self._top if hidden and self._top else self._end)
        drops = (Drop(column, part) for piece in fallen for (_, column), part in piece.parts)
        return frozenset(simulation.pieces).difference(fallen), next(drops, None)

    def _fallen_out(self, simulation: Simulation) -> list[Piece]:
        if self._top and any(min(piece.cells)[0] == self._top for piece in simulation.pieces):
            raise BadCut(self._top)
        fallen = [piece for piece in simulation.pieces if max(piece.cells)[0] >= self._end]
        if [row for piece in fallen for row, _ in piece.cells] not in ([], [self._end + _PIT - 1]):
            raise BadCut(self._end)
        return fallen
