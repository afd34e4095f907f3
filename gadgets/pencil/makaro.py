"""Makaro gadgets. A port is the number on a border cell, and a 2 holds the signal."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from gadgetry.encoders.pencil.makaro import fill_filler, filler_rooms, meets_filler_lemma
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.conditions import condition_on_cells
from gadgetry.gadgets.pencil.gadget import Gadget, Port, Symmetry
from gadgetry.gadgets.pencil.kit import Kit, PortValues, TileSet
from gadgetry.gadgets.pencil.room_cells import RoomCell, room_cells, room_of, walls_of
from gadgetry.gadgets.pencil.trial import Trial
from gadgetry.puzzles.grid import SIDES, Grid, Side
from gadgetry.puzzles.pencil.board import Answer, Board
from gadgetry.puzzles.pencil.makaro import Makaro
from gadgetry.support.errors import InputError

ARROWS = {"^": Side.N, ">": Side.E, "v": Side.S, "<": Side.W}
ONE_CELL_ROOM = "o"
_HELD = 2


class MakaroKit(Kit[RoomCell]):
    port_kinds = ("number",)
    legend = "a letter for a room, o for a one-cell room, or one of the arrows ^ v < >"
    _is_proved = True

    def is_token(self, token: str) -> bool:
        return token in ARROWS or bool(re.fullmatch(r"[A-Za-z]\w*", token))

    def turn_token(self, token: str, symmetry: Symmetry) -> str:
        if token not in ARROWS:
            return token
        return next(arrow for arrow, side in ARROWS.items() if side is symmetry.side(ARROWS[token]))

    def fields(self, gadget: Gadget, port: Port) -> list[Field]:
        cell = gadget.cell_of(port)
        if gadget.tokens[cell] in ARROWS:
            raise InputError("a number port cannot be on a black cell")
        size = 1 if gadget.tokens[cell] == ONE_CELL_ROOM else len(room_of(gadget, cell))
        return [Field(port.name, range(1, max(_HELD, size) + 1))]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> Combination:
        return (_HELD if holds else 1,)

    def holds(self, gadget: Gadget, port: Port, filling: Answer) -> bool:
        return filling[gadget.cell_of(port)] == _HELD

    def cells(self, gadget: Gadget) -> list[RoomCell]:
        labels = [cell if t == ONE_CELL_ROOM else t for cell, t in enumerate(gadget.tokens)]
        return room_cells(gadget, gadget.tokens, labels)

    def board(self, grid: Grid, cells: list[RoomCell]) -> Makaro:
        arrows = {index: ARROWS[cell[0]] for index, cell in enumerate(cells) if cell[0] in ARROWS}
        return Makaro.build(grid, walls_of(grid, cells), {**arrows}, {})

    def trial(self, gadget: Gadget, values: PortValues, *, hostile: bool) -> Trial:
        """Friendly surroundings suit every arrow and differ from every number beside them."""
        board = self.alone(gadget)
        assert isinstance(board, Makaro)
        arrows = dict(board.arrows)
        exposed = []
        for cell, side in _exposed_sides(gadget, whole_rooms=False):
            if cell not in arrows:
                if hostile:
                    exposed.append(cell)
            elif hostile:
                arrows[cell] = side  # it can be spoiled, as if it pointed off the board
            elif arrows[cell] is side:
                arrows[cell] = None
        givens = {gadget.cell_of(port): number for port, (number,) in values.items()}
        board = replace(board, arrows=arrows, givens=givens)
        return Trial(board, gadget, 0, exposed=exposed, relaxed=not exposed)

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        yield condition_on_cells(
            tile_set,
            "filler lemma",
            "every border cell is a port, or in a room that can be filled whatever surrounds it",
            lambda gadget: [cell for cell, _ in _exposed_sides(gadget, whole_rooms=True)],
        )

    def finish(self, board: Board, answer: Answer) -> None:
        assert isinstance(board, Makaro)
        fill_filler(board, filler_rooms(board), answer)


@lru_cache(maxsize=64)
def _exposed_sides(gadget: Gadget, *, whole_rooms: bool) -> list[tuple[int, Side]]:
    """Where a cell meets the surroundings, unless it does so as a port or as filler.

    A set's filler must be whole rooms that meet the lemma. For one gadget, less will do: the
    lemma may be applied to a room's cells that no port or arrow binds, which can swap their
    numbers, and it need not count neighbours that are filled later.
    """
    board = KIT.alone(gadget)
    assert isinstance(board, Makaro)
    ports = {(gadget.cell_of(port), port.side) for port in gadget.ports}
    bound = {cell for cell, _ in ports}.union(*map(board.neighbours, board.arrows))
    waiting = [room for room in board.rooms.members if not whole_rooms or bound.isdisjoint(room)]
    filler: set[int] = set()

    def is_ready(room: list[int]) -> bool:
        harmless = set(room) if whole_rooms else filler.union(room)
        free = set(room) - bound
        return meets_filler_lemma([4 - len(harmless & {*board.neighbours(c)}) for c in free])

    while ready := list(filter(is_ready, waiting)):
        filler.update(cell for room in ready for cell in room if cell not in bound)
        waiting = [room for room in waiting if room not in ready]
    sides = ((cell, side) for side in SIDES for cell in gadget.border(side))
    return [pair for pair in sides if pair not in ports and pair[0] not in filler]


KIT = MakaroKit()
