"""The puzzles whose rules are written by hand in Lean, and whose models follow their own."""

from collections.abc import Sequence

from gadgetry.boards.grid import Side
from gadgetry.theorems.pencil.puzzles import Modelled
from gadgetry.theorems.pencil.rules import HERE, Rule, has
from gadgetry.theorems.pencil.translation import Shape

# Each one's clues in Lean. None stands for any number.
CLUES: dict[str, dict[str | None, str]] = {
    "akari": {"": ".white", "#": ".black", None: ".number"},
    "cojun": {"": ".empty", None: ".given"},
    "dosun-fuwari": {"": ".white", "#": ".black"},
    "makaro": {"": ".white", "#": ".black", None: ".given"}
    | {side.name: f".arrow {side.step}" for side in Side},
    "minesweeper": {"": ".empty", "?": ".hidden", None: ".number"},
}


class Written(Modelled):
    def clue_name(self, clue: str) -> str:
        names = CLUES[self.name]
        return names.get(clue) or f"{names[None]} {int(clue)}"

    def _is_black(self, clue: str) -> bool:
        return self.has_rooms and self.tiling.board_class.is_roomless(clue)

    def clue_rules(self, clue: str) -> Sequence[Rule]:
        return [*super().clue_rules(clue), *[has(HERE, 0)] * self._is_black(clue)]

    def in_room(self, shape: Shape, clues: Sequence[str]) -> Sequence[Rule]:
        """In Lean, a black cell is a room that has no rule."""
        return () if any(map(self._is_black, clues)) else super().in_room(shape, clues)
