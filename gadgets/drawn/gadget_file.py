"""Reading gadget files of format 2. docs/drawn-gadgets.md describes it."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from gadgetry.boards.grid import Grid, Position
from gadgetry.gadgets.drawn import claim
from gadgetry.gadgets.drawn.gadget import EVERY, SURROUNDINGS, DrawnGadget, DrawnPort
from gadgetry.gadgets.drawn.grids import Cells, read_cells
from gadgetry.gadgets.drawn.ports import with_ports
from gadgetry.gadgets.pencil.kit import kit_for
from gadgetry.gadgets.pencil.model_kit import ModelKit
from gadgetry.gadgets.sets import puzzle_of
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text, read_text
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

FORMAT = 2
OWN_FILE = ""
_KEYS = ("format", "puzzle", "description", "surroundings", "grid", "map", "parts", "ports")
_DEEPEST = 6
_LARGEST_AREA = 40_000


def parse_drawn(table: TomlTable, name: str, read_file: Callable[[str], Text]) -> DrawnGadget:
    """``read_file`` gives a part's file, by its path from the gadget's own folder."""
    files = {OWN_FILE: table.text.content}

    def read_and_keep(path: str) -> Text:
        files[path] = (text := read_file(path)).content
        return text

    gadget = _drawing(table, name, cache(read_and_keep), depth=0)
    surroundings = table.choice("surroundings", SURROUNDINGS, default=EVERY)
    claimed = claim.read_claim(table, gadget.ports)
    return replace(gadget, claim=claimed, surroundings=surroundings, files=files)


def file_in(folder: Path, path: str) -> Text:
    if not (folder / path).is_file():
        raise InputError(f"there is no gadget file {quoted(path)} beside this one")
    return read_text(folder / path)


def _drawing(
    table: TomlTable, name: str, read_file: Callable[[str], Text], depth: int
) -> DrawnGadget:
    """The cells and the ports, which are all that a part brings."""
    puzzle = puzzle_of(table)
    if not isinstance(kit := kit_for(puzzle), ModelKit):
        cause = (
            f"a gadget of format {FORMAT} needs a model, and the {puzzle} plug-in has its own kit"
        )
        raise table.error("puzzle", cause)
    table.allow_only((*_KEYS, *claim.KEYS))

    @cache
    def read_part(file: str) -> DrawnGadget:
        if depth == _DEEPEST:
            raise InputError(f"parts go more than {_DEEPEST} deep; does a gadget contain itself?")
        path = posixpath.join(posixpath.dirname(name) if depth else "", file)
        inner = TomlTable.parse(read_file(path), newest=FORMAT)
        if inner.entries["format"] != FORMAT or puzzle_of(inner) != puzzle:
            raise InputError(f"a part must be a gadget of {puzzle} in format {FORMAT}")
        return _drawing(inner, path, read_file, depth + 1)

    grid = Grid(0, 0)
    cells: Cells = {}
    mapped: dict[str, list[Position]] = {}
    of_parts: dict[str, DrawnPort] = {}
    if "grid" in table.entries or "map" in table.entries or not table.entries.get("parts"):
        grid, cells, mapped = read_cells(table, puzzle, kit)
    if table.entries.get("parts"):
        from gadgetry.gadgets.drawn import parts  # it loads networkx, which is slow to start

        cells, of_parts = parts.assembled(table, cells, read_part)
        grid = parts.grid_round(cells, grid)
        with table.blaming("parts"):
            refuse_above(_LARGEST_AREA, grid.size, "cells in the rectangle round the parts")
    description = table.optional("description", str) or ""
    gadget = DrawnGadget(name, puzzle, grid, cells, description=description)
    return with_ports(gadget, table.table("ports"), mapped, of_parts)
