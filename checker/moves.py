"""A level's moves over the facts that a certificate numbers."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

from gadgetry.boards.registry import Part
from gadgetry.checker.certificate import Certificate


class LocalMove(NamedTuple):
    needs: frozenset[int]
    forbids: frozenset[int]
    removes: frozenset[int]
    adds: frozenset[int]


class LocalLevel(NamedTuple):
    """Each legal move in each reachable state has the effect of one of ``moves`` that applies.

    Two facts never hold together if they have the same entry in ``names``, or are ``mutexes``. In
    a solved state, all ``wanted`` facts hold, and none that is ``unwanted``.
    """

    start: frozenset[int]
    moves: Sequence[LocalMove]
    wanted: frozenset[int] = frozenset()
    unwanted: frozenset[int] = frozenset()
    names: Mapping[int, int] = {}
    mutexes: Mapping[int, Set[int]] = {}


@dataclass(frozen=True)
class MoveLister(Part):
    """Lists a level's moves by its plain rules, or raises Rejected."""

    local_level: Callable[[Any, Certificate], LocalLevel]


def numbering(facts: Iterable[Hashable]) -> Callable[[Hashable], int]:
    """A fact that the certificate does not list gets a new number, which no table has."""
    listed = list(facts)
    known = {fact: number for number, fact in enumerate(listed)}
    if len(known) < len(listed):
        raise ValueError("a fact is listed twice")
    return lambda fact: known.setdefault(fact, len(known))
