"""Public puzzles and formulas from ../shared/corpus."""

import csv

import pytest
from offered import every_construction

import gadgetry
from gadgetry.reductions.sources.formula import parse_dimacs
from gadgetry.reductions.sources.problem import FormulaProblem
from gadgetry.support.files import read_text

SATISFIABLE = {"uf20-01", "uf50-01", "par8-1-c", "quinn", "simple_v3_c2"}
PUZZLES = {"makaro": 153, "dosun-fuwari": 70, "herugolf": 55}


def rows_of(corpus, puzzle):
    with (corpus / "pencil" / f"{puzzle}.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == PUZZLES[puzzle]
    return rows


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_numbers_of_solutions(puzzle, corpus):
    for row in rows_of(corpus, puzzle):
        result = gadgetry.solve(row["url"], unique=True)
        assert result.reason is None
        assert ("0", "1", "2+")[result.found] == row["solutions"], row["name"]


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_pzpr_accepts_every_answer_and_link(puzzle, corpus, pzpr):
    links = [row["url"] for row in rows_of(corpus, puzzle)]
    ours = [gadgetry.load(link) for link in links]
    originals, rewritten = pzpr(links), pzpr([board.url() for board in ours])
    assert [report["file"] for report in originals] == [report["file"] for report in rewritten]
    assert [gadgetry.load(report["file"]) for report in originals] == ours
    answers = [text for board in ours if (text := gadgetry.solve(board).solution)]
    assert len(answers) >= len(links) - 2
    assert all(report["complete"] for report in pzpr(answers))


def test_every_formula_parses_to_its_answer(corpus):
    files = sorted((corpus / "sources").glob("*.cnf"))
    assert len(files) == 10
    for file in files:
        model = FormulaProblem(parse_dimacs(read_text(file))).witness("cadical195")
        assert (model is not None) == (file.stem in SATISFIABLE), file.name


@every_construction
@pytest.mark.parametrize("name", [pytest.param("quinn", marks=pytest.mark.slow), "simple_v3_c2"])
def test_round_trips(name, puzzle, construction, corpus):
    result = gadgetry.verify(corpus / "sources" / f"{name}.cnf", puzzle, construction=construction)
    assert (result.source, result.equivalent, result.method) == ("yes", True, "whole-board solve")
