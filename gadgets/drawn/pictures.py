"""Pictures of a drawn gadget, with a filling or with the cells to blame."""

from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, sqrt
from typing import Self

from gadgetry.boards.grid import SIDES, Grid, Position, Side, moved
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.pictures import paint_board
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.model.language import Kind, position_of, spot_at
from gadgetry.gadgets.drawn.gadget import DrawnGadget
from gadgetry.gadgets.drawn.open_gadget import OpenDrawing
from gadgetry.support.canvas import HIGHLIGHT, INK, PAPER, Canvas, Picture

_PORT_COLOURS = ("#1f6fd6", "#d67c1f", "#8e44ad", "#0f9d9d", "#b8a000")
_TEXT_SIZE = 0.55
_LETTER_WIDTH = 0.6 * _TEXT_SIZE
_LINE_HEIGHT = 0.75
_MOST_PANELS = 64


@dataclass(frozen=True)
class View:
    """What is written on a gadget and next to it, and the cells to blame."""

    gadget: DrawnGadget
    marks: dict[Position, int]
    blamed: Collection[Position] = ()

    @classmethod
    def blank(cls, gadget: DrawnGadget, blamed: Collection[Position] = ()) -> Self:
        first = min(gadget.kit.model.marks, default=1)
        marked = (position for position, cell in gadget.cells.items() if cell.is_marked)
        return cls(gadget, dict.fromkeys(marked, first), blamed)

    @classmethod
    def of(cls, board: OpenDrawing, true: Container[int]) -> Self:
        written = _lines(board, true) if board.model.has_lines else _marks(board, true)
        marks: dict[Position, int] = {}
        for spot, mark in written:
            marks[position_of(spot)] = marks.get(position_of(spot), 0) | mark
        return cls(board.gadget, marks)

    @cached_property
    def _window(self) -> tuple[Position, Grid]:
        """It takes in the next row or column on a side where something is written there."""
        (top, left), (bottom, right) = self.gadget.corners
        cells = self.gadget.cells
        shown = [*cells, *(site.position for port in self.gadget.ports for site in port.sites)]
        for position, mark in self.marks.items():
            if self.gadget.kit.model.has_lines:  # a line along the outline needs no more room
                mark &= ~sum(side for side in SIDES if moved(position, side.step) in cells)
            row, column = position
            if mark and top - 1 <= row <= bottom + 1 and left - 1 <= column <= right + 1:
                shown.append(position)
        rows, columns = zip(*shown, strict=True)
        size = Grid(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)
        return (min(rows), min(columns)), size

    @cached_property
    def _positions(self) -> list[Position]:
        corner, grid = self._window
        return [moved(corner, grid.position(cell)) for cell in range(grid.size)]

    @cached_property
    def _board(self) -> tuple[Board, Answer]:
        grid, cells = self._window[1], list(map(self.gadget.cells.get, self._positions))
        clues = {index: cell.clue for index, cell in enumerate(cells) if cell and cell.clue}
        walls = Walls.between(grid, [cell and (cell.room,) for cell in cells])
        board = self.gadget.kit.board_with(grid, clues, walls)
        pairs = zip(self._positions, board.blank_answer(), strict=True)
        return board, [self.marks.get(position, given) for position, given in pairs]

    def text(self) -> str:
        indexed = list(enumerate(self._positions))
        outside = {index for index, position in indexed if position not in self.gadget.cells}
        bracketed = {index for index, position in indexed if position in self.blamed}
        return self.gadget.kit.text(*self._board, bracketed, outside)

    def paint(self, canvas: Canvas) -> None:
        (top, left), cells = self._window[0], self.gadget.cells

        def tint(position: Position, colour: str) -> Tint:
            return Tint(moved(position, (-top, -left)), Grid(1, 1), colour)

        colours = [_PORT_COLOURS[i % len(_PORT_COLOURS)] for i in range(len(self.gadget.ports))]
        ports = list(zip(self.gadget.ports, colours, strict=True))
        sites = [(site, colour) for port, colour in ports for site in port.sites]
        tints = [tint(site.position, colour) for site, colour in sites if not site.side]
        tints += [tint(position, HIGHLIGHT) for position in self.blamed]
        paint_board(canvas, *self._board, list(dict.fromkeys(tints)))
        for row, column in (p for p in self._positions if p not in cells):
            canvas.rectangle((column - left, row - top), (1, 1), "#d9d9d9", opacity=0.7)
        for ((row, column), side), colour in sites:
            if side:
                down, right = side.step
                size = (0.4, 1.0) if right else (1.0, 0.4)
                x, y = column - left + (1 + right) / 2, row - top + (1 + down) / 2
                canvas.rectangle((x - size[0] / 2, y - size[1] / 2), size, colour, opacity=0.4)
        for port, colour in ports:
            row, column = port.sites[0].position
            width = 0.2 * len(port.name) + 0.12
            canvas.rectangle((column - left, row - top), (width, 0.36), colour)
            canvas.text((column - left + width / 2, row - top + 0.17), port.name, 0.32, PAPER)


def _marks(board: OpenDrawing, true: Container[int]) -> Iterator[tuple[int, int]]:
    for spot in board.scene.cells:
        yield from ((spot, mark) for mark, x in board.marks_on(spot).items() if x in true)
    for variable, fact in board.outside.items():
        if variable in true and fact.kind is Kind.MARK and isinstance(fact.detail, int):
            yield fact.spot, fact.detail


def _lines(board: OpenDrawing, true: Container[int]) -> Iterator[tuple[int, int]]:
    for side in (Side.E, Side.S):
        for spot, line in board.table(Kind.LINE, side).items():
            if line != FALSE and line in true:
                if board.shared and board.shared.is_foreign(line, true):
                    continue
                yield spot, side
                yield spot + spot_at(*side.step), side.opposite


def figure(panels: Sequence[tuple[View, Sequence[str], bool]]) -> Picture:
    """Each panel has a view, the lines of its caption, and whether it shows a fault."""
    if (surplus := len(panels) - _MOST_PANELS) > 0:
        view, caption, is_fault = panels[_MOST_PANELS - 1]
        last = (view, [*caption, f"and {surplus:,} more states"], is_fault)
        panels = [*panels[: _MOST_PANELS - 1], last]
    grids = [view._window[1] for view, _, _ in panels]
    longest = max((len(line) for _, caption, _ in panels for line in caption), default=0)
    width = max(max(grid.columns for grid in grids), longest * _LETTER_WIDTH) + 1.2
    lines = max(len(caption) for _, caption, _ in panels)
    height = max(grid.rows for grid in grids) + 1.2 + lines * _LINE_HEIGHT
    across = len(panels) if len(panels) <= 4 else ceil(sqrt(len(panels) * height / width))
    across = min(across, len(panels))

    def paint(canvas: Canvas) -> None:
        for index, ((view, caption, is_fault), grid) in enumerate(zip(panels, grids, strict=True)):
            row, column = divmod(index, across)
            canvas.move_origin((column * width + (width - grid.columns) / 2, row * height + 0.5))
            view.paint(canvas)
            for number, line in enumerate(caption):
                centre = (grid.columns / 2, grid.rows + 0.65 + number * _LINE_HEIGHT)
                canvas.text(centre, line, _TEXT_SIZE, HIGHLIGHT if is_fault else INK)

    return Picture(across * width, ceil(len(panels) / across) * height, paint)
