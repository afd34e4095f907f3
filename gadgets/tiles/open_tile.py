"""A tile's own clauses, with a variable for each fact of the tiles round it."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from gadgetry.boards.grid import Position, Side
from gadgetry.encoders.cnf import TRUE, Cnf
from gadgetry.encoders.model.compiler import Feature
from gadgetry.encoders.model.language import Fact, Kind, Sight, position_of, spot_at
from gadgetry.encoders.model.model import Scope
from gadgetry.encoders.model.open_board import BeyondPiece
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.solvers.verdict import Undecided


def largest_room(tiles: Iterable[Gadget]) -> int:
    return max((len(room) for tile in tiles for room in tile.rooms), default=0)


class OpenTile(OpenGadget):
    """Every clause of a board of tiles is in the ``cnf`` of some tile. The marks in its margin are
    its neighbours', like all that lies further out."""

    def __init__(self, tile: Gadget, largest: int) -> None:
        self.pitch = tile.grid.rows
        self.square = [spot_at(*tile.grid.position(cell)) for cell in range(tile.grid.size)]
        try:
            super().__init__(tile, with_filler=True, largest=largest)
        except BeyondPiece as error:
            raise Undecided(str(error)) from None
        for spot in self.scene.cells.keys() - self.square:
            marks = self.marks_on(spot).items()
            self.outside |= {x: Fact(spot, Kind.MARK, mark) for mark, x in marks if x != TRUE}

    def signal(self, side: Side, holds: bool) -> int:
        """Give the literal which says that the port on this side holds the signal, or does not."""
        index = [port.side for port in self.gadget.ports].index(side)
        return self.ports.of_reading(index, int(holds))[0]

    def features(self) -> Iterator[Feature]:
        square = set(self.square)
        for feature in super().features():
            scope = feature.pattern.rule.scope
            if scope not in (Scope.CELL, Scope.MARK, Scope.CLUE) or feature.spot in square:
                yield feature

    def fact_outside(self, kind: Kind, detail: Hashable, spot: int) -> int:
        if kind is Kind.EXISTS:  # each neighbour answers for its own cells
            return self.free_fact(Fact(spot, kind))
        return super().fact_outside(kind, detail, spot)

    def is_out_of_sight(self, sight: Sight, spot: int) -> bool:
        """A neighbour answers for each line of sight from its cells, even beside the margin."""
        return True

    def owner(self, fact: Fact) -> tuple[Position, Fact]:
        """Give how many tiles away a fact lies, and its name there."""
        down, right = (x // self.pitch for x in position_of(fact.spot))
        spot = fact.spot - spot_at(down * self.pitch, right * self.pitch)
        return (down, right), Fact(spot, fact.kind, fact.detail)

    def facts_across(self, side: Side) -> dict[Fact, int]:
        """Give its variables for the facts of a neighbour, by the names that the neighbour uses."""
        owned = ((*self.owner(fact), variable) for variable, fact in self.outside.items())
        return {fact: variable for offset, fact, variable in owned if offset == side.step}

    def copied_into(self, cnf: Cnf) -> Callable[[int], int]:
        """Make new variables for all of its own, and return the renaming."""
        first = cnf.variables
        cnf.variables_for(range(self.cnf.variables), str)
        return lambda x: x if abs(x) == TRUE else x + (first if x > 0 else -first)
