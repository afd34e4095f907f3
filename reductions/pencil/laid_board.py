"""What every pencil board that is laid from tiles has in common."""

from functools import cached_property

from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.reductions.construction import Built


class LaidBoard(Built):
    board: CellBoard
    lifts_after_reading = False  # a large board takes long to write, and time may run out

    @cached_property
    def target(self) -> Puzzle:  # type: ignore[override]
        return Puzzle(self.board, self.board.blank_answer())

    def __str__(self) -> str:
        return str(self.problem.source)
