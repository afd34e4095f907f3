"""Makaro's tiles. A port is the number on a border cell, and a 2 holds the signal."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import cast

from gadgetry.boards.grid import SIDES, Position, moved
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.makaro import Makaro
from gadgetry.encoders.pencil.makaro import fill_filler, filler_rooms, meets_filler_lemma
from gadgetry.gadgets.claims import States
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.gadget import Gadget, Port, PortKind, Reading
from gadgetry.gadgets.tiles.conditions import border_of, condition_on_cells
from gadgetry.gadgets.tiles.tile_set import TileConventions, TileSet
from gadgetry.support.errors import InputError

_HELD = 2


class NumberPort(PortKind):
    name = "number"

    def readings(self, gadget: Gadget, port: Port) -> list[Reading]:
        if not (room := gadget.room_at(port.position)):
            raise InputError("a number port cannot be on a black cell")
        numbers, cell = range(1, max(_HELD, len(room)) + 1), port.sites[0].cell
        return [Reading(port.name, [{number: cell.has(number) for number in numbers}], [numbers])]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> States:
        return (_HELD if holds else 1,)


class MakaroTiles(TileConventions):
    port_kinds = (NumberPort(),)

    def filler(self, gadget: Gadget) -> set[Position]:
        return _spare_cells(gadget, whole_rooms=True)

    def spare_cells(self, gadget: Gadget) -> set[Position]:
        return _spare_cells(gadget, whole_rooms=False)

    def complete(self, board: Board, answer: Answer) -> None:
        makaro = cast(Makaro, board)
        filled = {room[0]: 1 for room in makaro.rooms.members if answer[room[0]]}
        fill_filler(
            makaro, filler_rooms(replace(makaro, givens={**makaro.givens, **filled})), answer
        )

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        yield condition_on_cells(
            tile_set,
            "filler lemma",
            "every border cell is a port, or in a room that can be filled whatever surrounds it",
            _exposed_cells,
        )


def _exposed_cells(gadget: Gadget) -> list[Position]:
    """List where a cell meets the surroundings, unless it does so as a port or as filler."""
    ports = {(port.position, port.side) for port in gadget.ports}
    spare = _spare_cells(gadget, whole_rooms=True)
    outer = [at for at in gadget.cells if gadget.grid.cell_at(*at) is None]
    return outer + [
        at for at, side in border_of(gadget) if (at, side) not in ports and at not in spare
    ]


def _beside(position: Position) -> list[Position]:
    return [moved(position, side.step) for side in SIDES]


@lru_cache(maxsize=256)
def _spare_cells(gadget: Gadget, *, whole_rooms: bool) -> set[Position]:
    """Give the cells that the filler lemma covers.

    Filler is whole rooms that meet the lemma. For a cell to be spare, less will do: the lemma may
    be applied to a room's cells that no port or clue binds, which can swap their numbers, and it
    need not count neighbours that are filled later.
    """
    bound = {position for port in gadget.ports for position in port.positions}
    for position, cell in gadget.cells.items():
        if cell.clue not in ("", "#"):
            bound.update([position] if cell.clue.isdigit() else _beside(position))
    waiting = [room for room in gadget.rooms if not whole_rooms or bound.isdisjoint(room)]
    filler: set[Position] = set()

    def is_ready(room: list[Position]) -> bool:
        harmless = set(room) if whole_rooms else filler.union(room)
        free = set(room) - bound
        return meets_filler_lemma([4 - len(harmless.intersection(_beside(at))) for at in free])

    while ready := list(filter(is_ready, waiting)):
        filler.update(at for room in ready for at in room if at not in bound)
        waiting = [room for room in waiting if room not in ready]
    return filler
