"""Checking a gadget or a tile set, and the report of it."""

from collections.abc import Iterator
from itertools import chain, islice
from math import prod

from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.gadgets.pencil.real_boards import real_boards_condition
from gadgetry.gadgets.pencil.relation import Case, cases
from gadgetry.gadgets.pencil.roles import role_conditions
from gadgetry.gadgets.pencil.tile_set import TileSet
from gadgetry.gadgets.report import GadgetReport, RelationRow, set_reports


def _row(case: Case, cap: int) -> RelationRow:
    claim = case.tile.claim
    possible = case.filling is not None
    return RelationRow(
        case.ports,
        None if claim is None else case.combination in claim,
        possible,
        possible and case.obstacle is None,
        case.count(cap, filler=True) if possible and cap else 0,
        case.count(cap, filler=False) if possible and cap else 0,
        case.filling,
    )


def check_gadget(gadget: Gadget, solver: str, cap: int) -> GadgetReport:
    """Give the first counterexample of each kind. A cap of 0 skips the counting."""
    remaining = cases(gadget, solver)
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
    orientations = len(gadget.symmetries)
    return GadgetReport(
        gadget.name, gadget.puzzle, correct, (*found.values(),), rows, orientations, cap
    )


def check_set(tile_set: TileSet, solver: str, cap: int) -> Iterator[GadgetReport]:
    report = GadgetReport(tile_set.name, tile_set.puzzle, cap=cap)

    def conditions() -> Iterator[Condition]:
        yield from role_conditions(tile_set)
        yield from tile_set.kit.conditions(tile_set)
        # Only a set that has passed so far is sure to make boards.
        if not tile_set.kit._is_proved and not report.counterexamples:
            yield real_boards_condition(tile_set, solver)

    parts = (check_gadget(gadget, solver, cap) for gadget in tile_set.gadgets)
    for grown in set_reports(report, parts, conditions()):
        yield (report := grown)
