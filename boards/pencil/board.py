"""What every pencil puzzle's board can do."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Self

from gadgetry.boards.fault import Fault
from gadgetry.boards.grid import Grid
from gadgetry.support.errors import InputError

if TYPE_CHECKING:
    from gadgetry.boards.pencil.pzpr import FileBody, LinkBody
    from gadgetry.support.canvas import Canvas

# What is written into each cell, in reading order. Each puzzle says what the numbers mean.
Answer = list[int]
UNMARKED = 0


@dataclass(frozen=True)
class Board(Grid, ABC):
    """A puzzle's clues, with its rules, its file format and its pictures."""

    puzzle: ClassVar[str]
    pzpr_name: ClassVar[str] = ""  # a plug-in's name in links and files, if it has another
    file_version: ClassVar[str] = "pzprv3"  # the first line of its files
    variants: ClassVar[Mapping[str, str]] = {}  # by puzz.link's flags, to name them in a refusal
    display_flags: ClassVar[Collection[str]] = ()  # those that change only how a board looks
    rules: ClassVar[dict[str, str]]

    @abstractmethod
    def faults(self, answer: Answer) -> Iterator[Fault]:
        """Judge an answer by the rules alone."""

    @classmethod
    def from_link(cls, grid: Grid, body: "LinkBody") -> Self:
        raise InputError(f"{cls.puzzle} has no links; give a pzprv3 file")

    def link_body(self) -> str:
        raise InputError(f"{self.puzzle} has no links; write a pzprv3 file")

    @classmethod
    @abstractmethod
    def from_file(cls, grid: Grid, body: "FileBody") -> tuple[Self, Answer]: ...

    @abstractmethod
    def file_lines(self, answer: Answer) -> Sequence[str]: ...

    @abstractmethod
    def paint(self, canvas: "Canvas", answer: Answer) -> None: ...

    @abstractmethod
    def text(self, answer: Answer, bracketed: Collection[int] = ()) -> str:
        """The board for a terminal."""

    def answer_in(self, lines: Sequence[str]) -> Answer | None:
        """The reverse of ``text``, if the puzzle has one."""
        return None

    def blank_answer(self) -> Answer:
        return [UNMARKED] * self.size

    def fault(self, rule: str, cell: int) -> Fault:
        return Fault(rule, self.place(cell), self.rules[rule])
