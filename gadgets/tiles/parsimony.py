"""Whether the signals at a tile's ports determine its filling."""

from collections.abc import Iterator
from itertools import product

from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.check import open_gadget
from gadgetry.gadgets.pencil.fillings import Fillings, marks_of
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.placing import drawn_with, window_round
from gadgetry.gadgets.report import PARSIMONY
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.backends.catalogue import open_backend

_STATEMENT = "in any surroundings, no tile has two fillings with the same signals at its ports"


def parsimony_condition(tile_set: TileSet, solver: str) -> Condition:
    faults = (fault for tile in tile_set.tiles for fault in _second_fillings(tile, solver))
    return Condition(PARSIMONY, _STATEMENT, next(faults, None))


def _second_fillings(tile: Gadget, solver: str) -> Iterator[Counterexample]:
    """A port may have values besides its signal, and the fillings for all of those add up."""
    board = open_gadget(tile, with_filler=True)
    signals = {tile.readings.index(each[0]): each[0] for each in tile.port_readings.values()}
    with open_backend(solver) as backend:
        fillings = Fillings(board, backend)
        for states in product(*(reading.field.values for reading in signals.values())):
            pairs = list(zip(signals, states, strict=True))
            found = fillings.some([x for each in pairs for x in board.ports.of_reading(*each)], 2)
            if len(found) < 2:
                continue
            one, other = (marks_of(f for f, x in board.filling.items() if x in t) for t in found)
            ports = {signals[index].name: state for index, state in pairs}
            said = "".join(f" {name}={state}" for name, state in ports.items())
            message = f"a second filling{said and ' with'}{said} differs in the bracketed cells"
            cells = [at for at in tile.cells if one.get(at) != other.get(at)]
            view = drawn_with(tile, window_round(tile.cells), one).blaming(cells)
            yield Counterexample(PARSIMONY, tile.name, message, str(tile.orientation), ports, view)
