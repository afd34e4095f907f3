"""A set whose check cannot tell is not used as if it were correct."""

import pytest

import gadgetry
from gadgetry.solvers.verdict import Undecided

PAPER = gadgetry.example("paper")


@pytest.mark.parametrize("is_raised", [False, True])
def test_it_is_refused_with_the_reason_unless_forced(is_raised, tmp_path, monkeypatch):
    def check_set(tile_set, *_, **__):
        if is_raised:
            raise Undecided("too many neighbours")
        yield gadgetry.GadgetReport(tile_set.name, tile_set.puzzle, reason="too many neighbours")

    for module in ("_reducing", "_gadgets"):
        monkeypatch.setattr(f"gadgetry.{module}.check_gadgets", check_set)
    gadgetry.gadget_export("makaro/paper", tmp_path)
    report = gadgetry.gadget_check(tmp_path)
    assert (report.correct, report.reason) == (None, "too many neighbours")
    for command in (gadgetry.reduce, gadgetry.verify):
        with pytest.raises(gadgetry.InputError, match=r"too many neighbours.*--force"):
            command(PAPER, "makaro", gadgets=tmp_path)
    assert gadgetry.verify(PAPER, "makaro", gadgets=tmp_path, force=True).equivalent
