"""Makaro gadgets. A port is the number on a border cell, and a 2 holds the signal."""

import re

from gadgetry.encoders.makaro import fill_filler, filler_rooms
from gadgetry.puzzles.board import Answer, Board
from gadgetry.puzzles.errors import InputError
from gadgetry.puzzles.grid import Grid, Side
from gadgetry.puzzles.makaro import Makaro
from gadgetry.reductions.tiles.gadget import Combination, Field, Gadget, Port, Symmetry
from gadgetry.reductions.tiles.kit import Kit, PortValues, Trial
from gadgetry.reductions.tiles.room_cells import RoomCell, room_cells, room_of, walls_of

ARROWS = {"^": Side.N, ">": Side.E, "v": Side.S, "<": Side.W}
_ONE_CELL_ROOM = "o"
_HELD = 2


class MakaroKit(Kit[RoomCell]):
    port_kinds = ("number",)
    legend = "a letter for a room, o for a one-cell room, or one of the arrows ^ v < >"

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
        size = 1 if gadget.tokens[cell] == _ONE_CELL_ROOM else len(room_of(gadget, cell))
        return [Field(port.name, range(1, max(_HELD, size) + 1))]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> Combination:
        return (_HELD if holds else 1,)

    def holds(self, gadget: Gadget, port: Port, filling: Answer) -> bool:
        return filling[gadget.cell_of(port)] == _HELD

    def cells(self, gadget: Gadget) -> list[RoomCell]:
        labels = [cell if t == _ONE_CELL_ROOM else t for cell, t in enumerate(gadget.tokens)]
        return room_cells(gadget, gadget.tokens, labels)

    def board(self, grid: Grid, cells: list[RoomCell]) -> Makaro:
        arrows = {index: ARROWS[cell[0]] for index, cell in enumerate(cells) if cell[0] in ARROWS}
        return Makaro.build(grid, walls_of(grid, cells), {**arrows}, {})

    def trial(self, gadget: Gadget, values: PortValues, *, hostile: bool) -> Trial:
        board = self.board(gadget, self.cells(gadget))
        givens = {gadget.cell_of(port): number for port, (number,) in values.items()}
        return Trial(
            Makaro(board.rows, board.columns, board.rooms, board.arrows, givens), gadget, 0
        )

    def finish(self, board: Board, answer: Answer) -> None:
        assert isinstance(board, Makaro)
        fill_filler(board, filler_rooms(board), answer)


KIT = MakaroKit()
