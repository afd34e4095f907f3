"""Reading a puzzle or a level, whichever it is."""

from gadgetry.puzzles.games.game import parse_game
from gadgetry.puzzles.games.level import Level
from gadgetry.puzzles.instance import Instance
from gadgetry.puzzles.pencil.formats import parse_pencil, read_input
from gadgetry.puzzles.pencil.puzzle import Puzzle
from gadgetry.support.files import StrPath, Text

Fetched = Text | Puzzle | Level
PuzzleInput = StrPath | Fetched


def fetch(given: PuzzleInput) -> Fetched:
    """Read an input, but leave the parsing for later."""
    return given if isinstance(given, Instance) else read_input(given)


def name_of(fetched: Fetched) -> str:
    return fetched.name if isinstance(fetched, Text) else fetched._name()


def load(puzzle: PuzzleInput) -> Puzzle | Level:
    """Read a puzz.link URL, a path, ``-`` for standard input, or a file's text."""
    fetched = fetch(puzzle)
    if not isinstance(fetched, Text):
        return fetched
    game = parse_game(fetched)
    return Level(game, name=fetched.name) if game else Puzzle(*parse_pencil(fetched))
