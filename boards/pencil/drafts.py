"""Making any pencil puzzle's boards from rooms and clue tokens, to try random ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gadgetry.boards.grid import Grid
from gadgetry.boards.pencil.board import Board
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.clue_kinds import HIDDEN
from gadgetry.boards.pencil.formats import PencilFormat
from gadgetry.boards.pencil.rooms import Rooms, Walls
from gadgetry.boards.registry import Part


class Draft(NamedTuple):
    grid: Grid
    rooms: Sequence[int]  # a label for each cell
    clues: dict[int, str]

    @property
    def walls(self) -> Walls:
        return Walls.between(self.grid, self.rooms)


@dataclass(frozen=True)
class Drafter(Part):
    """``clues`` lists the tokens, with numbers up to its argument. One that is listed twice is
    used more. ``build`` raises ValueError for a draft that is no board."""

    clues: Callable[[int], Sequence[str]]
    build: Callable[[Draft], Board]
    has_rooms: bool = False


def drafter_for(puzzle: str) -> Drafter | None:
    """The puzzle's own, or else one that puts clues down one by one."""
    board = PencilFormat.of(puzzle).board
    if (own := Drafter.find(puzzle)) or not issubclass(board, CellBoard):
        return own
    hidden = [HIDDEN] if board.is_clue(HIDDEN) else []

    def build(draft: Draft) -> Board:
        grid, clues = draft.grid, draft.clues
        if board.has_room_clues:  # where a link puts the one number
            rooms = Rooms.within(grid, draft.walls)
            heads = [min(cells, key=lambda cell: cell % grid.columns) for cells in rooms.members]
            clues = {heads[rooms.of_cell[cell]]: clue for cell, clue in clues.items()}
        return board.from_clues(grid, clues, draft.walls)

    return Drafter(lambda largest: board.clue_choices(largest) + hidden, build, board.has_rooms)
