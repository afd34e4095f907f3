"""From any formula to a normal form and a drawing of it that suits a tile set."""

from collections.abc import Iterator

from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.reductions.layout.drawing import Drawing, Node
from gadgetry.reductions.layout.orthogonal import draw_planar
from gadgetry.reductions.pencil.buses import draw_buses, plan_buses
from gadgetry.reductions.pencil.drains import with_drains, with_joins
from gadgetry.reductions.pencil.planarity import incidence_edges, is_planar, planar_rings, uncross
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.normal_form import Step, fix_signs, fix_widths, make_rings, tidy
from gadgetry.support.limits import MAX_CELLS, refuse_above

# Past this, the flow problem of a planar drawing costs more than crossings do.
_MOST_OCCURRENCES_DRAWN_PLANAR = 600


def arrange(source: Formula, tile_set: TileSet) -> Iterator[Step | Drawing]:
    """Yield each step as it is made, and last the drawing of the last step's formula."""

    def refuse_tiles(tiles: int) -> None:
        refuse_above(MAX_CELLS, tiles * tile_set.pitch**2, "cells or more on the board")

    yield (step := tidy(source))
    refuse_tiles(step.formula.occurrences)
    yield (step := fix_widths(step.formula))
    formula = step.formula
    plan = None
    small = formula.occurrences <= _MOST_OCCURRENCES_DRAWN_PLANAR
    if tile_set.has_crossover and not (small and is_planar(formula)):
        plan = plan_buses(formula)
        refuse_tiles(plan.least_area)
    elif not is_planar(formula):
        yield (step := uncross(formula))
    yield (step := make_rings(step.formula, plan.rings if plan else planar_rings(step.formula)))
    yield (step := fix_signs(step.formula))
    if plan:
        drawing = draw_buses(plan, step.formula)
    else:
        pairs = incidence_edges(step.formula)
        drawing = draw_planar([(Node("variable", v), Node("clause", ~c)) for v, c in pairs])
    refuse_tiles(drawing.extent.size)
    if tile_set.terminator:
        drawing = with_drains(with_joins(drawing))
        refuse_tiles(drawing.extent.size)
    yield drawing
