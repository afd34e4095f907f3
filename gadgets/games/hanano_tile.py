"""What Hanano's gadgets share: a rectangle of cells, walled but for its ports."""

from collections.abc import Sequence

from gadgetry.boards.games.game import Line
from gadgetry.boards.games.hanano import Hanano, move_text
from gadgetry.boards.grid import SIDES, Position, moved
from gadgetry.gadgets.games.gadget import listing
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

Rows = tuple[tuple[str, ...], ...]

_MOST_CELLS = 10_000


def level_of(rows: Sequence[Sequence[str]]) -> Hanano:
    return Hanano.parse([Line(number, list(row)) for number, row in enumerate(rows, 1)])


def parse_rows(table: TomlTable, key: str) -> Rows:
    lines = listing(table, key)
    with table.blaming(key):
        refuse_above(_MOST_CELLS, sum(len(line.words) for line in lines), "cells in a gadget")
        Hanano.parse(lines)
    return tuple(tuple(line.words) for line in lines)


def insist_on_walls(table: TomlTable, level: Hanano, ports: Sequence[Position]) -> None:
    terrain = level.terrain
    border = {terrain.position(cell) for side in SIDES for cell in terrain.border(side)}
    tokens = level.tokens(level.pieces)
    for row, column in sorted(border):
        wanted = "." if (row, column) in ports else "#"
        if tokens.get((row, column), "#") != wanted:
            cause = f"row {row + 1}, column {column + 1} is on the border, so it must be {wanted}"
            raise table.error("grid", cause)
    if level.start != level.pieces:
        raise table.error("grid", "something falls or blooms before any move is made")


def moved_move(level: Hanano, move: str, by: Position) -> str:
    position, side = level.check_notation(move)
    return move_text(moved(position, by), side)
