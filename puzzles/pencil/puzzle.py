"""A pencil puzzle as users hold it, and its files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Self

from gadgetry.puzzles.fault import Fault
from gadgetry.puzzles.instance import Instance, Solution
from gadgetry.puzzles.painting import Tint
from gadgetry.puzzles.pencil.board import Answer, Board
from gadgetry.puzzles.pencil.formats import PencilFormat, read_input, to_link, to_pzprv3
from gadgetry.puzzles.pencil.given_solutions import given_answers
from gadgetry.puzzles.pencil.pictures import board_picture
from gadgetry.support.canvas import Picture
from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath
from gadgetry.support.writing import checked_ending, write_atomically


@dataclass(frozen=True)
class Puzzle(Instance):
    """A pencil puzzle, with whatever is filled in. ``load``, ``solve`` and ``reduce`` make them."""

    _board: Board
    _answer: Answer
    _tints: Sequence[Tint] = field(default=(), compare=False)

    @property
    def kind(self) -> str:
        """``makaro``, ``dosun-fuwari`` or ``herugolf``."""
        return self._board.puzzle

    @property
    def rows(self) -> int:
        return self._board.rows

    @property
    def columns(self) -> int:
        return self._board.columns

    @property
    def sizes(self) -> dict[str, int]:
        return {"rows": self.rows, "columns": self.columns}

    def url(self) -> str:
        """A puzz.link URL. It holds the puzzle alone, without an answer."""
        return to_link(self._board)

    def pzprv3(self) -> str:
        return to_pzprv3(self._board, self._answer)

    def _picture(self) -> Picture:
        return board_picture(self._board, self._answer, self._tints)

    def text(self, bracketed: Sequence[tuple[int, int]] = ()) -> str:
        """The board for a terminal, with brackets round some cells (row, column, from 1)."""
        cells = {(row - 1) * self.columns + column - 1 for row, column in bracketed}
        return self._board.text(self._answer, cells)

    def save(self, path: StrPath) -> None:
        """Write a ``.pzprv3``, ``.url``, ``.svg`` or ``.png`` file, by the name's ending."""
        writers: list[Callable[[], str | bytes]]
        writers = [self.pzprv3, lambda: self.url() + "\n", self.svg, self.png]
        by_ending = dict(zip(PencilFormat.endings, writers, strict=True))
        write_atomically(path, by_ending[checked_ending(path, by_ending)]())

    _text, _file = text, pzprv3

    def _name(self) -> str:
        return repr(self)

    def _bare(self) -> Board:
        return self._board

    def _solution(self) -> Answer:
        return self._answer

    def _with(self, solution: Solution, tints: Sequence[Tint] = ()) -> Self:
        return replace(self, _answer=list(solution), _tints=tints)

    def _with_each(self, given: StrPath | Sequence[str] | None) -> list[Self]:
        if given is None:
            return [self]
        if not isinstance(given, str | PathLike):
            raise InputError("a pencil puzzle has no moves")
        return list(map(self._with, given_answers(self._board, read_input(given))))

    def _faults(self) -> Iterator[Fault]:
        return self._board.faults(self._answer)

    def __repr__(self) -> str:
        return f"<Puzzle {self.kind}, {self.rows} x {self.columns}>"
