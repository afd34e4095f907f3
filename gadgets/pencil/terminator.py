"""The terminator of Herugolf's ball-flow tiles, which takes up the balls left over."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Self

from gadgetry.support.toml_files import TomlTable


@dataclass(frozen=True)
class Terminator:
    """A neck hangs from each drain. Below, each row repeats a pattern, and is two cells shorter."""

    neck: tuple[str, ...]
    pattern: tuple[str, ...]

    @classmethod
    def parse(cls, set_table: TomlTable, puzzle: str) -> Self:
        if puzzle != "herugolf":
            raise set_table.error("terminator", "only a Herugolf set can have a terminator")
        table = set_table.table("terminator")
        table.allow_only(("neck", "pattern"))
        keys = ("neck", "pattern")
        parts = {key: tuple(table.required(key, str).lower().split()) for key in keys}
        for key, tokens in parts.items():
            if not tokens or not set(tokens) <= {"h", "1"}:
                raise table.error(key, f"the {key} must be a row of H and 1")
        return cls(**parts)

    @property
    def alternates(self) -> bool:
        """Whether both parts are H 1 H 1 and so on. Such a terminator works at any size."""
        return all(part == ("h", "1") * (len(part) // 2) for part in (self.neck, self.pattern))

    def height(self, surplus: int) -> int:
        return len(self.neck) + surplus

    def cells(self, columns: int, drains: Sequence[int], surplus: int) -> list[str]:
        """Rows of this width, for drains in these columns and this many balls."""
        cells = [""] * (columns * self.height(surplus))
        for row, token in enumerate(self.neck):
            for column in drains:
                cells[row * columns + column] = token
        left, right = min(drains), max(drains)
        for depth in range(surplus):
            start = (len(self.neck) + depth) * columns + left + depth
            length = max(0, right - left + 1 - 2 * depth)
            cells[start : start + length] = islice(cycle(self.pattern), length)
        return cells
