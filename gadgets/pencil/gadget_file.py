"""Reading gadget files. docs/gadgets.md describes the format."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod
from typing import Any

from gadgetry.boards.grid import SIDES, Grid, Position, Side
from gadgetry.boards.pencil.board import Board
from gadgetry.gadgets.claims import parse_claim, refuse_clashing_names
from gadgetry.gadgets.pencil.gadget import SURROUNDINGS, SYMMETRIES, UNKNOWN, Gadget, Port
from gadgetry.gadgets.pencil.kit import AnyKit, kit_for
from gadgetry.gadgets.pencil.two_valued import SHAPES
from gadgetry.gadgets.sets import puzzle_of
from gadgetry.support.errors import InputError, blaming, quoted
from gadgetry.support.limits import MAX_CELLS, refuse_above
from gadgetry.support.toml_files import TomlTable

ROLES = (*SHAPES, "join")
PORT_ROLES = ("positive", "negative", "input", "output", "drain")
_KEYS = (
    "format",
    "puzzle",
    "description",
    "role",
    "symmetries",
    "surroundings",
    "grid",
    "ports",
    "claim",
    "table",
)
_PORT_KEYS = ("kind", "role", "cell", "side", "reach")
MOST_CELLS = 10_000
_MOST_COMBINATIONS = 4096


def parse_gadget(table: TomlTable, name: str, *, is_template: bool = False) -> Gadget:
    puzzle = puzzle_of(table)
    kit = kit_for(puzzle)
    table.allow_only(_KEYS)
    grid, tokens = _parse_grid(table, kit, is_template)
    role = table.choice("role", ROLES, default="")
    description = table.optional("description", str) or ""
    symmetries = SYMMETRIES[table.choice("symmetries", SYMMETRIES, default="none")]
    gadget = Gadget(
        grid.rows, grid.columns, name, puzzle, tokens, (), role, description, symmetries
    )
    surroundings = table.choice("surroundings", SURROUNDINGS, default=SURROUNDINGS[0])
    gadget = replace(gadget, surroundings=surroundings, text=table.text.content)
    ports = table.table("ports")
    for port_name in ports.entries:
        with blaming(table.text.name, ports.line_of(port_name)):
            port = _parse_port(ports, port_name, gadget, kit)
            gadget = replace(gadget, ports=(*gadget.ports, port))
            count = prod(len(field.values) for field in kit.all_fields(gadget))
            refuse_above(_MOST_COMBINATIONS, count, "combinations of port values")
    return replace(gadget, claim=parse_claim(table, kit.all_fields(gadget)))


def _parse_grid(
    table: TomlTable, kit: AnyKit[Any], is_template: bool
) -> tuple[Grid, tuple[str, ...]]:
    def check(token: str) -> None:
        if token == UNKNOWN and not is_template:
            raise InputError("this is a template, with unknown cells; try 'gadget find'")
        if token != UNKNOWN and not kit.is_token(token):
            raise InputError(f"{quoted(token)} is not a cell; write {kit.legend}")

    return checked_rows(table, "grid", table.rows("grid"), check)


def checked_rows(
    table: TomlTable, key: str, rows: list[tuple[int, list[str]]], check: Callable[[str], None]
) -> tuple[Grid, tuple[str, ...]]:
    """The shape and the tokens of a block of cells. An error names its row's line."""
    if not rows:
        raise table.error(key, f"the {key} is empty")
    grid = Grid(len(rows), len(rows[0][1]))
    for line, tokens in rows:
        with blaming(table.text.name, line):
            refuse_above(MOST_CELLS, grid.size, "cells in a gadget")
            if len(tokens) != grid.columns:
                raise InputError(f"this row has {len(tokens)} cells, and the first {grid.columns}")
            for token in tokens:
                check(token)
    return grid, tuple(token for _, tokens in rows for token in tokens)


def token_board(puzzle: str, rows: Sequence[Sequence[str]]) -> Board:
    """A whole board, written as a gadget's grid is. A fault in it is a program's."""
    if not (rows and rows[0]) or any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("the rows must be equally long, and not empty")
    kit, tokens = kit_for(puzzle), tuple(token for row in rows for token in row)
    refuse_above(MAX_CELLS, len(tokens), "cells on the board")
    for token in dict.fromkeys(tokens):
        if token == UNKNOWN or not (isinstance(token, str) and kit.is_token(token)):
            raise ValueError(f"{token!r} is not a cell; write {kit.legend}")
    whole = Gadget(len(rows), len(rows[0]), puzzle, puzzle, tokens)
    return kit.board(whole, kit.cells(whole))


def _parse_port(ports: TomlTable, name: str, gadget: Gadget, kit: AnyKit[Any]) -> Port:
    if not (name.isascii() and name.isidentifier()):
        raise InputError(f"a port's name must be letters, digits and _, not {quoted(name)}")
    refuse_clashing_names([name])
    table = ports.table(name)
    table.allow_only(_PORT_KEYS)
    has_usual = len(kit.port_kinds) == 1 or kit._chooses_fillings
    kind = table.choice("kind", kit.port_kinds, default=kit.port_kinds[0] if has_usual else None)
    side, position = _parse_place(table, name, gadget)
    reach = table.optional("reach", int) or 0
    if reach and kind != "shared":
        raise InputError("only a shared port has a reach")
    port = Port(name, kind, side, position, table.choice("role", PORT_ROLES, default=""), reach)
    if not 0 <= reach < gadget.size or None in (gadget.cell_at(*p) for p in port.positions()):
        raise InputError("the port reaches beyond the grid")
    if gadget.tokens[gadget.cell_of(port)] == UNKNOWN and not kit._chooses_fillings:
        raise InputError(f"the cell of the port {name} must be known")
    for other in gadget.ports:
        if set(other.positions()) & set(port.positions()):
            raise InputError(f"the ports {other.name} and {name} have a cell in common")
    return port


def _parse_place(table: TomlTable, name: str, grid: Grid) -> tuple[Side, Position]:
    """A port is in the middle of the side that it is named after, unless it says otherwise."""
    names = [side.name.lower() for side in SIDES]
    stated = table.choice("side", names, default="")
    side = Side.__members__.get((stated or name).upper())
    match table.optional("cell", list):
        case None if side is not None:
            border = grid.border(side)
            return side, grid.position(border[len(border) // 2])
        case None:
            raise InputError(f"the port {name} needs cell = [ROW, COLUMN], or a side")
        case [int(row), int(column)]:
            cell = grid.cell_at(row - 1, column - 1)
            sides = [s for s in SIDES if cell in grid.border(s)]
            if side in sides or (len(sides) == 1 and not stated):
                return side if side in sides else sides[0], (row - 1, column - 1)
            if sides and not stated:
                raise InputError(f"the port {name} is in a corner, so it needs a side")
            raise InputError(f"the port {name} is not on the {stated.upper() or 'grid'} border")
    raise InputError("a port's cell must be [ROW, COLUMN], counted from 1")


def misfit(gadget: Gadget, puzzle: str, first: Gadget) -> str | None:
    if gadget.puzzle != puzzle:
        return f"this gadget is for {gadget.puzzle}, and its set is for {puzzle}"
    if not gadget.role:
        return "a tile of a set needs a role"
    if gadget.rows != gadget.columns or gadget.rows % 2 == 0 or gadget.rows < 3:
        return "a tile must be a square with an odd side of at least 3"
    if gadget.rows != first.rows:
        return f"this tile has a side of {gadget.rows}, and {first.name} of {first.rows}"
    for port in gadget.ports:
        if gadget.cell_of(port) != gadget.border(port.side)[gadget.rows // 2]:
            return f"the port {port.name} is not in the middle of its side"
    return None
