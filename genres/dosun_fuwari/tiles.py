"""Dosun-Fuwari's tiles. A port is a room that crosses the border; its balloon is the signal."""

from collections.abc import Iterator

from gadgetry.boards.grid import Position, moved
from gadgetry.boards.pencil.dosun_fuwari import BALLOON, IRON
from gadgetry.encoders.model.language import Proposition, any_of
from gadgetry.gadgets.claims import States
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.gadget import Gadget, Port, PortKind, Reading, Site
from gadgetry.gadgets.tiles.conditions import border_of, condition_on_cells
from gadgetry.gadgets.tiles.tile_set import TileConventions, TileSet
from gadgetry.support.errors import InputError


def _lies_in(piece: int, positions: list[Position]) -> Proposition:
    return any_of(Site(position).cell.has(piece) for position in positions)


class RoomPort(PortKind):
    """Each of its values is 1 unless that piece lies in the rest of the room, outside."""

    name = "room"

    def readings(self, gadget: Gadget, port: Port) -> list[Reading]:
        if not gadget.room_at(port.position):
            raise InputError("a room port cannot be on a black cell")
        beyond, pieces = self.room_beyond(gadget, port), {"balloon": BALLOON, "iron": IRON}
        return [Reading.of(f"{port.name}.{x}", ~_lies_in(pieces[x], beyond)) for x in pieces]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> States:
        return int(holds), int(not holds)

    def holding(self, gadget: Gadget, port: Port) -> Proposition:
        return _lies_in(BALLOON, gadget.room_at(port.position))

    def room_beyond(self, gadget: Gadget, port: Port) -> list[Position]:
        """They are the cell across, and one for each piece to rest on, clear of the gadget."""
        assert port.side is not None
        (down, right), taken = (
            port.side.step,
            {other.facing for other in gadget.ports if other.side},
        )
        cells = [moved(port.position, (down * far, right * far)) for far in (1, 2, 3)]
        if down and moved(port.facing, (0, 1)) not in taken:  # a column holds just one of the two
            cells[-1] = moved(cells[1], (0, 1))
        return cells


class DosunFuwariTiles(TileConventions):
    port_kinds = (RoomPort(),)

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        statement = "every border cell is black or a port"
        yield condition_on_cells(tile_set, "black borders", statement, _open_border_cells)
        statement = (
            "only a wire has a room that leaves by two ports, so no room can close into a loop"
        )
        yield condition_on_cells(tile_set, "open rooms", statement, _ports_that_share_a_room)


def _open_border_cells(gadget: Gadget) -> list[Position]:
    border = {at for at, _ in border_of(gadget)} - {port.position for port in gadget.ports}
    outer = [at for at in gadget.cells if gadget.grid.cell_at(*at) is None]
    return outer + [position for position in border if not gadget.cells[position].clue]


def _ports_that_share_a_room(gadget: Gadget) -> list[Position]:
    ports = set() if gadget.role == "wire" else {port.position for port in gadget.ports}
    return [at for at in ports if len(ports.intersection(gadget.room_at(at))) > 1]
