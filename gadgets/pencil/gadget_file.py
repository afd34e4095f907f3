"""Reading a pencil gadget's file. docs/gadgets.md describes it.

Format 1 is the part of format 2 that draws a rectangle with ports on its sides.
"""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gadgetry.boards.grid import SYMMETRIES, Grid, Position, moved
from gadgetry.encoders.pencil.model_encoding import Modelled
from gadgetry.gadgets.pencil import claim_file, parts
from gadgetry.gadgets.pencil.gadget import PASSIVE, SURROUNDINGS, Gadget, Port
from gadgetry.gadgets.pencil.grids import Cells, board_class_of, read_cells
from gadgetry.gadgets.pencil.port_file import with_ports
from gadgetry.gadgets.sets import puzzle_of
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text, read_text
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

FORMAT = 2
OWN_FILE = ""
ROLES = (
    *("blank", "wire", "crossover", "variable", "clause", "join"),
    *("split", "not", "and", "or", "nand", "nor", "xor", "one-in-three"),
    *("bend", "shift"),  # in a drawn set
    *("reservoir", "metacell"),
)
_FIRST_KEYS = ("format", "puzzle", "description", "role", "symmetries", "surroundings", "grid")
_KEYS = {
    1: (*_FIRST_KEYS, "ports", "claim", "table"),
    2: (*_FIRST_KEYS, "map", "margin", "filler", "parts", "ports", *claim_file.KEYS),
}
_DEEPEST = 6
_LARGEST_AREA = 160_000

ReadFile = Callable[[str], Text]


def no_files(path: str) -> Text:
    raise InputError(f"there is no gadget file {quoted(path)} beside this one")


def file_in(folder: Path, path: str) -> Text:
    return read_text(folder / path) if (folder / path).is_file() else no_files(path)


def parse_gadget(
    table: TomlTable, name: str, read_file: ReadFile = no_files, *, is_template: bool = False
) -> Gadget:
    """``read_file`` gives a part's file, by its path from the gadget's own folder."""
    reader = _Reader(read_file, is_template)
    gadget = reader.drawing(table, name, path=OWN_FILE)
    # "every" is how stored files name the default.
    surroundings = table.choice("surroundings", (*SURROUNDINGS, "every"), default=PASSIVE)
    return replace(
        gadget,
        claim=claim_file.read_claim(table, gadget),
        surroundings=surroundings if surroundings in SURROUNDINGS else PASSIVE,
        description=table.optional("description", str) or "",
        role=table.choice("role", ROLES, default=""),
        symmetries=SYMMETRIES[table.choice("symmetries", SYMMETRIES, default="none")],
        has_empty_filler=table.choice("filler", ("any", "empty"), default="any") == "empty",
        files={OWN_FILE: table.text.content, **reader.files},
    )


class _Reader:
    """It reads each part once, however many gadgets are built from it."""

    def __init__(self, read_file: ReadFile, is_template: bool) -> None:
        self._read_file, self._is_template = read_file, is_template
        self.files: dict[str, str] = {}
        self._parts: dict[str, Gadget] = {}
        self._depth = 0

    def _part(self, puzzle: str, path: str) -> Gadget:
        if (key := posixpath.normpath(path)) not in self._parts:
            if self._depth == _DEEPEST:
                raise InputError(
                    f"parts go more than {_DEEPEST} deep; does a gadget contain itself?"
                )
            self.files[path] = (text := self._read_file(path)).content
            if puzzle_of(table := TomlTable.parse(text, newest=FORMAT)) != puzzle:
                raise InputError(f"a part must be a gadget of {puzzle}")
            self._depth += 1
            self._parts[key] = self.drawing(table, path, path)
            self._depth -= 1
        return self._parts[key]

    def drawing(self, table: TomlTable, name: str, path: str) -> Gadget:
        """Read the cells and the ports, which are all that a part brings."""
        puzzle, version = puzzle_of(table), table.required("format", int)
        with table.blaming("puzzle"):
            board_class_of(puzzle)
            if Modelled.find(puzzle) is None:
                raise InputError(f"{puzzle} has no gadgets, as its plug-in has no MODEL")
        table.allow_only(_KEYS[version])
        grid, margin = Grid(0, 0), table.optional("margin", int) or 0
        cells: Cells = {}
        mapped: dict[str, list[Position]] = {}
        of_parts: dict[str, Port] = {}
        if "grid" in table.entries or "map" in table.entries or not table.entries.get("parts"):
            grid, cells, mapped = read_cells(table, puzzle, is_template=self._is_template)
        if margin < 0 or (margin and 2 * margin >= min(grid.rows, grid.columns)):
            raise table.error("margin", "a margin is 0 or more, and must leave some of the grid")
        grid = Grid(grid.rows - 2 * margin, grid.columns - 2 * margin)
        cells = {moved(position, (-margin, -margin)): cell for position, cell in cells.items()}
        gadget = Gadget(name, puzzle, grid, {}, margin=margin).with_cells(cells)
        if table.entries.get("parts"):

            def read_part(file: str) -> Gadget:
                return self._part(puzzle, posixpath.join(posixpath.dirname(path), file))

            cells, of_parts = parts.assembled(table, gadget, read_part)
            around = parts.grid_round(cells, grid)
            with table.blaming("parts"):
                refuse_above(_LARGEST_AREA, around.size, "cells in the rectangle round the parts")
            gadget = replace(gadget, grid=grid if margin else around, cells=cells)
        ports = table.table("ports")
        return with_ports(gadget, ports, mapped, of_parts, is_first_format=version == 1)
