"""The list of puzzles.

A built-in one has a module of one name in every layer, imported when first used. A plug-in is one
module that stands for them all.
"""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from gadgetry.support.errors import InputError, quoted


class Genre(NamedTuple):
    name: str
    pzpr_name: str
    module: str
    plugin: ModuleType | None = None

    def part(self, layer: str) -> ModuleType:
        return self.plugin or import_module(f"gadgetry.{layer}.{self.module}")


BUILT_IN_GENRES = (
    Genre("makaro", "makaro", "pencil.makaro"),
    Genre("dosun-fuwari", "dosufuwa", "pencil.dosun_fuwari"),
    Genre("herugolf", "herugolf", "pencil.herugolf"),
)
GAMES = (
    Genre("hanano", "", "games.hanano"),
    Genre("subway-shuffle", "", "games.subway_shuffle"),
    Genre("ncl", "", "games.ncl"),
)
PLUGINS: list[Genre] = []


@cache
def _load_installed_plugins() -> None:
    from gadgetry.puzzles.plugins import load_entry_points

    load_entry_points()


def genres() -> list[Genre]:
    """The pencil puzzles."""
    _load_installed_plugins()
    return [*BUILT_IN_GENRES, *PLUGINS]


def game_named(name: str) -> Genre:
    return next(genre for genre in GAMES if genre.name == name)


def genre_named(name: str) -> Genre:
    # Looking for installed plug-ins takes longer than solving a small puzzle.
    for candidates in (lambda: BUILT_IN_GENRES, genres):
        for genre in candidates():
            if name.lower() in (genre.name, genre.pzpr_name):
                return genre
    known = ", ".join(genre.name for genre in genres())
    raise InputError(
        f"the puzzle {quoted(name)} is not supported here; the pencil puzzles are {known}"
    )
