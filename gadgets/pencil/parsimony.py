"""Whether the signals at a tile's ports determine its filling."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from gadgetry.boards.pencil.board import Answer
from gadgetry.gadgets.claims import combinations_of
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.filling import fillings
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import TileSet, kit_for
from gadgetry.gadgets.report import PARSIMONY
from gadgetry.solvers.options import SolveOptions

_STATEMENT = "in any surroundings, no tile has two fillings with the same signals at its ports"


def parsimony_condition(tile_set: TileSet, options: SolveOptions) -> Condition:
    faults = (fault for tile in tile_set.tiles for fault in _second_fillings(tile, options))
    return Condition(PARSIMONY, _STATEMENT, next(faults, None))


def _second_fillings(tile: Gadget, options: SolveOptions) -> Iterator[Counterexample]:
    """A port may have values besides its signal, and the fillings for all of those add up."""
    kit = kit_for(tile.puzzle)
    by_signals: defaultdict[tuple[int, ...], list[Answer]] = defaultdict(list)
    for combination in combinations_of(kit.all_fields(tile)):
        values = kit.by_port(tile, combination)
        known = by_signals[tuple(values[port][0] for port in tile.ports)]
        setting = kit._setting(tile, values, options.encoding, hostile=False, relaxed=False)
        with closing(fillings(setting, options.sat_solver)) as found:
            known += [filling for filling in islice(found, 2) if filling not in known]
        if len(known) > 1:
            ports = {
                field.name: x for field, x in zip(kit.all_fields(tile), combination, strict=True)
            }
            said = "".join(f" {name}={value}" for name, value in ports.items())
            message = f"a second filling{said and ' with'}{said} differs in the bracketed cells"
            cells = [cell for cell in range(tile.size) if known[0][cell] != known[1][cell]]
            shown = (ports, kit.alone(tile), known[0], cells)
            yield Counterexample(PARSIMONY, tile.name, message, str(tile.orientation), *shown)
