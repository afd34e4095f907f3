"""A game's level as users hold it, and its files."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gadgetry.puzzles.canvas import Picture, Pictured
from gadgetry.puzzles.files import StrPath, ending_of, write_atomically
from gadgetry.puzzles.games.game import Game


@dataclass(frozen=True)
class Level(Pictured):
    """A level of a game. It shows the position after its ``moves``, as far as they are legal."""

    _game: Game[Any]
    moves: tuple[str, ...] = ()
    name: str = "level"

    @property
    def kind(self) -> str:
        """``hanano``, ``subway-shuffle`` or ``ncl``."""
        return self._game.puzzle

    @property
    def sizes(self) -> dict[str, int]:
        """``rows`` and ``columns``, or ``nodes`` and ``edges``."""
        return self._game.sizes

    @cached_property
    def _state(self) -> Any:
        return self._game.replay(self.moves)[0][-1]

    def _picture(self) -> Picture:
        return self._game.picture(self._state)

    def text(self) -> str:
        return self._game.text(self._state)

    def source(self) -> str:
        """The level's own file, as it is before any move."""
        return "\n".join([self.kind, *self._game.file_lines(), ""])

    def html(self) -> str:
        """One self-contained page that steps through the moves."""
        from gadgetry.puzzles.games.replay_page import replay_page

        return replay_page(self._game, self.moves, self.name)

    def _move_list(self) -> str:
        return "".join(f"{move}\n" for move in self.moves)

    def save(self, path: StrPath) -> None:
        """Write ``.html``, ``.moves``, ``.svg``, ``.png`` or the game's own format."""
        writers: dict[str, Callable[[], str | bytes]] = {
            ".html": self.html,
            ".moves": self._move_list,
            ".svg": self.svg,
            ".png": self.png,
        }
        writers[self._game.ending] = self.source
        write_atomically(path, writers[ending_of(path, writers)]())

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return f"<Level {self.kind}, {len(self.moves)} moves>"
