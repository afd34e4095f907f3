"""Verdicts that once were wrong, and random gadgets on real boards."""

import pytest
from conftest import ROOT
from gadget_truth import CELLS, findings

import gadgetry

FAULTS = ROOT / "tests" / "faults" / "gadgets"


@pytest.mark.slow
@pytest.mark.parametrize("puzzle", CELLS)
def test_random_gadgets_have_the_states_that_real_boards_show(puzzle):
    assert findings(puzzle, 0, 5).keys() == {"seen"}


@pytest.mark.parametrize(
    ("name", "correct", "kind"),
    [
        ("outside-hole", False, "too loose"),
        ("notch", False, "no filling"),
        ("two-arrows", None, None),
        ("corridor", True, None),
        ("unexported-port/whole", False, "no filling"),
        ("unexported-port/flat", False, "no filling"),
        ("two-fillings", False, "wrong count"),
        ("wrong-count", False, "wrong count"),
    ],
)
def test_verdicts(name, correct, kind):
    report = gadgetry.gadget_check(FAULTS / f"{name}.toml")
    fault = report.counterexample
    assert (report.correct, fault and fault.kind) == (correct, kind)
    if kind in ("too loose", "wrong count"):
        assert gadgetry.check(fault.link, fault.board).valid


def test_a_verdict_that_needs_passive_surroundings_says_so_at_once(cli):
    first = cli("gadget", "check", FAULTS / "needy-neighbour.toml", status=0).stdout.splitlines()[0]
    assert first.endswith("correct if the outside asks nothing of it")


@pytest.mark.parametrize(
    ("name", "cause"), [("staircase", "indented"), ("vacuous-must", "never '0'")]
)
def test_files_that_would_be_misread_are_refused(name, cause):
    with pytest.raises(gadgetry.InputError, match=cause):
        gadgetry.gadget_check(FAULTS / f"{name}.toml")


@pytest.mark.parametrize("name", ["straight", "bend", "clause-3", "variable-1"])
def test_a_makaro_tile_has_one_verdict_however_its_ports_are_written(name):
    text = gadgetry.gadget_export(f"makaro/paper/{name}").replace("format = 1", "format = 2")
    head, ports = text.split("[ports]")
    cells = {"N": "1, 5", "E": "5, 9", "S": "9, 5", "W": "5, 1"}
    drawn = "".join(f"{x[0]}.cells = [{cells[x[0]]}]\n" for x in ports.strip().splitlines())
    assert gadgetry.gadget_check(text, cap=1).correct
    assert gadgetry.gadget_check(f"{head}[ports]\n{drawn}", cap=1).correct
