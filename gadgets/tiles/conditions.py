"""Conditions that every gadget of a tile set must meet."""

from collections.abc import Callable, Collection

from gadgetry.boards.grid import SIDES, Position, Side
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.placing import blank_view
from gadgetry.gadgets.tiles.tile_set import TileSet


def fault_of(
    name: str, tile: Gadget, message: str, blamed: Collection[Position] = ()
) -> Counterexample:
    view = blank_view(tile, blamed)
    return Counterexample(name, tile.name, message, str(tile.orientation), view=view)


def named(tile: Gadget) -> str:
    return tile.name + (f" ({tile.orientation})" if any(tile.orientation) else "")


def border_of(tile: Gadget) -> list[tuple[Position, Side]]:
    """List the cells on each side of a tile."""
    return [(tile.grid.position(cell), side) for side in SIDES for cell in tile.grid.border(side)]


def condition_on_cells(
    tile_set: TileSet,
    name: str,
    statement: str,
    offenders: Callable[[Gadget], Collection[Position]],
) -> Condition:
    """Check a condition that no cell of any gadget may offend against."""
    for gadget in tile_set.gadgets:
        if cells := set(offenders(gadget)):
            message = f"the bracketed cells break the condition that {statement}"
            return Condition(name, statement, fault_of(name, gadget, message, cells))
    return Condition(name, statement)


def condition_on_gadgets(
    tile_set: TileSet, name: str, statement: str, objection: Callable[[Gadget], str | None]
) -> Condition:
    for gadget in tile_set.gadgets:
        if message := objection(gadget):
            return Condition(name, statement, Counterexample(name, gadget.name, message))
    return Condition(name, statement)
