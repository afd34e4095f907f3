"""A board that can be drawn cell by cell, as gadgets, templates and random boards are."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple, Self

from gadgetry.boards.grid import Grid, Symmetry
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.rooms import Walls


class Token(NamedTuple):
    """What a cell of a drawing says. Touching cells with the same ``room`` are one room, and a
    cell with none is a room of its own, if it is in any."""

    room: str = ""
    clue: str = ""


class CellBoard(Board):
    """A clue is a string, as the puzzle's model reads it."""

    has_rooms: ClassVar[bool] = False
    # Whether a room has one clue at most, which means the same on any of its cells.
    has_room_clues: ClassVar[bool] = False
    default_parameters: ClassVar[Mapping[str, int]] = {}

    @classmethod
    @abstractmethod
    def from_clues(cls, grid: Grid, clues: Mapping[int, str], walls: Walls) -> Self:
        """Make a board. The walls are those of its rooms."""

    @classmethod
    @abstractmethod
    def clue_choices(cls, largest: int) -> list[str]:
        """The clues for a random board or a search: numbers up to ``largest``, and never ``?``."""

    @classmethod
    def is_clue(cls, token: str) -> bool:
        return token in cls.clue_choices(0)

    @classmethod
    def is_roomless(cls, clue: str) -> bool:
        """Whether a cell with this clue is in no room, as a black cell is."""
        return not cls.has_rooms

    @classmethod
    @abstractmethod
    def read_token(cls, word: str) -> Token | None:
        """The cell that a word of a drawing stands for, if it is one."""

    @classmethod
    @abstractmethod
    def write_token(cls, token: Token) -> str: ...

    @classmethod
    @abstractmethod
    def legend(cls) -> str:
        """What a drawing's cells may be, for a message."""

    @classmethod
    def turned_clue(cls, clue: str, symmetry: Symmetry) -> str:
        return clue

    def piece_at(self, answer: Answer, cell: int) -> Sequence[int]:
        """The cells of the piece that this cell's clue has in a solution, if it has one."""
        return ()

    def text_of_part(
        self, answer: Answer, bracketed: Collection[int], outside: Collection[int]
    ) -> str:
        """The board for a terminal, where some cells are no part of a gadget."""
        return self.text(answer, bracketed)
