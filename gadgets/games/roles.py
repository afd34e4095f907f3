"""Sets of gadgets for games, and what the reductions need of the gadget in each role."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from gadgetry.gadgets.claims import combinations_of
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.games.check import undischarged
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.machine import PortMachine, free_machine
from gadgetry.gadgets.sets import GadgetSet

Rule = Callable[..., object]
ClaimTest = Callable[[GameGadget, PortMachine], bool]
G = TypeVar("G", bound=GameGadget)


class Role(NamedTuple):
    """A place in a set: the shape that a gadget needs to be placed there, and its claim."""

    shape: str
    fits: Callable[[GameGadget], bool]
    is_claimed: ClaimTest
    is_needed: bool = True


class Requirement(NamedTuple):
    """A condition on a set. ``faults`` is given its gadgets."""

    name: str
    statement: str
    faults: Callable[[Iterable[Any]], Iterator[Counterexample]]


def on_each(name: str, statement: str, objection: Callable[[Any], str | None]) -> Requirement:
    def faults(gadgets: Iterable[GameGadget]) -> Iterator[Counterexample]:
        for gadget in gadgets:
            if message := objection(gadget):
                yield Counterexample(name, gadget.name, message)

    return Requirement(name, statement, faults)


def planar(can_be_drawn: Callable[[Any], bool]) -> Requirement:
    statement = "each can be drawn without crossings, its ports in order outside"
    objection = "it cannot be drawn so"
    return on_each("planar", statement, lambda gadget: None if can_be_drawn(gadget) else objection)


class SetScheme(NamedTuple):
    """What one reduction needs of a set."""

    source: str
    roles: Mapping[str, Role]
    requirements: Sequence[Requirement]

    def _misclaimed(self, gadget: GameGadget) -> str | None:
        if gadget.machine and self.roles[gadget.role].is_claimed(gadget, gadget.machine):
            return None
        return f"its claim is not that of the role {gadget.role}"

    def conditions(self, gadgets: Sequence[GameGadget]) -> Iterator[Condition]:
        roles = on_each("roles", "each claim is the one that its role needs", self._misclaimed)
        for name, statement, faults in (roles, *self.requirements):
            yield Condition(name, statement, next(faults(gadgets), None))
        if any(gadget.assumption.excluded for gadget in gadgets):
            # A part's assumption is not relied on: the gadget that holds it is explored whole.
            placed = (gadget for gadget in gadgets if self.roles[gadget.role].is_needed)
            fault = next(filter(None, map(undischarged, placed)), None)
            yield Condition("assumptions", "no neighbour can break what a gadget assumes", fault)


def allowed_readings(gadget: GameGadget, rule: Rule) -> frozenset[tuple[int, ...]]:
    return frozenset(reading for reading in combinations_of(gadget.fields) if rule(*reading))


def freely(rule: Rule, ends: Rule) -> ClaimTest:
    def is_claimed(gadget: GameGadget, machine: PortMachine) -> bool:
        states = allowed_readings(gadget, rule)
        return machine == free_machine(states, states & allowed_readings(gadget, ends))

    return is_claimed


def always(*_: int) -> bool:
    return True


def never(*_: int) -> bool:
    return False


def either(a: int, b: int) -> int:
    return a or b


def or_vertex(a: int, b: int, c: int) -> int:
    return a or b or c


def and_vertex(blue: int, red: int, other_red: int) -> int:
    return blue or (red and other_red)


@dataclass(frozen=True, eq=False)
class GameSet(GadgetSet):
    gadgets: tuple[GameGadget, ...]
    made_for: str

    @property
    def source(self) -> str:
        return self.made_for

    @cached_property
    def by_role(self) -> dict[str, GameGadget]:
        return {gadget.role: gadget for gadget in self.gadgets}

    def of(self, role: str, kind: type[G]) -> G:
        gadget = self.by_role[role]
        assert isinstance(gadget, kind)
        return gadget
