"""Seeded boards and answers of any ClueBoard."""

from gadgetry.boards.grid import Grid
from gadgetry.boards.pencil import edges
from gadgetry.boards.pencil.rooms import Rooms, Walls
from gadgetry.genres import akari, cojun, minesweeper, norinori, slitherlink, tatamibari, yin_yang

_MODULES = (akari, cojun, minesweeper, norinori, slitherlink, tatamibari, yin_yang)
GENRES = {module.BOARD.puzzle: module.BOARD for module in _MODULES}
_LARGEST_MARK = {"numbers": 4, "circles": 2}


def clue_board(genre, rng, rows, columns, largest=3):
    grid = Grid(rows, columns)
    tokens = genre.clue_choices(largest) + ["?"] * genre.is_clue("?")
    density = rng.choice([0, 0.05, 0.3, 0.3, 0.6, 1]) if tokens else 0
    clues = {cell: rng.choice(tokens) for cell in range(grid.size) if rng.random() < density}
    labels = rng.choices(range(rng.randint(1, 3)), k=grid.size)
    rooms = Rooms.within(grid, Walls.between(grid, labels)) if genre.has_rooms else None
    return genre(rows, columns, clues, rooms)


def scribble(board, rng):
    """Any answer that puzz.link's editor lets a player write."""
    if board.answer_kind in ("loop", "walls"):
        free = edges.all_edges(board, outer=board.answer_kind == "loop")
        return edges.drawn(board, rng.sample(free, rng.randint(0, len(free))))
    largest = _LARGEST_MARK.get(board.answer_kind, 1)
    blank = enumerate(board.blank_answer())
    return [mark if cell in board.clues else rng.randint(0, largest) for cell, mark in blank]
