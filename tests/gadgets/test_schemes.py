"""The sets of five tiles and the T-metacells: their boards, and what their checks refuse."""

import re

import pytest

import gadgetry

LOOPS = ["slitherlink", "masyu", "yajilin"]
FIVE = ["hitori", "kurodoko", "chocona", "norinori", "suguru", "ripple-effect", "shimaguni"]


@pytest.mark.parametrize("puzzle", LOOPS)
@pytest.mark.parametrize("answer", ["yes", "no"])
def test_a_loop_follows_a_hamiltonian_cycle(puzzle, answer):
    graph = gadgetry.generate("grid-graph", size=4, seed=3, answer=answer)
    trip = gadgetry.verify(graph, puzzle)
    assert (trip.equivalent, trip.method) == (True, "whole-board solve")
    assert trip.source == answer


@pytest.mark.parametrize("puzzle", FIVE)
@pytest.mark.parametrize("clauses", ["1 2 0\n-1 2 0\n1 -2 0\n", "1 2 0\n-1 2 0\n-2 0\n"])
def test_five_tiles_carry_a_formula(puzzle, clauses):
    trip = gadgetry.verify("p cnf 2 3\n" + clauses, puzzle)
    assert (trip.equivalent, trip.method) == (True, "whole-board solve")


def redrawn(folder, puzzle, tile, change):
    gadgetry.gadget_export(puzzle, folder)
    path = folder / f"{tile}.toml"
    before = path.read_text()
    path.write_text(re.sub(r'(?s)(?<=grid = """\n).*?(?=""")', lambda x: change(x[0]), before))
    assert path.read_text() != before
    return folder


def failed(folder):
    report = gadgetry.gadget_check(folder, cap=1)
    assert report.correct is False
    return {condition.name for condition in report.conditions if not condition.holds}


@pytest.mark.parametrize("puzzle", LOOPS)
def test_a_metacell_without_clues_keeps_no_loop_in_check(puzzle, tmp_path):
    folder = redrawn(tmp_path / "set", puzzle, "metacell", lambda grid: re.sub(r"\S+", ".", grid))
    assert failed(folder) & {"visited", "no leak"}


def test_a_blank_that_cuts_the_white_cells_apart_is_refused(tmp_path):
    """It can be filled, but only so that its corner is shut in."""
    grid = "1 2 2 2 3\n4 5 6 7 1\n5 6 7 1 2\n6 7 1 3 4\n7 1 3 4 5\n".replace("1 2 2 2", "2 2 2 2")
    assert "composition" in failed(redrawn(tmp_path / "set", "hitori", "blank", lambda _: grid))


def test_tiles_that_are_not_renumbered_clash_along_their_rows(tmp_path):
    gadgetry.gadget_export("hitori", folder := tmp_path / "set")
    path = folder / "set.toml"
    path.write_text(path.read_text().replace("renumber = true", ""))
    assert "composition" in failed(folder)


def test_a_reservoir_must_see_to_the_marks_of_its_room(tmp_path):
    """With no small rooms in it, the two black cells of a face could lie anywhere."""
    folder = redrawn(tmp_path / "set", "norinori", "reservoir", lambda x: re.sub("[a-z]", "~", x))
    assert "empty filler" in failed(folder)


def test_a_verdict_says_what_is_only_tested():
    assert "only tested" in gadgetry.gadget_check("ripple-effect", cap=1).assume
