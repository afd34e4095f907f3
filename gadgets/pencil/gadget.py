"""A pencil gadget: its cells, its ports, and what its author claims of it."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import ClassVar, NamedTuple, cast

from gadgetry.boards.grid import SYMMETRIES, Grid, Position, Side, Symmetry, components, moved
from gadgetry.boards.pencil.cell_board import CellBoard, Token
from gadgetry.boards.pencil.formats import PencilFormat
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import Cell, Proposition, spot_at
from gadgetry.encoders.model.model import Model
from gadgetry.encoders.pencil.model_encoding import Modelled
from gadgetry.gadgets.claims import Field, State, States
from gadgetry.gadgets.sets import AnyGadget

PASSIVE, TILES, SOME, EMPTY = SURROUNDINGS = ("passive", "tiles", "some", "empty")
UNKNOWN = "?"  # in a template, a cell that the search may choose

FILLER = "~"  # a cell of a large room, which goes on in other tiles

# The ports' names, in the groups that a filling connects.
Partition = frozenset[frozenset[str]]
# For each site of a port, a value, or None for any.
StatePattern = tuple[int | None, ...]


class GadgetCell(NamedTuple):
    """Touching cells with the same ``room`` are one room."""

    clue: str = ""
    room: Hashable = None
    is_marked: bool = False  # it is given to hold the model's first mark, as a known mine is
    is_unknown: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.clue and not self.is_marked


class Site(NamedTuple):
    """What a port reads: a cell, or the line on one of its sides."""

    position: Position
    side: Side | None = None

    @property
    def cell(self) -> Cell:
        return Cell(spot_at(*self.position))

    @property
    def line(self) -> Proposition:
        assert self.side is not None
        return self.cell.line(self.side)


@dataclass(frozen=True)
class Reading:
    """One value of a port. Each of its ``sites`` has a proposition for each number that it can
    show, and ``options`` are those that a claim may speak of.

    If it ``has_only_names``, the neighbour is taken to allow no state but the named ones. If it
    ``is_permission``, it may be 1 where its proposition is false.
    """

    name: str
    sites: Sequence[Mapping[int, Proposition]]
    options: Sequence[Sequence[int]] = (range(2),)
    named: Mapping[State, Sequence[StatePattern]] = field(default_factory=dict)
    has_only_names: bool = False
    is_permission: bool = False

    @classmethod
    def of(cls, name: str, proposition: Proposition, *, is_permission: bool = False) -> "Reading":
        return cls(name, [{0: ~proposition, 1: proposition}], is_permission=is_permission)

    @property
    def state_count(self) -> int:
        return len(self.named) or prod(map(len, self.options))

    @property
    def field(self) -> Field:
        """Its states, as far as a claim can speak of them."""
        return Field(self.name, sorted(self.named or map(self.state_of, product(*self.options))))

    def state_of(self, values: Sequence[int]) -> State:
        for name, patterns in self.named.items():
            if any(matches(pattern, values) for pattern in patterns):
                return name
        spelled = (" " if max(values) > 9 else "").join(map(str, values))
        if self.named:
            return f"({spelled})"
        return values[0] if len(values) == 1 else spelled

    def patterns_of(self, state: State) -> Sequence[StatePattern]:
        if state in self.named:
            return self.named[state]
        digits = str(state).strip("()")
        return [tuple(map(int, digits.split() if " " in digits or not self.sites[1:] else digits))]


def matches(pattern: StatePattern, values: Sequence[int | None]) -> bool:
    return all(None in pair or pair[0] == pair[1] for pair in zip(pattern, values, strict=True))


class PortKind(ABC):
    """What a port reads, and when it *holds the signal* in a set."""

    name: ClassVar[str]
    # Whether it has a meaning only among a set's tiles, where no other piece comes near.
    is_among_tiles: ClassVar[bool] = False
    # How many rows and columns a tile with such a port has in common with its neighbour.
    overlap: ClassVar[int] = 0

    @abstractmethod
    def readings(self, gadget: "Gadget", port: "Port") -> Sequence[Reading]:
        """Give the port's values, the signal first. Raises InputError if its cell is unfit."""

    def signal(self, gadget: "Gadget", port: "Port", holds: bool) -> States:
        """Give the values that a lifted solution has at the port."""
        return (int(holds),)

    def holding(self, gadget: "Gadget", port: "Port") -> Proposition | None:
        """Say when it holds the signal on a board of tiles, unless its first reading does."""
        return None

    def room_beyond(self, gadget: "Gadget", port: "Port") -> Sequence[Position]:
        """Give the cells outside that stand for the rest of the port's room."""
        return ()

    def clue_across(self, gadget: "Gadget", port: "Port") -> str:
        """Give the clue that faces the port when its value is 1, with a line between the two."""
        return ""


@dataclass(frozen=True)
class Port:
    """``side`` is where it faces a neighbour. A port of a tile's kind has its middle site first."""

    name: str
    kind: PortKind
    sites: tuple[Site, ...]
    side: Side | None = None
    role: str = ""
    mark: int = 1  # that carries the signal
    options: tuple[Sequence[int], ...] = field(default=(), compare=False)
    named: Mapping[State, Sequence[StatePattern]] = field(default_factory=dict, compare=False)
    has_only_names: bool = False

    @property
    def position(self) -> Position:
        return self.sites[0].position

    @property
    def positions(self) -> list[Position]:
        return [site.position for site in self.sites]

    @property
    def facing(self) -> Position:
        """The position just across the border."""
        assert self.side is not None
        return moved(self.position, self.side.step)

    def placed(self, grid: Grid, symmetry: Symmetry, corner: Position = (0, 0)) -> "Port":
        """Mirror and turn it with its gadget's grid, whose first cell then goes to the corner."""
        sites = tuple(
            Site(moved(symmetry.position(grid, at), corner), side and symmetry.side(side))
            for at, side in self.sites
        )
        return replace(self, sites=sites, side=self.side and symmetry.side(self.side))


class Case(NamedTuple):
    """What is claimed of the fillings of some states, or with None of all."""

    states: frozenset[States] | None
    fillings: int | None
    connects: frozenset[Partition] | None


@dataclass(frozen=True)
class Claim:
    """The states that ``must`` be possible, and those that ``may`` be.

    The neighbours are trusted to keep what it says to ``assume``, and so never to bring about the
    ``excluded`` states. Those may be possible, and need not be.
    """

    must: frozenset[States] | None = None
    may: frozenset[States] | None = None
    cases: tuple[Case, ...] = ()
    assume: str | None = None
    excluded: frozenset[States] = frozenset()

    @property
    def is_one_way(self) -> bool:
        """Whether it allows states that it does not require."""
        return (self.may or frozenset()) - self.excluded != self.must

    def cases_of(self, states: States) -> Iterable[Case]:
        cases = () if states in self.excluded else self.cases
        return (case for case in cases if case.states is None or states in case.states)

    def requires(self, states: States) -> bool:
        """A claim about fillings or connections is also one that they exist."""
        return any(self.cases_of(states)) if self.must is None else states in self.must


@dataclass(frozen=True, eq=False)
class Gadget(AnyGadget):
    """Its ``cells`` may lie off its ``grid``, which for a tile is the square that it takes up.
    The author's own grid has a ``margin`` round that. ``files`` has its text, and its parts'.

    Its ``filler`` counts as outside. Its claim may assume that this ``has_empty_filler``. If it
    ``faces_walls``, no cell across a port's side holds a mark, but the one that faces the port.
    """

    name: str
    puzzle: str
    grid: Grid
    cells: Mapping[Position, GadgetCell] = field(repr=False)
    ports: tuple[Port, ...] = ()
    claim: Claim | None = field(default=None, repr=False)
    surroundings: str = PASSIVE
    description: str = ""
    role: str = ""
    symmetries: tuple[Symmetry, ...] = SYMMETRIES["none"]
    orientation: Symmetry = SYMMETRIES["none"][0]
    margin: int = 0
    filler: Mapping[Position, GadgetCell] = field(default_factory=dict, repr=False)
    has_empty_filler: bool = False
    faces_walls: bool = False
    files: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def model(self) -> Model:
        return Modelled.of(self.puzzle).model

    @property
    def board_class(self) -> type[CellBoard]:
        return cast(type[CellBoard], PencilFormat.of(self.puzzle).board)

    @property
    def is_among_tiles(self) -> bool:
        has_such_ports = any(port.kind.is_among_tiles for port in self.ports)
        relies_on_tiles = self.has_empty_filler or self.faces_walls
        return self.surroundings == TILES or has_such_ports or relies_on_tiles

    @property
    def beside_ports(self) -> list[tuple[Position, Side]]:
        """The other cells on each side of a tile that has a port."""
        ports = ((port.position, port.side) for port in self.ports if port.side)
        return [
            (at, side)
            for own, side in ports
            for at in map(self.grid.position, self.grid.border(side))
            if at != own
        ]

    @property
    def overlap(self) -> int:
        return max((port.kind.overlap for port in self.ports), default=0)

    @cached_property
    def corners(self) -> tuple[Position, Position]:
        """Those of the smallest rectangle round its cells."""
        rows, columns = zip(*self.cells, strict=True)
        return (min(rows), min(columns)), (max(rows), max(columns))

    @cached_property
    def rooms(self) -> list[list[Position]]:
        labelled: defaultdict[Hashable, list[Position]] = defaultdict(list)
        for position, cell in self.cells.items():
            if cell.room is not None:
                labelled[cell.room].append(position)
        return sorted(room for positions in labelled.values() for room in components(positions))

    def room_at(self, position: Position) -> list[Position]:
        return next((room for room in self.rooms if position in room), [])

    @cached_property
    def whole_rooms(self) -> list[list[Position]]:
        """Its rooms, each with the cells outside that stand for the rest of it."""
        beyond = [(port.position, port.kind.room_beyond(self, port)) for port in self.ports]
        return [
            [*room, *(cell for at, cells in beyond if cells and at in room for cell in cells)]
            for room in self.rooms
        ]

    @cached_property
    def scene(self) -> Scene:
        cells = {spot_at(*position): self.cells[position] for position in sorted(self.cells)}
        rooms = [[spot_at(*position) for position in room] for room in self.whole_rooms]
        clues = {spot: cell.clue for spot, cell in cells.items() if cell.clue}
        indices = {spot: index for index, spot in enumerate(cells)}
        return Scene(
            self.grid, indices, clues, rooms, tuple(self.board_class.default_parameters.items())
        )

    @cached_property
    def port_readings(self) -> dict[Port, Sequence[Reading]]:
        return {port: port.kind.readings(self, port) for port in self.ports}

    @property
    def readings(self) -> list[Reading]:
        return [each for readings in self.port_readings.values() for each in readings]

    @property
    def fields(self) -> list[Field]:
        return [reading.field for reading in self.readings]

    def by_name(self, states: States) -> dict[str, State]:
        return dict(zip((reading.name for reading in self.readings), states, strict=True))

    def said(self, states: States) -> str:
        return " ".join(f"{name}={x}" for name, x in self.by_name(states).items()) or "the gadget"

    def port_on(self, side: Side) -> Port | None:
        return next((port for port in self.ports if port.side is side), None)

    def cell_of(self, port: Port) -> int:
        return port.position[0] * self.grid.columns + port.position[1]

    @cached_property
    def tokens(self) -> list[str]:
        """The cells of its grid in reading order, as a file writes them."""
        return [self.word_at(self.grid.position(cell)) for cell in range(self.grid.size)]

    def word_at(self, position: Position) -> str:
        if position in self.filler:
            return FILLER + self.filler[position].clue
        cell = self.cells[position]
        token = Token(cell.room if isinstance(cell.room, str) else "", cell.clue)
        return UNKNOWN if cell.is_unknown else self.board_class.write_token(token)

    def with_tokens(self, tokens: Sequence[str]) -> "Gadget":
        """The same gadget with other cells on its grid."""
        cells = {}
        for index, word in enumerate(tokens):
            at = self.grid.position(index)
            token = None if word == UNKNOWN else read_token(self.board_class, word)
            cells[at] = cell_of_token(self.board_class, token, at)
        return self.with_cells(cells)

    def with_cells(self, cells: Mapping[Position, GadgetCell]) -> "Gadget":
        """The same gadget with these cells, of which some may be in the room ``FILLER``."""
        filler = {at: cell for at, cell in cells.items() if cell.room == FILLER}
        others = {at: cell for at, cell in cells.items() if at not in filler}
        return replace(self, cells=others, filler=filler)

    def placed(self, symmetry: Symmetry, corner: Position = (0, 0)) -> "Gadget":
        """Mirror and turn it, and move its grid's first cell to the corner. Ports keep their
        names, so the claim stays as it is."""
        turned = self.board_class.turned_clue
        cells = {
            moved(symmetry.position(self.grid, at), corner): cell._replace(
                clue=cell.clue and turned(cell.clue, symmetry)
            )
            for at, cell in (*self.cells.items(), *self.filler.items())
        }
        ports = tuple(port.placed(self.grid, symmetry, corner) for port in self.ports)
        grid = Grid(self.grid.columns, self.grid.rows) if symmetry.turns % 2 else self.grid
        return replace(self.with_cells(cells), grid=grid, ports=ports, orientation=symmetry)

    def orientations(self) -> Iterator["Gadget"]:
        """Every allowed image, starting with the gadget as drawn."""
        yield self
        yield from map(self.placed, self.symmetries[1:])


def read_token(board: type[CellBoard], word: str) -> Token | None:
    if not (board.has_rooms and word.startswith(FILLER)):
        return board.read_token(word)
    clue = word.removeprefix(FILLER)
    return Token(FILLER, clue) if not clue or board.is_clue(clue) else None


def cell_of_token(board: type[CellBoard], token: Token | None, position: Position) -> GadgetCell:
    """Without a token, it is unknown. A cell that needs a room and names none gets its own."""
    if token is None:
        return GadgetCell(is_unknown=True)
    return GadgetCell(token.clue, None if board.is_roomless(token.clue) else token.room or position)


def partition_text(partition: Partition, order: Sequence[str]) -> str:
    groups = sorted(sorted(map(order.index, group)) for group in partition)
    return " | ".join(" ".join(order[index] for index in group) for group in groups)
