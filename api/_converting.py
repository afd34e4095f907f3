"""Writing a puzzle or level in another format."""

from gadgetry.boards.games.level import Level
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.reading import PuzzleInput, load
from gadgetry.support.files import StrPath
from gadgetry.support.writing import check_writable


def convert(puzzle: PuzzleInput, output: StrPath) -> Puzzle | Level:
    """Write a puzzle or level in the format that the output's ending names, and return it."""
    check_writable(output)
    loaded = load(puzzle)
    loaded.save(output)
    return loaded
