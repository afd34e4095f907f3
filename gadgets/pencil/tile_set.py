"""A tile set: a folder with a set.toml and the gadget files of one construction."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.gadget_file import parse_gadget, puzzle_of
from gadgetry.gadgets.pencil.kit import Kit, kit_for
from gadgetry.gadgets.pencil.terminator import Terminator
from gadgetry.puzzles.grid import Side
from gadgetry.puzzles.registry import PLUGINS
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import StrPath, read_text
from gadgetry.support.toml_files import TomlTable

SHIPPED = Path(__file__).parent.parent / "library"
SET_FILE = "set.toml"

# What a grid point needs: a role, and the role of the port on each side that has one.
Need = tuple[str, frozenset[tuple[Side, str]]]


def need(role: str, ports: Mapping[Side, str]) -> Need:
    return role, frozenset(ports.items())


def describe(wanted: Need) -> str:
    ports = ", ".join(f"{side.name} {role}" for side, role in sorted(wanted[1]))
    return f"{wanted[0]} with ports {ports}" if ports else wanted[0]


@dataclass(frozen=True, eq=False)
class TileSet:
    name: str
    puzzle: str
    description: str
    gadgets: tuple[Gadget, ...]
    terminator: Terminator | None = None

    source: ClassVar[str] = "formula"

    @property
    def kit(self) -> Kit[Any]:
        return kit_for(self.puzzle)

    @property
    def construction(self) -> str:
        return self.name.removeprefix(f"{self.puzzle}/")

    @property
    def size(self) -> int:
        return self.gadgets[0].rows

    @cached_property
    def overlap(self) -> int:
        """Every tile has this many rows in common with a neighbour, even one with no port."""
        return max((gadget.overlap for gadget in self.gadgets), default=0)

    @property
    def pitch(self) -> int:
        return self.size - self.overlap

    @property
    def has_crossover(self) -> bool:
        return any(gadget.role == "crossover" for gadget in self.gadgets)

    @cached_property
    def tiles(self) -> list[Gadget]:
        """Every gadget in every orientation that it allows."""
        return [tile for gadget in self.gadgets for tile in self.kit.orientations(gadget)]

    def find(self, wanted: Need) -> Gadget | None:
        """A port with no role fits any."""
        role, ports = wanted[0], dict(wanted[1])
        for tile in self.tiles:
            fits = all(p.side in ports and p.role in ("", ports[p.side]) for p in tile.ports)
            if tile.role == role and len(tile.ports) == len(ports) and fits:
                return tile
        return None

    def tile_for(self, wanted: Need) -> Gadget:
        tile = self.find(wanted)
        if tile is None:
            raise InputError(f"the set has no {describe(wanted)}", source=self.name)
        return tile


def set_folder(given: StrPath) -> Path:
    path = Path(given)
    return path.parent if path.name == SET_FILE else path


def gadget_files(folder: Path) -> list[Path]:
    files = sorted(f for f in folder.glob("*.toml") if f.name != SET_FILE and f.name[0] != ".")
    if not files:
        raise InputError("there are no gadget files beside it", source=str(folder / SET_FILE))
    return files


def load_tile_set(folder: StrPath, name: str | None = None) -> TileSet:
    path = set_folder(folder)
    table = TomlTable.parse(read_text(path / SET_FILE))
    table.allow_only(("format", "puzzle", "description", "terminator"))
    puzzle = puzzle_of(table)
    name = name or str(path)
    files = gadget_files(path)
    gadgets = tuple(parse_gadget(read_text(file), f"{name}/{file.stem}") for file in files)
    for file, gadget in zip(files, gadgets, strict=True):
        if cause := misfit(gadget, puzzle, gadgets[0]):
            raise InputError(cause, source=str(file))
    terminator = Terminator.parse(table, puzzle) if "terminator" in table.entries else None
    return TileSet(name, puzzle, table.optional("description", str) or "", gadgets, terminator)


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


def sets_folder(puzzle: str) -> Path:
    """Where a puzzle's own sets lie, each in a folder."""
    plugin = next((genre.plugin for genre in PLUGINS if genre.name == puzzle), None)
    return Path(getattr(plugin, "GADGETS", SHIPPED / puzzle))


def constructions_of(puzzle: str) -> list[str]:
    """The names of a puzzle's own sets, the default first."""
    order = sets_folder(puzzle) / "constructions.txt"
    if order.is_file():
        return read_text(order).content.split()
    return sorted(file.parent.name for file in order.parent.glob(f"*/{SET_FILE}"))


@cache
def shipped_set(puzzle: str, construction: str | None = None) -> TileSet:
    known = constructions_of(puzzle)
    chosen = (construction or known[0]).lower()
    if chosen not in known:
        raise InputError(
            f"{puzzle} has no construction {quoted(chosen)}; it has {', '.join(known)}"
        )
    return load_tile_set(sets_folder(puzzle) / chosen, f"{puzzle}/{chosen}")
