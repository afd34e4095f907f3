"""Seeded boards and answers of any ClueBoard."""

from importlib import import_module
from pkgutil import iter_modules

from gadgetry import genres
from gadgetry.boards.grid import Grid
from gadgetry.boards.pencil import edges
from gadgetry.boards.pencil.answer_kinds import SHADED
from gadgetry.boards.pencil.clue_board import ClueBoard
from gadgetry.boards.pencil.rooms import Rooms, Walls

_MODULES = [import_module(f"gadgetry.genres.{x.name}") for x in iter_modules(genres.__path__)]
_BOARDS = [getattr(module, "BOARD", object) for module in _MODULES]
GENRES = {board.puzzle: board for board in _BOARDS if issubclass(board, ClueBoard)}
_LARGEST_MARK = {"numbers": 4, "circles": 2}


def clue_board(genre, rng, rows, columns, largest=3):
    grid = Grid(rows, columns)
    tokens = genre.clue_choices(largest) + ["?"] * genre.is_clue("?")
    density = rng.choice([0, 0.05, 0.3, 0.3, 0.6, 1]) if tokens else 0
    clues = {cell: rng.choice(tokens) for cell in range(grid.size) if rng.random() < density}
    labels = rng.choices(range(rng.randint(1, 3)), k=grid.size)
    rooms = Rooms.within(grid, Walls.between(grid, labels)) if genre.has_rooms else None
    if genre.clue_kind == "room-numbers":  # one to a room, where a link puts it
        heads = [min(cells, key=lambda cell: cell % columns) for cells in rooms.members]
        clues = {cell: clue for cell, clue in clues.items() if cell in heads}
    parameters = {name: rng.randint(1, 2) for name in genre.default_parameters}
    return genre(rows, columns, clues, rooms, parameters)


def scribble(board, rng):
    """Any answer that puzz.link's editor lets a player write."""
    if board.answer_kind in ("loop", "walls", "lines", "lines-and-shading"):
        free = edges.all_edges(board, outer=board.answer_kind == "loop")
        lines = edges.drawn(board, rng.sample(free, rng.randint(0, len(free))))
        shade = SHADED * (board.answer_kind == "lines-and-shading")
        return [sides + shade * (rng.random() < 0.3) for sides in lines]
    largest = _LARGEST_MARK.get(board.answer_kind, 1)
    blank = enumerate(board.blank_answer())
    return [mark if cell in board.clues else rng.randint(0, largest) for cell, mark in blank]
