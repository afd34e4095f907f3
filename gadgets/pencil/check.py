"""Checking a pencil gadget: the true relation of its ports, and where its claim differs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from math import prod

from gadgetry.boards.pencil.board import Answer
from gadgetry.gadgets.claims import Combination, combinations_of
from gadgetry.gadgets.findings import Counterexample
from gadgetry.gadgets.pencil.filling import conflicting_cells, fillings, first_filling
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.gadgets.pencil.setting import Setting
from gadgetry.gadgets.pencil.surroundings import TooExposed, spoiled
from gadgetry.gadgets.report import GadgetReport, RelationRow
from gadgetry.solvers.options import SolveOptions


@dataclass(frozen=True)
class Case:
    """One orientation of a gadget with one combination of port values. Answers are found lazily."""

    tile: Gadget
    combination: Combination
    options: SolveOptions

    def _setting(self, *, hostile: bool, relaxed: bool = True) -> Setting:
        kit, options = kit_for(self.tile.puzzle), self.options.encoding
        values = kit.by_port(self.tile, self.combination)
        return kit._setting(self.tile, values, options, hostile=hostile, relaxed=relaxed)

    @property
    def ports(self) -> dict[str, int]:
        names = (field.name for field in kit_for(self.tile.puzzle).all_fields(self.tile))
        return dict(zip(names, self.combination, strict=True))

    @cached_property
    def filling(self) -> Answer | None:
        """A filling that some surroundings allow."""
        return first_filling(self._setting(hostile=False), self.options.sat_solver)

    @cached_property
    def obstacle(self) -> Setting | None:
        """Surroundings that allow no filling."""
        setting, solver = self._setting(hostile=True), self.options.sat_solver
        if setting.adversary.variables:
            return spoiled(setting, solver)
        return setting if first_filling(setting, solver) is None else None

    @property
    def is_guaranteed(self) -> bool | None:
        """None if that could not be decided, and the claim does not depend on it."""
        try:
            return self.filling is not None and self.obstacle is None
        except TooExposed:
            if self.tile.surroundings == "every":
                raise
            return None

    def count(self, cap: int, *, filler: bool) -> int:
        setting = self._setting(hostile=False, relaxed=not filler)
        return len(list(islice(fillings(setting, self.options.sat_solver), cap)))

    def breaks(self, wanted: bool) -> bool:
        if wanted and self.tile.surroundings == "every":
            return self.obstacle is not None
        return wanted == (self.filling is None)

    def counterexample(self, wanted: bool) -> Counterexample:
        values = " ".join(f"{name}={value}" for name, value in self.ports.items()) or "a filling"
        if not wanted:
            kind, message = "too loose", f"{values} is not wanted, but can be completed"
            answer, blamed = self.filling, []
        else:
            kind, message = "too strict", f"{values} is wanted, but cannot be completed"
            setting = self._setting(hostile=False)
            if self.filling is not None and self.obstacle:
                setting, message = self.obstacle, f"{message} in all surroundings"
            answer, blamed = None, conflicting_cells(setting, self.options.sat_solver)
        name, orientation = self.tile.name, str(self.tile.orientation)
        board = kit_for(self.tile.puzzle).alone(self.tile)
        return Counterexample(kind, name, message, orientation, self.ports, board, answer, blamed)


def cases(gadget: Gadget, options: SolveOptions) -> Iterator[Case]:
    """Every combination of every allowed orientation, starting with the gadget as drawn."""
    kit = kit_for(gadget.puzzle)
    for tile in kit.orientations(gadget):
        for combination in combinations_of(kit.all_fields(gadget)):
            yield Case(tile, combination, options)


def _row(case: Case, cap: int) -> RelationRow:
    claimed = None if case.tile.claim is None else case.combination in case.tile.claim
    possible = case.filling is not None
    guaranteed = case.is_guaranteed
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
        if row.claimed is not None
        or row.possible == row.guaranteed
        or gadget.surroundings == "some"
    }
    found: dict[bool, Counterexample] = {}
    for case in chain(drawn, remaining):
        is_wanted = wanted.get(case.combination)
        if is_wanted is not None and is_wanted not in found and case.breaks(is_wanted):
            found[is_wanted] = case.counterexample(is_wanted)
    correct = False if found else None if gadget.claim is None else True
    faults, orientations = tuple(found.values()), len(gadget.symmetries)
    report = GadgetReport(gadget.name, gadget.puzzle, correct, faults, rows, orientations, cap)
    return replace(report, surroundings=gadget.surroundings)
