"""Herugolf gadgets, with two kinds of port.

A *ball* port is a hole (an input) or a 1 (an output) on the border; its value is 1 when a ball
crosses there. A *shared* port is a stretch of the outer row or column, which neighbours overlap
on; its value is 1 when this gadget may claim it.
"""

from collections.abc import Iterator
from typing import cast

from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.herugolf import HOLE, Herugolf
from gadgetry.encoders.model.language import Fact, Kind, any_of
from gadgetry.gadgets.claims import States
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.gadget import Gadget, Port, PortKind, Reading, Site
from gadgetry.gadgets.tiles.tile_set import TileConventions, TileSet
from gadgetry.genres.herugolf.conditions import herugolf_conditions
from gadgetry.genres.herugolf.routes import is_output
from gadgetry.genres.herugolf.terminator import BallTerminator, play_terminator
from gadgetry.support.errors import InputError
from gadgetry.support.toml_files import TomlTable


class BallPort(PortKind):
    name = "ball"
    is_among_tiles = True

    def readings(self, gadget: Gadget, port: Port) -> list[Reading]:
        if gadget.cells[port.position].clue not in (HOLE, "1"):
            raise InputError("a ball port must be on a hole (an input) or on a 1 (an output)")
        return [Reading.of(port.name, Site(port.position, port.side).line)]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> States:
        return (int(holds != is_output(gadget, port)),)

    def clue_across(self, gadget: Gadget, port: Port) -> str:
        return HOLE if is_output(gadget, port) else "1"


class SharedPort(PortKind):
    name = "shared"
    is_among_tiles = True
    overlap = 1

    def readings(self, gadget: Gadget, port: Port) -> list[Reading]:
        if any(gadget.cells[at].clue or gadget.cells[at].is_unknown for at in port.positions):
            raise InputError("a shared port must be on empty cells")
        is_used = any_of(Fact(site.cell.spot, Kind.OWNED) for site in port.sites)
        return [Reading.of(port.name, is_used, is_permission=True)]


class HerugolfTiles(TileConventions):
    port_kinds = (BallPort(), SharedPort())
    needs_kind = True

    def complete(self, board: Board, answer: Answer) -> None:
        play_terminator(cast(Herugolf, board), answer)

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        return herugolf_conditions(tile_set)

    def read_terminator(self, table: TomlTable) -> BallTerminator:
        return BallTerminator.parse(table)
