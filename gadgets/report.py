"""The report on a gadget, or on a set of them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.views import View
from gadgetry.solvers.certification import Certifiable

PARSIMONY = "parsimony"  # the name of a set's condition
_SCOPES = {
    "passive": "if the outside asks nothing of it",
    "some": "in some surroundings",
    "empty": "in empty surroundings",
}


@dataclass(frozen=True)
class RelationRow:
    """One combination of the ports' states, with one way to connect them, for the gadget as drawn.

    ``claimed`` says whether it may be possible, and ``required`` whether it must. It is
    ``possible`` if a real board has it, and None if it is neither found nor ruled out.
    ``guaranteed`` says that any passive surroundings let it be completed, and ``alone`` that empty
    ones do. The counts stop at the report's cap; ``essential_fillings`` does not vary filler, and
    ``may_have_more`` tells of fillings for which no board was found.
    """

    ports: Mapping[str, int | str]
    claimed: bool | None
    possible: bool | None
    guaranteed: bool | None
    fillings: int = 0
    essential_fillings: int = 0
    may_have_more: bool = False
    required: bool | None = None
    alone: bool = False
    connects: str | None = None
    view: View | None = field(default=None, repr=False)

    @property
    def picture(self) -> str | None:
        return self.view.text() if self.view else None

    def to_json(self) -> dict[str, object]:
        found = {name: value for name, value in vars(self).items() if name != "view"}
        board, link = (self.view.pzprv3(), self.view.link()) if self.view else (None, None)
        return found | {"picture": self.picture, "board": board, "link": link}


@dataclass(frozen=True)
class GadgetReport(Certifiable):
    """The check of a gadget, or of a set with its ``gadgets`` and ``conditions``.

    ``correct`` is None where there is no claim, or where the check stopped early for ``reason``.
    ``states`` is how many states of a game's gadget were explored, over all its orientations.
    ``surroundings`` are those in which a pencil gadget is claimed, and ``combinations`` says how
    many its ports' states have.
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
    surroundings: str | None = None
    is_among_tiles: bool = False
    rests_on_set: bool = False  # it is not correct by its own file alone
    is_only_never: bool = False  # its claim requires no filling
    combinations: int | None = None
    assume: str | None = None  # what the gadget assumes of its neighbours

    @property
    def counterexample(self) -> Counterexample | None:
        return next(iter(self.counterexamples), None)

    @property
    def parsimonious(self) -> bool | None:
        """Whether no combination has more than one filling. For a set, only if it claims that."""
        if condition := next((x for x in self.conditions if x.name == PARSIMONY), None):
            return condition.holds and (self.correct or None)
        counts = Counter[tuple[int | str, ...]]()
        for row in self.relation:
            counts[tuple(row.ports.values())] += row.fillings
        if self.cap < 2 or not any(counts.values()):
            return None
        if max(counts.values()) > 1:
            return False
        return None if any(row.may_have_more for row in self.relation) else True

    @property
    def scope(self) -> str:
        """The words that go with "correct", where it does not hold everywhere."""
        words = _SCOPES.get(self.surroundings or "", "")
        if self.is_only_never and self.surroundings != "empty":
            words = ""
        if self.is_among_tiles:
            return "among a set's tiles" + f", {words}" * bool(
                words and self.surroundings != "passive"
            )
        return words

    def to_json(self) -> dict[str, object]:
        plain = ("name", "puzzle", "correct", "orientations", "cap", "parsimonious", "reason")
        more = ("states", "surroundings", "scope", "combinations", "assume")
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
