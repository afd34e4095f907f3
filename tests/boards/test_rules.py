import random

import pytest

import gadgetry
from boards import MAKERS, candidates, is_solution, random_board, scribbled
from gadgetry.boards.pencil.formats import to_pzprv3


def faults(genre, rows, columns, *lines):
    text = "\n".join(["pzprv3", genre, str(rows), str(columns), *lines, ""])
    return [(fault.rule, fault.cell) for fault in gadgetry.check(text).faults]


@pytest.mark.parametrize(
    ("rooms", "clues", "answer", "expected"),
    [
        ("0 0 1 1", ". . . .", "1 2 1 2", []),
        ("0 0 1 1", ". . . .", "1 2 . 1", [("empty-cell", (1, 3))]),
        ("0 0 1 1", ". . . .", "1 3 1 2", [("room-range", (1, 2))]),
        ("0 0 1 1", ". . . .", "2 2 1 2", [("room-repeat", (1, 2))]),
        ("0 0 1 1", ". . . .", "1 2 2 1", [("equal-neighbours", (1, 2))]),
        ("0 . 1 1", ". r . .", "1 . 2 1", []),
        ("0 . 1 1", ". l . .", "1 . 2 1", [("arrow", (1, 2))]),
        ("0 . 1 1", ". r . .", "1 . 1 2", [("arrow", (1, 2))]),  # a tie is not the largest
        ("0 . 1 1", ". t . .", "1 . 2 1", [("arrow", (1, 2))]),
        ("0 . 1 1", ". # . .", "1 . 1 2", []),
        ("0 0 1 1", "1 . . .", ". 2 1 +[1,2,,]", [("empty-cell", (1, 4))]),
    ],
)
def test_makaro(rooms, clues, answer, expected):
    assert faults("makaro", 1, 4, "2", rooms, clues, answer) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("1 + 2 .", []),
        (". 1 2 .", [("balloon-loose", (2, 1))]),
        ("1 2 . .", [("iron-loose", (2, 1))]),
        ("1 1 2 .", [("balloon-extra", (2, 1))]),
        ("1 2 2 .", [("iron-extra", (3, 1))]),
        (". . . .", [("balloon-missing", (1, 1)), ("iron-missing", (1, 1))]),
        ("1 . 2 2", [("black-cell", (4, 1))]),
    ],
)
def test_dosun_fuwari(answer, expected):
    assert faults("dosufuwa", 4, 1, "1", "0", "0", "0", "#", *answer.split()) == expected


@pytest.mark.parametrize(
    ("board", "line", "expected"),
    [
        ("2 . . H .", "1 1 1 -1", []),
        ("2 i H . .", "1 1 0 0", []),
        ("2 . i H .", "1 1 1 0", [("water", (1, 3))]),
        ("2 H . . .", "1 0 0 0", [("early-stop", (1, 2))]),
        ("2 . . . H", "1 1 1 1", [("too-far", (1, 5))]),
        ("2 . H H .", "1 1 1 0", [("through-hole", (1, 3))]),
        ("2 1 H . .", "1 1 0 0", [("through-ball", (1, 2))]),
        ("1 . H . .", "1 0 0 0", [("no-hole", (1, 1)), ("empty-hole", (1, 3))]),
        ("1 H . . .", "1 0 0 1", [("stray-line", (1, 4)), ("stray-line", (1, 5))]),
    ],
)
def test_herugolf_in_a_row(board, line, expected):
    assert faults("herugolf", 1, 5, board, line) == expected


def test_herugolf_turns_and_branches():
    assert faults("herugolf", 2, 2, "2 .", ". H", "1", "0", "0 1") == [("early-turn", (1, 2))]
    assert faults("herugolf", 2, 3, "2 . H", ". . .", "1 1", "0 0", "0 1 0") == [
        ("crossing", (1, 2))
    ]


@pytest.mark.parametrize("puzzle", MAKERS)
def test_pzpr_judges_right_and_wrong_answers_alike(puzzle, pzpr):
    rng = random.Random(1)
    cases = []
    while len(cases) < 600:
        board = random_board(puzzle, rng)
        answers = list(candidates(board))
        answers.sort(key=lambda answer: not is_solution(board, answer))
        # pzpr lets a number exceed its room, and wants at least one line.
        givens = getattr(board, "givens", {})
        if answers and not givens and getattr(board, "balls", True):
            variants = [answers[0], rng.choice(answers), scribbled(rng, board, answers[0])]
            cases += [(to_pzprv3(board, answer), is_solution(board, answer)) for answer in variants]
    reports = pzpr([text for text, _ in cases])
    assert 50 < sum(valid for _, valid in cases) < 550
    for (text, valid), report in zip(cases, reports, strict=True):
        assert report["complete"] == valid, text
