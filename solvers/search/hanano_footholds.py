"""A guess at whether each Hanano stone can still get to a flower, compiled by Numba.

Pieces pass through each other, as in the relaxation, but one slides or blooms only where it has a
foothold: a wall, or a place where another piece can rest. So this sees that a stone is stranded
when nothing is left to bridge a gap. It overlooks what a cascade can do to a piece in the air, and
so it only orders the search, and never drops a position.

A *form* is a piece before or after its bloom. A set of places is a mask of columns for each row.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gadgetry.solvers.engines.rows import Flags, Ints, Masks, Matrix, Vector, compiled
from gadgetry.solvers.search import hanano_kernel as kernel
from gadgetry.solvers.search.hanano_kernel import ARROW, COLOUR, FIRST_PART, parts_end

MOST_COLUMNS, MOST_CELLS = 62, 2048
# Columns of the table of parts: a part's place from its anchor, and its flower's colour or 0.
_UP, _RIGHT, _FLOWER = range(3)
# The marks on cells: a resting piece; a flower of each colour; and a piece that is being lifted.
_RESTING, _LIFTED = 0, 4


class Footholds(NamedTuple):
    pieces: Matrix
    parts: Matrix
    width: int
    fits: Masks  # for each form
    fixed: Masks  # for each mark
    reached: Masks  # for each form
    resting: Masks  # for each form
    touching: Masks  # for each piece
    marked: Masks  # for each mark: by any piece
    shared: Masks  # for each mark: by two pieces, or by the terrain
    own: Masks  # for each mark and piece


def stranding(
    grid: Ints, pieces: Ints, parts: Ints, width: int, start: Ints
) -> Callable[[Ints], Flags]:
    """The function that tells in which states some stone seems stranded."""
    rows, plane = grid.shape[1] // width, grid.shape[1]
    is_open = grid[kernel.OWNER] == kernel.EMPTY
    spans = [
        slice(first, first + count + bloomed)
        for first, count in pieces[:, [FIRST_PART, kernel.PARTS]]
        for bloomed in (0, 1)
    ]
    offsets = parts[:, kernel.OFFSET]
    fits = [np.all([np.roll(is_open, -x) for x in offsets[span]], axis=0) for span in spans]
    flowers = (grid[kernel.FLOWER] == colour for colour in (1, 2, 3))
    fixed = [~is_open, *flowers, np.zeros(plane, bool)]
    columns = 1 << np.arange(width)
    given = (np.reshape(cells, (-1, rows, width)) @ columns for cells in (fits, fixed))
    forms, marks = len(fits), len(fixed)
    sizes = (forms, forms, len(pieces), marks, marks, marks * len(pieces))
    working = (np.zeros((size, rows), np.int64) for size in sizes)
    columns_at_start = np.repeat(start % width, pieces[:, kernel.PARTS] + 1)
    ups = (columns_at_start + offsets) // width
    table = np.column_stack([ups, offsets - ups * width, parts[:, kernel.FLOWER_COLOUR]])
    tables = Footholds(pieces, table.astype(np.int32), width, *given, *working)

    def are_stranded(states: Ints) -> Flags:
        found = np.empty(len(states), np.int32)
        _count_each(tables, states, found)
        return found > 0

    return are_stranded


@compiled
def _moved(mask: int, right: int) -> int:
    return mask << right if right >= 0 else mask >> -right


@compiled
def _by_others(tables: Footholds, piece: int, mark: int, row: int) -> int:
    mine = tables.own[mark * len(tables.pieces) + piece, row]
    return int(tables.shared[mark, row] | tables.marked[mark, row] & ~mine)


@compiled
def _mark(tables: Footholds, piece: int, mark: int, row: int, cells: int) -> bool:
    """Tell whether any of the cells is new."""
    mine = mark * len(tables.pieces) + piece
    new = cells & ~tables.own[mine, row]
    tables.shared[mark, row] |= new & tables.marked[mark, row]
    tables.marked[mark, row] |= new
    tables.own[mine, row] |= new
    return bool(new)


@compiled
def _on_top_of(tables: Footholds, mark: int, form: int, row: int) -> int:
    """Where the form lies on a cell that has this mark from something else."""
    piece, parts, found = form >> 1, tables.parts, 0
    for part in range(
        tables.pieces[piece, FIRST_PART], parts_end(tables.pieces, piece, form & 1, 1)
    ):
        under = _by_others(tables, piece, mark, row + parts[part, _UP] - 1)
        found |= _moved(under, -parts[part, _RIGHT])
    return found


@compiled
def _cover(tables: Footholds, mark: int, form: int, row: int, places: int) -> bool:
    piece, parts, is_new = form >> 1, tables.parts, False
    for part in range(
        tables.pieces[piece, FIRST_PART], parts_end(tables.pieces, piece, form & 1, 1)
    ):
        cells = _moved(places, parts[part, _RIGHT])
        is_new |= _mark(tables, piece, mark, row + parts[part, _UP], cells)
        if parts[part, _FLOWER] and mark == _RESTING:
            _mark(tables, piece, parts[part, _FLOWER], row + parts[part, _UP], cells)
    return is_new


@compiled
def _bloom(tables: Footholds, piece: int, row: int) -> None:
    """Let a stone bloom in place, or by recoil. A resting one that points down can only recoil."""
    arrow, colour = tables.pieces[piece, ARROW], tables.pieces[piece, COLOUR]
    level = _by_others(tables, piece, colour, row)
    near = _by_others(tables, piece, colour, row - 1) | _by_others(tables, piece, colour, row + 1)
    places = tables.resting[2 * piece, row] & (near | level << 1 | level >> 1)
    then = row + 1 if arrow == -tables.width else row
    after = places | _moved(places, -arrow) if abs(arrow) == 1 else places
    tables.reached[2 * piece + 1, then] |= after & tables.fits[2 * piece + 1, then]
    tables.touching[piece, row] = places & tables.fits[2 * piece + 1, then]


@compiled
def _slid(places: int, held: int, fits: int) -> int:
    while True:
        more = ((places & held) << 1 | (places & held) >> 1) & fits & ~places
        if not more:
            return places
        places |= more


@compiled
def _spread(tables: Footholds, form: int) -> bool:
    """Let it fall, slide and bloom. Tell whether it can rest anywhere new."""
    reached, is_new = tables.reached, False
    for row in range(reached.shape[1] - 2, 0, -1):
        places = reached[form, row] | reached[form, row + 1] & tables.fits[form, row]
        if not places:
            continue
        held = _on_top_of(tables, _RESTING, form, row)
        reached[form, row] = _slid(places, held, tables.fits[form, row])
        resting = reached[form, row] & held
        if resting != tables.resting[form, row]:
            tables.resting[form, row], is_new = resting, True
            _cover(tables, _RESTING, form, row, resting)
        if not form & 1 and tables.pieces[form >> 1, ARROW]:
            _bloom(tables, form >> 1, row)
    return is_new


@compiled
def _lift(tables: Footholds) -> None:
    """Raise by one row all that may lie on a stone which blooms upward or downward."""
    forms, rows = tables.fits.shape
    for row in range(1, rows - 1):
        for form in range(forms):
            with_room = tables.resting[form, row] & tables.fits[form, row + 1]
            if with_room:
                places = with_room & _on_top_of(tables, _LIFTED, form, row)
                tables.reached[form, row + 1] |= places
                _cover(tables, _LIFTED, form, row, places)
        for piece in range(forms // 2):
            if abs(tables.pieces[piece, ARROW]) == tables.width:
                _mark(tables, piece, _LIFTED, row, tables.touching[piece, row])


@compiled
def _clear(masks: Masks) -> None:
    for line in range(masks.shape[0]):
        for row in range(masks.shape[1]):
            masks[line, row] = 0


@compiled
def _has_any(masks: Masks, line: int) -> bool:
    found = 0
    for row in range(masks.shape[1]):
        found |= masks[line, row]
    return found != 0


@compiled
def _count_stranded(tables: Footholds, state: Vector) -> int:
    """Count the stones that cannot bloom, with one lift for each stone that can cause one."""
    pieces, width, rows = tables.pieces, tables.width, tables.fits.shape[1]
    for masks in (tables.reached, tables.resting, tables.touching, tables.marked, tables.own):
        _clear(masks)
    for mark in range(len(tables.fixed)):
        for row in range(rows):
            tables.shared[mark, row] = tables.fixed[mark, row]
    for piece in range(len(pieces)):
        if state[piece] != kernel.GONE:
            line, column = divmod(state[piece], width)
            tables.reached[2 * piece + line // rows, line % rows] = 1 << column
    lifts = 0
    while True:
        is_new, stranded, lifters = False, 0, 0
        for piece in range(len(pieces)):
            is_new |= _spread(tables, 2 * piece)
            if pieces[piece, ARROW]:
                is_new |= _spread(tables, 2 * piece + 1)
                if kernel.GONE < state[piece] < rows * width:
                    blooms = _has_any(tables.reached, 2 * piece + 1)
                    stranded += not blooms
                    lifters += blooms and abs(pieces[piece, ARROW]) == width
        if not stranded:
            return 0
        if not is_new:
            if lifts == lifters:
                return stranded
            lifts += 1
            _lift(tables)


@compiled
def _count_each(tables: Footholds, states: Matrix, found: Vector) -> None:
    for row in range(len(states)):
        found[row] = _count_stranded(tables, states[row])
