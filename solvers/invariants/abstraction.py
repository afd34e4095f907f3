"""What a game tells the search for an invariant: its actions, and how to cut a level up."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

from gadgetry.boards.registry import Part
from gadgetry.encoders.games.actions import Action, Actions

# The facts that an action removes and adds.
Effect = tuple[frozenset[int], frozenset[int]]


class Update(NamedTuple):
    counter: int
    operation: str  # "add" or "set"
    value: int

    def after(self, before: int) -> int:
        return before + self.value if self.operation == "add" else self.value


class Region(NamedTuple):
    facts: frozenset[int]
    counters: tuple[int, ...]


@dataclass(frozen=True)
class Abstraction:
    """A level's actions, and a way to cut it up. Any choice of regions and updates is sound.

    Facts with one entry in ``names`` exclude each other. The regions are joined by the ``visible``
    counters alone. ``described`` has the game's own fields of a certificate.
    """

    start: Set[int]
    actions: Sequence[Action]
    names: Sequence[int]
    mutexes: Sequence[Set[int]]
    wanted: Set[int]
    unwanted: Set[int]
    regions: Sequence[Region]
    updates: Mapping[Effect, Sequence[Update]]
    visible: Set[int]
    described: Mapping[str, object]


def effect_of(action: Action) -> Effect:
    return frozenset(action.removes), frozenset(action.adds)


@dataclass(frozen=True)
class InvariantBuilder(Part):
    """A game's part in finding invariants. ``abstraction`` takes a level, and hints or None.

    ``to_unroll`` gives better actions for the unrolling, if the game's regions can tell.
    """

    abstraction: Callable[[Any, Any], Abstraction]
    to_unroll: Callable[[Any], Actions] | None = None
