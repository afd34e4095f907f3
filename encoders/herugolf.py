"""Herugolf as CNF: one variable for each stroke that lies on some way from a ball to a hole.

Strokes do not say whose they are. Each is shorter than the one before, so they cannot form a
loop, and there are polynomially many even where a ball has exponentially many routes.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gadgetry.encoders.encoding import Encoding, Mark
from gadgetry.encoders.matching import match_all
from gadgetry.encoders.options import OPTIONS
from gadgetry.puzzles.board import Answer
from gadgetry.puzzles.grid import SIDES, Side
from gadgetry.puzzles.herugolf import Herugolf

_SMALLEST_LAWN = 12


class Stroke(NamedTuple):
    start: int
    length: int
    side: Side
    cells: range  # those entered


class HerugolfEncoding(Encoding):
    """Relaxed, it leaves out lawns, where matching is easy and clause learning is hopeless."""

    def __init__(self, board: Herugolf, relaxed: bool) -> None:
        super().__init__(board)
        self._board = board
        self._lawn = _lawn_balls(board) if relaxed else set()
        self._strokes: dict[int, Stroke] = {}
        infers = OPTIONS.get().infers
        if infers and len(board.balls) != len(board.holes):
            self.cnf.require((), *board.balls, *board.holes)
        for stroke in self._useful_strokes() if infers else self._possible_strokes():
            place = board.place(stroke.start)
            label = ("r{}c{} hits {} cells {.name}", *place, stroke.length, stroke.side)
            self._strokes[self.cnf.variable(label)] = stroke
        self._encode_strokes()

    def _possible_strokes(self) -> list[Stroke]:
        """All strokes that some ball could reach, longest first."""
        board = self._board
        obstacles = board.holes.union(board.balls)
        no_stop = board.water.union(board.balls)
        steps = [(side, side.step[0] * board.columns + side.step[1]) for side in SIDES]
        starts: defaultdict[int, set[int]] = defaultdict(set)
        for cell, ball in board.balls.items():
            if cell not in self._lawn:
                starts[ball].add(cell)
        strokes: list[Stroke] = []
        for length in range(max(board.rows, board.columns), 0, -1):
            for start in sorted(starts.pop(length, ())):
                row, column = board.position(start)
                rooms = (row, board.columns - 1 - column, board.rows - 1 - row, column)
                for (side, step), room in zip(steps, rooms, strict=True):
                    end = start + step * length
                    if room < length or end in no_stop:
                        continue
                    sunk = end in board.holes
                    if (sunk or length > 1) and obstacles.isdisjoint(
                        range(start + step, end, step)
                    ):
                        strokes.append(
                            Stroke(start, length, side, range(start + step, end + step, step))
                        )
                        if not sunk:
                            starts[length - 1].add(end)
            self.cnf.expect(len(strokes))
        return strokes

    def _useful_strokes(self) -> Iterator[Stroke]:
        """Those after which a hole can still be reached."""
        ways_on: defaultdict[tuple[int, int], list[Side]] = defaultdict(list)
        for stroke in reversed(self._possible_strokes()):
            end = stroke.cells[-1]
            onward = ways_on.get((end, stroke.length - 1), ())
            if end in self._board.holes or any(side != stroke.side.opposite for side in onward):
                ways_on[stroke.start, stroke.length].append(stroke.side)
                yield stroke

    def _encode_strokes(self) -> None:
        board, cnf = self._board, self.cnf
        leaving: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        arriving: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        entering: defaultdict[int, list[int]] = defaultdict(list)
        for variable, (start, length, _, cells) in self._strokes.items():
            leaving[start, length].append(variable)
            arriving[cells[-1], length].append(variable)
            for cell in cells:
                entering[cell].append(variable)
        for variable, (start, length, _, cells) in self._strokes.items():
            if start not in board.balls:
                cnf.clauses.append((-variable, *arriving[start, length + 1]))
            if cells[-1] not in board.holes:
                cnf.clauses.append((-variable, *leaving[cells[-1], length - 1]))
        # Strokes run along straight lines, so many cells are entered by the same ones.
        for group in dict.fromkeys(map(tuple, (*leaving.values(), *entering.values()))):
            if len(group) > 1:
                cnf.at_most_one(group)
        for cell, ball in board.balls.items():
            if cell not in self._lawn:
                cnf.require(leaving[cell, ball], cell)
        served = {cell for ball in self._lawn for cell in board.neighbours(ball)}
        for hole in sorted(board.holes - served):
            cnf.require(entering[hole], hole)

    def marks(self) -> Iterator[Mark]:
        for variable, (start, _, side, cells) in self._strokes.items():
            ahead, behind = side.value, side.opposite.value
            yield variable, start, ahead
            for cell in cells[:-1]:
                yield variable, cell, ahead | behind
            yield variable, cells[-1], behind

    def complete(self, answer: Answer) -> bool:
        board = self._board
        return len(board.balls) == len(board.holes) and putt(board, self._lawn, answer)


def _holes_beside(board: Herugolf, ball: int) -> list[int]:
    return [cell for cell in board.neighbours(ball) if cell in board.holes]


def _lawn_balls(board: Herugolf) -> set[int]:
    """A lawn is a large patch of 1s, linked by their holes, each with three holes or more."""
    dense = {
        cell
        for cell, ball in board.balls.items()
        if ball == 1 and len(_holes_beside(board, cell)) > 2
    }
    lawns: set[int] = set()
    while dense:
        patch = [dense.pop()]
        for ball in patch:
            linked = {
                cell for hole in _holes_beside(board, ball) for cell in board.neighbours(hole)
            }
            patch += linked & dense
            dense -= linked
        if len(patch) >= _SMALLEST_LAWN:
            lawns.update(patch)
    return lawns


def putt(board: Herugolf, balls: Collection[int], answer: Answer) -> bool:
    """Send these 1s to empty holes beside them, and tell whether that was possible."""
    options = {
        ball: [hole for hole in _holes_beside(board, ball) if not answer[hole]]
        for ball in sorted(balls)
    }
    choice = match_all(options)
    if choice is None:
        return False
    for ball, hole in choice.items():
        side = next(side for side in SIDES if board.beside(ball, side) == hole)
        board.draw_stroke(answer, ball, side, 1)
    return True


ENCODING = HerugolfEncoding
