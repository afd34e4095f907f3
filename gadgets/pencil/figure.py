"""A gadget's figure: a panel for each combination that can be completed, and for each fault."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from gadgetry.boards.grid import Grid
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.pictures import paint_board
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.gadgets.report import GadgetReport
from gadgetry.support.canvas import HIGHLIGHT, INK, Canvas, Picture

_PORT_COLOUR = "#1f6fd6"
_TEXT_SIZE = 0.55
_LETTER_WIDTH = 0.6 * _TEXT_SIZE
_LINE_HEIGHT = 0.75


class _Panel(NamedTuple):
    tile: Gadget
    answer: Answer | None
    caption: list[str]
    faulty: bool = False
    blamed: Sequence[int] = ()


def _caption(ports: Mapping[str, int | str]) -> list[str]:
    values = [f"{name} = {value}" for name, value in ports.items()]
    per_line = 2 if any("." in name for name in ports) else 4
    return [", ".join(values[at : at + per_line]) for at in range(0, len(values), per_line)]


def _panels(gadget: Gadget, report: GadgetReport) -> Iterator[_Panel]:
    yield _Panel(gadget, None, [])
    for row in report.relation:
        if row.possible and row.claimed is not False:
            yield _Panel(gadget, row.filling, _caption(row.ports))
    tiles = {str(tile.orientation): tile for tile in kit_for(gadget.puzzle).orientations(gadget)}
    for fault in report.counterexamples:
        caption = [*_caption(fault.ports), f"{fault.kind}, {fault.orientation}"]
        yield _Panel(tiles[fault.orientation], fault.answer, caption, True, [*fault.blamed])


def gadget_figure(gadget: Gadget, report: GadgetReport) -> Picture:
    panels = list(_panels(gadget, report))
    margin = 0.9 + _LETTER_WIDTH * max((len(port.name) for port in gadget.ports), default=0)
    longest = max((len(line) for panel in panels for line in panel.caption), default=0)
    width = max(max(p.tile.columns for p in panels) + 2 * margin, longest * _LETTER_WIDTH + 1)
    lines = max(len(panel.caption) for panel in panels)
    height = max(panel.tile.rows for panel in panels) + 2.6 + lines * _LINE_HEIGHT
    across = len(panels) if len(panels) <= 4 else ceil(sqrt(len(panels)))

    def paint(canvas: Canvas) -> None:
        for index, panel in enumerate(panels):
            row, column = divmod(index, across)
            left = column * width + (width - panel.tile.columns) / 2
            canvas.move_origin((left, row * height + 1.1))
            _paint_panel(canvas, panel)

    return Picture(across * width, ceil(len(panels) / across) * height, paint)


def _paint_panel(canvas: Canvas, panel: _Panel) -> None:
    tile = panel.tile
    board = kit_for(tile.puzzle).alone(tile)
    tints = [Tint(p, Grid(1, 1), _PORT_COLOUR) for port in tile.ports for p in port.positions()]
    tints += [Tint(tile.position(cell), Grid(1, 1), HIGHLIGHT) for cell in panel.blamed]
    paint_board(canvas, board, panel.answer or board.blank_answer(), tints)
    for port in tile.ports:
        (row, column), (down, right) = port.position, port.side.step
        beside = 0.85 + _LETTER_WIDTH * len(port.name) / 2
        centre = (column + 0.5 + right * beside, row + 0.5 + down * 1.05)
        canvas.text(centre, port.name, _TEXT_SIZE, _PORT_COLOUR)
    for index, line in enumerate(panel.caption):
        centre = (tile.columns / 2, tile.rows + 1.45 + index * _LINE_HEIGHT)
        canvas.text(centre, line, _TEXT_SIZE, HIGHLIGHT if panel.faulty else INK)
