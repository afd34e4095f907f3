"""Small unsolvable boards whose refutations by clause learning grow exponentially."""

from gadgetry.boards.grid import Grid, Side
from gadgetry.boards.pencil.herugolf import Herugolf
from gadgetry.boards.pencil.makaro import Makaro
from gadgetry.boards.pencil.rooms import Walls


def chessboards(half: int) -> Herugolf:
    """Two mutilated chessboards of 1s and holes, one short of holes and one short of balls."""
    side = 2 * half
    columns = 2 * side + 1
    tokens = ["1h"[sum(divmod(cell, columns)) % 2] for cell in range(side * columns)]
    tokens[side::columns] = [""] * side
    for cell in (0, (side - 1) * (columns + 1), side + 1, side * columns - 1):
        tokens[cell] = ""
    return Herugolf.from_tokens(Grid(side, columns), tokens)


def pigeonholes(holes: int) -> Makaro:
    """The top row is one room, in which arrows keep one cell too many to the low numbers."""
    grid = Grid(holes + 3, 2 * holes + 1)
    arrows: dict[int, Side | None] = {}
    for cell in range(grid.columns, grid.size):
        row, column = grid.position(cell)
        if column % 2 or row == 1:
            arrows[cell] = None if column % 2 else Side.S
    labels = [-1 if cell < grid.columns else cell % grid.columns for cell in range(grid.size)]
    givens = dict.fromkeys(range(2 * grid.columns, 3 * grid.columns, 2), holes + 1)
    return Makaro.build(grid, Walls.between(grid, labels), arrows, givens)
