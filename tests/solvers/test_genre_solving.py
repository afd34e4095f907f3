"""The puzzles that are solved by their models, through the public functions."""

import csv

import pytest
from clue_boards import GENRES
from pysat.formula import CNF
from pysat.solvers import Solver

import gadgetry

LABELS = {
    "akari": "holds a lamp",
    "cojun": "holds 2",
    "minesweeper": "holds a mine",
    "norinori": "holds shading",
    "slitherlink": "r1c1 has a line on side N",
    "tatamibari": "the rectangle of r",
    "yin-yang": "holds a black circle",
}


@pytest.mark.parametrize("name", GENRES)
def test_the_example(name, tmp_path):
    example = gadgetry.example(name)
    result = gadgetry.solve(example, count=True, certify=True)
    assert (result.puzzle, result.count, result.unique, result.certified) == (name, 1, True, True)
    assert gadgetry.check(result.solution).valid
    assert not gadgetry.check(example).valid
    for ending in ("pzprv3", "url"):
        gadgetry.convert(example, copy := tmp_path / f"copy.{ending}")
        assert gadgetry.load(copy) == gadgetry.load(example)
    gadgetry.encode(example, formula := tmp_path / "board.cnf")
    assert LABELS.get(name, "c 2 r") in formula.read_text()
    with Solver(bootstrap_with=CNF(from_file=formula)) as solver:
        assert solver.solve()


@pytest.mark.parametrize(("link", "count"), [("slither/3/3/o", 213), ("yinyang/3/3/000", 34)])
def test_counting_with_cuts(link, count):
    assert gadgetry.solve(link, count=True).count == count


def test_a_no_that_rests_on_cuts_is_certified():
    result = gadgetry.solve("slither/5/1/4i4", certify=True)
    assert (result.verdict, result.certified) == ("unsolvable", True)


def test_a_solver_that_is_restarted_keeps_its_cuts_and_its_solutions(monkeypatch):
    monkeypatch.setattr("gadgetry.solvers.enumeration._ROUNDS", 1)
    assert gadgetry.solve("slither/3/3/o", count=True).count == 213


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(GENRES) - {"minesweeper", "suguru"}))
def test_pzpr_accepts_the_answer_to_every_published_puzzle(name, corpus, pzpr):
    with next(corpus.glob(f"*/{name}.tsv")).open() as file:
        links = [row["url"] for row in csv.DictReader(file, delimiter="\t")]
    assert len(links) >= 38
    reports = pzpr([gadgetry.solve(link).solution for link in links])
    assert [link for link, x in zip(links, reports, strict=True) if not x["complete"]] == []


@pytest.mark.parametrize(
    "link",
    [
        "starbattle/2/2/999999999999/00",
        "kurodoko/2/2/+3e7i",
        "yajilin/2/2/-43e7c",
        "nurikabe/2/2/+fffi",
    ],
)
def test_a_number_too_large_for_its_board(link):
    assert gadgetry.solve(link).verdict == "unsolvable"
