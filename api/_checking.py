"""Judging answers by the rules alone."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike

from gadgetry._level import Level
from gadgetry._puzzle import Fetched, Puzzle, PuzzleInput, fetch, load, name_of
from gadgetry.puzzles.fault import Fault
from gadgetry.puzzles.games.game import named_game
from gadgetry.puzzles.games.move_lists import checked_moves, move_lists
from gadgetry.puzzles.json_solutions import is_json, json_solutions
from gadgetry.puzzles.pencil.formats import parse_pencil, read_input, starts_like_a_puzzle
from gadgetry.puzzles.pencil.printed_boards import printed_answers
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath, Text, read_text

# A verdict, or the top of a printed board.
_PRINTOUT = re.compile(r": (solvable|invalid)\b|^[┌+][─-]")
_GIVE_BOTH = "give both, as in 'gadgetry check INPUT SOLUTION'"


@dataclass(frozen=True)
class CheckResult:
    """For a game, ``faults`` has the first illegal move, or else what is left unsolved."""

    input: str
    puzzle: Puzzle | Level
    faults: tuple[Fault, ...]

    @property
    def valid(self) -> bool:
        return not self.faults

    def to_json(self) -> dict[str, object]:
        faults = [asdict(fault) for fault in self.faults]
        return {
            "input": self.input,
            "puzzle": self.puzzle.kind,
            "valid": self.valid,
            "faults": faults,
        }


def check(puzzle: PuzzleInput, moves: StrPath | Sequence[str] | None = None) -> CheckResult:
    """Judge a filled-in puzzle, or a level with its moves: a list, a path or a file's text.

    ``moves`` may also be what a command printed as a solution, of a level or a pencil puzzle.
    If that holds several solutions, the result is that of the first invalid one.
    """
    fetched = fetch(puzzle)
    name = name_of(fetched)
    candidates: Sequence[Puzzle | Level]
    with blaming(name):
        if moves is None:
            candidates = _filled_in(fetched)
        elif isinstance(loaded := load(fetched), Level):
            candidates = [replace(loaded, moves=tuple(found)) for found in _moves(loaded, moves)]
        elif isinstance(moves, str | PathLike):
            candidates = _answered(loaded, read_input(moves))
        else:
            raise InputError("a pencil puzzle has no moves")
    results = [CheckResult(name, candidate, _faults(candidate)) for candidate in candidates]
    return next((result for result in results if not result.valid), results[0])


def _faults(candidate: Puzzle | Level) -> tuple[Fault, ...]:
    if isinstance(candidate, Puzzle):
        return tuple(candidate._board.faults(candidate._answer))
    fault = candidate._game.replay(candidate.moves)[1]
    return (fault,) if fault else ()


def _filled_in(fetched: Fetched) -> Sequence[Puzzle | Level]:
    if not isinstance(fetched, Text):
        return [fetched]
    if is_json(fetched):
        return _puzzles_in_json(fetched)
    if _PRINTOUT.search(fetched.first_statement()) and not named_game(fetched):
        raise InputError(f"a printed solution does not hold its puzzle; {_GIVE_BOTH}")
    loaded = load(fetched)
    if isinstance(loaded, Level):
        raise InputError("a level needs a list of moves to check")
    return [loaded]


def _puzzles_in_json(text: Text) -> list[Puzzle]:
    puzzles = []
    for solution in json_solutions(text):
        if not isinstance(solution, str):
            raise InputError(f"these moves need their level; {_GIVE_BOTH}", source=text.name)
        puzzles.append(Puzzle(*parse_pencil(Text(f"the solution in {text.name}", solution))))
    return puzzles


def _answered(puzzle: Puzzle, text: Text) -> list[Puzzle]:
    if is_json(text):
        solved = _puzzles_in_json(text)
    elif starts_like_a_puzzle(text) and not _PRINTOUT.search(text.first_statement()):
        solved = [Puzzle(*parse_pencil(text))]
    else:
        solved = [Puzzle(puzzle._board, found) for found in printed_answers(puzzle._board, text)]
    if any(each._board != puzzle._board for each in solved):
        raise InputError("this is a solution of another board", source=text.name)
    return solved


def _moves(level: Level, given: StrPath | Sequence[str]) -> list[list[str]]:
    if not isinstance(given, str | PathLike):
        return move_lists(level._game, Text("<moves>", "\n".join(given)))
    text = read_text(given)
    if not is_json(text):
        return move_lists(level._game, text)
    lists = []
    with blaming(text.name):
        for solution in json_solutions(text):
            if isinstance(solution, str):
                raise InputError("this is the solution of a pencil puzzle, not a list of moves")
            lists.append(checked_moves(level._game, solution))
    return lists
