"""Moves as users write them and as the commands print them."""

import re
from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.json_solutions import is_json, json_solutions
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath, Text, read_text

_NUMBERED = re.compile(r"([0-9]{1,18})\.\s+(.*)")
# What a command prints first, or before a gadget's trace: "level.subway: solvable, 6 moves".
_HEADING = re.compile(r".*:\s\S")
_COMMENT = re.compile(r"(?:^|\s)//")  # but not the slashes of a path
_SOLVED_AT_THE_START = re.compile(r": solvable, 0 moves\b")
_ABOUT_A_GRAPH = "The graph is solvable"
_FLIPS = "Read back:"


def given_moves(game: Game[Any], given: StrPath | Sequence[str]) -> list[list[str]]:
    if not isinstance(given, str | PathLike):
        return move_lists(game, Text("<moves>", "\n".join(given)))
    text = read_text(given)
    if not is_json(text):
        return move_lists(game, text)
    lists = []
    with blaming(text.name):
        for solution in json_solutions(text):
            if isinstance(solution, str):
                raise InputError("this is the solution of a pencil puzzle, not a list of moves")
            lists.append(checked_moves(game, solution))
    return lists


def move_lists(game: Game[Any], text: Text) -> list[list[str]]:
    """The one list in a file of moves, or each list in what a command printed."""
    text.refuse_binary()
    first = _COMMENT.split(text.first_statement())[0]
    if _HEADING.match(first) and not _holds_moves(game, first.partition("//")[0]):
        return _in_printout(game, text)
    moves = []
    for number, line in text.statements("//"):
        try:
            moves += _on_line(game, line)
        except InputError as error:
            raise InputError(error.cause, number, text.name) from None
    return [moves]


def checked_moves(game: Game[Any], moves: Iterable[str]) -> list[str]:
    tidied = [" ".join(move.split()) for move in moves]
    for move in tidied:
        game.check_notation(move)
    return tidied


def _is_move(game: Game[Any], text: str) -> bool:
    try:
        game.check_notation(text)
    except InputError:
        return False
    return True


def _holds_moves(game: Game[Any], line: str) -> bool:
    try:
        _on_line(game, line)
    except InputError:
        return False
    return True


def _on_line(game: Game[Any], line: str) -> list[str]:
    """Moves as the game writes them, or a number and then moves with semicolons between them."""
    line = " ".join(line.split())
    listed = game.moves_in(line)
    if all(_is_move(game, move) for move in listed):
        return list(listed)
    numbered = _NUMBERED.fullmatch(line)
    moves: list[str] = []
    pending: list[str] = []
    for part in (numbered[2] if numbered else line).split("; "):
        # The first of a move's two names may itself end in a semicolon.
        pending.append(part)
        if _is_move(game, move := "; ".join(pending)):
            moves.append(move)
            pending.clear()
        elif len(pending) > 1:
            break
    if pending:
        game.check_notation(pending[0])
    return moves


def _in_printout(game: Game[Any], text: Text) -> list[list[str]]:
    """The verdicts, tables and pictures round the moves are passed over."""
    lists: list[list[str]] = []
    has_flips = _ABOUT_A_GRAPH in text.content
    for number, line in text.statements():
        with blaming(text.name, number):
            if numbered := _NUMBERED.fullmatch(line):
                if int(numbered[1]) == 1:
                    lists.append([])
                if not lists:
                    raise InputError("the first line of moves is missing")
                lists[-1] += _on_line(game, line)
            elif _SOLVED_AT_THE_START.search(line):
                lists.append([])
            elif line.startswith(_FLIPS) and has_flips and _is_move(game, line.split()[-1]):
                if line.endswith(" ..."):
                    raise InputError("only the first flips were printed; --json gives them all")
                lists.append(line.removeprefix(_FLIPS).split())
    if not lists:
        cause = "this holds no moves of the level; 'solve -o FILE.moves' and 'verify -o' save them"
        raise InputError(cause, source=text.name)
    return lists
