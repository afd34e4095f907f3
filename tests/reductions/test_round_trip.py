import os
import shutil
from dataclasses import replace

import pytest
from formulas import assignments, dimacs, formula, models
from offered import CONSTRUCTIONS, every_construction

import gadgetry
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.gadgets.sets import LIBRARY
from gadgetry.reductions.construction import build
from gadgetry.reductions.generators.random_formulas import untidy_cnf
from gadgetry.solvers import pencil
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.verdict import Undecided

PAPER = formula(4, [1, 2, 3], [-1, -2, -4], [-1, -3, 4], [-2, -3, -4])
NO = formula(4, [1, 2], [-1, 3], [-1, -3], [-2, 4], [-2, -4], [-3, -4])
SOURCES = {
    "paper": PAPER,
    "no": NO,
    "nothing": formula(0),
    "empty clause": formula(0, []),
    "contradictory units": formula(1, [1], [-1]),
    "unused variables": formula(3, [1]),
    "long and untidy": formula(5, [1, 2, 3, 4, 5], [1, 1, -2], [3, -3], [-1, -5], [-5, -1]),
    "not planar": formula(3, [1, 2, 3], [-1, 2, 3], [1, -2, -3], [-1, -2, -3]),
}
SAMPLE = range(12)


def assert_round_trip(source, puzzle, construction):
    result = gadgetry.verify(dimacs(source), puzzle, construction=construction)
    expected = models(source)
    assert (result.equivalent, result.method, result.reason) == (True, "whole-board solve", None)
    assert (result.source, result.target) == (
        ("yes", "solvable") if expected else ("no", "unsolvable")
    )
    if expected:
        assert list(map(abs, result.assignment)) == list(range(1, source.variables + 1))
        assert {literal for literal in result.assignment if literal > 0} in expected


@every_construction
@pytest.mark.parametrize("name", SOURCES)
def test_named_formulas(name, puzzle, construction):
    assert_round_trip(SOURCES[name], puzzle, construction)


@every_construction
@pytest.mark.parametrize("seed", SAMPLE)
def test_random_formulas(seed, puzzle, construction):
    assert_round_trip(untidy_cnf(seed), puzzle, construction)


@pytest.mark.parametrize("seeds", [SAMPLE, range(200)])
def test_a_third_of_the_random_formulas_are_of_each_kind(seeds):
    unsatisfiable = sum(not models(untidy_cnf(seed)) for seed in seeds)
    assert len(seeds) / 3 <= unsatisfiable <= 2 * len(seeds) / 3


@every_construction
@pytest.mark.parametrize("name", ["paper", "unused variables", "not planar"])
def test_exactly_the_models_can_be_read_back(name, puzzle, construction):
    """Enumerate the board's solutions, as far as they differ on the source variables' ports."""
    source = SOURCES[name]
    reduction = build(source, shipped_set(puzzle, construction))
    board, pitch, size = reduction.board, reduction.gadgets.pitch, reduction.gadgets.size
    watched = {
        (row * pitch + down) * board.columns + column * pitch + right
        for (row, column), (_, _, node) in reduction.placed.items()
        if node and node.kind == "variable" and node.number <= source.variables
        for down in range(size)
        for right in range(size)
    }
    encoding = encode_board(board, relaxed=True)
    marks = [(v, cell, mark) for v, cell, mark in encoding.marks() if cell in watched]
    variables = {v for v, _, _ in marks}
    found = set()
    with open_backend() as backend:
        backend.add(encoding.cnf.clauses)
        while (model := backend.solve()) is not None:
            answer = encoding.decode(model)
            found.add(reduction.read_back(answer))
            backend.add([[-v for v in variables & model]])
    assert found == models(source)


@every_construction
def test_every_model_lifts_and_nothing_else_does(puzzle, construction):
    reduction = gadgetry.reduce(dimacs(PAPER), puzzle, construction=construction)
    for assignment in assignments(4):
        literals = PAPER.literals(assignment)
        if assignment in models(PAPER):
            assert reduction.read_back(reduction.lift(literals).pzprv3()) == literals
        else:
            with pytest.raises(gadgetry.InputError, match="not a model"):
                reduction.lift(literals)
    with pytest.raises(gadgetry.InputError, match="not a solution"):
        reduction.read_back(reduction.puzzle)


@pytest.mark.parametrize(
    ("puzzle", "construction"), [pair for pair in CONSTRUCTIONS if pair[0] != "dosun-fuwari"]
)
def test_boards_stay_in_the_papers_class(puzzle, construction):
    """Dosun-Fuwari's boards have nothing that its paper leaves out."""
    board = build(SOURCES["not planar"], shipped_set(puzzle, construction)).board
    if puzzle == "herugolf":
        assert not board.water
    else:
        assert not board.givens
        assert board.arrows
        assert None not in board.arrows.values()


@every_construction
def test_pzpr_accepts_reduced_boards(puzzle, construction, pzpr):
    reduction = gadgetry.reduce(dimacs(PAPER), puzzle, construction=construction)
    solved = gadgetry.solve(reduction.puzzle).solution
    by_link, by_file = pzpr([reduction.puzzle.url(), solved])
    assert gadgetry.load(by_link["file"]) == reduction.puzzle
    assert by_file["complete"]


def test_reducing_calls_no_solver(monkeypatch):
    monkeypatch.setattr("pysat.solvers.Solver.__init__", None)
    for puzzle, construction in CONSTRUCTIONS:
        assert gadgetry.reduce(dimacs(NO), puzzle, construction=construction).puzzle.rows > 0


@pytest.mark.parametrize("construction", ["balanced", "paper", "planar"])
def test_a_board_is_the_same_in_every_process(construction, cli, tmp_path):
    for seed in "12":
        arguments = ("--to", "herugolf", "--construction", construction, "-o", f"{seed}.url")
        environment = {**os.environ, "PYTHONHASHSEED": seed}
        cli(
            "reduce",
            "-",
            *arguments,
            stdin=dimacs(SOURCES["not planar"]),
            env=environment,
            status=0,
        )
    assert (tmp_path / "1.url").read_text() == (tmp_path / "2.url").read_text()


def test_many_unused_variables_cost_little_and_all_come_back():
    result = gadgetry.verify("p cnf 50000 1\n-7 0\n", "dosun-fuwari")
    assert (result.equivalent, len(result.assignment), result.assignment[6]) == (True, 50000, -7)
    assert result.rows * result.columns < 200_000


def broken_set(folder, replacements):
    shutil.copytree(LIBRARY / "makaro" / "paper", folder)
    for file in folder.iterdir():
        text = file.read_text()
        for old, new in replacements.items():
            text = text.replace(old, new)
        file.write_text(text)
    return folder


# Clauses without their arrows demand nothing; a wire whose arrow points at a 1 is impossible.
LOOSE = {"a a > k k k < b b": "a a k k k k k b b", "a a > k k D": "a a k k k D"}
STRICT = {"a a ^ b b": "a a v b b"}


@pytest.mark.parametrize(
    ("replacements", "source", "directions"),
    [
        (LOOSE, NO, ["no became yes"]),
        (STRICT, PAPER, ["lift failed", "yes became no"]),
        (LOOSE, formula(4, [1], [-2], [3], [-4]), ["read-back failed"]),
    ],
)
def test_a_broken_tile_is_reported_with_its_direction(
    replacements, source, directions, cli, tmp_path
):
    broken_set(tmp_path / "tiles", replacements)
    arguments = ("verify", "-", "--to", "makaro", "--gadgets", "tiles", "--force")
    done = cli(*arguments, "--json", stdin=dimacs(source))
    assert (done.returncode, done.lines[0]["equivalent"]) == (1, False)
    assert set(directions) <= {failure["direction"] for failure in done.lines[0]["failures"]}
    assert f"{directions[-1]}: " in cli(*arguments, stdin=dimacs(source), status=1).stdout


def test_a_lifted_solution_stands_in_and_says_so(monkeypatch):
    def give_up(*_):
        raise Undecided("too hard")

    monkeypatch.setattr(pencil, "decide", give_up)
    yes, no = (gadgetry.verify(dimacs(source), "herugolf") for source in (PAPER, NO))
    assert (yes.equivalent, yes.method, yes.reason) == (True, "lifted solution", "too hard")
    assert (no.equivalent, no.target, no.method) == (None, "unknown", None)


@pytest.mark.parametrize("liar", ["solvers.pencil.decide", "reductions.sources.problem._model"])
def test_a_solver_that_falsely_says_no_is_not_blamed_on_the_reduction(liar, monkeypatch):
    monkeypatch.setattr(f"gadgetry.{liar}", lambda *_: None)
    result = gadgetry.verify(dimacs(PAPER), "makaro")
    assert (result.equivalent, result.failures) == (None, ())
    assert "the solver calls" in result.reason


def test_the_solver_gets_only_what_was_written(monkeypatch):
    """If writing loses a hole, the solver finds no solution, though one has been lifted."""
    write = gadgetry.Puzzle.file_text
    monkeypatch.setattr(
        gadgetry.Puzzle, "file_text", lambda board: write(board).replace("H", ".", 1)
    )
    result = gadgetry.verify(dimacs(PAPER), "herugolf")
    assert (result.equivalent, result.target) == (None, "unknown")
    assert result.reason.startswith("the board did not read back")
    assert "solver" not in result.reason


@pytest.mark.parametrize(("graph", "inflow"), [("solvable-graph", 99), ("unsolvable-graph", 0)])
def test_a_misread_level_is_not_blamed_on_the_reduction(graph, inflow, monkeypatch):
    """In the file, each vertex needs all the inflow that it starts with, or none."""

    def write(level):
        game = level.game
        minimum = {
            v: min(inflow, sum(e.weight for e in game.edges.values() if e.head == v))
            for v in game.minimum
        }
        return replace(game, minimum=minimum).source()

    monkeypatch.setattr(gadgetry.Level, "file_text", write)
    result = gadgetry.verify(gadgetry.example(graph), "ncl")
    assert (result.equivalent, result.target, result.failures) == (None, "unknown", ())
    assert result.reason.startswith("the board did not read back")


def test_a_board_whose_file_cannot_be_read_says_so(monkeypatch):
    monkeypatch.setattr(gadgetry.Level, "file_text", lambda _: "ncl\nnonsense\n")
    with pytest.raises(gadgetry.InputError, match=":2: the board did not read back: unknown key"):
        gadgetry.verify(gadgetry.example("solvable-graph"), "ncl")
