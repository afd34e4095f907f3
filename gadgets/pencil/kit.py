"""What a puzzle must say about its gadgets. All else in the pencil reductions is shared."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from gadgetry.encoders.pencil.encoding import Encoding, encode_board
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.gadget import Gadget, Port, Symmetry
from gadgetry.puzzles.grid import Grid
from gadgetry.puzzles.pencil.board import Answer, Board
from gadgetry.puzzles.registry import genre_named
from gadgetry.support.errors import InputError

if TYPE_CHECKING:
    from gadgetry.gadgets.pencil.tile_set import TileSet

Cell = TypeVar("Cell")

PortValues = Mapping[Port, Combination]


@dataclass(frozen=True)
class Trial:
    """A real board with a gadget in its middle, standing in for its ports and surroundings."""

    board: Board
    gadget: Gadget
    margin: int
    # For some cells, a test of the marks that must not be made there.
    barred: Mapping[int, Callable[[int], object]] = field(default_factory=dict)
    # The surroundings may bar any one mark from each of these cells, once for each entry.
    exposed: Sequence[int] = ()
    # Whether nothing is asked of the cells that a relaxed encoding leaves out.
    relaxed: bool = False

    def cell(self, row: int, column: int) -> int:
        """The board's cell at a position of the gadget, or just outside it."""
        return (row + self.margin) * self.board.columns + column + self.margin

    def gadget_cells(self) -> list[int]:
        starts = (self.cell(row, 0) for row in range(self.gadget.rows))
        return [cell for start in starts for cell in range(start, start + self.gadget.columns)]

    def encode(self, *, relaxed: bool) -> Encoding:
        encoding = encode_board(self.board, relaxed=relaxed and self.relaxed)
        barred = self.barred
        marks = encoding.marks() if barred else ()
        false = {
            variable for variable, cell, mark in marks if cell in barred and barred[cell](mark)
        }
        encoding.cnf.clauses += [[-variable] for variable in sorted(false)]
        return encoding


class Kit(ABC, Generic[Cell]):
    """Across every joint, exactly one of the two facing ports *holds* the signal.

    A variable gives a true literal away, wires pass it on, and a clause needs to hold one.
    """

    port_kinds: ClassVar[tuple[str, ...]]
    legend: ClassVar[str]
    # Whether docs/reductions.md proves that the trial and the conditions cover every real board.
    # The tiles of any other kit are also tried together.
    _is_proved: ClassVar[bool] = False

    @abstractmethod
    def is_token(self, token: str) -> bool: ...

    def turn_token(self, token: str, symmetry: Symmetry) -> str:
        return token

    @abstractmethod
    def fields(self, gadget: Gadget, port: Port) -> list[Field]:
        """The port's values. Raises InputError if its cell does not suit it."""

    @abstractmethod
    def signal(self, gadget: Gadget, port: Port, holds: bool) -> Combination:
        """The values that a lifted solution gives to the port."""

    @abstractmethod
    def holds(self, gadget: Gadget, port: Port, filling: Answer) -> bool:
        """Read the signal from an answer on the gadget's own cells."""

    @abstractmethod
    def cells(self, gadget: Gadget) -> list[Cell]:
        """The gadget's cells, in a form that can be laid beside any other's."""

    @abstractmethod
    def board(self, grid: Grid, cells: list[Cell]) -> Board: ...

    @abstractmethod
    def trial(self, gadget: Gadget, values: PortValues, *, hostile: bool) -> Trial:
        """Hostile surroundings give the gadget no help at all; the others give all they could."""

    @abstractmethod
    def conditions(self, tile_set: "TileSet") -> Iterator[Condition]:
        """What must hold for the set's tiles to affect each other through their ports alone."""

    def finish(self, board: Board, answer: Answer) -> None:
        """Fill in what the tiles' own fillings leave open."""

    def orientations(self, gadget: Gadget) -> Iterator[Gadget]:
        return gadget.orientations(self.turn_token)

    def alone(self, gadget: Gadget) -> Board:
        """The gadget as a board, for showing it."""
        return _alone(self, gadget)

    def by_port(self, gadget: Gadget, combination: Combination) -> PortValues:
        values = iter(combination)
        return {p: tuple(islice(values, len(self.fields(gadget, p)))) for p in gadget.ports}

    def all_fields(self, gadget: Gadget) -> Sequence[Field]:
        return [field for port in gadget.ports for field in self.fields(gadget, port)]


@lru_cache(maxsize=64)
def _alone(kit: Kit[Any], gadget: Gadget) -> Board:
    return kit.board(gadget, kit.cells(gadget))


def kit_for(puzzle: str) -> Kit[Any]:
    kit = getattr(genre_named(puzzle).part("gadgets"), "KIT", None)
    if not isinstance(kit, Kit):
        raise InputError(f"{puzzle} can have no gadgets, as its plug-in has no KIT that is a Kit")
    return kit
