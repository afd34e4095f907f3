"""The comparison by brute force, and the test that a board reads back."""

from collections import Counter
from collections.abc import Callable, Collection
from contextlib import closing

from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.formats import parse_pencil, to_link, to_pzprv3
from gadgetry.encoders.pencil.encoding import Encoding
from gadgetry.solvers.comparison.difference import Differs
from gadgetry.solvers.enumeration import decoded_models
from gadgetry.support.errors import InputError
from gadgetry.support.files import Text

# It takes a board, and whether the encoding may be relaxed.
Encode = Callable[[Board, bool], Encoding]


def is_solution(board: Board, answer: Answer) -> bool:
    return next(board.faults(answer), None) is None


def compare_in_full(
    board: Board,
    solutions: Collection[tuple[int, ...]],
    encode: Encode,
    subject: str = "the encoding",
    *,
    may_be_more: bool = False,
) -> None:
    """The encoding must have each solution once, and nothing else. If the rules ``may_be_more``
    generous than the list, they judge what is not on it."""
    found: Counter[tuple[int, ...]] = Counter()
    with closing(decoded_models(encode(board, False))) as answers:
        for answer in answers:
            if tuple(answer) not in solutions and not (may_be_more and is_solution(board, answer)):
                raise Differs("too lax", board, answer, subject)
            found[tuple(answer)] += 1
    missed = [solution for solution in solutions if solution not in found]
    for kind, wrong in (("too strict", missed), ("twice", [x for x in found if found[x] > 1])):
        if wrong:
            raise Differs(kind, board, list(min(wrong)), subject)
    if solutions:
        compare_relaxed(board, list(min(solutions)), encode, subject)


def compare_relaxed(board: Board, solution: Answer, encode: Encode, subject: str) -> None:
    with closing(decoded_models(encode(board, True))) as answers:
        if next(answers, None) is None:
            raise Differs("relaxed", board, solution, subject)


def reads_back(board: Board, answer: Answer) -> bool:
    try:
        return parse_pencil(Text("its file", to_pzprv3(board, answer))) == (board, answer)
    except (LookupError, ValueError):  # the file has no way to write it
        return False


def compare_file(board: Board, answer: Answer) -> None:
    if not reads_back(board, answer):
        raise Differs("file", board, answer)


def compare_link(board: Board) -> None:
    try:
        link = to_link(board)
    except InputError:  # the puzzle has no links, or none for this board
        return
    try:
        is_same = parse_pencil(Text("its link", link))[0] == board
    except InputError:
        is_same = False
    if not is_same:
        raise Differs("link", board, board.blank_answer())
