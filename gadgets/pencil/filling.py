"""Filling in one gadget, for given values of its ports."""

from collections import defaultdict
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from functools import lru_cache

from gadgetry.boards.grid import Side, where
from gadgetry.boards.pencil.board import Answer
from gadgetry.encoders.options import DEFAULT_ENCODING
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.setting import Setting
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.enumeration import distinct_models

Marks = list[tuple[int, int]]


def fillings(setting: Setting, solver: str) -> Generator[Answer, None, None]:
    """Each way to fill the gadget's own cells. What the setting leaves out is not varied."""
    seen: set[tuple[int, ...]] = set()
    variables = sorted({variable for variable, _, _ in setting.marks})
    with closing(distinct_models(setting.clauses, solver, lambda: variables)) as models:
        for filling in map(setting.read, models):
            if tuple(filling) not in seen:
                seen.add(tuple(filling))
                yield filling


def first_filling(setting: Setting, solver: str) -> Answer | None:
    with closing(fillings(setting, solver)) as found:
        return next(found, None)


def conflicting_cells(setting: Setting, solver: str) -> list[int]:
    """A minimal set of the gadget's cells whose constraints alone leave no filling."""
    if setting.conflicts:
        return min(map(sorted, setting.conflicts), key=len)
    cells_of = defaultdict(set, {x: set(cells) for x, cells in setting.cells_of.items()})
    for variable, cell, _ in setting.marks:
        cells_of[variable].add(cell)
    cells = sorted(set().union(*cells_of.values()))
    switches = {cell: setting.variables + index for index, cell in enumerate(cells, 1)}
    with open_backend(solver) as backend:
        for clause in setting.clauses:
            involved = set().union(*(cells_of[abs(literal)] for literal in clause))
            backend.add([[*clause, *(-switches[cell] for cell in sorted(involved))]])
        for cell in switches:
            rest = [other for other in cells if other != cell]
            if backend.solve([switches[other] for other in rest]) is None:
                cells = rest
    return cells


@lru_cache(maxsize=4096)
def lifted_marks(tile_set: TileSet, tile: Gadget, held: frozenset[Side]) -> Marks | None:
    """Each marked cell and its mark, in a filling where exactly these ports hold the signal."""
    kit = tile_set.kit
    if (filling := kit._witness(tile_set, tile, held)) is None:
        values = {port: kit.signal(tile, port, port.side in held) for port in tile.ports}
        setting = kit._setting(tile, values, DEFAULT_ENCODING, hostile=tile.surroundings == "every")
        nothing_there = [[-variable] for variable in sorted(setting.adversary.variables)]
        setting = replace(setting, clauses=[*setting.clauses, *nothing_there])
        filling = first_filling(setting, DEFAULT_SOLVER)
    return None if filling is None else [(cell, filling[cell]) for cell in where(filling)]
