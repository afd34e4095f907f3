"""Whatever a command prints as a solution, check reads back."""

import json
import random
from dataclasses import replace

import pytest
from conftest import ROOT

import gadgetry
from boards import MAKERS, random_board, scribbled
from gadgetry.boards.pencil.terminal import PLAIN_ASCII

GAMES = ["hanano", "subway-shuffle", "ncl"]


@pytest.mark.parametrize("name", [*MAKERS, *GAMES])
def test_all_that_solve_prints_and_saves(name, cli, tmp_path):
    given = gadgetry.example(name)
    saved = tmp_path / ("s.moves" if name in GAMES else "s.pzprv3")
    printed = cli("solve", given, "-o", saved, status=0).stdout
    result = gadgetry.solve(given)
    assert cli("check", given, "-", stdin=printed).returncode == 0
    forms = [
        printed,
        printed.translate(PLAIN_ASCII),
        printed.replace("\n", "\r\n"),
        printed.replace(" ", "\N{NO-BREAK SPACE}"),
        printed.replace("solvable", "\x1b[32m\x1b[1msolvable", 1),
        json.dumps(result.to_json()) + "\n",
        json.dumps(result.to_json(), indent=2),
        json.dumps(result.solution) + "\n",
        saved,
    ]
    for form in forms:
        checked = gadgetry.check(given, form)
        assert (checked.valid, checked.puzzle) == (True, result.solved)
    if name in MAKERS:
        for value in (result.to_json(), result.solution):
            assert gadgetry.check(json.dumps(value) + "\n").puzzle == result.solved
        with pytest.raises(gadgetry.InputError, match="check INPUT SOLUTION"):
            gadgetry.check(printed)


def test_numbered_lines_of_moves():
    level = gadgetry.example("subway-shuffle")
    assert gadgetry.check(level, "1. b d; a b; e f; d e; c d\n6. b c\n").valid
    assert not gadgetry.check(level, "1. b d; a b; e f; d e; c d\n").valid
    assert gadgetry.check(level, "1. b d; e f; a c\n").faults[0].move == 3
    with pytest.raises(gadgetry.InputError, match=r"<text>:2: expected a move .* 'd e f'"):
        gadgetry.check(level, "1. b d\n2. a b; d e f\n")


def test_names_that_look_like_numbers_and_separators(cli, tmp_path):
    path = ["1.", "a;", "b:", "c;", "2.", ";", "z"]
    edges = "".join(f"edge {path[i]} {path[i + 1]} red\n" for i in range(6))
    level = tmp_path / "odd.subway"
    level.write_text(f"subway-shuffle\n{edges}token 1. red\nspecial 1.\ntarget z\n")
    printed = cli("solve", level, "-o", "odd.moves", status=0).stdout
    assert gadgetry.check(level, printed).valid
    assert gadgetry.check(level, tmp_path / "odd.moves").valid


def test_a_level_that_is_solved_at_the_start(cli):
    level = "subway-shuffle\ntoken a red\nspecial a\ntarget a\n"
    assert gadgetry.check(level, cli("solve", "-", stdin=level, status=0).stdout).valid


@pytest.mark.slow
def test_the_flips_that_verify_prints(cli):
    graph = gadgetry.example("ncl")
    for options in ((), ("--json",)):
        printed = cli("verify", graph, "--to", "subway-shuffle", *options, status=0).stdout
        checked = gadgetry.check(graph, printed)
        assert checked.valid
        assert checked.puzzle.moves


def test_a_gadgets_trace(cli):
    gadget = gadgetry.example("broken-xnor")
    report = cli("gadget", "check", gadget, "--json", status=1)
    trace = report.lines[0]["counterexamples"][0]
    for printed in (report.stdout, cli("gadget", "check", gadget, status=1).stdout):
        checked = gadgetry.check(trace["level"], printed)
        assert list(checked.puzzle.moves) == trace["moves"] != []
        assert all(fault.move is None for fault in checked.faults)


@pytest.mark.parametrize("puzzle", MAKERS)
def test_printed_boards_keep_their_answers(puzzle):
    rng, solved = random.Random(4), 0
    for _ in range(300):
        board = random_board(puzzle, rng)
        blank = gadgetry.Puzzle(board, board.blank_answer())
        filled = gadgetry.solve(blank).solved
        solved += filled is not None
        if filled:
            bracketed = [board.place(cell) for cell in range(board.size) if rng.random() < 0.6]
            for text in (filled.text(bracketed), filled.text(bracketed).translate(PLAIN_ASCII)):
                assert gadgetry.check(blank, text).puzzle == filled
        spoilt = replace(blank, answer=scribbled(rng, board, (filled or blank).answer))
        assert gadgetry.check(blank, spoilt.text()).valid == gadgetry.check(spoilt).valid
    assert solved > 10


def test_wide_entries_and_a_second_solution(cli):
    for link in ("makaro/11/1/00-109o", "herugolf/17/1/0000-10wh", "herugolf/2/2/01hh1"):
        printed = cli("solve", link, "--unique", status=0).stdout
        assert gadgetry.check(link, printed).valid
    head, second = cli("solve", "makaro/2/1/0h", "--unique", status=0).stdout.split("A second")
    assert gadgetry.check("makaro/2/1/0h", f"{head}A second{second}").valid
    assert not gadgetry.check(
        "makaro/2/1/0h", f"{head}A second{second.replace('[1]', '[2]')}"
    ).valid


def test_a_plug_ins_printed_board(cli):
    folder = ROOT / "examples" / "akari"
    arguments = (folder / "puzzle.pzprv3", "--plugin", folder / "akari.py")
    printed = cli("solve", *arguments, status=0).stdout
    assert cli("check", *arguments, "-", stdin=printed).returncode == 0
    assert cli("check", *arguments, "-", stdin=printed.replace(" ○", " ·", 1)).returncode == 1


@pytest.mark.parametrize(
    ("name", "solution", "message"),
    [
        ("ncl", "x.ncl: unsolvable, by search\n", "holds no moves"),
        ("ncl", '{"verdict": "unknown", "solution": null}\n', "holds no solution"),
        ("ncl", '{"solution": ["a",\n', ":1: this is not valid JSON"),
        ("ncl", '{"solution": "pzprv3"}\n', "not a list of moves"),
        ("ncl", "x: equivalent\nThe graph is solvable\nRead back: a b ...\n", "only the first"),
        ("ncl", "a\0\0\n", "not a text file"),
        ("makaro", "a b\n", "a pencil puzzle has no moves"),
        ("makaro", "pzprv3\nmakaro\n1\n1\n1\n0\n.\n1\n", "another board"),
        ("makaro", "┌───┐\n" * 11, "not a picture of that board"),
    ],
)
def test_what_is_no_solution_is_refused(name, solution, message):
    with pytest.raises(gadgetry.InputError, match=message):
        gadgetry.check(gadgetry.example(name), solution)
