"""What checks of gadgets and sets find."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.replay_page import replay_page
from gadgetry.gadgets.views import View


@dataclass(frozen=True)
class Counterexample:
    """``kind`` is "too loose", "too strict", "leak", "bloom order", or a set's condition.

    ``cells`` are the ones to blame (row, column, from 1). For a pencil puzzle, ``board`` is the
    pzprv3 text of what ``picture`` shows, and ``link`` opens that board. For a game, ``level`` is
    the gadget in its surroundings, and ``picture`` shows it after the ``moves``.
    """

    kind: str
    gadget: str
    message: str
    orientation: str = "as drawn"
    ports: Mapping[str, int | str] = field(default_factory=dict)
    view: View | None = field(default=None, repr=False)
    moves: tuple[str, ...] | None = None
    game: Game[Any] | None = field(default=None, repr=False)

    @property
    def cells(self) -> list[tuple[int, int]]:
        return self.view.blamed_cells if self.view else []

    @property
    def picture(self) -> str | None:
        if self.game:
            return self.game.text(self.game.replay(self.moves or ())[0])
        return self.view.text() if self.view else None

    @property
    def board(self) -> str | None:
        return self.view.pzprv3() if self.view else None

    @property
    def link(self) -> str | None:
        return self.view.link() if self.view else None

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
        return {name: getattr(self, name) for name in (*names, "board", "link", "moves", "level")}


@dataclass(frozen=True)
class Condition:
    """Something that a set must meet, and the first case where it does not. ``assumed`` is the part
    of it that was only tested."""

    name: str
    statement: str
    counterexample: Counterexample | None = None
    assumed: str | None = None

    @property
    def holds(self) -> bool:
        return self.counterexample is None

    def to_json(self) -> dict[str, object]:
        return {"name": self.name, "statement": self.statement, "holds": self.holds}
