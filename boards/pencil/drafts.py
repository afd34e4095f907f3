"""Making any pencil puzzle's boards from rooms and clue tokens, to try random ones."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gadgetry.boards.grid import Grid, Side
from gadgetry.boards.pencil.board import Board
from gadgetry.boards.pencil.clue_board import ClueBoard
from gadgetry.boards.pencil.clue_kinds import HIDDEN
from gadgetry.boards.pencil.dosun_fuwari import DosunFuwari
from gadgetry.boards.pencil.formats import PencilFormat
from gadgetry.boards.pencil.herugolf import Herugolf
from gadgetry.boards.pencil.makaro import Makaro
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
    board = PencilFormat.of(puzzle).board
    return clue_drafter(board) if issubclass(board, ClueBoard) else Drafter.find(puzzle)


def clue_drafter(board: type[ClueBoard]) -> Drafter:
    hidden = [HIDDEN] if board.is_clue(HIDDEN) else []

    def build(draft: Draft) -> Board:
        grid, clues = draft.grid, draft.clues
        rooms = Rooms.within(grid, draft.walls) if board.has_rooms else None
        if rooms and board.clue_kind == "room-numbers":  # where a link puts a room's one number
            heads = [min(cells, key=lambda cell: cell % grid.columns) for cells in rooms.members]
            clues = {heads[rooms.of_cell[cell]]: clue for cell, clue in clues.items()}
        return board(grid.rows, grid.columns, clues, rooms)

    return Drafter(lambda largest: board.clue_choices(largest) + hidden, build, board.has_rooms)


def _numbers(largest: int) -> list[str]:
    return list(map(str, range(1, largest + 1)))


def _makaro(draft: Draft) -> Board:
    clues = draft.clues.items()
    givens = {cell: int(clue) for cell, clue in clues if clue.isdigit()}
    arrows = {cell: Side.__members__.get(clue) for cell, clue in clues if cell not in givens}
    return Makaro.build(draft.grid, draft.walls, arrows, givens)


def _dosun_fuwari(draft: Draft) -> Board:
    grid = draft.grid
    white = (cell not in draft.clues for cell in range(grid.size))
    return DosunFuwari(grid.rows, grid.columns, Rooms.enclosed(grid, draft.walls, white))


def _herugolf(draft: Draft) -> Board:
    """A clue is water, a hole, or a ball with its hole at some steps down and right."""
    grid = draft.grid
    tokens = [""] * grid.size
    for cell, clue in draft.clues.items():
        tokens[cell], *steps = clue.split()
        row, column = grid.position(cell)
        hole = grid.cell_at(row + int(steps[0]), column + int(steps[1])) if steps else None
        if hole is not None:
            tokens[hole] = "h"
    return Herugolf.from_tokens(grid, tokens)


def _herugolf_clues(largest: int) -> list[str]:
    """Few boards would have a solution if the balls and holes were put down apart."""
    ways = ["1 0 1", "2 0 2", "2 1 2", "2 0 3", "3 2 3", "3 1 3", "3 2 2", "4 3 4", "4 1 3"]
    balls = [
        f"{ball} {a * sign} {b * sign}"
        for ball, down, right in (map(int, way.split()) for way in ways)
        for a, b in ((down, right), (right, down))
        for sign in (1, -1)
        if ball <= largest
    ]
    return [*balls, "h", "0", *["i"] * (len(balls) // 2)]


MAKARO = Drafter(lambda largest: ["#", *Side.__members__, *_numbers(largest)], _makaro, True)
DOSUN_FUWARI = Drafter(lambda largest: ["#"], _dosun_fuwari, True)
HERUGOLF = Drafter(_herugolf_clues, _herugolf)
