"""A claim means what it looks like, or is refused."""

import pytest
from conftest import ROOT

import gadgetry
from gadgetry.gadgets.pencil.gadget_file import parse_gadget
from gadgetry.support.files import Text
from gadgetry.support.toml_files import TomlTable

NUMBERS = gadgetry.gadget_export("makaro/paper/straight")
BITS = gadgetry.gadget_export("herugolf/compact/straight")


def claimed(text, claim):
    line = next(line for line in text.splitlines() if line.startswith("claim"))
    return parse_gadget(TomlTable.parse(Text("g.toml", text.replace(line, claim))), "g").claim.may


def test_a_comment_does_not_hide_the_next_line():
    report = gadgetry.gadget_check(ROOT / "tests" / "faults" / "comment-in-claim.toml")
    (fault,) = report.counterexamples
    assert (fault.kind, fault.ports) == ("too loose", {"W": 2, "E": 1})


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ('claim = """\n# first\nW # or E\nand not E # isn\'t = 1\n"""', {(1, 0)}),
        ('claim = "W # one\\r and E"', {(1, 1)}),
        ('claim = """W \\\n and E # both"""', {(1, 1)}),
        ('table = """\n# wanted\nW E # ports\n1 0 # 1\n# 1 1\n"""', {(1, 0)}),
        ('claim = "W + E"', {(0, 1), (1, 0), (1, 1)}),
        ('claim = "W == E == 1"', {(1, 1)}),
        ('claim = "W == true"', {(1, 0), (1, 1)}),
        ('claim = "0"', set()),
    ],
)
def test_clear_claims(claim, expected):
    assert claimed(BITS, claim) == expected


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ('"W == 1 or 2"', "'2' is a number"),
        ('"W == 2 or 1"', "'1' is a number"),
        ('"W == (1 or 2)"', "is a number"),
        ('"W + E"', "'W \\+ E' is a number"),
        ('"not W - E"', "'W - E' is a number"),
        ('"W == true"', "W is a number"),
        ('"W == (E == 1)"', "W is a number"),
        ('"W != E != 1"', "two ways"),
        ('"W == 1 == E == 2"', "two ways"),
        ('"""\nW != E # passed on \\\nand W == 1\n"""', "cannot end in a backslash"),
    ],
)
def test_claims_that_would_mean_something_else(claim, message):
    with pytest.raises(gadgetry.InputError, match=message):
        claimed(NUMBERS, f"claim = {claim}")


@pytest.mark.parametrize("name", ["true", "False", "TRUE", "not", "OR", "And"])
@pytest.mark.parametrize("claim", ['claim = "E"', 'table = "E"', ""])
def test_a_port_cannot_be_named_as_a_word_of_claims(name, claim):
    with pytest.raises(gadgetry.InputError, match=f"a port cannot be named '{name}'"):
        claimed(BITS.replace("\nW = {", f'\n{name} = {{ side = "W",'), claim)


@pytest.mark.parametrize("name", ["in", "None", "if"])
def test_a_word_of_python_can_name_a_port_in_a_table_only(name):
    text = BITS.replace("\nW = {", f'\n{name} = {{ side = "W",')
    assert claimed(text, f'table = """\n{name} E\n1 0\n"""') == {(1, 0)}
    with pytest.raises(gadgetry.InputError, match=f"a port named '{name}'"):
        claimed(text, f'claim = "E == {name}"')


def test_a_port_of_a_game_cannot_be_named_true():
    text = gadgetry.gadget_export("hanano/circuit/false").replace("out", "true")
    with pytest.raises(gadgetry.InputError, match="a port cannot be named 'true'"):
        gadgetry.gadget_check(text)
