"""Conditions that every gadget of a tile set must meet."""

from collections.abc import Callable, Collection

from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import TileSet


def condition_on_cells(
    tile_set: TileSet, name: str, statement: str, offenders: Callable[[Gadget], Collection[int]]
) -> Condition:
    """A condition that no cell of any gadget may offend against."""
    for gadget in tile_set.gadgets:
        if cells := set(offenders(gadget)):
            message = f"the bracketed cells break the condition that {statement}"
            board = tile_set.kit.alone(gadget)
            found = Counterexample(name, gadget.name, message, board=board, blamed=cells)
            return Condition(name, statement, found)
    return Condition(name, statement)


def condition_on_gadgets(
    tile_set: TileSet, name: str, statement: str, objection: Callable[[Gadget], str | None]
) -> Condition:
    for gadget in tile_set.gadgets:
        if message := objection(gadget):
            return Condition(name, statement, Counterexample(name, gadget.name, message))
    return Condition(name, statement)
