"""The checker of games' gadgets."""

import pytest

import gadgetry


def changed(name, old, new):
    text = gadgetry.gadget_export(name)
    assert old in text
    return text.replace(old, new)


@pytest.mark.parametrize("engine", ["search", "bmc"])
@pytest.mark.parametrize(("name", "kind"), [("broken-xnor", "too loose"), ("broken-edge", "leak")])
def test_the_failing_designs_are_caught_with_a_shortest_trace(name, kind, engine):
    fault = gadgetry.gadget_check(gadgetry.example(name), engine=engine).counterexample
    assert (fault.kind, len(fault.moves)) == (kind, {"too loose": 2, "leak": 6}[kind])
    assert all(f.move is None for f in gadgetry.check(fault.level, fault.moves).faults)


def test_bmc_never_calls_a_gadget_correct():
    report = gadgetry.gadget_check("subway-shuffle/paper/latch", engine="bmc", bound=5)
    assert (report.correct, report.reason) == (None, "nothing unwanted happens within 5 moves")


@pytest.mark.parametrize(
    ("name", "claim", "kind"),
    [
        ("hanano/circuit/and", "out == (a or b)", "too loose"),
        ("hanano/circuit/and", "true", "too strict"),
        ("subway-shuffle/paper/edge", "A + B < 2", "too loose"),
        ("subway-shuffle/paper/edge", "true", "too strict"),
    ],
)
def test_a_false_claim_is_refuted(name, claim, kind):
    old = next(x for x in gadgetry.gadget_export(name).splitlines() if x.startswith("claim"))
    report = gadgetry.gadget_check(changed(name, old, f'claim = "{claim}"'))
    assert (report.correct, report.counterexample.kind) == (False, kind)
