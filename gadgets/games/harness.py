"""A gadget in its surroundings. They are part of one ordinary level, so all they do is moves."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from gadgetry.boards.games.game import Fact, Game
from gadgetry.gadgets.games.machine import Reading


class Predicate(NamedTuple):
    """True if one of the facts holds; or, if not ``present``, if none does."""

    facts: frozenset[Fact] = frozenset()
    present: bool = True

    def holds(self, facts: Set[Fact]) -> bool:
        return self.facts.isdisjoint(facts) != self.present

    def negated(self) -> "Predicate":
        return Predicate(self.facts, not self.present)


NEVER = Predicate()
ALWAYS = NEVER.negated()


def holding(places: Iterable[Any], *contents: str) -> Predicate:
    return Predicate(frozenset((place, content) for place in places for content in contents))


class Leak:
    """Something that must never be: all these predicates at once."""

    def __init__(self, message: str, *predicates: Predicate) -> None:
        self.message, self.predicates = message, predicates


class Observation(NamedTuple):
    """What matters of a state. There is no reading while the gadget is not at rest."""

    reading: Reading | None
    finished: bool
    leak: str | None
    is_skipped: bool


@dataclass(frozen=True, eq=False)
class Harness:
    """A port's value is the first whose predicate holds. In a ``losable`` game, play can go wrong.

    A search does not enter a state that meets all the predicates of one of the ``skipped`` cases.
    """

    orientation: str
    level: Game[Any]
    ports: Sequence[Sequence[Predicate]]
    leaks: Sequence[Leak] = ()
    at_rest: Predicate = ALWAYS
    finished: Predicate = NEVER
    losable: bool = False
    skipped: Sequence[Sequence[Predicate]] = ()

    def skipping(self, readings: Set[Reading]) -> Self:
        """Also skip the states with these readings."""
        cases = [
            [self.at_rest, *(port[value] for port, value in zip(self.ports, reading, strict=True))]
            for reading in sorted(readings)
        ]
        return replace(self, skipped=[*self.skipped, *cases]) if cases else self

    def view(self, state: Any) -> Observation:
        facts = self.level.facts(state)
        is_skipped = any(all(predicate.holds(facts) for predicate in case) for case in self.skipped)
        leaks = (x.message for x in self.leaks if all(p.holds(facts) for p in x.predicates))
        reading = None
        if self.at_rest.holds(facts):
            values = ([predicate.holds(facts) for predicate in port] for port in self.ports)
            reading = tuple(shown.index(True) if any(shown) else 0 for shown in values)
        return Observation(reading, self.finished.holds(facts), next(leaks, None), is_skipped)
