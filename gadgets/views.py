"""A gadget on a board, as a picture shows it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gadgetry.boards.grid import Grid, Position, Side, moved
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.pictures import paint_board
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.support.canvas import HIGHLIGHT, PAPER, Canvas
from gadgetry.support.errors import InputError

_PORT_COLOURS = ("#1f6fd6", "#d67c1f", "#8e44ad", "#0f9d9d", "#b8a000")


class PortMark(NamedTuple):
    """A port's name, with its cells or the sides of cells that it reads."""

    name: str
    sites: Sequence[tuple[Position, Side | None]]


@dataclass(frozen=True)
class View:
    """Positions are the gadget's, whose first cell lies at the board's ``corner``. Users count
    from ``margin`` cells before that. ``own`` are the gadget's cells, if they are not all. The
    board ``is_real`` if the plain rules have judged it."""

    board: CellBoard
    answer: Answer
    blamed: Collection[Position] = ()
    corner: Position = (0, 0)
    own: Collection[Position] | None = None
    ports: Sequence[PortMark] = ()
    margin: int = 0
    is_real: bool = False

    def blaming(self, positions: Collection[Position]) -> "View":
        return replace(self, blamed=positions)

    def cell_at(self, position: Position) -> int | None:
        return self.board.cell_at(*moved(position, self.corner))

    @property
    def blamed_cells(self) -> list[tuple[int, int]]:
        """By row and column of the author's grid, from 1."""
        return [moved(position, (self.margin + 1,) * 2) for position in sorted(self.blamed)]

    def _cells(self, positions: Collection[Position]) -> set[int]:
        return {cell for cell in map(self.cell_at, positions) if cell is not None}

    @property
    def _outside(self) -> set[int]:
        return set() if self.own is None else set(range(self.board.size)) - self._cells(self.own)

    def text(self) -> str:
        return self.board.text_of_part(self.answer, self._cells(self.blamed), self._outside)

    def pzprv3(self) -> str:
        return Puzzle(self.board, self.answer).pzprv3()

    def link(self) -> str:
        """A puzz.link URL of the board. Where there is none, its file on one line."""
        puzzle = Puzzle(self.board, self.answer)
        try:
            return puzzle.url()
        except InputError:
            return puzzle.one_line()

    def paint(self, canvas: Canvas) -> None:
        def tint(position: Position, colour: str) -> Tint:
            return Tint(moved(position, self.corner), Grid(1, 1), colour)

        ports = [(port, _PORT_COLOURS[i % len(_PORT_COLOURS)]) for i, port in enumerate(self.ports)]
        sites = [(site, colour) for port, colour in ports for site in port.sites]
        tints = [tint(position, colour) for (position, side), colour in sites if not side]
        tints += [tint(position, HIGHLIGHT) for position in self.blamed]
        paint_board(canvas, self.board, self.answer, list(dict.fromkeys(tints)))
        for row, column in map(self.board.position, sorted(self._outside)):
            canvas.rectangle((column, row), (1, 1), "#d9d9d9", opacity=0.6)
        for (position, side), colour in sites:
            if side:
                (row, column), (down, right) = moved(position, self.corner), side.step
                size = (0.4, 1.0) if right else (1.0, 0.4)
                x, y = column + (1 + right) / 2, row + (1 + down) / 2
                canvas.rectangle((x - size[0] / 2, y - size[1] / 2), size, colour, opacity=0.4)
        for port, colour in ports:
            row, column = moved(port.sites[0][0], self.corner)
            width = 0.2 * len(port.name) + 0.12
            canvas.rectangle((column, row), (width, 0.36), colour)
            canvas.text((column + width / 2, row + 0.17), port.name, 0.32, PAPER)
