"""Working out where the pieces' ports can be joined, and whether a joint negates the signal.

One straight piece is the *standard wire* of each heading. Every port is tried against it, which
gives the port an *anchor*: the place where a standard wire would start. Two pieces are joined by
putting their anchors together.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from gadgetry.boards.grid import SIDES, Position, Side, moved
from gadgetry.gadgets.assembly import pieces
from gadgetry.gadgets.assembly.pieces import Background, Lack, Table, across, along, between
from gadgetry.gadgets.pencil.check import open_gadget
from gadgetry.gadgets.pencil.fillings import Fillings
from gadgetry.gadgets.pencil.gadget import EMPTY, SOME, Claim, Gadget
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.backends.ledger import unrecorded
from gadgetry.support.errors import InputError

_GAPS = (0, 1, -1, 2, -2, 3, -3)  # between the cells of two ports, in the order of trying


class End(NamedTuple):
    """A port as a wire meets it. If it ``is_negated``, the anchor has the opposite of its value."""

    port: int
    is_output: bool
    heading: Side
    anchor: Position
    is_negated: bool = False


@dataclass(frozen=True, eq=False)
class Part:
    """A piece in one orientation, with an end for each port.

    No other part may have its ``solid`` cells in this one's ``zone``. Neither set has the cells
    beyond an anchor, which are the next part's.
    """

    piece: Gadget
    ends: tuple[End, ...]
    solid: frozenset[Position]
    zone: frozenset[Position]

    @property
    def entry(self) -> End:
        return next(end for end in self.ends if not end.is_output)

    @property
    def exit(self) -> End:
        return next(end for end in self.ends if end.is_output)

    def table(self, *, excluded: bool = False) -> Table:
        """Give the values at its anchors that it claims, or those that it assumes never to come."""
        claim = self.piece.claim or Claim()
        rows = pieces.table_of(self.piece, claim.excluded if excluded else claim.must or ())
        return frozenset(
            tuple(row[end.port] != end.is_negated for end in self.ends) for row in rows
        )

    @property
    def negates(self) -> bool:
        """For a part with two ends."""
        return (False, True) in self.table()


def _heading(piece: Gadget, port: int, is_output: bool) -> Side:
    side = piece.ports[port].side
    assert side is not None
    return side if is_output else side.opposite


def _directions(piece: Gadget, port: int) -> Sequence[bool]:
    """List whether a port may be an input, an output, or both."""
    return {"input": [False], "output": [True]}.get(piece.ports[port].role, [False, True])


def _places(piece: Gadget, port: int, is_output: bool) -> Iterator[End]:
    heading = _heading(piece, port, is_output)
    (down, right), cell = heading.step, pieces.foremost(piece.ports[port], heading)
    for gap in _GAPS:
        yield End(port, is_output, heading, moved(cell, (down * gap, right * gap)))


def _surroundings(one: Gadget, other: Gadget) -> Sequence[str]:
    """Help from outside can hide a bad joint, so it comes last, and only if a piece may need it."""
    return [EMPTY] if one.surroundings == other.surroundings == EMPTY else [EMPTY, SOME]


def _outer_key(piece: Gadget, end: End) -> tuple[object, ...]:
    """Tell ends apart, but not the turned copies of one."""
    turned = piece.orientation.mirrored if pieces.can_turn(piece) else piece.orientation
    return piece.name, turned, end.port, end.is_output


class Joinery:
    """Raises Lack unless each heading has a standard wire that works on this background."""

    def __init__(self, fit: Sequence[Gadget], background: Background) -> None:
        self.background = background
        self._images = {piece: _distinct_images(piece) for piece in fit}
        self._gaps: dict[object, tuple[int, bool] | None] = {}
        self._joints: dict[object, bool] = {}
        self._standard = {heading: self._standard_wire(heading) for heading in SIDES}
        self.wires = {heading: self._part(*wire) for heading, wire in self._standard.items()}
        self.parts_of = cache(self._parts_of)

    def _standard_wire(self, heading: Side) -> tuple[Gadget, tuple[End, End]]:
        straight = None
        for piece in filter(pieces.is_link, self._images):
            for (first, last), image in product(permutations((0, 1)), self._images[piece]):
                if not (False in _directions(piece, first) and True in _directions(piece, last)):
                    continue
                entry, exit = next(_places(image, first, False)), next(_places(image, last, True))
                is_level = not across(between(entry.anchor, exit.anchor), heading)
                if entry.heading is heading is exit.heading and is_level:
                    straight = straight or piece
                    if found := self._try(image, last, True, image, entry):
                        return image, (entry, found)
        if straight:
            name = pieces.short_name(straight)
            raise Lack(f"two copies of {name} on the background do not make a longer wire")
        raise Lack(f"no piece is a straight wire that can run to the side {heading.name}")

    def _try(self, piece: Gadget, port: int, is_output: bool, wire: Gadget, at: End) -> End | None:
        """Find where a port takes this end of a standard wire."""
        places = list(_places(piece, port, is_output))
        if (key := (_outer_key(piece, places[0]), _outer_key(wire, at))) not in self._gaps:
            tries = product(_surroundings(piece, wire), enumerate(places))
            tried = ((i, self._negation(piece, end, wire, at, how)) for how, (i, end) in tries)
            self._gaps[key] = next(((i, sign) for i, sign in tried if sign is not None), None)
        if (found := self._gaps[key]) is None:
            return None
        return places[found[0]]._replace(is_negated=found[1] != at.is_negated)

    def _negation(
        self, one: Gadget, mine: End, other: Gadget, theirs: End, surroundings: str
    ) -> bool | None:
        """Join two pieces, and tell whether the two ports then differ. Give None if they are not
        tied to each other, or if a piece no longer does what it claims."""
        other = pieces.shifted(other, between(theirs.anchor, mine.anchor))
        here, there = mine.port, len(one.ports) + theirs.port
        every = [pieces.truth_port(x, i) for x in (one, other) for i in range(len(x.ports))]
        ports = [replace(port, name=f"p{i}", has_only_names=True) for i, port in enumerate(every)]
        far = (port for index, port in enumerate(ports) if index not in (here, there))
        filled = pieces.around([*one.cells, *other.cells])
        filled -= pieces.around(at for port in far for at in port.positions)
        try:
            cells = self.background.overlay((one, other), filled)
        except InputError:
            return None
        pair = Gadget(one.name, one.puzzle, one.grid, cells, tuple(ports), None, surroundings)
        with unrecorded(), open_backend(DEFAULT_SOLVER) as backend:
            found = Fillings(open_gadget(pair), backend).feasible()
            possible = pieces.table_of(pair, (each.states for each in found))
        if len(signs := {row[here] != row[there] for row in possible}) != 1:
            return None
        for piece, own in ((one, slice(len(one.ports))), (other, slice(len(one.ports), None))):
            allowed = pieces.table_of(piece, (piece.claim and piece.claim.may) or ())
            is_claimed_here = piece.surroundings != EMPTY or surroundings == EMPTY
            if is_claimed_here and any(row[own] not in allowed for row in possible):
                return None
        rows = (a + b for a, b in product(*map(pieces.claimed_table, (one, other))))
        is_whole = all(row in possible for row in rows if (row[here] != row[there]) in signs)
        return signs.pop() if is_whole else None

    def _ends(self, image: Gadget, port: int) -> Iterator[End]:
        for is_output in _directions(image, port):
            wire, (entry, exit) = self._standard[_heading(image, port, is_output)]
            if end := self._try(image, port, is_output, wire, entry if is_output else exit):
                yield end

    def _parts_of(self, piece: Gadget) -> list[Part]:
        """List each orientation of a piece, with each choice of which ports are outputs."""
        parts = (
            self._part(image, ends)
            for image in self._images[piece]
            for ends in product(*(self._ends(image, port) for port in range(len(image.ports))))
        )
        return [part for part in parts if part.solid]  # or else the wires at its ends cover it

    def loose_ports(self, piece: Gadget) -> list[str]:
        """Name the ports that take no standard wire."""
        return [p.name for index, p in enumerate(piece.ports) if not any(self._ends(piece, index))]

    def _part(self, piece: Gadget, ends: tuple[End, ...]) -> Part:
        solid = {at for at, cell in piece.cells.items() if not self.background.matches(cell)}
        zone = _zone(piece)
        for end in ends:
            wire, (entry, _) = self._standard[end.heading]
            lanes = {across(between(entry.anchor, at), end.heading) for at in _zone(wire)}
            zone -= {
                at
                for at in zone
                if across(offset := between(end.anchor, at), end.heading) in lanes
                and (along(offset, end.heading) >= 0) == end.is_output
            }
        return Part(piece, ends, frozenset(solid & zone), frozenset(zone))

    def can_join(self, sender: Part, exit: End, receiver: Part, entry: End) -> bool:
        """Whether two parts that both take a standard wire also take each other."""
        if (key := self._joint(sender, exit, receiver, entry)) not in self._joints:
            is_tried = sender is self.wires[exit.heading] or receiver is self.wires[exit.heading]
            self._joints[key] = is_tried or (exit.is_negated != entry.is_negated) in (
                self._negation(sender.piece, exit, receiver.piece, entry, surroundings)
                for surroundings in _surroundings(sender.piece, receiver.piece)
            )
        return self._joints[key]

    def has_failed(self, sender: Part, receiver: Part) -> bool:
        """Whether two links were tried together, and did not work."""
        return self._joints.get(self._joint(sender, sender.exit, receiver, receiver.entry)) is False

    def _joint(self, sender: Part, exit: End, receiver: Part, entry: End) -> object:
        return _outer_key(sender.piece, exit), _outer_key(receiver.piece, entry)


def _zone(piece: Gadget) -> set[Position]:
    """Give a piece's cells, and those that touch a cell which can hold a mark."""
    return {*piece.cells, *pieces.around(at for at, cell in piece.cells.items() if not cell.clue)}


def _distinct_images(piece: Gadget) -> list[Gadget]:
    images: dict[object, Gadget] = {}
    for image in piece.orientations():
        corner = image.corners[0]
        cells = frozenset((between(corner, at), cell.clue) for at, cell in image.cells.items())
        rooms = frozenset(tuple(between(corner, at) for at in room) for room in image.rooms)
        ports = tuple(between(corner, at) for port in image.ports for at in port.positions)
        images.setdefault((cells, rooms, ports), image)
    return list(images.values())
