"""A short run of the search for wrong sets that pass."""

import shutil

import pytest
from conftest import ROOT
from game_mutation import disagreement, judge

import gadgetry

WALKS = [
    ("hanano/circuit", ["or", "not"], [0, 1]),
    ("hanano/ncl", ["final", "bend"], [0, 1]),
    ("subway-shuffle/paper", ["edge", "final"], [0, 1]),
    ("ncl/and-or", ["junctions", "red-end"], [1, 2]),  # seed 0 gives a board that is beyond search
]


@pytest.fixture(autouse=True)
def no_time_limit(monkeypatch):
    monkeypatch.setattr("game_mutation.SECONDS_FOR_A_BOARD", None)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "roles", "seeds"), WALKS)
def test_changed_sets_that_pass_agree_with_their_boards(name, roles, seeds):
    for seed in seeds:
        outcome, report = judge(name, seed, roles)
        assert outcome == "harmless", report


def test_the_comparison_with_whole_boards_can_fail(tmp_path):
    gadgetry.gadget_export("hanano/ncl", tmp_path)
    shutil.copy(ROOT / "tests/faults/bar-in-tunnel/final.toml", tmp_path)
    assert disagreement("hanano/ncl", tmp_path, ["final"]).startswith("read-back failed")
