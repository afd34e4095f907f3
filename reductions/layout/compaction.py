"""Squeezing a drawing, one direction at a time. Shapes and crossings stay as they are."""

from dataclasses import dataclass
from itertools import pairwise

from gadgetry.boards.grid import Position
from gadgetry.reductions.layout.drawing import Drawing

_MOST_ROUNDS = 6


@dataclass
class _Bar:
    """Points of one column that vertical segments hold together."""

    top: int
    bottom: int
    column: int
    pull: int = 0  # segments that leave it to the right, less those to the left


def compacted(drawing: Drawing) -> Drawing:
    """Coordinates may be any integers on entry, and start from 0 on return."""
    best = _squeezed_both_ways(drawing)
    for _ in range(_MOST_ROUNDS):
        again = _squeezed_both_ways(best)
        if (again.extent.size, again.length) >= (best.extent.size, best.length):
            break
        best = again
    return best


def _squeezed_both_ways(drawing: Drawing) -> Drawing:
    return _squeezed(_squeezed(drawing).transposed()).transposed()


def _squeezed(drawing: Drawing) -> Drawing:
    rank = {row: index for index, row in enumerate(sorted({row for row, _ in drawing.positions()}))}
    drawing = drawing.moved(lambda point: (rank[point[0]], point[1]))
    bars, bar_at = _bars(drawing)
    # Pack to the left for the least width; then let each bar follow its pull, for shorter wires.
    _slide(bars, len(rank), wall=-1, direction=-1, everything=True)
    width = max(bar.column for bar in bars) + 1
    _slide(bars[::-1], len(rank), wall=width, direction=1)
    _slide(bars, len(rank), wall=-1, direction=-1)
    return drawing.moved(lambda point: (point[0], bar_at[point].column))


def _bars(drawing: Drawing) -> tuple[list[_Bar], dict[Position, _Bar]]:
    """The bars from left to right, and the bar of each node and corner."""
    segments = [sorted(pair) for path in drawing.paths.values() for pair in pairwise(path)]
    spans = {(column, row, row) for row, column in drawing.positions()}
    spans.update((a[1], a[0], b[0]) for a, b in segments if a[1] == b[1])
    bars: list[_Bar] = []
    bar_at = {}
    for column, top, bottom in sorted(spans):
        if not bars or bars[-1].column != column or bars[-1].bottom < top:
            bars.append(_Bar(top, bottom, column))
        bars[-1].bottom = max(bars[-1].bottom, bottom)
        bar_at[top, column] = bars[-1]
    for left, right in segments:
        bar_at[left].pull += 1
        bar_at[right].pull -= 1
    return bars, bar_at


def _slide(
    bars: list[_Bar], rows: int, wall: int, direction: int, everything: bool = False
) -> None:
    """Move bars toward a wall, nearest first, unless they are pulled the other way."""
    front = [wall] * rows
    nearest = max if direction < 0 else min
    for bar in bars:
        span = slice(bar.top, bar.bottom + 1)
        if everything or bar.pull * direction >= 0:
            bar.column = nearest(front[span]) - direction
        front[span] = [bar.column] * (bar.bottom + 1 - bar.top)
