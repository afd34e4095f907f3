"""Pictures of whole boards, and of their rooms."""

import re
from collections.abc import Sequence

from gadgetry.boards import painting
from gadgetry.boards.grid import Grid
from gadgetry.boards.painting import MARGIN, WALL_WIDTH, Tint
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.rooms import Rooms
from gadgetry.support.canvas import INK, Canvas, Picture
from gadgetry.support.limits import MAX_PICTURE_CELLS, refuse_above


def board_picture(board: Board, answer: Answer, tints: Sequence[Tint] = ()) -> Picture:
    refuse_above(MAX_PICTURE_CELLS, board.size, "cells in a picture")

    def paint(canvas: Canvas) -> None:
        canvas.move_origin((MARGIN, MARGIN))
        paint_board(canvas, board, answer, tints)

    return Picture(board.columns + 2 * MARGIN, board.rows + 2 * MARGIN, paint)


def paint_board(canvas: Canvas, board: Board, answer: Answer, tints: Sequence[Tint]) -> None:
    painting.paint_tints(canvas, tints)
    board.paint(canvas, answer)
    painting.paint_labels(canvas, tints)


def paint_rooms(canvas: Canvas, grid: Grid, rooms: Rooms) -> None:
    painting.paint_grid(canvas, grid)
    painting.paint_cells(canvas, grid, rooms.black_cells(), INK)
    right, below = map(bytes, rooms.walls(grid))
    for row in range(1, grid.rows):
        for run in re.finditer(b"\1+", below[(row - 1) * grid.columns : row * grid.columns]):
            canvas.line((run.start(), row), (run.end(), row), WALL_WIDTH, INK)
    for column in range(1, grid.columns):
        for run in re.finditer(b"\1+", right[column - 1 :: grid.columns]):
            canvas.line((column, run.start()), (column, run.end()), WALL_WIDTH, INK)
    painting.paint_frame(canvas, grid)
