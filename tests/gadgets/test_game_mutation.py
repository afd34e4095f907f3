"""A short run of the search for wrong sets that pass."""

import shutil

import pytest
from conftest import ROOT
from game_mutation import disagreement, judge

import gadgetry

WALKS = [
    ("hanano/circuit", ["or", "not"]),
    ("hanano/ncl", ["final", "bend"]),
    ("subway-shuffle/paper", ["edge", "final"]),
    ("ncl/and-or", ["junctions", "red-end"]),
]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "roles"), WALKS)
def test_changed_sets_that_pass_agree_with_their_boards(name, roles):
    outcomes = dict(judge(name, seed, roles) for seed in range(2))
    assert "MISSED" not in outcomes, outcomes["MISSED"]
    assert "unchanged" not in outcomes


def test_the_comparison_with_whole_boards_can_fail(tmp_path):
    gadgetry.gadget_export("hanano/ncl", tmp_path)
    shutil.copy(ROOT / "tests/faults/bar-in-tunnel/final.toml", tmp_path)
    assert disagreement("hanano/ncl", tmp_path, ["final"]).startswith("read-back failed")
