"""A game's level as users hold it, and its files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from gadgetry.boards.fault import Fault
from gadgetry.boards.games.game import Game
from gadgetry.boards.games.move_lists import given_moves
from gadgetry.boards.instance import Format, Instance, Solution
from gadgetry.boards.painting import Tint, tinted
from gadgetry.support.canvas import Picture
from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath
from gadgetry.support.writing import checked_ending, write_atomically


@dataclass(frozen=True)
class Level(Instance):
    """A level of a game. It shows the position after its ``moves``, as far as they are legal."""

    game: Game[Any]
    moves: tuple[str, ...] = ()
    name: str = "level"
    tints: Sequence[Tint] = field(default=(), compare=False)

    @property
    def kind(self) -> str:
        """``hanano``, ``subway-shuffle``, ``ncl``, or the name of a plug-in's game."""
        return self.game.puzzle

    @property
    def sizes(self) -> dict[str, int]:
        """``rows`` and ``columns``, or ``nodes`` and ``edges``."""
        return self.game.sizes

    @cached_property
    def _state(self) -> Any:
        return self.game.replay(self.moves)[0]

    def picture(self) -> Picture:
        return tinted(self.game.picture(self._state), self.tints)

    def text(self, bracketed: Sequence[tuple[int, int]] = ()) -> str:
        return self.game.text(self._state)

    def source(self) -> str:
        """The level's own file, as it is before any move."""
        return self.game.source()

    def html(self) -> str:
        """One self-contained page that steps through the moves."""
        from gadgetry.boards.games.replay_page import replay_page

        return replay_page(self.game, self.moves, self.name)

    def _move_list(self) -> str:
        return self.game.move_list(self.moves)

    def save(self, path: StrPath) -> None:
        """Write ``.html``, ``.moves``, ``.svg``, ``.png`` or the game's own format."""
        writers: dict[str, Callable[[], str | bytes]]
        writers = {
            ".html": self.html,
            ".moves": self._move_list,
            ".svg": self.svg,
            ".png": self.png,
        }
        ending = checked_ending(path, Format.of(self.kind).endings)
        write_atomically(path, writers.get(ending, self.source)())

    file_text = source

    def title(self) -> str:
        return self.name

    def bare(self) -> Game[Any]:
        return self.game

    def solution(self) -> Sequence[str]:
        return self.moves

    listed_moves = solution

    def with_solution(self, solution: Solution, tints: Sequence[Tint] = ()) -> Self:
        return replace(self, moves=tuple(solution), tints=tints)

    def with_each_solution(self, given: StrPath | Sequence[str] | None) -> list[Self]:
        if given is None:
            raise InputError("a level needs a list of moves to check")
        return [self.with_solution(moves, self.tints) for moves in given_moves(self.game, given)]

    def faults(self) -> Iterator[Fault]:
        if fault := self.game.replay(self.moves)[1]:
            yield fault

    def __repr__(self) -> str:
        return f"<Level {self.kind}, {len(self.moves)} moves>"
