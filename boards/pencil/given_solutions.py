"""Answers as users give them: in a pzprv3 file, in JSON, or as a command printed them."""

import re

from gadgetry.boards.json_solutions import is_json, json_solutions
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.formats import parse_pencil, starts_like_a_puzzle
from gadgetry.boards.pencil.terminal import PLAIN_ASCII, plain_entries
from gadgetry.support.errors import InputError
from gadgetry.support.files import Text

# The messages round a board have words, and a board has none.
_WORD = re.compile(r"[A-Za-z]{3}")
# A verdict, or the top of a printed board.
_PRINTOUT = re.compile(r": (solvable|invalid)\b|^[┌+][─-]")
GIVE_BOTH = "give both, as in 'gadgetry check INPUT SOLUTION'"


def is_printout(text: Text) -> bool:
    return bool(_PRINTOUT.search(text.first_statement()))


def solved_in_json(text: Text) -> list[tuple[Board, Answer]]:
    solved = []
    for solution in json_solutions(text):
        if not isinstance(solution, str):
            raise InputError(f"these moves need their level; {GIVE_BOTH}", source=text.name)
        solved.append(parse_pencil(Text(f"the solution in {text.name}", solution)))
    return solved


def given_answers(board: Board, text: Text) -> list[Answer]:
    if is_json(text):
        solved = solved_in_json(text)
    elif starts_like_a_puzzle(text) and not is_printout(text):
        solved = [parse_pencil(text)]
    else:
        return list(printed_answers(board, text))
    if any(other != board for other, _ in solved):
        raise InputError("this is a solution of another board", source=text.name)
    return [answer for _, answer in solved]


def printed_answers(board: Board, text: Text) -> list[Answer]:
    """An answer counts only if it would be printed just so, brackets aside."""
    text.refuse_binary()
    lines = [(number, line) for number, line in text.statements() if not _WORD.search(line)]
    height = len(_drawn(board, board.blank_answer()))
    if len(lines) < height:
        cause = "a pencil puzzle has no moves, and this is no printed board or pzprv3 file of it"
        raise InputError(cause, source=text.name)
    answers = []
    for top in range(0, len(lines), height):
        given = [re.sub(r"\s", " ", line) for _, line in lines[top : top + height]]
        answer = board.answer_in(given) if len(given) == height else None
        if answer is None or not _looks_like(given, _drawn(board, answer)):
            raise InputError("this is not a picture of that board", lines[top][0], text.name)
        answers.append(answer)
    return answers


def _drawn(board: Board, answer: Answer) -> list[str]:
    return [line for _, line in Text("", board.text(answer)).statements()]


def _looks_like(given: list[str], drawn: list[str]) -> bool:
    if all(map(str.isascii, given)):
        drawn = [line.translate(PLAIN_ASCII) for line in drawn]
    return all(map(_same_line, given, drawn))


def _same_line(given: str, drawn: str) -> bool:
    """A bracket stands in place of a space, or of a part of a line or a black cell."""
    pairs = zip(given, drawn, strict=False)
    if len(given) == len(drawn) and all(a in (b, "[", "]") for a, b in pairs):
        return True
    return plain_entries(given) == plain_entries(drawn)
