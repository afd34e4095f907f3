"""Hanano's states as rows of integers, for explicit search."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gadgetry.boards.games.hanano import Hanano, move_text
from gadgetry.boards.games.hanano_rules import Piece
from gadgetry.boards.grid import Position, Side
from gadgetry.solvers.engines.row_search import RowSpace
from gadgetry.solvers.engines.rows import Flags, Ints
from gadgetry.solvers.search import (
    hanano_footholds as footholds,
    hanano_heuristics as heuristics,
    hanano_kernel as kernel,
)
from gadgetry.solvers.search.hanano_pruning import FORGOTTEN, MOVES, Pruner

_COLOURS = " RBY"
_COUNTERS = 2**24
# A state's rank adds up the logarithm of its novelty counts, among the states with the same regions
# and among those with the same stones left; its gap cost; and how low its pieces lie.
_REGION_WEIGHT, _STONES_WEIGHT, _GAP_WEIGHT, _HEIGHT_WEIGHT = 2, 0.5, 0.7, 5


class Shape(NamedTuple):
    """A kind of piece: offsets from its anchor, each with a flower's colour or 0."""

    parts: tuple[tuple[int, int], ...]
    arrow: int
    colour: int
    narrow: bool


class HananoSpace(RowSpace):
    """Unless it ``is_guided``, its ranks leave out the gap cost, and so know nothing of flowers."""

    def __init__(self, level: Hanano, is_guided: bool = True) -> None:
        self._is_guided, terrain = is_guided, level.terrain
        self._rows, self._width = terrain.rows, terrain.columns + 2
        self._plane = self._width * (terrain.rows + 2)
        self._grid = np.zeros((kernel.GRID_ROWS, self._plane), np.int32)
        self._grid[kernel.OWNER] = kernel.SOLID
        self._grid[kernel.OWNER, [self._cell(at) for at in terrain.open_cells]] = kernel.EMPTY
        for position, part in terrain.fixed_flowers:
            self._grid[kernel.FLOWER, self._cell(position)] = _COLOURS.index(part.colour)
        placed = sorted(map(self._shape_and_anchor, level.start))
        self._shapes = [shape for shape, _ in placed]
        self.start = np.array([anchor for _, anchor in placed], np.int32)
        self._pieces, self._parts = self._tables()
        self._work = np.zeros((kernel.WORK_ROWS, len(placed)), np.int32)
        self._pruner = Pruner(self._grid, self._pieces, self._parts, self._width)
        self._seen_by_regions = np.zeros(_COUNTERS, np.int32)
        self._seen_by_stones = np.zeros(_COUNTERS // 16, np.int32)
        self._is_small = self._plane <= footholds.MOST_CELLS
        self._steps = 0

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

    def take_steps(self) -> int:
        # A fact of a relaxation costs more with more pieces.
        steps, self._steps = self._steps, 0
        return steps + self._pruner.take_facts() * len(self.start) ** 2 // 800

    def contract(self) -> bool:
        return self._pruner.mark_corridors(self.start)

    def _expand(self, states: Ints) -> tuple[Ints, Ints]:
        roles = self._pruner.roles_in(states)
        kept = np.where(roles == FORGOTTEN, np.int32(kernel.GONE), states)
        movable = (roles == MOVES).astype(np.int32)
        most = 2 * int(movable.sum())
        after, origins = np.empty((most, states.shape[1]), np.int32), np.empty((most, 3), np.int32)
        tables = (self._grid, self._pieces, self._parts, self._work)
        count = kernel.expand(*tables, self._width, kept, movable, after, origins)
        return after[:count], origins[:count]

    def successors(self, states: Ints) -> tuple[Ints, Ints]:
        after, origins = self._expand(states)
        return after, origins[:, 0]

    def moves(self, state: Ints) -> list[list[str]]:
        def end_of(cell: int, end: int) -> int:
            return int(self._grid[end, cell]) or cell

        found = []
        for _, piece, rightward in self._expand(state[None])[1].tolist():
            cell, step = int(state[piece]) % self._plane, 2 * rightward - 1
            last = end_of(cell, kernel.LEFT_END + rightward)
            onward = range(last + step, end_of(last + step, kernel.LEFT_END), -1)
            found.append([self._move(at, step) for at in range(cell, last + step, step)])
            found[-1] += [self._move(at, -1) for at in onward]
        return found

    def _move(self, cell: int, step: int) -> str:
        row, column = divmod(cell, self._width)
        return move_text((self._rows - row, column - 1), Side.E if step > 0 else Side.W)

    def _are_buds(self, states: Ints) -> Flags:
        is_stone = self._pieces[:, kernel.ARROW] != 0
        buds: Flags = is_stone & (states != kernel.GONE) & (states < self._plane)
        return buds

    def are_goals(self, states: Ints) -> Flags:
        return np.logical_not(self._are_buds(states).any(axis=1))

    def are_dead(self, states: Ints) -> Flags:
        can_move = (self._pruner.roles_in(states) == MOVES).any(axis=1)
        dead: Flags = ~(can_move | self.are_goals(states))
        return dead

    def are_doubtful(self, states: Ints, parents: Ints | None) -> Flags:
        doubtful = np.zeros(len(states), bool)
        if not self._is_small or self._width > footholds.MOST_COLUMNS:
            return doubtful
        # A move that changes no piece's row, and makes none bloom, can be taken back.
        asked = np.ones(len(states), bool)
        if parents is not None:
            asked = (states // self._width != parents // self._width).any(axis=1)
        doubtful[asked] = self._footholds(states[asked])
        self._steps += int(asked.sum()) * len(self.start)
        return doubtful

    @cached_property
    def _footholds(self) -> Callable[[Ints], Flags]:
        return footholds.stranding(self._grid, self._pieces, self._parts, self._width, self.start)

    def _novelty(self, seen: Ints, groups: Ints, states: Ints) -> Ints:
        kinds, counts = self._pieces[:, kernel.KIND].copy(), np.empty(len(states), np.int32)
        heuristics.count_pairs(seen, kinds, groups, states, counts)
        return counts

    def _gap_costs(self, states: Ints) -> Ints:
        costs = np.zeros(len(states), np.int32)
        if self._is_small:
            cells = np.flatnonzero(self._grid[kernel.OWNER] == kernel.EMPTY).astype(np.int32)
            work = np.zeros((heuristics.WORK_ROWS, self._plane), np.int32)
            level = (self._grid, self._pieces, self._parts, self._width)
            heuristics.gap_costs(*level, cells, work, states, costs)
            self._steps += len(states) * len(cells) // 30
        return costs

    def stages_and_ranks(self, states: Ints) -> tuple[Ints, Ints]:
        """Stage by the stones left. High states rank first, since a piece can seldom go up."""
        buds, regions = self._are_buds(states), self._pruner.numbers(states)
        ranks = _REGION_WEIGHT * np.log2(1 + self._novelty(self._seen_by_regions, regions, states))
        if self._is_guided:
            stones = (buds @ (self._pieces[:, kernel.KIND] + 1) ** 3).astype(np.int32)
            novelty = self._novelty(self._seen_by_stones, stones, states)
            ranks += _STONES_WEIGHT * np.log2(1 + novelty)
            ranks += _GAP_WEIGHT * self._gap_costs(states)
        ranks -= _HEIGHT_WEIGHT * (states % self._plane // self._width).sum(axis=1) / self._rows
        return buds.sum(axis=1, dtype=np.int32), np.floor(ranks).astype(np.int32)
