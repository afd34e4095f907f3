"""What search may skip on any Hanano level: lost positions, independent pieces, and corridors."""

import numpy as np

from gadgetry.solvers.engines.rows import Ints, Matrix, RowSet, Vector, compiled, grown
from gadgetry.solvers.search import hanano_kernel as kernel, hanano_relaxation as relaxation
from gadgetry.solvers.search.hanano_relaxation import find_regions

# What a piece does in a position. Of groups that can never meet, only the first with a stone to
# bloom is moved: any solution can be put in that order. A group with no such stone is forgotten.
FORGOTTEN, WAITS, MOVES = range(3)
_UNKNOWN = -1

_FIRST_FACTS = 2**12
_MOST_FACTS = 2**22
_COVERS_FOR_A_FACT = 4


@compiled
def _cast(pieces: Matrix, findings: Matrix, state: Vector, plane: int, roles: Vector) -> None:
    """Give each piece its role."""
    first = len(pieces)
    for piece in range(len(pieces)):
        roles[piece] = FORGOTTEN
    for piece in range(len(pieces)):
        if pieces[piece, kernel.ARROW] and kernel.GONE < state[piece] < plane:
            if not findings[piece, relaxation.CAN_BLOOM]:
                return
            roles[findings[piece, relaxation.GROUP]] = WAITS
            first = min(first, int(findings[piece, relaxation.GROUP]))
    for piece in range(len(pieces)):
        group = findings[piece, relaxation.GROUP]
        roles[piece] = MOVES if group == first else roles[group]


class Pruner:
    """Positions with each piece in the same stretch of its row share one finding, by its number."""

    def __init__(self, grid: Ints, pieces: Ints, parts: Ints, width: int) -> None:
        self._level, self._width = (grid, pieces, parts), width
        self._regions = RowSet(len(pieces))
        self._roles: Ints = np.empty((0, len(pieces)), np.int32)
        self._findings = np.empty((len(pieces), relaxation.FINDING_COLUMNS), np.int32)
        self._allocate(_FIRST_FACTS)
        self._new_facts = 0

    def take_facts(self) -> int:
        """How many facts were worked out since the last call."""
        facts, self._new_facts = self._new_facts, 0
        return facts

    def _allocate(self, facts: int) -> None:
        self._facts = np.empty((facts, relaxation.FACT_COLUMNS), np.int32)
        self._tally = np.zeros(relaxation.TALLY_ITEMS, np.int32)
        notes = np.zeros((relaxation.NOTE_ROWS, self._level[0].shape[1]), np.int32)
        covers = np.empty((facts * _COVERS_FOR_A_FACT, relaxation.COVER_COLUMNS), np.int32)
        slots = np.zeros(2 * facts, np.int32)
        tables = (notes, covers, self._facts, slots, self._findings, self._tally)
        self._relaxed = relaxation.Relaxation(*self._level, self._width, *tables)

    def _relax(self, state: Ints, thorough: bool) -> bool:
        """Work out the relaxation, and tell whether the level is closed enough for that."""
        while len(self._facts) <= _MOST_FACTS:
            relaxation.relax(self._relaxed, state, thorough)
            if not self._tally[relaxation.FULL]:
                return True
            self._allocate(4 * len(self._facts))
        self._findings[:, [relaxation.GROUP, relaxation.CAN_BLOOM]] = (0, 1)
        return False

    def numbers(self, states: Ints) -> Ints:
        regions = np.empty_like(states)
        find_regions(*self._level, states, regions)
        return self._regions.number(regions)

    def roles_in(self, states: Ints) -> Ints:
        """Give each piece of each state its role. In a lost position, no piece moves."""
        known, numbers = len(self._roles), self.numbers(states)
        self._roles = grown(self._roles, self._regions.size)
        self._roles[known:] = _UNKNOWN
        grid, pieces, _ = self._level
        for number in np.unique(numbers[(self._roles[numbers] == _UNKNOWN).any(axis=1)]).tolist():
            state = self._regions.rows[number]
            self._relax(state, thorough=False)
            self._new_facts += int(self._tally[relaxation.FACTS])
            _cast(pieces, self._findings, state, grid.shape[1], self._roles[number])
        return self._roles[numbers]

    def mark_corridors(self, start: Ints) -> bool:
        """Contract each run of cells between walls that only one small piece can come near."""
        if not self._relax(start, thorough=True):
            return False
        grid, pieces, parts = self._level
        plane, crowd = grid.shape[1], len(pieces)
        visitor = np.where(grid[kernel.FLOWER], crowd, -1)
        spoiled = np.zeros(plane, bool)
        facts = self._facts[: self._tally[relaxation.FACTS]]
        for piece in range(len(pieces)):
            first, count = pieces[piece, [kernel.FIRST_PART, kernel.PARTS]]
            codes = facts[facts[:, relaxation.PIECE] == piece, relaxation.CODE]
            for bloomed in (0, 1):
                offsets = parts[first : first + count + bloomed, kernel.OFFSET]
                cells = np.add.outer(codes[codes // plane == bloomed] % plane, offsets).ravel()
                visitor[cells] = np.where(np.isin(visitor[cells], (-1, piece)), piece, crowd)
                spoiled[cells] |= len(offsets) > 1
        private = (visitor >= 0) & (visitor < crowd) & ~spoiled
        walls = (grid[kernel.OWNER] == kernel.SOLID) & (visitor < 0)
        for step in (-1, 1):
            neighbour = np.roll(visitor, step)
            private &= (neighbour < 0) | (neighbour == visitor)
            private &= np.roll(walls, step * self._width)
        (lefts,), (rights,) = (np.nonzero(private & ~np.roll(private, step)) for step in (1, -1))
        for left, right in zip(lefts.tolist(), rights.tolist(), strict=True):
            grid[[kernel.LEFT_END, kernel.RIGHT_END], left : right + 1] = [[left], [right]]
        return bool((rights > lefts).any())
