"""Finding and reading gadgets and sets, shipped or a user's own."""

import os
from functools import cache
from pathlib import Path

from gadgetry.boards.registry import entries, game_named
from gadgetry.gadgets import sets
from gadgetry.gadgets.kind import GadgetKind
from gadgetry.gadgets.sets import SET_FILE, GadgetSet, Subject, constructions_of, sets_folder
from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath, Text, read_text
from gadgetry.support.toml_files import TomlTable

_NEWEST_FORMAT = 2


def shipped_names() -> list[tuple[str, str]]:
    """Each puzzle with each of its constructions, the default first."""
    return [(entry.name, name) for entry in entries() for name in constructions_of(entry.name)]


def shipped_set(puzzle: str, construction: str | None = None) -> GadgetSet:
    chosen = construction or constructions_of(puzzle)[0]
    return _kept_set(sets_folder(puzzle) / chosen, f"{puzzle}/{chosen}")


@cache
def _kept_set(folder: Path, name: str) -> GadgetSet:
    """Kept by its folder, since a plug-in may take over the puzzle's name."""
    return load_set(folder, name)


def _kind_for(table: TomlTable) -> GadgetKind:
    entries()  # the game may be an installed plug-in's
    game = game_named(table.required("puzzle", str).strip().lower())
    return GadgetKind.of(game.name if game else sets.puzzle_of(table))


def load_set(given: StrPath, name: str | None = None) -> GadgetSet:
    folder = Path(given).parent if Path(given).name == SET_FILE else Path(given)
    table = TomlTable.parse(read_text(folder / SET_FILE), newest=_NEWEST_FORMAT)
    table.refuse_newer_than((kind := _kind_for(table)).newest_format)
    return kind.load_set(table, name or str(folder), folder)


def find_shipped(name: str) -> tuple[str, Path] | None:
    """The full name and the place. A puzzle's name alone stands for its first set."""
    puzzle, *rest = name.lower().rstrip("/").split("/")
    known = [construction for other, construction in shipped_names() if other == puzzle]
    if not known or len(rest) > 2:
        return None
    construction, *gadget = rest or known[:1]
    folder = sets_folder(puzzle) / construction
    path = folder / f"{gadget[0]}.toml" if gadget else folder
    full = "/".join([puzzle, construction, *gadget])
    return (full, path) if construction in known and path.exists() else None


def _locate(given: StrPath) -> tuple[str, Path]:
    name = os.fspath(given)
    if not os.path.lexists(name) and (found := find_shipped(name)):
        return found
    if name != "-" and "\n" not in name and not os.path.lexists(name):
        cause = "this is neither a file nor a shipped gadget; see 'gadgetry gadget list'"
        raise InputError(cause, source=name)
    return name, Path(given)


def gadget_source(given: StrPath) -> tuple[str, Text]:
    """A gadget's name and text."""
    name, path = _locate(given)
    if os.path.isdir(path):
        raise InputError("this is a set, and not one gadget", source=name)
    if os.path.lexists(path):
        return name, Text(name, read_text(path).content)
    return (text := read_text(name)).name, text


def find_subject(given: StrPath) -> Subject:
    name, path = _locate(given)
    if os.path.isdir(path) or path.name == SET_FILE:
        return load_set(path, None if os.path.lexists(given) else name)
    name, text = gadget_source(given)
    table = TomlTable.parse(text, newest=_NEWEST_FORMAT)
    folder = path.parent if os.path.lexists(path) else None
    kind = _kind_for(table)
    table.refuse_newer_than(kind.newest_format)
    return kind.parse_gadget(table, name, folder)
