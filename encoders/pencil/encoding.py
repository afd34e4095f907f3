"""What every puzzle's encoder provides."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator

from gadgetry.encoders.cnf import Cnf
from gadgetry.puzzles.pencil.board import UNMARKED, Answer, Board
from gadgetry.puzzles.registry import genre_named

Mark = tuple[int, int, int]  # a variable, a cell, and what the answer holds there


class Encoding(ABC):
    """A board as CNF.

    An exact encoding has one model, on its answer variables, for each solution. A relaxed one may
    leave out parts of the board that are cheaper to fill in afterwards. It only ever drops
    constraints, so if it is unsatisfiable, the board is unsolvable.
    """

    def __init__(self, board: Board) -> None:
        self.cnf = Cnf()
        self._size = board.size

    @abstractmethod
    def marks(self) -> Iterator[Mark]:
        """What each answer variable writes on the board when it is true."""

    def true_marks(self, true: Container[int]) -> Iterator[Mark]:
        return (mark for mark in self.marks() if mark[0] in true)

    def decode(self, true: Container[int]) -> Answer:
        """The encoded part of an answer, from a model's true variables."""
        answer = [UNMARKED] * self._size
        for _, cell, mark in self.true_marks(true):
            answer[cell] |= mark
        return answer

    def complete(self, answer: Answer) -> bool:
        """Fill in what a relaxed encoding leaves out, and tell whether that was possible."""
        return True


def encode_board(board: Board, *, relaxed: bool = False) -> Encoding:
    encoding: Encoding = genre_named(board.puzzle).part("encoders").ENCODING(board, relaxed)
    return encoding
