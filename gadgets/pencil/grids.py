"""Reading the cells of a gadget: its grid, typed or as a link, and the map that lies over it."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from gadgetry.boards.grid import Grid, Position, components
from gadgetry.boards.pencil.cell_board import CellBoard, Token
from gadgetry.boards.pencil.formats import PencilFormat, parse_pencil, starts_like_a_puzzle
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.encoders.pencil.model_encoding import Modelled
from gadgetry.gadgets.pencil.gadget import UNKNOWN, GadgetCell, cell_of_token, read_token
from gadgetry.support.errors import InputError, blaming, quoted
from gadgetry.support.files import Text
from gadgetry.support.limits import MAX_CELLS, MAX_GADGET_CELLS, refuse_above
from gadgetry.support.toml_files import TomlTable

_SHORT_CELL = 2  # a column of such words, as of a1 and a2, is read as it stands
OUTSIDE, MARKED, PLAIN = "_", "*", "."

Cells = dict[Position, GadgetCell]


def board_class_of(puzzle: str) -> type[CellBoard]:
    board = PencilFormat.of(puzzle).board
    if not issubclass(board, CellBoard):
        raise InputError(f"{puzzle} has no gadgets or drawings, as its BOARD is no ClueBoard")
    return board


def read_cells(
    table: TomlTable, puzzle: str, *, is_template: bool
) -> tuple[Grid, Cells, dict[str, list[Position]]]:
    """Give the grid's shape, its cells, and the positions that the map gives to each port."""
    grid, cells = _read_grid(table, puzzle, is_template)
    ports: defaultdict[str, list[Position]] = defaultdict(list)
    if "map" in table.entries:
        shape, tokens = _tokens(table, "map", _check_map_token)
        if shape != grid:
            sizes = f"{shape.rows} x {shape.columns}, and the grid {grid.rows} x {grid.columns}"
            raise table.error("map", f"the map is {sizes}")
        overlay = dict(zip(map(grid.position, range(grid.size)), tokens, strict=True))
        _refuse_cut_rooms(table, cells, {at for at, token in overlay.items() if token == OUTSIDE})
        for position, token in overlay.items():
            if token == OUTSIDE:
                cells.pop(position, None)
            elif token == MARKED:
                cells[position] = cells.get(position, GadgetCell())._replace(is_marked=True)
            elif token != PLAIN:
                ports[token].append(position)
    if not cells:
        raise table.error("grid", "every cell is outside")
    if any(c.is_marked for c in cells.values()) and len(Modelled.of(puzzle).model.marks) != 1:
        cause = f"{MARKED} needs a puzzle with one kind of mark, and {puzzle} is not"
        raise table.error("map" if "map" in table.entries else "grid", cause)
    return grid, cells, ports


def _refuse_cut_rooms(table: TomlTable, cells: Cells, outside: set[Position]) -> None:
    for label in {cells[at].room for at in outside & cells.keys()} - {None}:
        for room in components(at for at, cell in cells.items() if cell.room == label):
            if len({position in outside for position in room}) > 1:
                place = f"row {room[0][0] + 1}, column {room[0][1] + 1}"
                raise table.error("map", f"the outline cuts the room at {place}; draw rooms whole")


def _check_map_token(token: str) -> None:
    if token not in (OUTSIDE, MARKED, PLAIN) and not (token.isascii() and token.isidentifier()):
        raise InputError(f"{quoted(token)} is not in a map; write ., _, * or a port's name")


def _read_grid(table: TomlTable, puzzle: str, is_template: bool) -> tuple[Grid, Cells]:
    board, is_first_format = board_class_of(puzzle), table.entries["format"] == 1
    text = Text(table.text.name, table.required("grid", str).strip())
    if starts_like_a_puzzle(text):
        return _read_link(table, puzzle, text)

    def cell(word: str, position: Position = (0, 0)) -> GadgetCell:
        if word == UNKNOWN and is_template:
            return GadgetCell(is_unknown=True)
        if word == UNKNOWN and is_first_format:
            raise InputError("this is a template, with unknown cells; try 'gadget find'")
        if word == MARKED and not is_first_format:
            if board.has_rooms:
                raise InputError(f"a cell needs its room, so put {MARKED} in a map")
            return GadgetCell(is_marked=True)
        if (token := read_token(board, word)) is None:
            outside = "" if is_first_format else "_ for outside, or "
            raise InputError(f"{quoted(word)} is not a cell; write {outside}{board.legend()}")
        return cell_of_token(board, token, position)

    def is_outside(word: str) -> bool:
        return word == OUTSIDE and not is_first_format

    grid, words = _tokens(table, "grid", lambda word: is_outside(word) or cell(word))
    placed = zip(map(grid.position, range(grid.size)), words, strict=True)
    return grid, {at: cell(word, at) for at, word in placed if not is_outside(word)}


def _read_link(table: TomlTable, puzzle: str, text: Text) -> tuple[Grid, Cells]:
    try:
        board, answer = parse_pencil(text)
        refuse_above(MAX_GADGET_CELLS, board.size, "cells in a gadget")
    except InputError as error:
        raise table.error("grid", error.cause) from None
    if board.puzzle != puzzle:
        raise table.error("grid", f"the grid is of {board.puzzle}, and the gadget of {puzzle}")
    if answer != board.blank_answer():
        raise table.error("grid", "the grid has an answer on it; give its clues alone")
    model = Modelled.of(puzzle).model
    clues, rooms = model.clues_of(board), model.rooms_of(board)
    room_of = {cell: room[0] for room in (rooms.members if rooms else ()) for cell in room}
    cells = {
        board.position(c): GadgetCell(clues.get(c, ""), room_of.get(c)) for c in range(board.size)
    }
    return Grid(board.rows, board.columns), cells


def _tokens(
    table: TomlTable, key: str, check: Callable[[str], object]
) -> tuple[Grid, Sequence[str]]:
    """Give the shape and the words of a block of cells. An error names its row's line."""
    rows = table.rows(key)
    if not rows:
        raise table.error(key, f"the {key} is empty")
    if table.entries["format"] != 1:
        is_packed = all(len(words) == 1 and len(words[0]) > _SHORT_CELL for _, words in rows)
        _refuse_blanks(table, key, 1 if is_packed else 1 + max(len(x) for _, r in rows for x in r))
        rows = [(line, list(words[0])) for line, words in rows] if is_packed else rows
    grid = Grid(len(rows), len(rows[0][1]))
    for line, words in rows:
        with blaming(table.text.name, line):
            refuse_above(MAX_GADGET_CELLS, grid.size, "cells in a gadget")
            if len(words) != grid.columns:
                raise InputError(f"this row has {len(words)} cells, and the first {grid.columns}")
            for word in words:
                check(word)
    return grid, [word for _, words in rows for word in words]


def _refuse_blanks(table: TomlTable, key: str, pitch: int) -> None:
    """Refuse rows that line up only if white space is taken for cells outside the gadget."""
    lines = [line.rstrip() for line in table.required(key, str).split("\n") if line.strip()]
    gaps = [
        [len(x.replace("\t", " " * pitch)) for x in re.split(r"\S+", line)[:-1]] for line in lines
    ]
    if table.rows(key)[0][0] == table.line_of(key) and gaps[1:]:  # it follows the quotes
        gaps[0][0] = gaps[1][0]
    indent = min(each[0] for each in gaps)
    blanks = [
        [(first - indent) // pitch, *((gap - 1) // pitch for gap in rest)] for first, *rest in gaps
    ]
    for (line, _), own in zip(table.rows(key), blanks, strict=True):
        if any(mine != first for mine, first in zip(own, blanks[0], strict=False)):
            cause = "this row is indented or spaced unlike the first; write _ for each cell outside"
            raise InputError(cause, line, table.text.name)


def drawn_board(puzzle: str, rows: Sequence[Sequence[str]]) -> CellBoard:
    """Make a whole board that is written as a gadget's grid is. A fault in it is a program's."""
    if not (rows and rows[0]) or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("the rows must be equally long, and not empty")
    board, grid = board_class_of(puzzle), Grid(len(rows), len(rows[0]))
    refuse_above(MAX_CELLS, grid.size, "cells on the board")
    words = [word for row in rows for word in row]
    meanings: dict[str, Token] = {}
    for word in dict.fromkeys(words):
        if (token := board.read_token(word) if isinstance(word, str) else None) is None:
            raise ValueError(f"{word!r} is not a cell; write {board.legend()}")
        meanings[word] = token
    clues = {cell: meanings[word].clue for cell, word in enumerate(words) if meanings[word].clue}
    labels = [meanings[word].room or cell for cell, word in enumerate(words)]
    return board.from_clues(grid, clues, Walls.between(grid, labels))
