"""Makaro: fill each room with 1 to its size. An answer holds each cell's number."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import eq
from typing import ClassVar, Self

from gadgetry.boards.fault import Fault
from gadgetry.boards.grid import Grid, Side, Symmetry, where
from gadgetry.boards.painting import paint_arrow
from gadgetry.boards.pencil import pzpr
from gadgetry.boards.pencil.board import UNMARKED, Answer
from gadgetry.boards.pencil.cell_board import CellBoard, Token
from gadgetry.boards.pencil.edges import read_room_walls
from gadgetry.boards.pencil.pictures import paint_rooms
from gadgetry.boards.pencil.rooms import BLACK, Rooms, Walls
from gadgetry.boards.pencil.terminal import rooms_entries, rooms_text
from gadgetry.support.canvas import ANSWER_INK, INK, PAPER, Canvas
from gadgetry.support.errors import InputError
from gadgetry.support.limits import natural

_LINK_ARROWS = {"a": None, "b": Side.N, "c": Side.S, "d": Side.W, "e": Side.E}
_FILE_ARROWS = {"#": None, "t": Side.N, "b": Side.S, "l": Side.W, "r": Side.E}
_TEXT_ARROWS = {None: "█", Side.N: "▲", Side.S: "▼", Side.W: "◀", Side.E: "▶"}
# In a drawing. A model names an arrow by the side that it points to.
ARROWS = {"^": "N", ">": "E", "v": "S", "<": "W"}
ONE_CELL_ROOM = "o"
_FIRST_GAP = "g"
_LARGEST_LINK_CLUE = 99


@dataclass(frozen=True)
class Makaro(CellBoard):
    puzzle: ClassVar[str] = "makaro"
    has_rooms: ClassVar[bool] = True
    rules: ClassVar[dict[str, str]] = {
        "empty-cell": "the cell has no number",
        "given-number": "the number is not the given one",
        "room-range": "the number is larger than its room",
        "room-repeat": "the number is in its room twice",
        "equal-neighbours": "the same number is next to it in another room",
        "arrow": "the arrow does not point at the one largest number beside it",
    }

    rooms: Rooms
    arrows: dict[int, Side | None] = field(repr=False)  # one entry for each black cell
    givens: dict[int, int] = field(repr=False)

    def faults(self, answer: Answer) -> Iterator[Fault]:
        for cell, given in self.givens.items():
            if answer[cell] != given:
                yield self.fault("given-number", cell)
        for cells in self.rooms.members:
            seen = set()
            for cell in cells:
                number = answer[cell]
                if number == UNMARKED:
                    yield self.fault("empty-cell", cell)
                elif number > len(cells):
                    yield self.fault("room-range", cell)
                elif number in seen:
                    yield self.fault("room-repeat", cell)
                seen.add(number)
        yield from self._equal_neighbours(answer)
        for cell, side in self.arrows.items():
            if side is not None and self._arrow_is_wrong(answer, cell, side):
                yield self.fault("arrow", cell)

    def _equal_neighbours(self, answer: Answer) -> Iterator[Fault]:
        room = self.rooms.of_cell
        for offset in {1, self.columns}:
            for cell in where(map(eq, answer, answer[offset:])):
                other = cell + offset
                if answer[cell] and room[cell] != room[other] and other in self.neighbours(cell):
                    yield self.fault("equal-neighbours", cell)

    def _arrow_is_wrong(self, answer: Answer, cell: int, side: Side) -> bool:
        target = self.beside(cell, side)
        if target is None or target in self.arrows:
            return True
        rivals = (answer[other] for other in self.neighbours(cell) if other != target)
        return UNMARKED < answer[target] <= max(rivals, default=UNMARKED)

    def blank_answer(self) -> Answer:
        answer = super().blank_answer()
        for cell, given in self.givens.items():
            answer[cell] = given
        return answer

    @classmethod
    def build(
        cls, grid: Grid, walls: Walls, arrows: dict[int, Side | None], givens: dict[int, int]
    ) -> Self:
        white = bytearray(b"\1") * grid.size
        for cell in arrows:
            white[cell] = False
        return cls(grid.rows, grid.columns, Rooms.enclosed(grid, walls, white), arrows, givens)

    @classmethod
    def from_clues(cls, grid: Grid, clues: Mapping[int, str], walls: Walls) -> Self:
        givens = {cell: int(clue) for cell, clue in clues.items() if clue.isdigit()}
        sides = dict(Side.__members__)
        arrows = {cell: sides.get(clue) for cell, clue in clues.items() if cell not in givens}
        return cls.build(grid, walls, arrows, givens)

    @classmethod
    def clue_choices(cls, largest: int) -> list[str]:
        return ["#", *Side.__members__, *map(str, range(1, largest + 1))]

    @classmethod
    def is_roomless(cls, clue: str) -> bool:
        return bool(clue) and not clue.isdigit()

    @classmethod
    def read_token(cls, word: str) -> Token | None:
        if word in (*ARROWS, ONE_CELL_ROOM):
            return Token(clue=ARROWS.get(word, ""))
        return Token(word) if re.fullmatch(r"[A-Za-z]\w*", word) else None

    @classmethod
    def write_token(cls, token: Token) -> str:
        arrows = (arrow for arrow, side in ARROWS.items() if side == token.clue)
        return next(arrows, token.room or ONE_CELL_ROOM)

    @classmethod
    def legend(cls) -> str:
        return "a letter for a room, o for a one-cell room, or one of the arrows ^ v < >"

    @classmethod
    def turned_clue(cls, clue: str, symmetry: Symmetry) -> str:
        return symmetry.side(Side[clue]).name if clue in Side.__members__ else clue

    @classmethod
    def from_link(cls, grid: Grid, body: pzpr.LinkBody) -> Self:
        walls = body.walls(grid)
        arrows, givens = {}, {}
        for cell, code in body.codes(grid.size, _FIRST_GAP):
            if code in _LINK_ARROWS:
                arrows[cell] = _LINK_ARROWS[code]
            elif (less_one := natural(code.removeprefix("-"))) is not None:
                givens[cell] = less_one + 1
            else:
                raise pzpr.unexpected(code)
        return cls.build(grid, walls, arrows, givens)

    def link_body(self) -> str:
        code_of = {side: code for code, side in _LINK_ARROWS.items()}
        codes = {cell: code_of[side] for cell, side in self.arrows.items()}
        for cell, given in self.givens.items():
            if given > _LARGEST_LINK_CLUE:
                raise InputError(f"a link cannot hold the clue {given}; write a pzprv3 file")
            codes[cell] = str(given - 1) if given <= 10 else f"-{given - 1}"
        walls = pzpr.link_walls(self, self.rooms.walls(self))
        return walls + pzpr.link_codes(self.size, codes, _FIRST_GAP)

    @classmethod
    def from_file(cls, grid: Grid, body: pzpr.FileBody) -> tuple[Self, Answer]:
        walls = read_room_walls(grid, body)
        clues = body.block(grid, "clues", _clue)
        marked = list(where(clues))
        arrows = {cell: _FILE_ARROWS[clues[cell]] for cell in marked if clues[cell] in _FILE_ARROWS}
        givens = {cell: int(clues[cell]) for cell in marked if cell not in arrows}
        board = cls.build(grid, walls, arrows, givens)
        if body.finished:
            return board, board.blank_answer()
        answer = body.block(grid, "answer", pzpr.written_number)
        for cell in marked:
            answer[cell] = givens.get(cell, UNMARKED)
        return board, answer

    def file_lines(self, answer: Answer) -> list[str]:
        token_of = {side: token for token, side in _FILE_ARROWS.items()}
        clues = ["."] * self.size
        entries = [str(number) if number else "." for number in answer]
        for cell, side in self.arrows.items():
            clues[cell] = token_of[side]
        for cell, given in self.givens.items():
            clues[cell], entries[cell] = str(given), "."
        lines = [str(len(self.rooms.members))]
        for tokens in (self.rooms.tokens(black="."), clues, entries):
            lines += pzpr.file_block(tokens, self.rows, self.columns)
        return lines

    def paint(self, canvas: Canvas, answer: Answer) -> None:
        paint_rooms(canvas, self, self.rooms)
        for cell, side in self.arrows.items():
            if side is not None:
                paint_arrow(canvas, self.position(cell), side, PAPER)
        for cell in where(answer):
            row, column = self.position(cell)
            ink = INK if cell in self.givens else ANSWER_INK
            canvas.text((column + 0.5, row + 0.5), str(answer[cell]), 0.62, ink)

    def text(self, answer: Answer, bracketed: Collection[int] = ()) -> str:
        entries = [
            _TEXT_ARROWS[self.arrows[cell]] if room == BLACK else str(answer[cell] or "·")
            for cell, room in enumerate(self.rooms.of_cell)
        ]
        return rooms_text(self, self.rooms, entries, bracketed)

    def answer_in(self, lines: Sequence[str]) -> Answer:
        return [natural(entry) or UNMARKED for entry in rooms_entries(self, lines)]


def _clue(token: str) -> str | None:
    if token == ".":
        return ""
    pzpr.refuse_hidden_number(token)
    return token if token in _FILE_ARROWS or natural(token) else None
