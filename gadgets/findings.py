"""What checks of gadgets and sets find."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.replay_page import replay_page
from gadgetry.boards.pencil.board import Answer, Board


@dataclass(frozen=True)
class Counterexample:
    """``kind`` is "too loose", "too strict", "leak", "bloom order", or a set's condition.

    ``cells`` are the ones to blame (row, column, from 1), as they lie in ``picture``. For a game,
    ``level`` is the gadget in its surroundings, and ``picture`` shows it after the ``moves``.
    """

    kind: str
    gadget: str
    message: str
    orientation: str = "as drawn"
    ports: Mapping[str, int | str] = field(default_factory=dict)
    board: Board | None = field(default=None, repr=False)
    answer: Answer | None = field(default=None, repr=False)
    blamed: Collection[int] = field(default=(), repr=False)
    moves: tuple[str, ...] | None = None
    game: Game[Any] | None = field(default=None, repr=False)

    @property
    def cells(self) -> list[tuple[int, int]]:
        return [self.board.place(cell) for cell in sorted(self.blamed)] if self.board else []

    @property
    def picture(self) -> str | None:
        if self.game:
            return self.game.text(self.game.replay(self.moves or ())[0])
        board = self.board
        return board.text(self.answer or board.blank_answer(), self.blamed) if board else None

    @property
    def level(self) -> str | None:
        return self.game.source() if self.game else None

    def html(self) -> str | None:
        """One self-contained page that steps through the moves."""
        title = f"{self.gadget}, {self.orientation}"
        ending = f"{self.kind}: {self.message}"
        return replay_page(self.game, self.moves or (), title, ending) if self.game else None

    def to_json(self) -> dict[str, object]:
        names = ("kind", "gadget", "message", "orientation", "ports", "cells", "picture")
        return {name: getattr(self, name) for name in (*names, "moves", "level")}


@dataclass(frozen=True)
class Condition:
    """Something that a set must meet, and the first case where it does not."""

    name: str
    statement: str
    counterexample: Counterexample | None = None

    @property
    def holds(self) -> bool:
        return self.counterexample is None

    def to_json(self) -> dict[str, object]:
        return {"name": self.name, "statement": self.statement, "holds": self.holds}
