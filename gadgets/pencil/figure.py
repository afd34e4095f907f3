"""Figures of gadgets and sets."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil, sqrt
from typing import NamedTuple

from gadgetry.gadgets.claims import State
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.placing import blank_view
from gadgetry.gadgets.report import GadgetReport
from gadgetry.gadgets.views import View
from gadgetry.support.canvas import HIGHLIGHT, INK, Canvas, Picture

_TEXT_SIZE = 0.55
_LETTER_WIDTH = 0.6 * _TEXT_SIZE
_LINE_HEIGHT = 0.75
_MOST_PANELS = 64


class _Panel(NamedTuple):
    view: View
    caption: Sequence[str] = ()
    is_fault: bool = False


def _caption(ports: Mapping[str, State]) -> list[str]:
    states = [f"{name} = {state}" for name, state in ports.items()]
    longest = max(map(len, states), default=0)
    per_line = 4 if longest <= 7 else 2 if longest <= 13 else 1
    return [", ".join(states[at : at + per_line]) for at in range(0, len(states), per_line)]


def _panels(gadget: Gadget, report: GadgetReport) -> Iterator[_Panel]:
    yield _Panel(blank_view(gadget))
    for fault in report.counterexamples:
        if fault.view:
            turned = f", {fault.orientation}" if gadget.symmetries[1:] else ""
            yield _Panel(fault.view, [*_caption(fault.ports), fault.kind + turned], is_fault=True)
    for row in report.relation:
        if row.view and row.claimed is not False:
            connects = [f"connects {row.connects}"] if row.connects else []
            yield _Panel(row.view, [*_caption(row.ports), *connects])


def gadget_figure(gadget: Gadget, report: GadgetReport) -> Picture:
    """Draw a panel for the gadget, for each fault, and for each possible state."""
    return _side_by_side(list(_panels(gadget, report)))


def set_figure(gadgets: Sequence[Gadget]) -> Picture:
    """Draw each gadget once, with its name."""
    return _side_by_side([_Panel(blank_view(x), [x.name.rpartition("/")[2]]) for x in gadgets])


def _side_by_side(panels: list[_Panel]) -> Picture:
    if (surplus := len(panels) - _MOST_PANELS) > 0:
        last = panels[_MOST_PANELS - 1]
        panels[_MOST_PANELS - 1 :] = [
            last._replace(caption=[*last.caption, f"and {surplus:,} more"])
        ]
    grids = [panel.view.board for panel in panels]
    longest = max((len(line) for _, caption, _ in panels for line in caption), default=0)
    width = max(max(grid.columns for grid in grids), longest * _LETTER_WIDTH) + 1.2
    lines = max(len(caption) for _, caption, _ in panels)
    height = max(grid.rows for grid in grids) + 1.2 + lines * _LINE_HEIGHT
    across = len(panels) if len(panels) <= 6 else ceil(sqrt(len(panels) * height / width))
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
