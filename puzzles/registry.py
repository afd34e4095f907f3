"""The list of puzzles. Each has a module of one name in every layer, imported when first used."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from gadgetry.puzzles.errors import InputError, quoted


class Genre(NamedTuple):
    name: str
    pzpr_name: str
    module: str

    def part(self, layer: str) -> ModuleType:
        return import_module(f"gadgetry.{layer}.{self.module}")


GENRES = (
    Genre("makaro", "makaro", "makaro"),
    Genre("dosun-fuwari", "dosufuwa", "dosun_fuwari"),
    Genre("herugolf", "herugolf", "herugolf"),
)
GAMES = (
    Genre("hanano", "", "games.hanano"),
    Genre("subway-shuffle", "", "games.subway_shuffle"),
    Genre("ncl", "", "games.ncl"),
)


def game_named(name: str) -> Genre:
    return next(genre for genre in GAMES if genre.name == name)


def genre_named(name: str) -> Genre:
    for genre in GENRES:
        if name.lower() in genre:
            return genre
    known = ", ".join(genre.name for genre in GENRES)
    raise InputError(
        f"the puzzle {quoted(name)} is not supported here; the pencil puzzles are {known}"
    )
