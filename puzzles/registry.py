"""The one list of puzzles and games. Built-in ones enter it just as plug-ins do.

Each layer has a subclass of ``Part`` for what it needs of a puzzle, and asks for it by that type.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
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
    reload: Callable[[], object] | None = None  # enters it in a new process

    @property
    def is_game(self) -> bool:
        return not self.pzpr_name


_ENTRIES: list[Entry] = []
_PENDING: list[Callable[[], None]] = []


def register(entry: Entry) -> None:
    taken = {"all", *(word for other in _ENTRIES for word in (other.name, other.pzpr_name))}
    for word in (entry.name, entry.pzpr_name or entry.name):
        if word in taken or not re.fullmatch(r"[a-z][a-z0-9-]*", word):
            raise InputError(f"the name {quoted(word)} is taken, or not a lower-case word")
    _ENTRIES.append(entry)


def register_later(load: Callable[[], None]) -> None:
    """Looking for installed plug-ins takes longer than solving a small puzzle, so it waits."""
    _PENDING.append(cache(load))


def registered() -> list[Entry]:
    """Those entered so far: the pencil puzzles, and then the games."""
    return sorted(_ENTRIES, key=lambda entry: entry.is_game)


def entries() -> list[Entry]:
    for load in _PENDING:
        load()
    return registered()


def _find(name: str) -> Entry | None:
    for candidates in (registered, entries):
        for entry in candidates():
            if name and name.lower() in (entry.name, entry.pzpr_name):
                return entry
    return None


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
