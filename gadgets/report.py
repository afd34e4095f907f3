"""The report on a gadget, or on a set of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from gadgetry.boards.pencil.board import Answer
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.solvers.certification import Certifiable

PARSIMONY = "parsimony"  # the name of a set's condition


@dataclass(frozen=True)
class RelationRow:
    """One combination of port values, for the gadget as drawn.

    ``possible`` means that some surroundings let it be completed, and ``guaranteed`` that all do;
    it is None only if that was too hard to decide, and the gadget does not claim it.
    The counts stop at the report's cap; ``essential_fillings`` does not vary Makaro's filler.
    """

    ports: Mapping[str, int | str]
    claimed: bool | None
    possible: bool
    guaranteed: bool | None
    fillings: int
    essential_fillings: int
    filling: Answer | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, object]:
        names = ("ports", "claimed", "possible", "guaranteed", "fillings", "essential_fillings")
        return {name: getattr(self, name) for name in names}


@dataclass(frozen=True)
class GadgetReport(Certifiable):
    """The check of a gadget, or of a set with its ``gadgets`` and ``conditions``.

    ``correct`` is None where there is no claim, or where the check stopped early for ``reason``.
    ``states`` is how many states of a game's gadget were explored, over all its orientations.
    ``surroundings`` is "some" if the claim asks for its fillings only in some surroundings, and
    "empty" if it speaks of the gadget alone. The ``relation`` of a gadget as drawn leaves out what
    is neither possible nor required, so ``combinations`` says how many its ports' states have.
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
    surroundings: str = "every"
    combinations: int | None = None
    assume: str | None = None  # what a game's gadget assumes of its neighbours

    @property
    def counterexample(self) -> Counterexample | None:
        return next(iter(self.counterexamples), None)

    @property
    def parsimonious(self) -> bool | None:
        """Whether no combination has more than one filling. For a set, only if it claims that."""
        if condition := next((x for x in self.conditions if x.name == PARSIMONY), None):
            return condition.holds and (self.correct or None)
        counted = self.relation and self.cap > 1
        return all(row.fillings <= 1 for row in self.relation) if counted else None

    def to_json(self) -> dict[str, object]:
        plain = ("name", "puzzle", "correct", "orientations", "cap", "parsimonious", "reason")
        more = ("states", "surroundings", "combinations", "assume")
        lists = ("counterexamples", "relation", "gadgets", "conditions")
        return {
            **{name: getattr(self, name) for name in (*plain, *more)},
            "counterexample": self.counterexample.to_json() if self.counterexample else None,
            **{name: [item.to_json() for item in getattr(self, name)] for name in lists},
            **self._certification(self.reason),
        }

    def traced(self) -> Counterexample | None:
        """The first counterexample that is a play."""
        return next((fault for fault in self.counterexamples if fault.game), None)

    def uncertifiable(self) -> str | None:
        is_decided = self.correct is not None or (self.relation and not self.reason)
        return None if is_decided else "nothing was decided"

    def retracted(self) -> Self:
        return replace(self, correct=None, counterexamples=(), relation=(), gadgets=())
