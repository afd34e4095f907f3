"""The kinds of file that a puzzle can be saved as."""

from collections.abc import Collection

from gadgetry._level import level_endings
from gadgetry._puzzle import WRITERS
from gadgetry.puzzles.registry import GAMES


def endings_of(puzzle: str) -> Collection[str]:
    return level_endings(puzzle) if any(game.name == puzzle for game in GAMES) else WRITERS
