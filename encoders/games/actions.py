"""A level as ground actions on numbered facts, as in planning."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from gadgetry.support.errors import InputError


class TooManyActions(InputError):
    def __init__(self, cause: str = "the level's moves are not local enough to be listed") -> None:
        super().__init__(cause)


class NoActions(InputError):
    """A plug-in gives no local actions, or they are not the moves of its rules."""


class Action(NamedTuple):
    """A move. With a ``place``, it needs a way there that avoids the places that it ``blocks``."""

    needs: tuple[int, ...]
    forbids: tuple[int, ...]
    adds: tuple[int, ...]
    removes: tuple[int, ...]
    moves: tuple[str, ...]
    place: int | None = None
    blocks: tuple[int, ...] = ()


class Passage(NamedTuple):
    """A step between places, open while one of its facts holds. Going back undoes it."""

    origin: int
    place: int
    facts: tuple[int, ...]
    there: str
    back: str


class AtLeast(NamedTuple):
    """A linear condition on facts that are in no group of ``exactly_one``.

    Each term is a fact, whether it counts when it holds or when it does not, and its weight.
    """

    terms: Sequence[tuple[int, bool, int]]
    least: int


@dataclass(frozen=True)
class Actions:
    """A level as a planning problem.

    ``sweep`` lists groups of actions in the order in which a step tries them. Actions of one group
    that can apply together have the same effect. The goal is that some fact of ``wanted`` holds, if
    there are any, and none of ``unwanted``. Every way starts at place 0.
    """

    facts: int
    start: Set[int]
    sweep: Sequence[Sequence[Action]]
    wanted: Sequence[int] = ()
    unwanted: Sequence[int] = ()
    passages: Sequence[Passage] = ()
    # These follow from the actions, and spare the solver from finding them out.
    exactly_one: Sequence[Sequence[int]] = ()
    mutexes: Sequence[tuple[int, int]] = ()
    # If these actions stand for several others each: the plan in terms of those.
    spelt_out: Callable[[list[Action]], Iterable[Action]] | None = None
    # By a group's index: a sum that says as much as all its actions' conditions on other facts.
    sums: Mapping[int, AtLeast] = field(default_factory=dict)

    def is_goal(self, state: Set[int]) -> bool:
        has_wanted = not self.wanted or not state.isdisjoint(self.wanted)
        return has_wanted and state.isdisjoint(self.unwanted)
