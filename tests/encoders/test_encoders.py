import random
from itertools import permutations, product
from unittest import mock

import pytest
import z3
from circuits import aiger_is_satisfiable
from hypothesis import given, settings, strategies as st
from pysat.formula import CNF
from pysat.solvers import Solver

import gadgetry
from boards import MAKERS, boards, brute_force, is_solution, random_board
from gadgetry.boards.pencil.herugolf import Herugolf
from gadgetry.encoders.cnf import Cnf
from gadgetry.encoders.pencil import herugolf, herugolf_strokes
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.encoders.pencil.makaro import filler_rooms, meets_filler_lemma
from gadgetry.encoders.pencil.matching import match_all
from gadgetry.solvers.pencil import decide, solutions


@pytest.mark.parametrize("puzzle", MAKERS)
@settings(max_examples=400)
@given(data=st.data())
def test_solutions_equal_brute_force(puzzle, data):
    board = data.draw(boards(puzzle))
    expected = brute_force(board)
    assert sorted(map(tuple, solutions(board))) == expected
    assert (decide(board) is not None) == bool(expected)


@pytest.mark.parametrize("puzzle", MAKERS)
def test_the_random_boards_cover_the_cases(puzzle):
    rng = random.Random(3)
    made = [random_board(puzzle, rng) for _ in range(400)]
    assert {min(len(brute_force(board)), 2) for board in made} == {0, 1, 2}
    assert {(1, 1), (1, 3), (3, 1), (3, 4)} <= {(board.rows, board.columns) for board in made}


@pytest.mark.parametrize("size", range(15))
def test_at_most_one(size):
    cnf = Cnf()
    variables = [cnf.variable(("x",)) for _ in range(size)]
    cnf.at_most_one(variables)
    with Solver(name="minisat22", bootstrap_with=cnf.clauses) as solver:
        assert all(
            solver.solve([v if v == one else -v for v in variables]) for one in [0, *variables]
        )
        assert not any(solver.solve(pair) for pair in permutations(variables, 2))


@given(st.lists(st.lists(st.integers(0, 5), max_size=3), max_size=6))
def test_matching_equals_brute_force(options):
    choice = match_all(dict(enumerate(options)))
    assert (choice is not None) == any(len(set(c)) == len(c) for c in product(*options))
    if choice is not None:
        assert len(set(choice.values())) == len(options)
        assert all(choice[key] in allowed for key, allowed in enumerate(options))


@pytest.mark.parametrize("size", range(1, 5))
def test_the_filler_lemma_is_exact_on_small_rooms(size):
    numbers = range(1, size + 1)
    for foreign in product(range(3), repeat=size):
        surroundings = product(*(permutations(numbers, min(count, size)) for count in foreign))
        always = all(
            any(
                all(n not in b for n, b in zip(p, barred, strict=True))
                for p in permutations(numbers)
            )
            for barred in surroundings
        )
        assert meets_filler_lemma(foreign) == always


def test_filler_is_left_out_and_filled_in():
    board = gadgetry.reduce(gadgetry.example("paper"), "makaro")._made.board
    assert len(filler_rooms(board)) > 100
    assert encode_board(board, relaxed=True).cnf.variables * 20 < encode_board(board).cnf.variables
    assert is_solution(board, decide(board))


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_leaving_out_dense_patches_never_changes_a_verdict(rng):
    """Chequered boards with a few cells changed, where even one ball counts as a patch."""
    rows, columns = rng.randint(2, 5), rng.randint(2, 5)
    tokens = ["1h"[sum(divmod(cell, columns)) % 2] for cell in range(rows * columns)]
    for _ in range(rng.randint(0, 4)):
        tokens[rng.randrange(len(tokens))] = rng.choice(["", "", "2", "h"])
    board = Herugolf.from_tokens(Herugolf(rows, columns, {}, frozenset()), tokens)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(herugolf, "_SMALLEST_PATCH", 1)
        assert (decide(board) is None) == (next(solutions(board), None) is None)


def test_a_large_ball_does_not_list_its_routes():
    board = Herugolf(60, 60, {1830: 25}, frozenset({0}))
    assert encode_board(board).cnf.variables < 4 * 25 * board.size


def test_an_encoding_past_the_limit_is_refused():
    one_room = "makaro/100/100/" + "0" * 3960 + "z" * 500
    assert gadgetry.solve(one_room).verdict == "solvable"
    with pytest.raises(gadgetry.InputError, match="100,000,000 variables in the encoding"):
        gadgetry.solve(one_room, unique=True)


@pytest.mark.parametrize(
    ("puzzle", "solvable"),
    [
        *((gadgetry.example(name), True) for name in MAKERS),
        ("herugolf/1/1/0i", True),
        ("herugolf/3/1/01ih", False),
        ("makaro/2/1/gh", False),
    ],
)
def test_other_tools_reach_the_same_verdict_on_exported_files(puzzle, solvable, tmp_path):
    for ending in ("cnf", "smt2", "aag", "aig"):
        gadgetry.encode(puzzle, tmp_path / f"p.{ending}")
    with Solver(
        name="minisat22", bootstrap_with=CNF(from_file=tmp_path / "p.cnf").clauses
    ) as solver:
        assert solver.solve() == solvable
    smt = z3.Solver()
    smt.from_file(str(tmp_path / "p.smt2"))
    assert (smt.check() == z3.sat) == solvable
    assert aiger_is_satisfiable((tmp_path / "p.aag").read_bytes()) == solvable
    assert aiger_is_satisfiable((tmp_path / "p.aig").read_bytes()) == solvable


def test_variables_are_labelled(tmp_path):
    gadgetry.encode("herugolf/3/1/02ih", tmp_path / "p.cnf")
    assert (tmp_path / "p.cnf").read_text().startswith("c 1 r1c1 hits 2 cells E\np cnf 1 ")


@given(boards("herugolf"), st.booleans())
def test_strokes_are_found_alike_on_small_and_large_boards(board, useful):
    found = list(herugolf_strokes.strokes_of(board, (), useful=useful))
    with mock.patch.object(herugolf_strokes, "_SMALL_BOARD", 0):
        assert list(herugolf_strokes.strokes_of(board, (), useful=useful)) == found


def test_long_strokes_are_refused_only_where_they_overlap_too_much():
    def lone_ball(rows, columns, ball, hole):
        board = Herugolf(rows, columns, {0: ball}, frozenset({hole}))
        return gadgetry.Puzzle(board, board.blank_answer())

    with pytest.raises(gadgetry.InputError, match=r"long strokes .* overlap .* is 2,000,000"):
        gadgetry.solve(lone_ball(100, 100, 50, 9998))
    assert gadgetry.solve(lone_ball(40, 40, 20, 1598)).verdict == "solvable"
    assert gadgetry.solve(lone_ball(1, 3001, 3000, 3000)).verdict == "solvable"
