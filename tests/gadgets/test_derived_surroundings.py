"""The surroundings that a model gives, against real boards."""

from itertools import product

from hypothesis import given, settings, strategies as st
from test_gadget_check import gadget

import gadgetry
from gadgetry.boards.grid import Grid, Side
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import STEPS
from gadgetry.encoders.model.open_board import OpenBoard
from gadgetry.genres import cojun, minesweeper


@settings(max_examples=40)
@given(st.lists(st.sampled_from("...0123"), min_size=2, max_size=2))
def test_minesweeper_surroundings_equal_brute_force(tokens):
    """The gadget lies in the middle of a 3 x 4 board, whose other cells may hold any mines."""
    clues = {5 + at: token for at, token in enumerate(tokens) if token != "."}
    board = minesweeper.BOARD(3, 4, clues)
    fillings = {}
    for answer in product((0, 1), repeat=12):
        found = fillings.setdefault(answer[:5] + answer[7:], set())
        if not any(board.faults(list(answer))):
            found.add(answer[5:7])
    (row,) = gadgetry.gadget_check(gadget("minesweeper", " ".join(tokens))).relation
    assert row.fillings == len(set().union(*fillings.values()))
    assert row.guaranteed == all(fillings.values())


def test_an_akari_clue_on_the_border_may_count_a_lamp_outside():
    walled = gadget("akari", "# # # # #/. 1 . # #/# # # # #", "W = {}", "not W")
    assert gadgetry.gadget_check(walled).correct
    exposed = gadget("akari", "# # #/1 . #/# # #", claim="true")
    (row,) = gadgetry.gadget_check(exposed).relation
    assert (row.possible, row.guaranteed) == (True, False)


def test_a_lamp_outside_may_shine_in():
    (row,) = gadgetry.gadget_check(gadget("akari", "# # # #/. . 1 #/# # # #")).relation
    assert (row.possible, row.guaranteed) == (True, False)


def test_a_rule_that_looks_east_is_felt_from_the_west():
    """Cojun's model compares a cell only with those to its east and south."""
    board = OpenBoard(cojun.MODEL, Scene(Grid(1, 1), {0: 0}, {}, [[0]]), "pairwise", 1)
    board.compile()
    felt = {board.outside[-x].spot for clash in board.clashes for x in clash if -x in board.outside}
    assert felt == {STEPS[Side.N], STEPS[Side.W]}


def test_a_claim_may_ask_only_for_some_surroundings():
    text = gadget("cojun", "a", claim="true")
    assert gadgetry.gadget_check(text).correct is False
    report = gadgetry.gadget_check('surroundings = "some"\n' + text)
    assert (report.correct, report.to_json()["surroundings"]) == (True, "some")
    impossible = 'surroundings = "some"\n' + gadget("cojun", "a b", claim="true")
    assert gadgetry.gadget_check(impossible).counterexample.kind == "no filling"


def test_a_tile_that_its_set_does_not_compose_must_work_in_every_surrounding(tmp_path):
    gadgetry.gadget_export("dosun-fuwari/compact", tmp_path / "set")
    blank = tmp_path / "set" / "blank.toml"
    blank.write_text('surroundings = "some"\n' + blank.read_text())
    roles = gadgetry.gadget_check(tmp_path / "set", cap=1).conditions[0]
    assert "all passive surroundings" in roles.counterexample.message
