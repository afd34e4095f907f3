"""Tables in the place of repeated windows lose no solution, and admit no other."""

from itertools import product
from random import Random

import pytest
from hypothesis import given, settings, strategies as st

import gadgetry
from boards import brute_force, is_solution, random_rooms
from gadgetry.boards.grid import SIDES, Grid
from gadgetry.boards.pencil.makaro import Makaro
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.encoders.options import EncodingOptions
from gadgetry.encoders.pencil import makaro, makaro_windows
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.encoders.pencil.model_encoding import encoding_of
from gadgetry.encoders.tables import clauses_allowing
from gadgetry.genres.makaro.model import MODEL
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.pencil import decide, solutions
from gadgetry.solvers.tabulation import tabulate

TABLED = EncodingOptions(tabulate=tabulate)


@pytest.fixture
def always(monkeypatch):
    monkeypatch.setattr(makaro, "_FEW_ROOMS", 0)
    monkeypatch.setattr(makaro_windows, "_LEAST_COPIES", 1)
    monkeypatch.setattr(makaro_windows, "_ROWS_FOR_A_COPY", 2**10)


def rich_in_dominoes(rng, grid):
    arrows = {c: rng.choice([*SIDES, None, None]) for c in range(grid.size) if rng.random() < 0.15}
    plain = Makaro.build(grid, random_rooms(rng, grid, arrows, rng.randint(2, 4)), arrows, {})
    labels = list(plain.rooms.of_cell)
    for cell in range(grid.size):
        if cell not in arrows and rng.random() < 0.15:
            labels[cell] = labels[rng.choice([cell, *grid.neighbours(cell)])] = grid.size + cell
    white = [cell for cell in range(grid.size) if cell not in arrows]
    givens = {cell: rng.randint(1, 3) for cell in white if rng.random() < 0.05}
    return Makaro.build(grid, Walls.between(grid, labels), arrows, givens)


def answers_by_tables(board):
    """One for each model, on all of its variables but the helpers."""
    encoding = encode_board(board, TABLED, relaxed=True)
    variables = [x for x, label in encoding.cnf.labels() if "helper" not in label]
    with open_backend("minisat22") as backend:
        backend.add(encoding.cnf.clauses)
        while (model := backend.solve()) is not None:
            answer = encoding.decode(model)
            assert encoding.complete(answer)
            yield answer
            backend.add([[-x if x in model else x for x in variables]])


def on_dominoes(board, answers):
    filler = makaro.filler_rooms(board)
    rooms = enumerate(board.rooms.members)
    firsts = [cells[0] for room, cells in rooms if len(cells) == 2 and room not in filler]
    return {tuple(answer[cell] for cell in firsts) for answer in answers}


def test_the_dominoes_can_be_filled_in_just_the_ways_of_brute_force(always):
    rng, solvable = Random(0), 0
    for _ in range(1500):
        board = rich_in_dominoes(rng, Grid(rng.randint(1, 3), rng.randint(2, 4)))
        expected, found = brute_force(board), list(answers_by_tables(board))
        assert set(map(tuple, found)) <= set(expected)
        assert on_dominoes(board, found) == on_dominoes(board, expected)
        solvable += bool(expected)
    assert 200 < solvable < 1300


def side_by_side(rng, board, copies):
    """Copies in a row, between black columns. One of them may get a given number of its own."""
    grid = Grid(board.rows, copies * (board.columns + 1))
    arrows, labels, givens = dict.fromkeys(range(grid.size)), [None] * grid.size, {}
    for copy, cell in product(range(copies), range(board.size)):
        row, column = board.position(cell)
        at = row * grid.columns + copy * (board.columns + 1) + column
        labels[at] = (copy, board.rooms.of_cell[cell])
        if cell in board.arrows:
            arrows[at] = board.arrows[cell]
        else:
            del arrows[at]
        if cell in board.givens:
            givens[at] = board.givens[cell]
    givens[rng.choice([cell for cell in range(grid.size) if cell not in arrows])] = rng.randint(
        1, 3
    )
    return Makaro.build(grid, Walls.between(grid, labels), arrows, givens)


def test_copies_that_differ_in_one_clue_agree_with_the_model(monkeypatch):
    monkeypatch.setattr(makaro, "_FEW_ROOMS", 0)
    rng, verdicts = Random(1), []
    while len(verdicts) < 100:
        piece = rich_in_dominoes(rng, Grid(rng.randint(2, 4), rng.randint(3, 5)))
        if piece.rooms.members and decide(piece):
            board = side_by_side(rng, piece, 6)
            modelled = encoding_of(MODEL)(board, False, EncodingOptions())
            verdicts.append(decide(board) is not None)
            assert verdicts[-1] == (next(solutions(board, encoding=modelled), None) is not None)
    assert 20 < sum(verdicts) < 80


def test_tables_shrink_a_reduced_board_but_not_under_a_proof():
    formula = gadgetry.generate("formula", size=5, answer="yes")
    board = gadgetry.reduce(formula, "makaro")._made.board

    def variables(options):
        return encode_board(board, options, relaxed=True).cnf.variables

    plain = variables(EncodingOptions())
    assert variables(TABLED) * 2 < plain
    assert variables(TABLED._replace(infers=False)) == plain
    assert variables(EncodingOptions(tabulate=lambda *_: None)) > variables(TABLED)
    assert is_solution(board, decide(board))


@settings(max_examples=100)
@given(st.sets(st.tuples(*[st.booleans()] * 4)))
def test_a_tables_clauses_hold_in_just_its_rows(rows):
    clauses = clauses_allowing(rows, 4)
    for row in product((False, True), repeat=4):
        holds = all(any(row[abs(x) - 1] == (x > 0) for x in clause) for clause in clauses)
        assert holds == (row in rows)
    assert not any(set(one) < set(other) for one, other in product(clauses, repeat=2))
