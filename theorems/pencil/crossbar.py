"""The crossbar's tiles and blocks, as in Crossbar.lean, and the neighbourhoods that they form."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from gadgetry.boards.grid import SIDES, Grid, Position, Side, moved

OFF, BLANK = "off", "o"
BLOCK = Grid(9, 7)
_DOORS = {Side.N: (0, 3), Side.E: (4, 6), Side.S: (8, 3), Side.W: (4, 0)}


def _sides(names: str) -> tuple[Side, ...]:
    return tuple(Side[name] for name in names)


# Each tile's ports. Of three, the middle one comes first.
PORTS: dict[str, tuple[Side, ...]] = (
    {BLANK: ()}
    | {name: _sides(name) for name in ("NS", "EW", "NE", "ES", "SW", "NW")}
    | {f"or{x[0]}": _sides(x) for x in ("NEW", "SEW")}
    | {f"fan{x[0]}": _sides(x) for x in ("NEW", "ENS", "SEW", "WNS")}
)
_INNER = {
    "cross": """
        ES   EW fanN EW SW
        fanE EW orS  EW fanW
        NS   o  NS   o  NS
        fanW o  NS   o  fanE
        NS   o  NS   o  NS
        fanE EW orN  EW fanW
        NE   EW fanS EW NW""",
    "tap": """
        o    o  NS   o  o
        o    o  NS   o  o
        o    o  NS   o  o
        SW   o  NS   o  ES
        NS   o  NS   o  NS
        fanE EW orN  EW fanW
        NE   EW fanS EW NW""",
    "sink": "o ES orN SW / o NE EW NW",
    "start": "/ / o o o ES SW / o o o NS fanE / o o o NE NW",
    "stop": "/ / ES SW / fanW NS / NE NW",
    "negative": "/ / / o o ES EW EW / o o NS / o o NS / o o NS",
    "positive": "/ / / EW EW SW / o o NS / o o NS / o o NS",
    "empty": "",
}
BLOCKS = tuple(_INNER)


class Piece(NamedTuple):
    """A tile, and in a solution the ports at which it holds the signal."""

    tile: str
    held: tuple[Side, ...] = ()

    @property
    def name(self) -> str:
        return "_".join([self.tile, *(side.name for side in self.held)])


# Nine pieces, in reading order.
Neighbourhood = tuple[Piece, ...]
MIDDLE = 4


def needs(tile: str) -> list[tuple[Side, ...]]:
    """Give the groups of ports in each of which one must hold."""
    ports = PORTS[tile]
    if tile.startswith("fan"):
        return [(ports[0], arm) for arm in ports[1:]]
    return [ports] if ports else []


def _states(tile: str) -> list[tuple[Side, ...]]:
    """Only a straight wire must be able to hold a signal that it does not need."""
    ports = PORTS[tile]
    if tile.startswith("fan"):
        return [ports[:1], ports[1:]]
    singles: list[tuple[Side, ...]] = [(port,) for port in ports]
    return [*singles, ports] if tile in ("NS", "EW", BLANK) else singles


def inner_tiles(block: str) -> list[list[str]]:
    lines = _INNER[block].strip().replace("/", "\n").splitlines()
    return [line.split() for line in lines]


def _signals(block: str, column: bool, row: bool) -> dict[Side, bool]:
    """Say whether a true literal passes each port, going south or east."""
    north, east, south, west = SIDES
    return {
        "cross": {north: column, east: row, south: column, west: row},
        "tap": {north: column, east: row or column, south: column, west: row},
        "sink": {north: column},
        "start": {east: False},
        "stop": {west: True},
        "negative": {east: not column, south: column},
        "positive": {south: column, west: column},
        "empty": {},
    }[block]


def door(side: Side, signal: bool) -> Piece:
    """Give the straight wire at a block's port."""
    if side in (Side.N, Side.S):
        return Piece("NS", (Side.N if signal else Side.S,))
    return Piece("EW", (Side.W if signal else Side.E,))


def _solutions(
    placed: dict[Position, Piece], rest: Sequence[tuple[Position, str]]
) -> Iterator[dict[Position, Piece]]:
    if not rest:
        yield placed
        return
    at, tile = rest[0]
    across = {side: placed.get(moved(at, side.step)) for side in PORTS[tile]}
    for held in _states(tile):
        if all((side in held) != (side.opposite in x.held) for side, x in across.items() if x):
            yield from _solutions(placed | {at: Piece(tile, held)}, rest[1:])


@cache
def solved_block(block: str, column: bool, row: bool) -> dict[Position, Piece]:
    """Give the pieces that are not blank, for these values of the block's column and row."""
    doors = {_DOORS[side]: door(side, x) for side, x in _signals(block, column, row).items()}
    inner = [
        ((i, j), tile)
        for i, line in enumerate(inner_tiles(block), 1)
        for j, tile in enumerate(line, 1)
        if tile != BLANK
    ]
    return next(_solutions(doors, inner))


@cache
def neighbourhoods(*, solved: bool) -> list[Neighbourhood]:
    """List all that a crossbar of any size has: of its tiles, or of the pieces of its solutions."""
    blank, found = Piece(BLANK), []
    for block, column, row in product(BLOCKS, (False, True), (False, True)):
        pieces = dict(solved_block(block, column, row))
        for side, at in _DOORS.items():
            pieces[moved(at, side.step)] = pieces.get(at, blank)
        for i, j in product(range(BLOCK.rows), range(BLOCK.columns)):
            near = product((i - 1, i, i + 1), (j - 1, j, j + 1))
            found.append(tuple(pieces.get(at, blank) for at in near))
    for off_row, off_column in product((0, 2, None), repeat=2):
        places = product(range(3), repeat=2)
        found.append(
            tuple(Piece(OFF) if a == off_row or b == off_column else blank for a, b in places)
        )
    return list(dict.fromkeys(found if solved else map(unsolved, found)))


def unsolved(neighbourhood: Neighbourhood) -> Neighbourhood:
    return tuple(Piece(piece.tile) for piece in neighbourhood)


class Crossbar:
    """A row of blocks for each clause, and a column for each literal, the negative one first."""

    def __init__(self, clauses: Sequence[Sequence[int]]) -> None:
        self.clauses = clauses
        self.variables = list(dict.fromkeys(abs(x) for clause in clauses for x in clause))
        self._literals = [literal for x in self.variables for literal in (-x, x)]
        rows, columns = len(clauses) + 2, len(self._literals) + 2
        self.grid = Grid(BLOCK.rows * rows + 2, BLOCK.columns * columns + 2)  # in tiles

    def pieces(self, true: frozenset[int] = frozenset()) -> dict[Position, Piece]:
        """Give those that are not blank, when these variables are true."""
        pieces: dict[Position, Piece] = {}
        for (i, j), state in self._blocks(true):
            corner = self._corner(i, j)
            pieces |= {moved(at, corner): x for at, x in solved_block(*state).items()}
        return pieces

    def source_of(self, variable: int) -> Position:
        """Give the tile whose south port holds just if the variable is false."""
        return moved(self._corner(-1, self._literals.index(variable)), _DOORS[Side.S])

    @staticmethod
    def _corner(i: int, j: int) -> Position:
        return BLOCK.rows * (i + 1) + 1, BLOCK.columns * (j + 1) + 1

    def _blocks(self, true: frozenset[int]) -> Iterator[tuple[Position, tuple[str, bool, bool]]]:
        values = [(x > 0) == (abs(x) in true) for x in self._literals]
        for j, (literal, value) in enumerate(zip(self._literals, values, strict=True)):
            yield (-1, j), ("positive" if literal > 0 else "negative", value, False)
            yield (len(self.clauses), j), ("sink", value, False)
        for i, clause in enumerate(self.clauses):
            yield (i, -1), ("start", False, False)
            is_met = False
            for j, (literal, value) in enumerate(zip(self._literals, values, strict=True)):
                yield (i, j), ("tap" if literal in clause else "cross", value, is_met)
                is_met |= value and literal in clause
            yield (i, len(values)), ("stop", False, True)
