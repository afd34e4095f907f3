"""Akari (Light Up) as a plug-in: gadgetry solve puzzle.pzprv3 --plugin akari.py

Lamps light their row and column up to a black cell. Every white cell must be lit, no lamp may light
another, and a number counts the lamps beside it.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations, groupby
from pathlib import Path
from typing import ClassVar, Self

from gadgetry import plugin as api

WHITE, BLACK, NUMBERS = ".", "#", ("0", "1", "2", "3", "4")
LAMP = 1
# What each token of a pzprv3 file says of its cell, and of the answer there.
FILE_TOKENS = {".": (WHITE, 0), "+": (WHITE, 0), "#": (WHITE, LAMP), "-": (BLACK, 0)}
FILE_TOKENS |= {number: (number, 0) for number in NUMBERS}


@dataclass(frozen=True)
class Akari(api.Board):
    puzzle: ClassVar[str] = "akari"
    pzpr_name: ClassVar[str] = "lightup"
    rules: ClassVar[dict[str, str]] = {
        "dark": "no lamp lights the cell",
        "glare": "the lamp lights another",
        "count": "the number is not that of the lamps beside it",
        "black-cell": "a lamp is on a black cell",
    }

    cells: tuple[str, ...]

    def faults(self, answer: api.Answer) -> Iterator[api.Fault]:
        for cell, token in enumerate(self.cells):
            if token == WHITE:
                is_lit = any(answer[other] for other in self._seen_from(cell))
                if is_lit == bool(answer[cell]):
                    yield self.fault("glare" if is_lit else "dark", cell)
            elif answer[cell]:
                yield self.fault("black-cell", cell)
            elif token != BLACK and int(token) != sum(answer[c] for c in self.neighbours(cell)):
                yield self.fault("count", cell)

    def _seen_from(self, cell: int) -> Iterator[int]:
        for side in api.SIDES:
            other = self.beside(cell, side)
            while other is not None and self.cells[other] == WHITE:
                yield other
                other = self.beside(other, side)

    @classmethod
    def from_file(cls, grid: api.Grid, body: api.FileBody) -> tuple[Self, api.Answer]:
        cells, answer = zip(*body.block(grid, "board", FILE_TOKENS.get), strict=True)
        return cls(grid.rows, grid.columns, cells), list(answer)

    def file_lines(self, answer: api.Answer) -> list[str]:
        token_of = {meaning: token for token, meaning in reversed(FILE_TOKENS.items())}
        tokens = [token_of[meaning] for meaning in zip(self.cells, answer, strict=True)]
        return api.file_block(tokens, self.rows, self.columns)

    def paint(self, canvas: api.Canvas, answer: api.Answer) -> None:
        api.paint_grid(canvas, self)
        api.paint_cells(canvas, self, (c for c, x in enumerate(self.cells) if x != WHITE), api.INK)
        for cell, token in enumerate(self.cells):
            row, column = self.position(cell)
            if answer[cell]:
                canvas.circle((column + 0.5, row + 0.5), 0.33, "#ffd43b")
            elif token in NUMBERS:
                canvas.text((column + 0.5, row + 0.5), token, 0.62, api.PAPER)
        api.paint_frame(canvas, self)

    def text(self, answer: api.Answer, bracketed: Collection[int] = ()) -> str:
        entries = ["O" if lamp else token for token, lamp in zip(self.cells, answer, strict=True)]
        return api.plain_text(self, entries, bracketed)


class AkariEncoding(api.Encoding):
    """It shares no code with the rules, so that each checks the other."""

    def __init__(self, board: Akari, relaxed: bool) -> None:
        super().__init__(board)
        self._lamps = lamps = {
            cell: self.cnf.variable(("r{}c{} holds a lamp", *board.place(cell)))
            for cell, token in enumerate(board.cells)
            if token == WHITE
        }
        rows = [range(first, first + board.columns) for first in board.border(api.Side.W)]
        columns = [range(first, board.size, board.columns) for first in board.border(api.Side.N)]
        lighting: dict[int, set[int]] = {cell: set() for cell in lamps}
        for line in rows + columns:
            for run in (
                list(run) for is_white, run in groupby(line, lamps.__contains__) if is_white
            ):
                self.cnf.at_most_one([lamps[cell] for cell in run])
                for cell in run:
                    lighting[cell].update(lamps[other] for other in run)
        for cell, sources in lighting.items():
            self.cnf.require(sorted(sources), cell)
        for cell, token in enumerate(board.cells):
            if token in NUMBERS:
                beside = [lamps[other] for other in board.neighbours(cell) if other in lamps]
                self.cnf.clauses += combinations([-lamp for lamp in beside], int(token) + 1)
                for some in combinations(beside, max(0, len(beside) - int(token) + 1)):
                    self.cnf.require(some, cell)

    def marks(self) -> Iterator[api.Mark]:
        return ((variable, cell, LAMP) for cell, variable in self._lamps.items())


class AkariKit(api.Kit[str]):
    """A port is a white border cell.

    It and the one across see only each other, so one has a lamp.
    """

    port_kinds = ("lamp",)
    legend = ". for a white cell, # for a black one, or a number up to 4"

    def is_token(self, token: str) -> bool:
        return token in (WHITE, BLACK, *NUMBERS)

    def fields(self, gadget: api.Gadget, port: api.Port) -> list[api.Field]:
        if gadget.tokens[gadget.cell_of(port)] != WHITE:
            raise api.InputError("a port must be on a white cell")
        return [api.Field(port.name, range(2))]

    def signal(self, gadget: api.Gadget, port: api.Port, holds: bool) -> api.Combination:
        return (int(holds),)

    def holds(self, gadget: api.Gadget, port: api.Port, filling: api.Answer) -> bool:
        return filling[gadget.cell_of(port)] == LAMP

    def cells(self, gadget: api.Gadget) -> list[str]:
        return list(gadget.tokens)

    def board(self, grid: api.Grid, cells: list[str]) -> Akari:
        return Akari(grid.rows, grid.columns, tuple(cells))

    def trial(self, gadget: api.Gadget, values: api.PortValues, *, hostile: bool) -> api.Trial:
        """No light crosses a black border, so the best and the worst surroundings are the same."""
        border = {cell for side in api.SIDES for cell in gadget.border(side)}
        if any(gadget.tokens[c] == WHITE for c in border - set(map(gadget.cell_of, gadget.ports))):
            raise api.InputError("a border cell must be black or a port", source=gadget.name)
        grid = api.Grid(gadget.rows + 2, gadget.columns + 2)
        frame, cells = api.Trial(self.board(grid, []), gadget, margin=1), [BLACK] * grid.size
        for cell, token in zip(frame.gadget_cells(), gadget.tokens, strict=True):
            cells[cell] = token
        dark = []
        for port, (has_lamp,) in values.items():
            (row, column), (down, right) = port.position, port.side.step
            cells[across := frame.cell(row + down, column + right)] = WHITE
            dark.append(across if has_lamp else frame.cell(row, column))
        return api.Trial(self.board(grid, cells), gadget, 1, barred=dict.fromkeys(dark, bool))

    def conditions(self, tile_set: api.TileSet) -> Iterator[api.Condition]:
        def white_beside_ports(gadget: api.Gadget) -> list[int]:
            beside = (c for port in gadget.ports for c in gadget.neighbours(gadget.cell_of(port)))
            return [cell for cell in beside if gadget.tokens[cell] == WHITE]

        statement = "a port sees no other cell of its tile"
        yield api.condition_on_cells(tile_set, "blind ports", statement, white_beside_ports)


BOARD = Akari
ENCODING = AkariEncoding
KIT = AkariKit()
GADGETS = Path(__file__).parent / "sets"
