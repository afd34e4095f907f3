"""Herugolf gadgets, with two kinds of port.

A *ball* port is a hole (an input) or a 1 (an output) on the border; its value is 1 when a ball
crosses there. A *shared* port is a stretch of the outer row or column, which neighbours overlap
on; its value is 1 when this gadget may claim it.
"""

from collections.abc import Callable, Iterator

from gadgetry.encoders.pencil.herugolf import match_to_holes
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.herugolf_conditions import herugolf_conditions
from gadgetry.gadgets.pencil.herugolf_routes import EMPTY, HOLE, is_output
from gadgetry.gadgets.pencil.kit import Kit, PortValues, TileSet
from gadgetry.gadgets.pencil.trial import Trial
from gadgetry.puzzles.grid import SIDES, Grid, Side
from gadgetry.puzzles.pencil.board import Answer, Board
from gadgetry.puzzles.pencil.herugolf import Herugolf
from gadgetry.support.errors import InputError
from gadgetry.support.limits import natural

_LARGEST_BALL = 9


def farthest_travel(gadget: Gadget) -> int:
    ball = max((int(token) for token in gadget.tokens if token.isdigit()), default=1)
    return ball * (ball + 1) // 2


class HerugolfKit(Kit[str]):
    port_kinds = ("ball", "shared")
    legend = f"a number up to {_LARGEST_BALL} for a ball, H for a hole, or . for an empty cell"
    _is_proved = True

    def is_token(self, token: str) -> bool:
        return token in (HOLE, HOLE.lower(), EMPTY) or natural(token) in range(1, _LARGEST_BALL + 1)

    def fields(self, gadget: Gadget, port: Port) -> list[Field]:
        tokens = {gadget.tokens[row * gadget.columns + column] for row, column in port.positions()}
        if port.kind == "ball" and not tokens <= {HOLE, HOLE.lower(), "1"}:
            raise InputError("a ball port must be on a hole (an input) or on a 1 (an output)")
        if port.kind == "shared" and tokens != {EMPTY}:
            raise InputError("a shared port must be on empty cells")
        return [Field(port.name, range(2))]

    def signal(self, gadget: Gadget, port: Port, holds: bool) -> Combination:
        return (int(holds != is_output(gadget, port)),)

    def holds(self, gadget: Gadget, port: Port, filling: Answer) -> bool:
        if port.kind == "shared":
            sides = (filling[row * gadget.columns + column] for row, column in port.positions())
            return any(mark & port.side.opposite for mark in sides)
        return bool(filling[gadget.cell_of(port)] & port.side) != is_output(gadget, port)

    def cells(self, gadget: Gadget) -> list[str]:
        return [token.lower().replace(EMPTY, "") for token in gadget.tokens]

    def board(self, grid: Grid, cells: list[str]) -> Herugolf:
        return Herugolf.from_tokens(grid, cells)

    def trial(self, gadget: Gadget, values: PortValues, *, hostile: bool) -> Trial:
        """Friendly surroundings are open ground, where a ball may go out and come back."""
        margin = 1 if hostile else 1 + farthest_travel(gadget) // 2
        grid = Grid(gadget.rows + 2 * margin, gadget.columns + 2 * margin)
        frame = Trial(self.board(grid, []), gadget, margin)
        inner = frame.gadget_cells()
        cells = [""] * grid.size
        for cell, token in zip(inner, self.cells(gadget), strict=True):
            cells[cell] = token
        barred: dict[int, Callable[[int], object]] = {}
        if hostile:
            barred = {cell: bool for side in SIDES for cell in grid.border(side)}
            if gadget.overlap:
                barred |= {inner[cell]: bool for side in SIDES for cell in gadget.border(side)}
        for port, (value,) in values.items():
            (row, column), (down, right) = port.position, port.side.step
            if port.kind == "shared":
                for cell in (frame.cell(*position) for position in port.positions()):
                    barred[cell] = (lambda _: False) if value else bool
            elif value:
                across = frame.cell(row + down, column + right)
                cells[across] = HOLE.lower() if is_output(gadget, port) else "1"
                barred[across] = port.side.opposite.value.__ne__
        return Trial(self.board(grid, cells), gadget, margin, barred)

    def conditions(self, tile_set: TileSet) -> Iterator[Condition]:
        return herugolf_conditions(tile_set)

    def finish(self, board: Board, answer: Answer) -> None:
        """Carry the drains' balls into the terminator, and play the terminator's own."""
        assert isinstance(board, Herugolf)
        ones = [cell for cell, ball in board.balls.items() if ball == 1]
        for cell in ones:
            if answer[cell] == Side.S:
                board.draw_stroke(answer, cell, Side.S, 1)
        match_to_holes(board, [cell for cell in ones if not answer[cell]], answer)


KIT = HerugolfKit()
