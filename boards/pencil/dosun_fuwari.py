"""Dosun-Fuwari: a balloon and an iron ball in each room. An answer holds each cell's piece."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from gadgetry.boards.fault import Fault
from gadgetry.boards.grid import Grid, Side, where
from gadgetry.boards.pencil import pzpr
from gadgetry.boards.pencil.board import UNMARKED, Answer
from gadgetry.boards.pencil.cell_board import CellBoard, Token
from gadgetry.boards.pencil.pictures import paint_rooms
from gadgetry.boards.pencil.rooms import BLACK, Rooms, Walls
from gadgetry.boards.pencil.terminal import rooms_entries, rooms_text
from gadgetry.support.canvas import INK, PAPER, Canvas
from gadgetry.support.errors import InputError

BALLOON = 1
IRON = 2
BLACK_CELL = "#"

_PIECES = {BALLOON: ("balloon", Side.N), IRON: ("iron", Side.S)}
_FILE_ENTRIES = {"1": BALLOON, "2": IRON, **dict.fromkeys(".0+-=%", UNMARKED)}
_PRINTED_PIECES = {"○": BALLOON, "o": BALLOON, "●": IRON, "@": IRON}
_LONGEST_GAP = 36
_SMALLEST_REAL_PUZZLE = 25


@dataclass(frozen=True)
class DosunFuwari(CellBoard):
    puzzle: ClassVar[str] = "dosun-fuwari"
    has_rooms: ClassVar[bool] = True
    rules: ClassVar[dict[str, str]] = {
        "balloon-missing": "the room has no balloon",
        "balloon-extra": "the room has more than one balloon",
        "balloon-loose": "the balloon is not under the edge, a black cell or a balloon",
        "iron-missing": "the room has no iron ball",
        "iron-extra": "the room has more than one iron ball",
        "iron-loose": "the iron ball is not on the edge, a black cell or an iron ball",
        "black-cell": "a piece is on a black cell",
    }

    rooms: Rooms

    def faults(self, answer: Answer) -> Iterator[Fault]:
        room_of = self.rooms.of_cell
        present = set()
        for cell in where(answer):
            piece = answer[cell]
            name, drift = _PIECES[piece]
            support = self.beside(cell, drift)
            if room_of[cell] == BLACK:
                yield self.fault("black-cell", cell)
                continue
            if (room_of[cell], piece) in present:
                yield self.fault(f"{name}-extra", cell)
            present.add((room_of[cell], piece))
            if support is not None and room_of[support] != BLACK and answer[support] != piece:
                yield self.fault(f"{name}-loose", cell)
        for room, cells in enumerate(self.rooms.members):
            for piece, (name, _) in _PIECES.items():
                if (room, piece) not in present:
                    yield self.fault(f"{name}-missing", cells[0])

    @classmethod
    def from_clues(cls, grid: Grid, clues: Mapping[int, str], walls: Walls) -> Self:
        white = bytearray(b"\1") * grid.size
        for cell in clues:
            white[cell] = False
        return cls(grid.rows, grid.columns, Rooms.enclosed(grid, walls, white))

    @classmethod
    def clue_choices(cls, largest: int) -> list[str]:
        return [BLACK_CELL]

    @classmethod
    def is_roomless(cls, clue: str) -> bool:
        return clue == BLACK_CELL

    @classmethod
    def read_token(cls, word: str) -> Token | None:
        if word == BLACK_CELL:
            return Token(clue=word)
        return Token(word) if re.fullmatch(r"[A-Za-z]\w*", word) else None

    @classmethod
    def write_token(cls, token: Token) -> str:
        return token.clue or token.room

    @classmethod
    def legend(cls) -> str:
        return "a letter for a room, or # for a black cell"

    @classmethod
    def from_link(cls, grid: Grid, body: pzpr.LinkBody) -> Self:
        walls = body.walls(grid)
        white = bytearray(b"\1") * grid.size
        cell = 0
        for code in body.rest():
            if cell >= grid.size:
                raise InputError("the link goes on after the board is full")
            if code == ".":
                cell += _LONGEST_GAP
            elif code in pzpr.DIGITS:
                cell += int(code, 36) + 1
                if cell <= grid.size:
                    white[cell - 1] = False
            else:
                raise pzpr.unexpected(code)
        if grid.size - cell >= _LONGEST_GAP:
            raise pzpr.cut_short()
        board = cls(grid.rows, grid.columns, Rooms.enclosed(grid, walls, white))
        if board._lacks_black_cells_from(cell):
            raise InputError(
                "the link seems cut short: it leaves one-cell rooms where black cells would be"
                " (if they are meant, add a 'z' to its end)"
            )
        return board

    def _lacks_black_cells_from(self, end_of_list: int) -> bool:
        """The list of black cells has no end mark; lost ones show up as one-cell rooms."""
        lone = [cells[0] for cells in self.rooms.members if len(cells) == 1]
        return self.size >= _SMALLEST_REAL_PUZZLE and bool(lone) and lone[0] >= end_of_list

    def link_body(self) -> str:
        parts = [pzpr.link_walls(self, self.rooms.walls(self))]
        start = 0
        for cell in self.rooms.black_cells():
            full, part = divmod(cell - start, _LONGEST_GAP)
            parts.append("." * full + pzpr.DIGITS[part])
            start = cell + 1
        full = (self.size - start) // _LONGEST_GAP
        parts.append("." * full)
        if self._lacks_black_cells_from(start + full * _LONGEST_GAP):
            parts.append("z")
        return "".join(parts)

    @classmethod
    def from_file(cls, grid: Grid, body: pzpr.FileBody) -> tuple[Self, Answer]:
        if body.version != "pzprv3":
            raise InputError(f"Dosun-Fuwari is not read as {body.version}; give its link", 1)
        labels = body.room_labels(grid)
        rooms = Rooms.enclosed(grid, Walls.between(grid, labels), map("#".__ne__, labels))
        board = cls(grid.rows, grid.columns, rooms)
        if body.finished:
            return board, board.blank_answer()
        return board, body.block(grid, "answer", _FILE_ENTRIES.get)

    def file_lines(self, answer: Answer) -> list[str]:
        return [
            str(len(self.rooms.members)),
            *pzpr.file_block(self.rooms.tokens(black="#"), self.rows, self.columns),
            *pzpr.file_block(list(map(".12".__getitem__, answer)), self.rows, self.columns),
        ]

    def paint(self, canvas: Canvas, answer: Answer) -> None:
        paint_rooms(canvas, self, self.rooms)
        for cell in where(answer):
            row, column = self.position(cell)
            canvas.circle((column + 0.5, row + 0.5), 0.33, INK if answer[cell] == IRON else PAPER)

    def text(self, answer: Answer, bracketed: Collection[int] = ()) -> str:
        entries = [
            "█" if room == BLACK else "·○●"[piece]
            for room, piece in zip(self.rooms.of_cell, answer, strict=True)
        ]
        return rooms_text(self, self.rooms, entries, bracketed)

    def answer_in(self, lines: Sequence[str]) -> Answer:
        return [_PRINTED_PIECES.get(entry, UNMARKED) for entry in rooms_entries(self, lines)]
