"""A pencil puzzle as users hold it, and its files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Self

from gadgetry.boards.fault import Fault
from gadgetry.boards.instance import Instance, Solution
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.formats import PencilFormat, read_input, to_link, to_pzprv3
from gadgetry.boards.pencil.given_solutions import given_answers
from gadgetry.boards.pencil.pictures import board_picture
from gadgetry.support.canvas import Picture
from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath
from gadgetry.support.writing import checked_ending, write_atomically


@dataclass(frozen=True)
class Puzzle(Instance):
    """A pencil puzzle, with whatever is filled in. ``load``, ``solve`` and ``reduce`` make them."""

    board: Board
    answer: Answer
    tints: Sequence[Tint] = field(default=(), compare=False)

    @property
    def kind(self) -> str:
        """The puzzle's name, such as ``makaro``."""
        return self.board.puzzle

    @property
    def rows(self) -> int:
        return self.board.rows

    @property
    def columns(self) -> int:
        return self.board.columns

    @property
    def sizes(self) -> dict[str, int]:
        return {"rows": self.rows, "columns": self.columns}

    @property
    def marks(self) -> list[list[int]]:
        """What is filled in: a number for each cell, row by row, and 0 for nothing."""
        firsts = range(0, self.rows * self.columns, self.columns)
        return [list(self.answer[first : first + self.columns]) for first in firsts]

    def url(self) -> str:
        """A puzz.link URL. It holds the puzzle alone, without an answer."""
        return to_link(self.board)

    def pzprv3(self) -> str:
        return to_pzprv3(self.board, self.answer)

    def one_line(self) -> str:
        """The pzprv3 file with slashes for its line ends, which commands and puzz.link read."""
        return "/".join(map(str.strip, self.pzprv3().splitlines()))

    def picture(self) -> Picture:
        return board_picture(self.board, self.answer, self.tints)

    def text(self, bracketed: Sequence[tuple[int, int]] = ()) -> str:
        """The board for a terminal, with brackets round some cells (row, column, from 1)."""
        cells = {(row - 1) * self.columns + column - 1 for row, column in bracketed}
        return self.board.text(self.answer, cells)

    def save(self, path: StrPath) -> None:
        """Write a ``.pzprv3``, ``.url``, ``.svg`` or ``.png`` file, by the name's ending."""
        writers: list[Callable[[], str | bytes]]
        writers = [self.pzprv3, lambda: self.url() + "\n", self.svg, self.png]
        by_ending = dict(zip(PencilFormat.endings, writers, strict=True))
        write_atomically(path, by_ending[checked_ending(path, by_ending)]())

    file_text = pzprv3

    def title(self) -> str:
        return repr(self)

    def bare(self) -> Board:
        return self.board

    def solution(self) -> Answer:
        return self.answer

    def with_solution(self, solution: Solution, tints: Sequence[Tint] = ()) -> Self:
        return replace(self, answer=list(solution), tints=tints)

    def with_each_solution(self, given: StrPath | Sequence[str] | None) -> list[Self]:
        if given is None:
            return [self]
        if not isinstance(given, str | PathLike):
            raise InputError("a pencil puzzle has no moves")
        return list(map(self.with_solution, given_answers(self.board, read_input(given))))

    def faults(self) -> Iterator[Fault]:
        return self.board.faults(self.answer)

    def __repr__(self) -> str:
        return f"<Puzzle {self.kind}, {self.rows} x {self.columns}>"
