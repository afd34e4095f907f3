"""Checking a pencil gadget: the true relation of its ports, and where its claim differs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from math import prod

from gadgetry.gadgets.claims import Combination, combinations_of
from gadgetry.gadgets.findings import Counterexample
from gadgetry.gadgets.pencil.filling import fillings, first_filling
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.gadgets.pencil.surroundings import spoiled
from gadgetry.gadgets.pencil.trial import Trial
from gadgetry.gadgets.report import GadgetReport, RelationRow
from gadgetry.puzzles.pencil.board import Answer
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.options import SolveOptions


@dataclass(frozen=True)
class Case:
    """One orientation of a gadget with one combination of port values. Answers are found lazily."""

    tile: Gadget
    combination: Combination
    options: SolveOptions

    def _trial(self, *, hostile: bool) -> Trial:
        kit = kit_for(self.tile.puzzle)
        return kit.trial(self.tile, kit.by_port(self.tile, self.combination), hostile=hostile)

    @property
    def ports(self) -> dict[str, int]:
        names = (field.name for field in kit_for(self.tile.puzzle).all_fields(self.tile))
        return dict(zip(names, self.combination, strict=True))

    @cached_property
    def filling(self) -> Answer | None:
        """A filling that some surroundings allow."""
        return first_filling(self._trial(hostile=False), self.options)

    @cached_property
    def obstacle(self) -> Trial | None:
        """Surroundings that allow no filling."""
        trial = self._trial(hostile=True)
        if first_filling(trial, self.options) is None:
            return trial
        return spoiled(trial, self.options) if trial.exposed else None

    def count(self, cap: int, *, filler: bool) -> int:
        trial = self._trial(hostile=False)
        return len(list(islice(fillings(trial, self.options, relaxed=not filler), cap)))

    def breaks(self, wanted: bool) -> bool:
        return (self.obstacle if wanted else self.filling) is not None

    def counterexample(self, wanted: bool) -> Counterexample:
        values = " ".join(f"{name}={value}" for name, value in self.ports.items()) or "a filling"
        if not wanted:
            kind, message = "too loose", f"{values} is not wanted, but can be completed"
            answer, blamed = self.filling, []
        else:
            kind, message = "too strict", f"{values} is wanted, but cannot be completed"
            trial = self._trial(hostile=False)
            if self.filling is not None and self.obstacle:
                trial, message = self.obstacle, f"{message} in all surroundings"
            answer, blamed = None, conflicting_cells(trial, self.options)
        name, orientation = self.tile.name, str(self.tile.orientation)
        board = kit_for(self.tile.puzzle).alone(self.tile)
        return Counterexample(kind, name, message, orientation, self.ports, board, answer, blamed)


def cases(gadget: Gadget, options: SolveOptions) -> Iterator[Case]:
    """Every combination of every allowed orientation, starting with the gadget as drawn."""
    kit = kit_for(gadget.puzzle)
    for tile in kit.orientations(gadget):
        for combination in combinations_of(kit.all_fields(gadget)):
            yield Case(tile, combination, options)


def conflicting_cells(trial: Trial, options: SolveOptions) -> list[int]:
    """A minimal set of the gadget's cells whose constraints alone leave no filling."""
    encoding = trial.encode(relaxed=True, _options=options.encoding)
    cnf = encoding.cnf
    place = {cell: index for index, cell in enumerate(trial.gadget_cells())}
    if cnf.conflicts:
        return sorted(place[cell] for cell in min(cnf.conflicts, key=len) if cell in place)
    cells_of = defaultdict(set)
    for variable, cell, _ in encoding.marks():
        if cell in place:
            cells_of[variable].add(cell)
    switches = {cell: cnf.variable(("",)) for cell in sorted(set().union(*cells_of.values()))}
    with open_backend(options.sat_solver) as backend:
        for clause in cnf.clauses:
            cells = set().union(*(cells_of[abs(literal)] for literal in clause))
            backend.add([[*clause, *(-switches[cell] for cell in sorted(cells))]])
        core = list(switches)
        for cell in switches:
            rest = [other for other in core if other != cell]
            if backend.solve([switches[other] for other in rest]) is None:
                core = rest
    return [place[cell] for cell in core]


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
