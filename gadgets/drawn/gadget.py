"""A gadget as drawn: its cells, its ports, and what its author claims of it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, cast

from gadgetry.boards.grid import Grid, Position, Side
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import Cell, Proposition, spot_at
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.gadgets.pencil.model_kit import ModelKit
from gadgetry.gadgets.sets import AnyGadget

EVERY, SOME, EMPTY = SURROUNDINGS = ("every", "some", "empty")

# A port's state: a number, a name that the author gave, or else its sites' values as text.
State = int | str
States = tuple[State, ...]  # one for each port
# The ports' names, in the groups that a filling connects.
Partition = frozenset[frozenset[str]]


class DrawnCell(NamedTuple):
    clue: str = ""
    room: Hashable = None
    is_marked: bool = False  # it is given to hold the model's first mark, as a known mine is
    is_optional: bool = False  # it is a port's, so a neighbour's piece may cover it

    @property
    def is_empty(self) -> bool:
        return not self.clue and not self.is_marked


class Site(NamedTuple):
    """What a port reads: a cell, or the line on one of its sides."""

    position: Position
    side: Side | None = None

    @property
    def line(self) -> Proposition:
        assert self.side is not None
        return Cell(spot_at(*self.position)).line(self.side)


# For each site of a port, a value, or None for any.
Pattern = tuple[int | None, ...]


@dataclass(frozen=True)
class DrawnPort:
    """``options`` are the values that each site could have in any gadget. If it ``has_only_names``,
    its neighbour is taken to allow no state but the named ones."""

    name: str
    sites: tuple[Site, ...]
    options: tuple[Sequence[int], ...] = ()
    named: Mapping[State, Sequence[Pattern]] = field(default_factory=dict)
    has_only_names: bool = False

    def state_of(self, values: Sequence[int]) -> State:
        for name, patterns in self.named.items():
            if any(matches(pattern, values) for pattern in patterns):
                return name
        if self.named:
            return f"({spelled(values)})"
        return values[0] if len(values) == 1 else spelled(values)


def matches(pattern: Pattern, values: Sequence[int | None]) -> bool:
    return all(None in pair or pair[0] == pair[1] for pair in zip(pattern, values, strict=True))


def spelled(values: Sequence[int]) -> str:
    return (" " if max(values) > 9 else "").join(map(str, values))


def partition_text(partition: Partition, order: Sequence[str]) -> str:
    groups = sorted(sorted(map(order.index, group)) for group in partition)
    return " | ".join(" ".join(order[index] for index in group) for group in groups)


class Case(NamedTuple):
    """What is claimed of the fillings of some states, or with None of all."""

    states: frozenset[States] | None
    fillings: int | None
    connects: frozenset[Partition] | None


@dataclass(frozen=True)
class Claim:
    """The states that ``must`` be possible, and those that ``may`` be."""

    must: frozenset[States] | None = None
    may: frozenset[States] | None = None
    cases: tuple[Case, ...] = ()

    def cases_of(self, states: States) -> Iterable[Case]:
        return (case for case in self.cases if case.states is None or states in case.states)


@dataclass(frozen=True, eq=False)
class DrawnGadget(AnyGadget):
    """Positions are those of the author's grid. A port's cell may lie off it."""

    name: str
    puzzle: str
    grid: Grid
    cells: Mapping[Position, DrawnCell] = field(repr=False)
    ports: tuple[DrawnPort, ...] = ()
    claim: Claim | None = field(default=None, repr=False)
    surroundings: str = EVERY
    description: str = ""
    role: str = ""
    files: Mapping[str, str] = field(
        default_factory=dict, repr=False
    )  # its own text, and its parts'

    @property
    def kit(self) -> ModelKit[Any]:
        return cast(ModelKit[Any], kit_for(self.puzzle))

    @cached_property
    def corners(self) -> tuple[Position, Position]:
        """Those of the smallest rectangle round its cells."""
        rows, columns = zip(*self.cells, strict=True)
        return (min(rows), min(columns)), (max(rows), max(columns))

    @cached_property
    def scene(self) -> Scene:
        cells = {spot_at(*position): self.cells[position] for position in sorted(self.cells)}
        rooms: defaultdict[Hashable, list[int]] = defaultdict(list)
        for spot, cell in cells.items():
            if cell.room is not None:
                rooms[cell.room].append(spot)
        clues = {spot: cell.clue for spot, cell in cells.items() if cell.clue}
        indices = {spot: index for index, spot in enumerate(cells)}
        return Scene(self.grid, indices, clues, list(rooms.values()))
