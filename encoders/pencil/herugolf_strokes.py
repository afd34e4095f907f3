"""The strokes that Herugolf's balls can make.

A set of cells is one integer, with a bit for each.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from gadgetry.boards.pencil.herugolf import Herugolf
from gadgetry.support.errors import InputError
from gadgetry.support.limits import MAX_STROKE_CELLS, MAX_STROKE_OVERLAP, SHORT_STROKE, refuse_above

# Its start, its length, the index of its side, and what each cell of it adds to the index.
Stroke = tuple[int, int, int, int]

_SMALL_BOARD = 4096


def _bits(cells: Iterable[int], size: int) -> int:
    if size <= _SMALL_BOARD:
        return sum([1 << cell for cell in cells])
    digits = bytearray(b"0") * size
    for cell in cells:
        digits[~cell] = ord("1")
    return int(digits, 2)


def _cells(bits: int) -> Iterable[int]:
    if bits.bit_length() > _SMALL_BOARD:
        return (found.start() for found in re.finditer("1", f"{bits:b}"[::-1]))
    cells = []
    while bits:
        cells.append(last := bits.bit_length() - 1)
        bits ^= 1 << last
    return reversed(cells)


def strokes_of(board: Herugolf, idle: Collection[int], *, useful: bool) -> Iterator[Stroke]:
    """Those that a ball which is not idle could reach, longest first.

    After a ``useful`` one a hole can still be reached, without turning back.
    """
    size, columns = board.size, board.columns
    by_number = defaultdict(list)
    for cell, ball in board.balls.items():
        if cell not in idle and ball < max(board.rows, columns):
            by_number[ball].append(cell)
    longest = max(by_number, default=0)
    refuse_above(MAX_STROKE_CELLS, longest * size, "cells times the longest stroke")
    everywhere, holes = (1 << size) - 1, _bits(board.holes, size)
    clear = everywhere ^ holes ^ _bits(board.balls, size)
    dry = clear & ~_bits(board.water, size)
    first_column = _bits(range(0, size, columns), size)
    has_west, has_east = everywhere ^ first_column, everywhere ^ first_column << columns - 1

    # For each length and side: where a stroke has a free way, and where it may start.
    north = east = south = west = everywhere
    starts = [(0, 0, 0, 0)]
    for length in range(1, longest + 1):
        north, south = north << columns & everywhere, south >> columns
        east, west = east >> 1 & has_east, west << 1 & has_west
        n, e, s, w = starts[-1] if useful or length == 1 else (everywhere,) * 4
        upright, level = n | s, e | w
        starts.append(
            (
                north & (holes | dry & (level | n)) << length * columns,
                east & (holes | dry & (upright | e)) >> length,
                south & (holes | dry & (level | s)) >> length * columns,
                west & (holes | dry & (upright | w)) << length,
            )
        )
        north, east, south, west = north & clear, east & clear, south & clear, west & clear

    resting = covered = 0
    for length in range(longest, 0, -1):
        lying, resting = resting & dry | _bits(by_number[length], size), 0
        for side, step in enumerate((-columns, 1, columns, -1)):
            if not (hit := lying & starts[length][side]):
                continue
            if length > SHORT_STROKE:
                # The encoding pays for every cell of every stroke, so this bounds its memory.
                covered += length * hit.bit_count()
                if covered > size + MAX_STROKE_OVERLAP:
                    raise InputError(
                        "too large: the long strokes that the balls could make overlap too often,"
                        f" and the limit is {MAX_STROKE_OVERLAP:,} times"
                    )
            way = step * length
            resting |= hit << way if way > 0 else hit >> -way
            for start in _cells(hit):
                yield start, length, side, step
