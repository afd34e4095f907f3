"""Pictures of Hanano positions."""

from collections.abc import Iterable
from math import cos, sin, tau

from gadgetry.boards.games.hanano_rules import Element, Piece, Terrain, beside
from gadgetry.boards.grid import Position, Side
from gadgetry.boards.painting import MARGIN, paint_arrow, paint_cells
from gadgetry.support.canvas import INK, PAPER, Canvas, Picture
from gadgetry.support.limits import MAX_PICTURE_CELLS, refuse_above

_COLOURS = {"R": "#d93a32", "B": "#2f6fd6", "Y": "#e0a800", "": "#9a9a9a"}
_SKY = "#eaf4fb"
_WALL = "#5b4a3c"
_STEM = "#2e8b3d"
_GAP = 0.06


def hanano_picture(terrain: Terrain, pieces: Iterable[Piece]) -> Picture:
    refuse_above(MAX_PICTURE_CELLS, terrain.size, "cells in a picture")

    def paint(canvas: Canvas) -> None:
        canvas.move_origin((MARGIN, MARGIN))
        canvas.rectangle((0, 0), (terrain.columns, terrain.rows), _WALL)
        seen = terrain.open_cells.union(position for position, _ in terrain.fixed_flowers)
        paint_cells(canvas, terrain, sorted(r * terrain.columns + c for r, c in seen), _SKY)
        for position, part in sorted(terrain.fixed_flowers):
            _paint_flower(canvas, position, part)
        for piece in sorted(pieces, key=lambda piece: min(piece.cells)):
            _paint_piece(canvas, piece)

    return Picture(terrain.columns + 2 * MARGIN, terrain.rows + 2 * MARGIN, paint)


def _paint_piece(canvas: Canvas, piece: Piece) -> None:
    body = {position for position, part in piece.parts if part.kind != "flower"}
    for position, part in sorted(piece.parts):
        if part.kind == "flower":
            _paint_flower(canvas, position, part)
            continue
        corner = (position[1] + _GAP, position[0] + _GAP)
        right, below = (beside(position, side) in body for side in (Side.E, Side.S))
        whole = right and below and (position[0] + 1, position[1] + 1) in body
        # Reach into the next cells of the same block, so that it shows as one.
        for wide, tall in sorted({(right, whole), (whole, below)}):
            size = (1 - 2 * _GAP + wide / 2, 1 - 2 * _GAP + tall / 2)
            canvas.rectangle(corner, size, _COLOURS[part.colour])
        if part.side:
            paint_arrow(canvas, position, part.side, PAPER if piece.bud else INK)


def _paint_flower(canvas: Canvas, position: Position, part: Element) -> None:
    x, y = position[1] + 0.5, position[0] + 0.5
    if part.side:
        down, right = part.side.step
        canvas.line((x, y), (x + right / 2, y + down / 2), 0.12, _STEM)
    for petal in range(5):
        angle = tau * petal / 5
        canvas.circle((x + 0.21 * sin(angle), y - 0.21 * cos(angle)), 0.16, _COLOURS[part.colour])
    canvas.circle((x, y), 0.11, PAPER)
