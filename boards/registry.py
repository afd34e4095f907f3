"""The one list of puzzles and games. Built-in ones enter it just as plug-ins do.

Each layer has a subclass of ``Part`` for what it needs of a puzzle, and asks for it by that type.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from os import PathLike
from types import ModuleType
from typing import NamedTuple, Self

from gadgetry.support.errors import InputError, quoted


class Part:
    """``find`` gives a puzzle's part of this type, if it has one, and ``of`` insists on it."""

    @classmethod
    @cache
    def find(cls, puzzle: str) -> Self | None:
        return next((part for part in entry_named(puzzle).parts() if isinstance(part, cls)), None)

    @classmethod
    def of(cls, puzzle: str) -> Self:
        part = cls.find(puzzle)
        if part is None:
            raise LookupError(f"{puzzle} has no {cls.__name__}")
        return part


class Entry(NamedTuple):
    """``parts`` yields the cheapest first, so that none is imported before it is needed."""

    name: str
    parts: Callable[[], Iterable[Part]]
    pzpr_name: str = ""  # its name in links and files, if it is a pencil puzzle
    sets: str | PathLike[str] | None = None  # the folder of its sets, if not in the library
    plugin: ModuleType | None = None
    file: str = ""  # of a plug-in that is not installed
    link_name: str = ""  # if the links that it writes use its own name, and not pzpr_name
    # The puzzles of the papers. An installed plug-in cannot take their names, so solving one need
    # not wait for the search for plug-ins. Any other gives way, so a new one breaks no plug-in.
    is_reserved: bool = False

    @property
    def is_game(self) -> bool:
        return not self.pzpr_name


class LoadedPlugin(NamedTuple):
    """It may bring a puzzle, constructions, source problems, or several of these."""

    name: str
    module: ModuleType
    file: str = ""  # if it is not installed
    reload: Callable[[], object] | None = None  # loads it in a new process


ALL = "all"
_ENTRIES: list[Entry] = []
_PLUGINS: list[LoadedPlugin] = []
_PENDING: list[Callable[[], None]] = []


def register(entry: Entry) -> None:
    words = (entry.name, entry.pzpr_name or entry.name)
    kept = [other for other in _ENTRIES if not _displaces(entry, other)]
    taken = {ALL, *(word for other in kept for word in (other.name, other.pzpr_name))}
    for word in words:
        if word in taken or not re.fullmatch(r"[a-z][a-z0-9-]*", word):
            raise InputError(f"the name {quoted(word)} is taken, or not a lower-case word")
    if len(kept) < len(_ENTRIES):
        Part.find.cache_clear()
    _ENTRIES[:] = [*kept, entry]


def _displaces(entry: Entry, other: Entry) -> bool:
    if entry.plugin is None or other.plugin or other.is_game:
        return False
    if not other.is_reserved:
        return not {entry.name, entry.pzpr_name}.isdisjoint((other.name, other.pzpr_name))
    # An installed plug-in may never be looked for, so it could not take this place reliably.
    return entry.name == other.name and bool(entry.file)


def register_plugin(plugin: LoadedPlugin) -> None:
    _PLUGINS.append(plugin)


def loaded_plugins() -> list[LoadedPlugin]:
    """Those loaded so far."""
    return list(_PLUGINS)


def register_later(load: Callable[[], None]) -> None:
    """Looking for installed plug-ins takes longer than solving a small puzzle, so it waits."""
    _PENDING.append(cache(load))


def registered() -> list[Entry]:
    """Those entered so far: the pencil puzzles, and then the games."""
    return sorted(_ENTRIES, key=attrgetter("is_game"))


def entries() -> list[Entry]:
    for load in _PENDING:
        load()
    return registered()


def _find(name: str) -> Entry | None:
    def among(candidates: list[Entry]) -> Entry | None:
        return next((x for x in candidates if word in (x.name, x.pzpr_name or None)), None)

    word = name.lower()
    entry = among(_ENTRIES)
    if entry and (entry.is_reserved or entry.is_game or entry.plugin):
        return entry
    for load in _PENDING:
        load()
    return among(_ENTRIES)


def entry_named(name: str) -> Entry:
    if entry := _find(name):
        return entry
    known = ", ".join(entry.name for entry in entries())
    raise InputError(f"the puzzle {quoted(name)} is not supported; the puzzles are {known}")


def pencil_named(name: str) -> Entry:
    if (entry := _find(name)) and not entry.is_game:
        return entry
    known = ", ".join(entry.name for entry in entries() if not entry.is_game)
    cause = f"the puzzle {quoted(name)} is not supported here"
    raise InputError(f"{cause}; the pencil puzzles are {known}")


def game_named(name: str) -> Entry | None:
    return next((entry for entry in _ENTRIES if entry.is_game and entry.name == name), None)
