"""What a pencil puzzle and a game's level have in common, so that no caller has to ask which."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, Self

from gadgetry.boards.fault import Fault
from gadgetry.boards.painting import Tint
from gadgetry.boards.registry import Part
from gadgetry.support.canvas import Picture
from gadgetry.support.files import StrPath

# The mark in each cell, or the moves.
Solution = Sequence[Any]


class Format(Part):
    """``endings`` are those of the files that an instance can be saved as, its own kind first."""

    endings: Sequence[str]


class Instance(ABC):
    """A board, with whatever is filled in or played on it."""

    @property
    @abstractmethod
    def kind(self) -> str: ...

    @property
    @abstractmethod
    def sizes(self) -> dict[str, int]: ...

    @abstractmethod
    def save(self, path: StrPath) -> None: ...

    def svg(self) -> str:
        from gadgetry.support.svg import to_svg

        return to_svg(self.picture())

    def png(self) -> bytes:
        from gadgetry.support.png import to_png

        return to_png(self.picture())

    def _repr_svg_(self) -> str:
        return self.svg()

    def __str__(self) -> str:
        return self.text()

    @abstractmethod
    def picture(self) -> Picture: ...

    @abstractmethod
    def text(self, bracketed: Sequence[tuple[int, int]] = ()) -> str: ...

    @abstractmethod
    def title(self) -> str:
        """For messages."""

    @abstractmethod
    def file_text(self) -> str:
        """The text of its own kind of file."""

    @abstractmethod
    def bare(self) -> object:
        """The board alone, to compare with another."""

    @abstractmethod
    def solution(self) -> Solution: ...

    def listed_moves(self) -> Sequence[str] | None:
        """The solution, where it is moves that a picture does not show."""
        return None

    @abstractmethod
    def with_solution(self, solution: Solution, tints: Sequence[Tint] = ()) -> Self: ...

    @abstractmethod
    def with_each_solution(self, given: StrPath | Sequence[str] | None) -> list[Self]:
        """With each of the solutions that a user gave. None stands for what its own file held."""

    @abstractmethod
    def faults(self) -> Iterator[Fault]:
        """By the plain rules."""
