"""Reading the files of games' gadgets. docs/game-gadgets.md describes the format."""

import re
from pathlib import Path

from gadgetry.gadgets.games.gadget import GameGadget, Heading
from gadgetry.gadgets.games.hanano_gate import parse_gate
from gadgetry.gadgets.games.hanano_vertex import parse_vertex
from gadgetry.gadgets.games.hanano_wiring import parse_wiring
from gadgetry.gadgets.games.ncl_piece import parse_ncl_piece
from gadgetry.gadgets.games.subway_piece import parse_subway_piece
from gadgetry.gadgets.pencil.tile_set import SHIPPED, constructions_of
from gadgetry.puzzles.registry import GAMES
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text, read_text
from gadgetry.support.toml_files import TomlTable

_DEEPEST_PARTS = 4


def game_of(table: TomlTable) -> str | None:
    """The game that a gadget or set file is for, or None if it is for something else."""
    name = table.required("puzzle", str).strip().lower()
    return next((game.name for game in GAMES if game.name == name), None)


class GadgetFolder:
    """The gadgets of one folder, each read once. A part that is not there is a shipped one."""

    def __init__(self, folder: Path | None, name: str) -> None:
        self._folder, self._name = folder, name
        self._read: dict[Path, GameGadget] = {}
        self._depth = 0

    def load(self, file: Path) -> GameGadget:
        if file not in self._read:
            own = file.parent == self._folder
            prefix = self._name if own else file.parent.relative_to(SHIPPED).as_posix()
            self._read[file] = self.parse(read_text(file), f"{prefix}/{file.stem}")
        return self._read[file]

    def _find(self, puzzle: str, stem: str) -> GameGadget:
        folders = [self._folder, *(SHIPPED / puzzle / name for name in constructions_of(puzzle))]
        files = (folder / f"{stem}.toml" for folder in folders if folder)
        file = (
            next(filter(Path.is_file, files), None) if re.fullmatch(r"[\w-]{1,80}", stem) else None
        )
        if file is None:
            raise InputError(f"there is no gadget {quoted(stem)}, beside this one or shipped")
        if self._depth == _DEEPEST_PARTS:
            raise InputError(f"parts may be nested {_DEEPEST_PARTS} deep, and not in a circle")
        self._depth += 1
        try:
            return self.load(file)
        finally:
            self._depth -= 1

    def parse(self, text: Text, name: str) -> GameGadget:
        table = TomlTable.parse(text)
        puzzle = game_of(table)
        if puzzle is None:
            raise table.error("puzzle", "this gadget is not for a game")
        role = (table.optional("role", str) or "").strip().lower()
        description = table.optional("description", str) or ""
        heading = Heading(name=name, puzzle=puzzle, role=role, description=description)

        def find(stem: str) -> GameGadget:
            return self._find(puzzle, stem)

        if puzzle == "ncl":
            return parse_ncl_piece(table, heading)
        if puzzle == "subway-shuffle":
            return parse_subway_piece(table, heading, find)
        if "parts" in table.entries:
            return parse_wiring(table, heading, find)
        ports = table.table("ports")
        if any("band" in ports.table(port).entries for port in ports.entries):
            return parse_vertex(table, heading)
        return parse_gate(table, heading)
