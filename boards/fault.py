"""How a broken rule is reported."""

from dataclasses import dataclass

from gadgetry.boards.grid import Position


@dataclass(frozen=True)
class Fault:
    """A broken rule, with the cell (row, column) or the move where it is broken, counted from 1."""

    rule: str
    cell: Position | None
    message: str
    move: int | None = None

    def __str__(self) -> str:
        place = f"move {self.move}: " if self.move else ""
        place += "row {}, column {}: ".format(*self.cell) if self.cell else ""
        return f"{place}{self.message} ({self.rule})"
