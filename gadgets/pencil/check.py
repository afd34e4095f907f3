"""Checking a pencil gadget against its claim."""

from itertools import chain, islice
from math import prod

from gadgetry.gadgets.findings import Counterexample
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.gadgets.pencil.relation import Case, cases
from gadgetry.gadgets.report import GadgetReport, RelationRow
from gadgetry.solvers.options import SolveOptions


def _row(case: Case, cap: int) -> RelationRow:
    claimed = None if case.tile.claim is None else case.combination in case.tile.claim
    possible = case.filling is not None
    guaranteed = possible and case.obstacle is None
    every = case.count(cap, filler=True) if possible and cap else 0
    essential = case.count(cap, filler=False) if possible and cap else 0
    return RelationRow(case.ports, claimed, possible, guaranteed, every, essential, case.filling)


def check_gadget(gadget: Gadget, options: SolveOptions, cap: int) -> GadgetReport:
    """Give the first counterexample of each kind. A cap of 0 skips the counting."""
    remaining = cases(gadget, options)
    fields = kit_for(gadget.puzzle).all_fields(gadget)
    drawn = list(islice(remaining, prod(len(field.values) for field in fields)))
    rows = tuple(_row(case, cap) for case in drawn)
    # With no claim, the other orientations must still behave like the drawn one.
    wanted = {
        case.combination: row.possible if row.claimed is None else row.claimed
        for case, row in zip(drawn, rows, strict=True)
        if row.claimed is not None or row.possible == row.guaranteed
    }
    found: dict[bool, Counterexample] = {}
    for case in chain(drawn, remaining):
        is_wanted = wanted.get(case.combination)
        if is_wanted is not None and is_wanted not in found and case.breaks(is_wanted):
            found[is_wanted] = case.counterexample(is_wanted)
    correct = False if found else None if gadget.claim is None else True
    faults, orientations = tuple(found.values()), len(gadget.symmetries)
    return GadgetReport(gadget.name, gadget.puzzle, correct, faults, rows, orientations, cap)
