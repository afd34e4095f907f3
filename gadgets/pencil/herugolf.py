"""Herugolf gadgets, with two kinds of port.

A *ball* port is a hole (an input) or a 1 (an output) on the border; its value is 1 when a ball
crosses there. A *shared* port is a stretch of the outer row or column, which neighbours overlap
on; its value is 1 when this gadget may claim it.
"""

from collections.abc import Iterator, Mapping, Sequence

from gadgetry.boards.grid import SIDES, Grid, Side
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.herugolf import Herugolf
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.encoders.model.language import Cell, Kind, spot_at
from gadgetry.encoders.model.open_board import OpenBoard
from gadgetry.encoders.pencil.herugolf import match_to_holes
from gadgetry.encoders.pencil.herugolf_model import MODEL
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.herugolf_conditions import herugolf_conditions
from gadgetry.gadgets.pencil.herugolf_routes import EMPTY, HOLE, is_output
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.model_kit import FieldLiterals, ModelKit
from gadgetry.support.errors import InputError
from gadgetry.support.limits import natural

_LARGEST_BALL = 9


class HerugolfKit(ModelKit[str]):
    model = MODEL
    has_empty_ground = True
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

    @property
    def blank_token(self) -> str:
        return EMPTY

    def board_with(self, grid: Grid, clues: Mapping[int, str], walls: Walls) -> Herugolf:
        balls = {cell: int(clue) for cell, clue in clues.items() if clue.isdigit()}
        holes = frozenset(cell for cell, clue in clues.items() if clue == HOLE)
        water = frozenset(clues.keys() - balls.keys() - holes)
        return Herugolf(grid.rows, grid.columns, balls, holes, water)

    def clue_choices(self, largest: int) -> Sequence[str]:
        return [HOLE]

    def open_ports(self, gadget: Gadget, board: OpenBoard) -> FieldLiterals:
        if gadget.overlap:
            for cell in sorted({cell for side in SIDES for cell in gadget.border(side)}):
                board.doubt(spot_at(*gadget.position(cell)))
        fields: FieldLiterals = []
        for port in gadget.ports:
            is_on = board.cnf.variable(("the port {} is 1", port.name))
            fields.append({0: -is_on, 1: is_on})
            if port.kind == "shared":
                spots = (spot_at(*position) for position in port.positions())
                board.table(Kind.EXISTS).update(dict.fromkeys(spots, is_on))
            else:
                board.offered[spot_at(*port.facing)][HOLE if is_output(gadget, port) else "1"] = (
                    is_on
                )
        # The lines come last, since they depend on which cells exist.
        for port, field in zip(gadget.ports, fields, strict=True):
            if port.kind == "ball":
                line = board.literal(Cell(spot_at(*port.position)).line(port.side))
                board.add([[field[0], line]])
        return fields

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
