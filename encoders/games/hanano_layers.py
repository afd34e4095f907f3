"""A Hanano level cut into layers, each of which affects the next only by dropping single stones.

A cut is above a row that has nothing but empty shafts. It is sound as long as nothing comes to rest
in that row or blooms into it, and each move drops at most one piece of one cell through it. A layer
checks this for every move, and raises BadCut otherwise.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from gadgetry.puzzles.games.game import IllegalMove
from gadgetry.puzzles.games.hanano import Hanano, Pieces, move_text
from gadgetry.puzzles.games.hanano_rules import Part, Piece, Table, Terrain
from gadgetry.puzzles.grid import Side

_PIT = 3


class Drop(NamedTuple):
    column: int
    part: Part


class BadCut(Exception):
    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row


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


class Layer:
    """The rows from ``top`` up to ``end``, with a pit under each shaft that goes on."""

    def __init__(self, layers: Layers, top: int, end: int) -> None:
        self._top, self._end, whole = top, end, layers.level.terrain
        rows = range(top, end)
        cells = {(row, column) for row in rows for column in layers.columns[row]}
        cells.update((end + down, column) for column in layers.columns[end] for down in range(_PIT))
        flowers = frozenset(flower for flower in whole.fixed_flowers if flower[0][0] in rows)
        self._terrain = Terrain(whole.rows, whole.columns, frozenset(cells), flowers)
        self.start: Pieces = frozenset(piece for row in rows for piece in layers.pieces[row])

    def is_solved(self, state: Pieces) -> bool:
        return not any(piece.bud for piece in state)

    def moves(self, state: Pieces) -> Iterator[tuple[str, Pieces, Drop | None]]:
        for corner in sorted(min(piece.cells) for piece in state):
            for side in (Side.W, Side.E):
                table = Table(self._terrain, state, landed=True)
                try:
                    table.slide(corner, side)
                except IllegalMove:
                    continue
                yield move_text(corner, side), *self._settled(table)

    def after_drop(self, state: Pieces, drop: Drop) -> tuple[Pieces, Drop | None]:
        arrival = Piece(frozenset({((self._top, drop.column), drop.part)}))
        return self._settled(Table(self._terrain, [*state, arrival]))

    def _settled(self, table: Table) -> tuple[Pieces, Drop | None]:
        while True:
            table.fall()
            fallen = self._fallen_out(table)
            table.events.clear()
            if not table.bloom_pass():
                break
            # A second shove in one pass could hide where the first one went.
            hidden = table.events.count("push") + table.events.count("recoil") > 1
            if self._fallen_out(table) != fallen or hidden:
                raise BadCut(self._top if hidden and self._top else self._end)
        drops = (Drop(column, part) for piece in fallen for (_, column), part in piece.parts)
        return frozenset(table.pieces).difference(fallen), next(drops, None)

    def _fallen_out(self, table: Table) -> list[Piece]:
        if self._top and any(min(piece.cells)[0] == self._top for piece in table.pieces):
            raise BadCut(self._top)
        fallen = [piece for piece in table.pieces if max(piece.cells)[0] >= self._end]
        if [row for piece in fallen for row, _ in piece.cells] not in ([], [self._end + _PIT - 1]):
            raise BadCut(self._end)
        return fallen
