"""Hanano's states as rows of integers, for explicit search."""

import numpy as np

from gadgetry.encoders.games import hanano_kernel as kernel
from gadgetry.encoders.games.hanano_outlook import Outlook, Shape
from gadgetry.encoders.games.rows import Ints, RowSet, grown
from gadgetry.encoders.games.space import DEAD, GOAL, RowSpace
from gadgetry.puzzles.games.hanano import Hanano, move_text
from gadgetry.puzzles.games.hanano_rules import Piece
from gadgetry.puzzles.grid import Position, Side

_COLOURS = " RBY"
_COUNTERS = 2**24


class HananoSpace(RowSpace):
    def __init__(self, level: Hanano) -> None:
        terrain = level.terrain
        self._rows, self._width = terrain.rows, terrain.columns + 2
        self._plane = self._width * (terrain.rows + 2)
        self._grid = np.zeros((2, self._plane), np.int32)
        self._grid[kernel.OWNER] = kernel.SOLID
        self._grid[kernel.OWNER, [self._cell(at) for at in terrain.open_cells]] = kernel.EMPTY
        for position, part in terrain.fixed_flowers:
            self._grid[kernel.FLOWER, self._cell(position)] = _COLOURS.index(part.colour)
        placed = sorted(map(self._shape_and_anchor, level.start))
        self._shapes = [shape for shape, _ in placed]
        self.start = np.array([anchor for _, anchor in placed], np.int32)
        self._pieces, self._parts = self._tables()
        self._work = np.zeros((kernel.WORK_ROWS, len(placed)), np.int32)

        solid = self._grid[kernel.OWNER] == kernel.SOLID
        stretch = np.maximum.accumulate(np.where(solid, np.arange(self._plane) + 1, 0))
        self._region_of_code = np.concatenate([stretch, stretch + self._plane]).astype(np.int32)
        self._outlook = Outlook((~solid).tolist(), self._grid[kernel.FLOWER].tolist(), self._width)
        self._regions = RowSet(len(placed))
        self._buds_left: Ints = np.empty(0, np.int32)
        self._seen = np.zeros(_COUNTERS, np.int32)

    def _cell(self, position: Position) -> int:
        return (self._rows - position[0]) * self._width + position[1] + 1

    def _shape_and_anchor(self, piece: Piece) -> tuple[Shape, int]:
        anchor = min(self._cell(at) for at, part in piece.parts if part.kind != "flower")
        parts = sorted(
            (self._cell(at) - anchor, _COLOURS.index(part.colour) if part.kind == "flower" else 0)
            for at, part in piece.parts
        )
        arrow = colour = 0
        if piece.bud:
            _, name, side = piece.bud
            arrow, colour = side.step[1] - side.step[0] * self._width, _COLOURS.index(name)
        return Shape(tuple(parts), arrow, colour, piece.is_narrow), anchor

    def _tables(self) -> tuple[Ints, Ints]:
        pieces, parts = [], list[tuple[int, int]]()
        kinds = {shape: number for number, shape in enumerate(self._shapes)}
        for shape in self._shapes:
            pieces.append((len(parts), len(shape.parts), *shape[1:], kinds[shape]))
            parts += [*shape.parts, (shape.arrow, shape.colour)]
        return np.array(pieces, np.int32).reshape(-1, 6), np.array(parts, np.int32).reshape(-1, 2)

    def _expand(self, states: Ints) -> tuple[Ints, Ints]:
        most = 2 * states.size
        after, origins = np.empty((most, states.shape[1]), np.int32), np.empty((most, 3), np.int32)
        tables = (self._grid, self._pieces, self._parts, self._work)
        count = kernel.expand(*tables, self._width, states, after, origins)
        return after[:count], origins[:count]

    def successors(self, states: Ints) -> tuple[Ints, Ints]:
        after, origins = self._expand(states)
        return after, origins[:, 0]

    def moves(self, state: Ints) -> list[str]:
        texts = []
        for _, piece, rightward in self._expand(state[None])[1].tolist():
            row, column = divmod(int(state[piece]) % self._plane, self._width)
            texts.append(move_text((self._rows - row, column - 1), Side.E if rightward else Side.W))
        return texts

    def urgencies(self, states: Ints) -> Ints:
        known = self._regions.size
        regions = self._regions.number(self._region_of_code[states])
        self._buds_left = grown(self._buds_left, self._regions.size)
        for number, codes in enumerate(
            self._regions.rows[known : self._regions.size].tolist(), known
        ):
            left = self._outlook.buds_left(self._shapes, codes)
            self._buds_left[number] = -1 if left is None else left
        rarest = np.empty(len(states), np.int32)
        kernel.rarity(self._seen, self._pieces[:, kernel.KIND].copy(), regions, states, rarest)
        buds = self._buds_left[regions]
        # Search spreads over the pieces' regions, and gives twice the effort for each bloom.
        cost = 2 * (np.log2(1 + rarest) + buds)
        return np.select([buds < 0, buds == 0], [DEAD, GOAL], cost).astype(np.int32)
