"""A gadget in its surroundings.

They are part of one ordinary level, so all that they do is moves.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

from gadgetry.gadgets.games.machine import Reading
from gadgetry.puzzles.games.game import Fact, Game


class Sign(NamedTuple):
    """It shows if one of the facts holds; or, if not ``present``, if none does."""

    facts: frozenset[Fact] = frozenset()
    present: bool = True

    def shows(self, facts: Set[Fact]) -> bool:
        return self.facts.isdisjoint(facts) != self.present

    def negated(self) -> "Sign":
        return Sign(self.facts, not self.present)


NEVER = Sign()
ALWAYS = NEVER.negated()


def sign(places: Iterable[Any], *contents: str) -> Sign:
    return Sign(frozenset((place, content) for place in places for content in contents))


class Leak(NamedTuple):
    """Something that must never be: all these signs at once."""

    message: str
    signs: tuple[Sign, ...]


class View(NamedTuple):
    """What matters of a state. There is no reading while the gadget is not at rest."""

    reading: Reading | None
    finished: bool
    leak: str | None
    is_skipped: bool


@dataclass(frozen=True, eq=False)
class Harness:
    """A port's value is the first whose sign shows. In a ``losable`` game, play can go wrong.

    A search does not enter a state that shows all the signs of one of the ``skipped`` cases.
    """

    orientation: str
    level: Game[Any]
    ports: tuple[tuple[Sign, ...], ...]
    leaks: tuple[Leak, ...] = ()
    at_rest: Sign = ALWAYS
    finished: Sign = NEVER
    losable: bool = False
    skipped: tuple[tuple[Sign, ...], ...] = ()

    def view(self, state: Any) -> View:
        facts = self.level.facts(state)
        is_skipped = any(all(sign.shows(facts) for sign in case) for case in self.skipped)
        leaks = (leak.message for leak in self.leaks if all(s.shows(facts) for s in leak.signs))
        reading = None
        if self.at_rest.shows(facts):
            values = ([sign.shows(facts) for sign in signs] for signs in self.ports)
            reading = tuple(shown.index(True) if any(shown) else 0 for shown in values)
        return View(reading, self.finished.shows(facts), next(leaks, None), is_skipped)
