"""A gadget: a piece of a board, its ports, and what its author claims of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from gadgetry.boards.grid import SIDES, Grid, Position, Side, moved
from gadgetry.gadgets.claims import Combination
from gadgetry.gadgets.sets import AnyGadget

UNKNOWN = "?"  # a cell of a template
JOINT = "joint"
SURROUNDINGS = ("every", "some")


class Symmetry(NamedTuple):
    """An optional left-right mirror, followed by quarter turns clockwise."""

    mirrored: bool = False
    turns: int = 0

    def side(self, side: Side) -> Side:
        index = SIDES.index(side)
        return SIDES[((-index if self.mirrored else index) + self.turns) % 4]

    def position(self, grid: Grid, position: Position) -> Position:
        (row, column), rows, columns = position, grid.rows, grid.columns
        if self.mirrored:
            column = columns - 1 - column
        for _ in range(self.turns):
            row, column, rows, columns = column, rows - 1 - row, columns, rows
        return row, column

    def __str__(self) -> str:
        parts = ["mirrored"] if self.mirrored else []
        if self.turns:
            parts.append(f"turned {90 * self.turns}°")
        return " and ".join(parts) or "as drawn"


SYMMETRIES = {
    "none": (Symmetry(),),
    "mirror": (Symmetry(), Symmetry(mirrored=True)),
    "rotations": tuple(Symmetry(False, turns) for turns in range(4)),
    "all": tuple(Symmetry(mirrored, turns) for mirrored in (False, True) for turns in range(4)),
}


@dataclass(frozen=True)
class Port:
    name: str
    kind: str
    side: Side
    position: Position
    role: str = ""
    reach: int = 0  # a shared port also has this many cells on each side of its position

    @property
    def facing(self) -> Position:
        """The position just across the border."""
        return moved(self.position, self.side.step)

    @property
    def is_read_across(self) -> bool:
        """A joint's signal is the mark on its western or northern cell."""
        return self.kind == JOINT and self.side in (Side.N, Side.W)

    def positions(self) -> list[Position]:
        (row, column), (down, right) = self.position, self.side.step
        return [(row + right * i, column + down * i) for i in range(-self.reach, self.reach + 1)]


@dataclass(frozen=True)
class Gadget(Grid, AnyGadget):
    name: str
    puzzle: str
    tokens: tuple[str, ...] = field(repr=False)
    ports: tuple[Port, ...] = ()
    role: str = ""
    description: str = ""
    symmetries: tuple[Symmetry, ...] = SYMMETRIES["none"]
    claim: frozenset[Combination] | None = field(default=None, repr=False)
    orientation: Symmetry = field(default_factory=Symmetry)
    # Whether a wanted combination must have a filling in "every" surrounding, or in "some".
    surroundings: str = "every"
    text: str = field(default="", repr=False, compare=False)  # of its file, for a proof folder

    @property
    def overlap(self) -> int:
        """How many rows and columns it has in common with a neighbour."""
        return int(any(port.kind == "shared" for port in self.ports))

    def cell_of(self, port: Port) -> int:
        return port.position[0] * self.columns + port.position[1]

    def port_on(self, side: Side) -> Port | None:
        return next((port for port in self.ports if port.side is side), None)

    def orientations(self, turn_token: Callable[[str, Symmetry], str]) -> Iterator["Gadget"]:
        """Every allowed image. Ports keep their names, so the claim stays as it is."""
        for symmetry in self.symmetries:
            moved = [symmetry.position(self, self.position(cell)) for cell in range(self.size)]
            in_order = sorted(zip(moved, self.tokens, strict=True))
            tokens = tuple(turn_token(token, symmetry) for _, token in in_order)
            ports = tuple(
                replace(port, side=symmetry.side(port.side), position=moved[self.cell_of(port)])
                for port in self.ports
            )
            rows, columns = (last + 1 for last in max(moved))
            yield replace(
                self, rows=rows, columns=columns, tokens=tokens, ports=ports, orientation=symmetry
            )
