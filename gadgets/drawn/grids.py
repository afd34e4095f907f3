"""Reading the cells of a gadget: its grid, typed or as a link, and the map that lies over it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from gadgetry.boards.grid import Grid, Position
from gadgetry.boards.pencil.board import Board
from gadgetry.boards.pencil.formats import parse_pencil, starts_like_a_puzzle
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import position_of
from gadgetry.gadgets.drawn.gadget import DrawnCell
from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
from gadgetry.gadgets.pencil.gadget_file import MOST_CELLS, checked_rows
from gadgetry.gadgets.pencil.model_kit import ModelKit
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

_SHORT_CELL = 2  # a column of such words, as of a1 and a2, is read as it stands
OUTSIDE, MARKED, PLAIN = "_", "*", "."

Cells = dict[Position, DrawnCell]


def read_cells(
    table: TomlTable, puzzle: str, kit: ModelKit[Any]
) -> tuple[Grid, Cells, dict[str, list[Position]]]:
    """The grid's shape, its cells, and the positions that the map gives to each port."""
    board, overlay = _read_grid(table, puzzle, kit)
    hidden = {position for position, token in overlay.items() if token == UNKNOWN}
    grid = Grid(board.rows, board.columns)
    ports: defaultdict[str, list[Position]] = defaultdict(list)
    if "map" in table.entries:
        shape, tokens = _tokens(table, "map", _check_map_token)
        if shape != grid:
            sizes = f"{shape.rows} x {shape.columns}, and the grid {grid.rows} x {grid.columns}"
            raise table.error("map", f"the map is {sizes}")
        for position, token in zip(map(grid.position, range(grid.size)), tokens, strict=True):
            if token in (OUTSIDE, MARKED):
                overlay[position] = token
            elif token != PLAIN:
                ports[token].append(position)

    scene = Scene.of(kit.model, board)
    room_of = {position_of(spot): room[0] for room in scene.rooms for spot in room}
    cells = {}
    for spot in scene.cells:
        position = position_of(spot)
        if overlay.get(position) != OUTSIDE:
            is_marked = overlay.get(position) == MARKED
            clue = UNKNOWN if position in hidden else scene.clues.get(spot, "")
            cells[position] = DrawnCell(clue, room_of.get(position), is_marked)
    for room in scene.rooms:
        if len({position_of(spot) in cells for spot in room}) > 1:
            place = "row {}, column {}".format(*grid.place(scene.cells[room[0]]))
            raise table.error("map", f"the outline cuts the room at {place}; draw rooms whole")
    if not cells:
        raise table.error("grid", "every cell is outside")
    if any(cell.is_marked for cell in cells.values()) and len(kit.model.marks) != 1:
        key = "map" if "map" in table.entries else "grid"
        raise table.error(
            key, f"{MARKED} needs a puzzle with one kind of mark, and {puzzle} is not"
        )
    return grid, cells, ports


def _check_map_token(token: str) -> None:
    if token not in (OUTSIDE, MARKED, PLAIN) and not (token.isascii() and token.isidentifier()):
        raise InputError(f"{quoted(token)} is not in a map; write ., _, * or a port's name")


def _read_grid(
    table: TomlTable, puzzle: str, kit: ModelKit[Any]
) -> tuple[Board, dict[Position, str]]:
    """The board, and its cells that are outside, marked or hidden clues."""
    text = Text(table.text.name, table.required("grid", str).strip())
    if starts_like_a_puzzle(text):
        try:
            board, answer = parse_pencil(text)
            refuse_above(MOST_CELLS, board.size, "cells in a gadget")
        except InputError as error:
            raise table.error("grid", error.cause) from None
        if board.puzzle != puzzle:
            raise table.error("grid", f"the grid is of {board.puzzle}, and the gadget of {puzzle}")
        if answer != board.blank_answer():
            raise table.error("grid", "the grid has an answer on it; give its clues alone")
        return board, {}

    def is_plain(token: str) -> bool:
        return token != UNKNOWN and kit.is_token(token)

    def check(token: str) -> None:
        is_hidden = token == UNKNOWN and kit.has_hidden_clues
        if not (token in (OUTSIDE, MARKED) or is_hidden or is_plain(token)):
            raise InputError(f"{quoted(token)} is not a cell; write _ for outside, or {kit.legend}")

    grid, tokens = _tokens(table, "grid", check)
    overlay = {grid.position(i): t for i, t in enumerate(tokens) if not is_plain(t)}
    filled = tuple(token if is_plain(token) else kit.blank_token for token in tokens)
    board = kit.alone(Gadget(grid.rows, grid.columns, table.text.name, puzzle, filled))
    if MARKED in overlay.values() and kit.model.rooms_of(board):
        raise table.error("grid", f"a cell needs its room, so put {MARKED} in a map")
    return board, overlay


def _tokens(table: TomlTable, key: str, check: Callable[[str], None]) -> tuple[Grid, Sequence[str]]:
    rows = table.rows(key)
    if all(len(words) == 1 and len(words[0]) > _SHORT_CELL for _, words in rows):
        rows = [(line, list(words[0])) for line, words in rows]  # typed with no spaces
    return checked_rows(table, key, rows, check)
