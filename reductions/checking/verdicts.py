"""Checking a gadget or a tile set, and the report of it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from math import prod
from typing import Self

from gadgetry.puzzles.board import Answer
from gadgetry.reductions.checking.real_boards import real_boards_condition
from gadgetry.reductions.checking.relation import Case, cases
from gadgetry.reductions.checking.roles import role_conditions
from gadgetry.reductions.tiles.findings import Condition, Counterexample
from gadgetry.reductions.tiles.gadget import Gadget
from gadgetry.reductions.tiles.kit import kit_for
from gadgetry.reductions.tiles.tile_set import TileSet
from gadgetry.solvers.backend import Undecided
from gadgetry.solvers.certification import Certifiable


@dataclass(frozen=True)
class RelationRow:
    """One combination of port values, for the gadget as drawn.

    ``possible`` means that some surroundings let it be completed, and ``guaranteed`` that all do.
    The counts stop at the report's cap; ``essential_fillings`` does not vary Makaro's filler.
    """

    ports: Mapping[str, int]
    claimed: bool | None
    possible: bool
    guaranteed: bool
    fillings: int
    essential_fillings: int
    _filling: Answer | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, object]:
        names = ("ports", "claimed", "possible", "guaranteed", "fillings", "essential_fillings")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class GadgetReport(Certifiable):
    """The check of a gadget, or of a tile set with its ``gadgets`` and ``conditions``.

    ``correct`` is None where there is no claim, or where the check stopped early for ``reason``.
    ``states`` is how many states of a game's gadget were explored, over all its orientations.
    """

    name: str
    puzzle: str
    correct: bool | None = None
    counterexamples: tuple[Counterexample, ...] = ()
    relation: tuple[RelationRow, ...] = ()
    orientations: int = 0
    cap: int = 0
    gadgets: tuple["GadgetReport", ...] = ()
    conditions: tuple[Condition, ...] = ()
    reason: str | None = None
    states: int | None = None

    @property
    def counterexample(self) -> Counterexample | None:
        return next(iter(self.counterexamples), None)

    @property
    def parsimonious(self) -> bool | None:
        """Whether no combination has more than one filling."""
        counted = self.relation and self.cap > 1
        return all(row.fillings <= 1 for row in self.relation) if counted else None

    def to_json(self) -> dict[str, object]:
        plain = ("name", "puzzle", "correct", "orientations", "cap", "parsimonious", "reason")
        lists = ("counterexamples", "relation", "gadgets", "conditions")
        return {
            **{name: getattr(self, name) for name in (*plain, "states")},
            "counterexample": self.counterexample.to_json() if self.counterexample else None,
            **{name: [item.to_json() for item in getattr(self, name)] for name in lists},
            **self._certification(self.reason),
        }

    def _gap(self) -> str | None:
        is_decided = self.correct is not None or (self.relation and not self.reason)
        return None if is_decided else "nothing was decided"

    def _retracted(self) -> Self:
        return replace(self, correct=None, counterexamples=(), relation=(), gadgets=())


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


def set_reports(
    report: GadgetReport, parts: Iterable[GadgetReport], conditions: Iterable[Condition]
) -> Iterator[GadgetReport]:
    """Yield a set's report as it grows. It says "correct" only at the very end."""

    def grown(found: tuple[Counterexample, ...]) -> GadgetReport:
        everything = report.counterexamples + found
        return replace(report, counterexamples=everything, correct=False if everything else None)

    for part in parts:
        yield (report := replace(grown(part.counterexamples), gadgets=(*report.gadgets, part)))
    for condition in conditions:
        report = grown((condition.counterexample,) if condition.counterexample else ())
        yield (report := replace(report, conditions=(*report.conditions, condition)))
    if not report.counterexamples and (
        reason := next(filter(None, (p.reason for p in report.gadgets)), None)
    ):
        raise Undecided(reason)
    yield replace(report, correct=not report.counterexamples)
