"""Claims that assume something of a game gadget's neighbours."""

import pytest
from conftest import ROOT

import gadgetry

RUSH_HOUR = ROOT / "tests" / "faults" / "rush-hour"
PROTECTED = (RUSH_HOUR / "protected-or.toml").read_text()
OR = PROTECTED.replace("(c or p or q) and not (p and q)", "c or p or q")


def assuming(text, expression):
    return f'assume = "{expression}"\n{text}'


def kinds(text):
    return [fault.kind for fault in gadgetry.gadget_check(text).counterexamples]


@pytest.fixture
def rush_hour(load_plugin):
    load_plugin(RUSH_HOUR / "rushhour.py")


@pytest.mark.usefixtures("rush_hour")
def test_the_protected_or_needs_just_its_assumption():
    assert (kinds(OR), kinds(PROTECTED)) == (["too strict"], ["too loose"])
    for text in (OR, PROTECTED):
        report = gadgetry.gadget_check(assuming(text, "not (p and q)"))
        assert (report.correct, report.assume, len(report.relation)) == (True, "not (p and q)", 6)
    assert kinds(assuming(OR, "not (p and q and c)")) == ["too strict"]
    assert "too loose" in kinds(assuming(OR.replace("c or p or q", "c or p"), "not (p and q)"))


def test_the_verdict_and_the_proof_folder_name_the_assumption(cli, tmp_path):
    (tmp_path / "or.toml").write_text(assuming(OR, "not (p and q)"))
    plugin = ("--plugin", RUSH_HOUR / "rushhour.py")
    done = cli("gadget", "check", "or.toml", "--proofs", "proofs", *plugin, status=0)
    assert done.stdout.startswith("or.toml: correct, assuming not (p and q)\n")
    said = " ".join(cli("recheck", "proofs", *plugin, status=0).stdout.split())
    assert "avoids the skipped states" in said
    assert "keep to not (p and q)" in said


@pytest.mark.usefixtures("rush_hour")
@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (assuming(OR, "not c"), {}, "starts with p=0 q=0 c=1"),
        (assuming(OR, "not r"), {}, "uses 'r'"),
        (assuming(OR, "not p"), {"engine": "bmc"}, "checked by search"),
        (assuming(gadgetry.gadget_export("hanano/circuit/not"), "not a"), {}, "a gate"),
    ],
    ids=["broken at the start", "no such port", "bmc", "gate"],
)
def test_an_assumption_that_cannot_be_checked_is_refused(text, options, message):
    with pytest.raises(gadgetry.InputError, match=message):
        gadgetry.gadget_check(text, **options)


def test_a_state_machine_may_assume_too():
    text = (
        'format = 1\npuzzle = "ncl"\nports = { A = {}, B = {} }\n'
        'graph = "edge A A v red\\nedge B B v red\\ninflow v 0"\n'
        '[machine]\nstart = "s"\ntransitions = "s: 1 1 <-> 0 1: s\\ns: 1 1 <-> 1 0: s"\n'
    )
    assert (kinds(text), kinds(assuming(text, "A or B"))) == (["too loose"], [])


@pytest.mark.parametrize(
    ("role", "expression", "is_discharged"),
    [
        ("or", "A or B", False),
        ("and", "C or (A and B)", True),
        ("latch", "A != 0 or B != 0 or C != 0", True),
    ],
)
def test_a_set_must_discharge_each_assumption(role, expression, is_discharged, tmp_path):
    gadgetry.gadget_export("subway-shuffle/paper", tmp_path)
    file = tmp_path / f"{role}.toml"
    file.write_text(assuming(file.read_text(), expression))
    report = gadgetry.gadget_check(tmp_path)
    assert (report.correct, report.conditions[-1].holds) == (is_discharged, is_discharged)


def test_assuming_its_own_claim_gets_no_broken_gadget_into_a_set(tmp_path):
    gadgetry.gadget_export("ncl/and-or", tmp_path)
    loose = (
        'format = 1\npuzzle = "ncl"\nclaim = "A or B"\nassume = "A or B"\n'
        'ports = { A = {}, B = {} }\ngraph = "edge A A v blue\\nedge B B v blue\\ninflow v 0"\n'
    )
    assert gadgetry.gadget_check(loose).correct
    (tmp_path / "blue-bend.toml").write_text(f'role = "blue-bend"\n{loose}')
    assert not gadgetry.gadget_check(tmp_path / "blue-bend.toml").correct
    fault = gadgetry.gadget_check(tmp_path).conditions[-1].counterexample
    assert (fault.kind, sorted(fault.moves)) == ("assumptions", ["A", "B"])
