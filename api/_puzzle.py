"""A puzzle as users hold it, and its files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gadgetry._level import Level
from gadgetry.puzzles.games.game import parse_game
from gadgetry.puzzles.painting import Tint
from gadgetry.puzzles.pencil.board import Answer, Board
from gadgetry.puzzles.pencil.formats import parse_pencil, read_input, to_link, to_pzprv3
from gadgetry.puzzles.pencil.pictures import board_picture
from gadgetry.support.canvas import Picture, Pictured
from gadgetry.support.files import StrPath, Text
from gadgetry.support.writing import check_writable, checked_ending, write_atomically


@dataclass(frozen=True)
class Puzzle(Pictured):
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
        write_atomically(path, WRITERS[checked_ending(path, WRITERS)](self))

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Puzzle {self.kind}, {self.rows} x {self.columns}>"


WRITERS: dict[str, Callable[[Puzzle], str | bytes]] = {
    ".pzprv3": Puzzle.pzprv3,
    ".url": lambda puzzle: puzzle.url() + "\n",
    ".svg": Puzzle.svg,
    ".png": Puzzle.png,
}

Fetched = Text | Puzzle | Level
PuzzleInput = StrPath | Fetched


def fetch(given: PuzzleInput) -> Fetched:
    """Read an input, but leave the parsing for later."""
    return given if isinstance(given, Puzzle | Level) else read_input(given)


def name_of(fetched: Fetched) -> str:
    return repr(fetched) if isinstance(fetched, Puzzle) else fetched.name


def load(puzzle: PuzzleInput) -> Puzzle | Level:
    """Read a puzz.link URL, a path, ``-`` for standard input, or a file's text."""
    fetched = fetch(puzzle)
    if not isinstance(fetched, Text):
        return fetched
    game = parse_game(fetched)
    return Level(game, name=fetched.name) if game else Puzzle(*parse_pencil(fetched))


def convert(puzzle: PuzzleInput, output: StrPath) -> Puzzle | Level:
    """Write a puzzle or level in the format that the output's ending names, and return it."""
    check_writable(output)
    loaded = load(puzzle)
    loaded.save(output)
    return loaded
