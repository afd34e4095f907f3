"""The pieces of a drawn set: which way their ports face, what they claim, and what lies between."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import lcm

from gadgetry.boards.grid import SIDES, SYMMETRIES, Grid, Position, Side, Symmetry, moved
from gadgetry.gadgets.claims import State, States
from gadgetry.gadgets.pencil.gadget import Gadget, GadgetCell, Port, StatePattern
from gadgetry.gadgets.pencil.grids import Cells
from gadgetry.gadgets.pencil.parts import Assembly
from gadgetry.gadgets.pencil.ports import DRAWN
from gadgetry.solvers.verdict import Undecided

Values = tuple[bool, ...]  # one for each port
Table = frozenset[Values]


class Lack(Undecided):
    """Something cannot be made of the pieces. That is no fault of theirs, so it is no verdict."""


def short_name(piece: Gadget) -> str:
    return piece.name.rpartition("/")[2]


def along(position: Position, heading: Side) -> int:
    return position[0] * heading.step[0] + position[1] * heading.step[1]


def across(position: Position, heading: Side) -> int:
    return along(position, Symmetry(turns=1).side(heading))


def between(start: Position, end: Position) -> Position:
    return end[0] - start[0], end[1] - start[1]


def foremost(port: Port, heading: Side) -> Position:
    """Give the cell by which a port is located. It turns with the port and the heading."""
    return max(port.positions, key=lambda at: (along(at, heading), across(at, heading)))


def around(positions: Iterable[Position]) -> set[Position]:
    """Give the positions, and those that touch one by a side or a corner."""
    steps = list(product((-1, 0, 1), repeat=2))
    return {(row + down, column + right) for row, column in positions for down, right in steps}


def shifted(piece: Gadget, by: Position) -> Gadget:
    return replace(piece.placed(Symmetry(), by), orientation=piece.orientation)


def can_turn(piece: Gadget) -> bool:
    return set(SYMMETRIES["rotations"]) <= set(piece.symmetries)


def sides_faced(piece: Gadget, port: Port) -> list[Side]:
    """List the sides on which a port is nearest to the outside. There should be just one."""

    def depth(side: Side) -> tuple[bool, int, bool]:
        cell = foremost(port, side)
        rim = max(along(corner, side) for corner in piece.corners)
        ahead, behind = (moved(cell, each.step) in piece.cells for each in (side, side.opposite))
        return ahead, rim - along(cell, side), not behind

    return [port.side] if port.side else [s for s in SIDES if depth(s) == min(map(depth, SIDES))]


def unfitness(piece: Gadget) -> str | None:
    """Say why a gadget's ports carry no wire, if they do not."""
    for port in piece.ports:
        name = f"the port {port.name} of {short_name(piece)}"
        if port.kind != DRAWN:
            return f"{name} is not given by its cells"
        if (amount := piece.port_readings[port][0].state_count) != 2:
            return f"{name} has {amount:,} states, and not two that are named true and false"
        if port.side is None:
            return f"{name} needs a 'side', as its place does not show which way it faces"
    if not (piece.claim and piece.claim.must and piece.claim.may):
        return f"{short_name(piece)} does not claim both what must and what may be possible"
    if piece.role in ("wire", "bend", "shift", "not") and not is_link(piece):
        return f"the claim of {short_name(piece)} does not fix each of two ports by the other"
    return None


def truth_port(piece: Gadget, index: int, *, is_negated: bool = False) -> Port:
    """Give a port with its two states named 0 and 1."""
    reading = piece.readings[index]
    states = reading.field.values[:: -1 if is_negated else 1]
    named: dict[State, Sequence[StatePattern]] = dict(enumerate(map(reading.patterns_of, states)))
    return replace(piece.ports[index], named=named, has_only_names=False)


def table_of(piece: Gadget, combinations: Iterable[States]) -> Table:
    """Read combinations of states as truth values, leaving out those with a state unnamed."""
    states = [field.values for field in piece.fields]
    pairs = (list(zip(each, states, strict=True)) for each in combinations)
    named = (row for row in pairs if all(state in two for state, two in row))
    return frozenset(tuple(state == two[1] for state, two in row) for row in named)


def claimed_table(piece: Gadget) -> Table:
    return table_of(piece, (piece.claim and piece.claim.must) or ())


def is_link(piece: Gadget) -> bool:
    """Whether it has two ports, and the value of each fixes that of the other."""
    return claimed_table(piece) in ({(False, False), (True, True)}, {(False, True), (True, False)})


@dataclass(frozen=True)
class Background:
    """A rectangle of cells that is repeated wherever there is no piece."""

    pattern: Gadget

    @property
    def period(self) -> int:
        return lcm(self.pattern.grid.rows, self.pattern.grid.columns)

    def cell_at(self, position: Position) -> GadgetCell:
        down, row = divmod(position[0], self.pattern.grid.rows)
        right, column = divmod(position[1], self.pattern.grid.columns)
        cell = self.pattern.cells[row, column]
        return cell if cell.room is None else cell._replace(room=(down, right, cell.room))

    def matches(self, cell: GadgetCell) -> bool:
        """Whether a piece's cell is mere background, which other pieces may share."""
        return self.period == 1 and bool(cell.clue) and cell == self.pattern.cells[0, 0]

    def overlay(self, pieces: Iterable[Gadget], filled: Iterable[Position]) -> Cells:
        """Lay the pieces over each other, with background in the rest of these positions.

        Raises InputError if their clues differ.
        """
        assembly = Assembly()
        for piece in pieces:
            assembly.add(replace(piece, ports=()))  # or a port's cell would yield to a clue
        return {position: self.cell_at(position) for position in filled} | assembly.cells()


def backgrounds(pieces: Sequence[Gadget]) -> Iterator[Background]:
    """Yield the set's own, or else each single cell that might do."""
    if own := [piece for piece in pieces if piece.role == "blank"]:
        yield Background(own[0])
        return
    first, board = pieces[0], pieces[0].board_class
    for clue in (*filter(board.is_clue, "#0"), ""):
        cells = {(0, 0): GadgetCell(clue, None if board.is_roomless(clue) else "own")}
        blank = Gadget("", first.puzzle, Grid(1, 1), cells, symmetries=SYMMETRIES["all"])
        yield Background(blank)
