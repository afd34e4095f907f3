"""Herugolf: hit each ball into a hole. An answer holds the sides where lines leave a cell."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from gadgetry.boards.fault import Fault
from gadgetry.boards.grid import SIDES, Grid, Side, where
from gadgetry.boards.painting import paint_cells, paint_frame, paint_grid, paint_tip
from gadgetry.boards.pencil import edges, pzpr
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.cell_board import CellBoard, Token
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.boards.pencil.terminal import drawn_lines, lines_text
from gadgetry.support.canvas import ANSWER_INK, INK, PAPER, WATER, Canvas
from gadgetry.support.errors import InputError
from gadgetry.support.limits import natural

HOLE, POND, EMPTY = "H", "~", "."  # in a model, and in a drawing
_LARGEST_DRAWN_BALL = 9
_FIRST_GAP = "i"
_LARGEST_LINK_BALL = 255
_WAYS = {side.value: (*side.step, side.opposite.value) for side in SIDES}
_STRAIGHT = (Side.N | Side.S, Side.E | Side.W)
_BALL = re.compile(r"-?[0-9a-f]+")


@dataclass(frozen=True)
class Herugolf(CellBoard):
    puzzle: ClassVar[str] = "herugolf"
    rules: ClassVar[dict[str, str]] = {
        "crossing": "lines cross or branch",
        "through-ball": "a line runs into or through a ball",
        "through-hole": "a line passes through a hole",
        "early-turn": "the ball turns in the middle of a stroke",
        "early-stop": "the ball stops in the middle of a stroke",
        "too-far": "the ball goes on after its last stroke",
        "water": "the ball stops in water",
        "no-hole": "the ball does not end in a hole",
        "empty-hole": "the hole gets no ball",
        "stray-line": "the line belongs to no ball",
    }

    balls: dict[int, int] = field(repr=False)
    holes: frozenset[int] = field(repr=False)
    water: frozenset[int] = field(default=frozenset(), repr=False)

    def faults(self, answer: Answer) -> Iterator[Fault]:
        drawn = list(where(answer))
        ends = self.holes.union(self.balls)
        suspects = [cell for cell in drawn if answer[cell].bit_count() > 2 - (cell in ends)]
        tangles = [self._tangle(answer, cell) for cell in suspects]
        if tangles:
            yield from tangles
            return
        travelled = set()
        for ball in sorted(self.balls):
            line = self.line_from(answer, ball)
            travelled.update(line)
            if fault := self._misplay(answer, line):
                yield fault
        for hole in sorted(self.holes - travelled):
            yield self.fault("empty-hole", hole)
        for cell in drawn:
            if cell not in travelled:
                yield self.fault("stray-line", cell)

    def _tangle(self, answer: Answer, cell: int) -> Fault:
        if answer[cell].bit_count() > 2:
            return self.fault("crossing", cell)
        return self.fault("through-ball" if cell in self.balls else "through-hole", cell)

    def line_from(self, answer: Answer, ball: int) -> list[int]:
        """The cells of a ball's line, as far as it can be followed without a choice."""
        line = [ball]
        onward, (row, column) = answer[ball], divmod(ball, self.columns)
        while onward in _WAYS:
            down, right, back = _WAYS[onward]
            row, column = row + down, column + right
            cell = row * self.columns + column
            if not (0 <= row < self.rows and 0 <= column < self.columns and answer[cell] & back):
                break
            line.append(cell)
            onward = answer[cell] ^ back
        return line

    def _misplay(self, answer: Answer, line: list[int]) -> Fault | None:
        stroke = remaining = self.balls[line[0]]
        for cell in line[1:]:
            if cell in self.balls:
                return self.fault("through-ball", cell)
            if not stroke:
                return self.fault("too-far", cell)
            remaining -= 1
            if not remaining:
                if cell in self.water:
                    return self.fault("water", cell)
                stroke = remaining = stroke - 1
            elif cell == line[-1]:
                return self.fault("early-stop", cell)
            elif answer[cell] not in _STRAIGHT:
                return self.fault("early-turn", cell)
        return None if line[-1] in self.holes else self.fault("no-hole", line[0])

    def piece_at(self, answer: Answer, cell: int) -> Sequence[int]:
        return self.line_from(answer, cell) if cell in self.balls else ()

    @classmethod
    def from_clues(cls, grid: Grid, clues: Mapping[int, str], walls: Walls | None = None) -> Self:
        balls = {cell: int(clue) for cell, clue in clues.items() if clue.isdigit()}
        holes = frozenset(cell for cell, clue in clues.items() if clue == HOLE)
        return cls(
            grid.rows, grid.columns, balls, holes, frozenset(clues.keys() - balls.keys() - holes)
        )

    @classmethod
    def clue_choices(cls, largest: int) -> list[str]:
        return [HOLE, *map(str, range(1, largest + 1))]

    @classmethod
    def read_token(cls, word: str) -> Token | None:
        if (ball := natural(word)) in range(1, _LARGEST_DRAWN_BALL + 1):
            return Token(clue=str(ball))
        return {HOLE: Token(clue=HOLE), EMPTY: Token()}.get(word.upper())

    @classmethod
    def write_token(cls, token: Token) -> str:
        return token.clue or EMPTY

    @classmethod
    def legend(cls) -> str:
        ball = f"a number up to {_LARGEST_DRAWN_BALL} for a ball"
        return f"{ball}, H for a hole, or . for an empty cell"

    @classmethod
    def from_link(cls, grid: Grid, body: pzpr.LinkBody) -> Self:
        water = frozenset(where(body.bits(grid.size)))
        balls, holes = {}, set()
        for cell, code in body.codes(grid.size, _FIRST_GAP):
            if code == "h":
                holes.add(cell)
            elif not _BALL.fullmatch(code):
                raise pzpr.unexpected(code)
            elif cell in water:
                row, column = grid.place(cell)
                raise InputError(f"the ball in row {row}, column {column} lies in water")
            else:
                balls[cell] = int(code.lstrip("-"), 16)
        return cls(grid.rows, grid.columns, balls, frozenset(holes), water - holes)

    def link_body(self) -> str:
        codes = dict.fromkeys(self.holes, "h")
        for cell, ball in self.balls.items():
            if ball > _LARGEST_LINK_BALL:
                raise InputError(f"a link cannot hold the ball {ball}; write a pzprv3 file")
            codes[cell] = pzpr.link_number(ball)
        water = bytearray(self.size)
        for cell in self.water:
            water[cell] = True
        return pzpr.link_bits(water) + pzpr.link_codes(self.size, codes, _FIRST_GAP)

    @classmethod
    def from_tokens(cls, grid: Grid, tokens: list[str]) -> Self:
        """From a number for each ball, ``h`` for a hole, ``i`` for water, and ``""`` elsewhere."""
        marked = list(where(tokens))
        balls = {cell: int(tokens[cell]) for cell in marked if tokens[cell].isdigit()}
        holes = frozenset(cell for cell in marked if tokens[cell] == "h")
        water = frozenset(cell for cell in marked if tokens[cell] == "i")
        return cls(grid.rows, grid.columns, balls, holes, water)

    @classmethod
    def from_file(cls, grid: Grid, body: pzpr.FileBody) -> tuple[Self, Answer]:
        board = cls.from_tokens(grid, body.block(grid, "board", _token))
        if body.finished:
            return board, board.blank_answer()
        return board, edges.read_edges(grid, body, "lines", False, edges.FILE_LINES)

    def draw_stroke(self, answer: Answer, cell: int, side: Side, length: int) -> None:
        down, right = side.step
        for _ in range(length):
            answer[cell] |= side
            cell += down * self.columns + right
            answer[cell] |= side.opposite

    def _entries(self, empty: str, water: str) -> list[str]:
        entries = [empty] * self.size
        for cells, entry in ((self.water, water), (self.holes, "H")):
            for cell in cells:
                entries[cell] = entry
        for cell, ball in self.balls.items():
            entries[cell] = str(ball)
        return entries

    def file_lines(self, answer: Answer) -> list[str]:
        lines = pzpr.file_block(self._entries(".", "i"), self.rows, self.columns)
        return lines + edges.edge_lines(self, answer, outer=False)

    def _stops(self, answer: Answer) -> dict[int, Side]:
        """Where each stroke ends, and which way it went."""
        stops = {}
        for ball, first_stroke in self.balls.items():
            line = self.line_from(answer, ball)
            at = 0
            for stroke in range(first_stroke, 0, -1):
                at += stroke
                if at >= len(line):
                    break
                stops[line[at]] = next(s for s in SIDES if self.beside(line[at - 1], s) == line[at])
        return stops

    def paint(self, canvas: Canvas, answer: Answer) -> None:
        paint_cells(canvas, self, sorted(self.water), WATER)
        paint_grid(canvas, self)
        for cell in where(answer):
            row, column = self.position(cell)
            x, y = column + 0.5, row + 0.5
            clear = 0.34 if cell in self.holes else 0
            for down, right in (side.step for side in SIDES if answer[cell] & side):
                start = (x + right * clear, y + down * clear)
                canvas.line(start, (x + right / 2, y + down / 2), 0.09, ANSWER_INK)
        for cell, side in self._stops(answer).items():
            paint_tip(canvas, self.position(cell), side, -0.26 if cell in self.holes else 0.12)
        for cell in sorted(self.holes):
            row, column = self.position(cell)
            canvas.text((column + 0.5, row + 0.5), "H", 0.62, INK)
        for cell, ball in self.balls.items():
            row, column = self.position(cell)
            canvas.circle((column + 0.5, row + 0.5), 0.4, PAPER)
            canvas.text((column + 0.5, row + 0.5), str(ball), 0.55, INK)
        paint_frame(canvas, self)

    def text(self, answer: Answer, bracketed: Collection[int] = ()) -> str:
        return lines_text(self, self._entries("·", "≈"), answer, bracketed)

    def answer_in(self, lines: Sequence[str]) -> Answer:
        return drawn_lines(self, lines)


def _token(token: str) -> str | None:
    if token == ".":
        return ""
    pzpr.refuse_hidden_number(token)
    return token if token in ("h", "i") or natural(token) is not None else None
