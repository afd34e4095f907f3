"""The terminator of Herugolf's ball-flow tiles, which takes up the balls left over."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Self

from gadgetry.boards.grid import Side
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.herugolf import HOLE, Herugolf
from gadgetry.encoders.pencil.herugolf import match_to_holes
from gadgetry.gadgets.tiles.tile_set import Terminator
from gadgetry.support.toml_files import TomlTable


@dataclass(frozen=True)
class BallTerminator(Terminator):
    """A neck hangs from each drain. Below, each row repeats a pattern, and is two cells shorter."""

    neck: tuple[str, ...]
    pattern: tuple[str, ...]

    @classmethod
    def parse(cls, table: TomlTable) -> Self:
        table.allow_only(("neck", "pattern"))
        keys = ("neck", "pattern")
        parts = {key: tuple(table.required(key, str).upper().split()) for key in keys}
        for key, tokens in parts.items():
            if not tokens or not set(tokens) <= {HOLE, "1"}:
                raise table.error(key, f"the {key} must be a row of H and 1")
        return cls(**parts)

    @property
    def alternates(self) -> bool:
        """Whether both parts are H 1 H 1 and so on. Such a terminator works at any size."""
        return all(part == (HOLE, "1") * (len(part) // 2) for part in (self.neck, self.pattern))

    def height(self, surplus: int) -> int:
        return len(self.neck) + surplus

    def clues(self, columns: int, drains: Sequence[int], surplus: int) -> dict[int, str]:
        clues = {row * columns + x: clue for row, clue in enumerate(self.neck) for x in drains}
        left, right = min(drains), max(drains)
        for depth in range(surplus):
            start = (len(self.neck) + depth) * columns
            cells = range(start + left + depth, start + right - depth + 1)
            clues.update(zip(cells, cycle(self.pattern)))
        return clues


def play_terminator(board: Herugolf, answer: Answer) -> None:
    """Carry the drains' balls into the terminator, and play the terminator's own."""
    ones = [cell for cell, ball in sorted(board.balls.items()) if ball == 1]
    for cell in ones:
        if answer[cell] == Side.S:
            board.draw_stroke(answer, cell, Side.S, 1)
    match_to_holes(board, [cell for cell in ones if not answer[cell]], answer)
