"""The kinds of port that any puzzle with a model has, and what a puzzle may add of its own."""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from gadgetry.boards.grid import Position, Side
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.registry import Part
from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.model.facts import Facts
from gadgetry.encoders.model.language import Fact, Kind, Proposition, all_of, any_of, spot_at
from gadgetry.encoders.model.model import Marks, Model
from gadgetry.gadgets.claims import State, States
from gadgetry.gadgets.pencil.gadget import Gadget, Port, PortKind, Reading, Site
from gadgetry.support.errors import InputError


def site_values(model: Model, site: Site, options: Iterable[int]) -> dict[int, Proposition]:
    """Say when a cell or a line shows each number."""
    if site.side:
        return {0: ~site.line, 1: site.line}
    if model.kind is Marks.PIECES:
        is_own = Fact(site.cell.spot, Kind.OWNED)
        return {0: ~is_own, 1: is_own}
    is_marked = site.cell.has(*model.marks) if len(model.marks) == 1 else site.cell.is_marked
    return {0: ~is_marked} | {mark: site.cell.has(mark) for mark in options if mark}


@dataclass(frozen=True)
class Drawn(PortKind):
    """Any cells or lines, as a paper marks them."""

    name = "drawn"

    def readings(self, gadget: Gadget, port: Port) -> list[Reading]:
        sites = [site_values(gadget.model, *x) for x in zip(port.sites, port.options, strict=True)]
        return [Reading(port.name, sites, port.options, port.named, port.has_only_names)]


@dataclass(frozen=True)
class OwnCell(PortKind):
    """It holds if its cell has the mark."""

    name = "cell"

    def readings(self, gadget: Gadget, port: Port) -> list[Reading]:
        if gadget.model.has_lines:
            raise InputError(f"a {self.name} port reads a mark, and {gadget.puzzle} has lines")
        return [Reading.of(port.name, self._holds(port))]

    def _holds(self, port: Port) -> Proposition:
        return port.sites[0].cell.has(port.mark)


class Joint(OwnCell):
    """Two facing ports read the western or northern of their cells, in opposite ways."""

    name = "joint"

    def _holds(self, port: Port) -> Proposition:
        if port.side in (Side.N, Side.W):
            return ~Site(port.facing).cell.has(port.mark)
        return super()._holds(port)


class Pair(OwnCell):
    """It holds if its cell has the mark, and the cell across has not."""

    name = "pair"

    def _holds(self, port: Port) -> Proposition:
        return super()._holds(port) & ~Site(port.facing).cell.has(port.mark)


DRAWN, CELL, JOINT, PAIR = Drawn(), OwnCell(), Joint(), Pair()


class Conventions(Part):
    """What a puzzle says about its gadgets beyond its model. By default that is nothing.

    The first of the ``port_kinds`` need not be named, unless the puzzle ``needs_kind``.
    """

    port_kinds: ClassVar[Sequence[PortKind]] = (CELL, JOINT, PAIR)
    needs_kind: ClassVar[bool] = False

    def filler(self, gadget: Gadget) -> Collection[Position]:
        """Give the cells of the rooms that ``complete`` can always fill in afterwards."""
        return ()

    def spare_cells(self, gadget: Gadget) -> Collection[Position]:
        """Give the cells that can be filled last, whatever surrounds them."""
        return ()

    def complete(self, board: Board, answer: Answer) -> None:
        """Fill in what the gadgets' own fillings leave open on a board."""


def state_proposition(reading: Reading, state: State) -> Proposition:
    """Say when a reading has this state."""
    ways = []
    for pattern in reading.patterns_of(state):
        pairs = zip(reading.sites, pattern, strict=True)
        parts = [site.get(value, any_of([])) for site, value in pairs if value is not None]
        ways.append(parts[0] if len(parts) == 1 else all_of(parts))
    return ways[0] if len(ways) == 1 else any_of(ways)


def holding(gadget: Gadget, port: Port) -> Proposition:
    """Say when a port holds the signal."""
    own = port.kind.holding(gadget, port)
    if own is not None:
        return own
    return state_proposition(gadget.port_readings[port][0], port.kind.signal(gadget, port, True)[0])


class PortLiterals:
    """Between a gadget's states and the literals of a board on which it lies at the corner.

    Make it once the board is compiled, and before its clauses are taken.
    """

    def __init__(self, board: Facts, gadget: Gadget, corner: Position = (0, 0)) -> None:
        self._readings, spot = gadget.readings, spot_at(*corner)
        self._sites: list[list[dict[int, int]]] = []
        self._named: list[dict[State, int]] = []
        for reading in self._readings:
            sites = [{x: board.literal(p, spot) for x, p in s.items()} for s in reading.sites]
            if reading.is_permission:
                is_allowed = board.cnf.variable(("the port {} is 1", reading.name))
                board.add([(-sites[0][1], is_allowed)])
                sites = [{0: -is_allowed, 1: is_allowed}]
            named = {x: board.literal(state_proposition(reading, x), spot) for x in reading.named}
            if reading.has_only_names:
                board.add([list(named.values())])
            self._sites.append(sites)
            self._named.append(named)
        for port in gadget.ports:
            if clue := port.kind.clue_across(gadget, port):
                is_there = Site(port.facing).cell.has_clue(clue)
                line = Site(port.position, port.side).line
                board.add([(-board.literal(is_there, spot), board.literal(line, spot))])

    @property
    def variables(self) -> set[int]:
        named = {abs(x) for table in self._named for x in table.values()}
        return named | {abs(x) for sites in self._sites for site in sites for x in site.values()}

    def of_reading(self, index: int, state: State) -> list[int]:
        if state in self._named[index]:
            return [self._named[index][state]]
        pairs = zip(self._sites[index], self._readings[index].patterns_of(state)[0], strict=True)
        return [site.get(value, FALSE) for site, value in pairs if value is not None]

    def literals(self, states: States) -> list[int]:
        return [x for index, state in enumerate(states) for x in self.of_reading(index, state)]

    def states(self, true: Container[int]) -> States:
        """Read them from the literals that a solver's model makes true."""
        return tuple(
            reading.state_of([next(value for value, x in s.items() if x in true) for s in sites])
            for reading, sites in zip(self._readings, self._sites, strict=True)
        )
