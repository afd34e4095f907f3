import pytest
from hypothesis import given, strategies as st
from saved_forms import SAVED_FORMS

import gadgetry
from gadgetry.gadgets.pencil.gadget import Claim
from gadgetry.gadgets.pencil.gadget_file import parse_gadget
from gadgetry.support.files import Text, read_text
from gadgetry.support.toml_files import TomlTable

# A file of format 1, as users have stored it. It must stay readable as it stands.
STORED = '''format = 1
puzzle = "herugolf"
symmetries = "all"
claim = "out == into"

grid = """
. . . .
H 1 H 1
. . . .
"""

[ports]
into = { kind = "ball", cell = [2, 1] }
out = { kind = "ball", side = "E" }
'''
CLAIM = 'claim = "out == into"'


def parse(text):
    return parse_gadget(TomlTable.parse(Text("g.toml", text)), "g")


def test_format_1_is_read():
    gadget = parse(STORED)
    assert [(p.name, p.side.name, p.position) for p in gadget.ports] == [
        ("into", "W", (1, 0)),
        ("out", "E", (1, 3)),
    ]
    assert (gadget.claim.may, len(gadget.symmetries)) == ({(0, 0), (1, 1)}, 8)


@pytest.mark.parametrize("form", [form for form in SAVED_FORMS if form != "upper case"])
def test_forms_of_a_file(form, tmp_path):
    (tmp_path / "g").write_bytes(SAVED_FORMS[form](STORED.replace(" == ", "==")))
    read, clean = parse_gadget(TomlTable.parse(read_text(tmp_path / "g")), "g"), parse(STORED)
    assert (read.cells, read.ports, read.claim) == (clean.cells, clean.ports, clean.claim)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ('claim = "into AND NOT out"', {(1, 0)}),
        ('claim = "into + out >= 1"', {(0, 1), (1, 0), (1, 1)}),
        ('claim = "0 < into - out < 2 or false"', {(1, 0)}),
        ('claim = "True"', {(0, 0), (0, 1), (1, 0), (1, 1)}),
        ('table = """\nout into\n1 *\n0 0\n"""', {(0, 1), (1, 1), (0, 0)}),
        ('table = """\nout\n0\n"""', {(0, 0), (1, 0)}),
        ("", None),
    ],
)
def test_claims(claim, expected):
    assert parse(STORED.replace(CLAIM, claim)).claim == (expected and Claim(expected, expected))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "1: this release reads format 1 here, not 2"),
        ("format = 1", "", "1: the key 'format' is missing"),
        ('"herugolf"', "herugolf", "2: this is not valid TOML"),
        ('"herugolf"', '"sudoku"', "2: the puzzle 'sudoku' is not supported"),
        ('"all"', '"some"', "3: symmetries must be one of"),
        ('"all"', "8", "3: 'symmetries' must be a string"),
        ("symmetries", "symetries", "3: unknown key 'symetries'"),
        ("out == into", "out == in2", "4: the claim uses 'in2'"),
        ("out == into", "out = into", "4: the claim is not a valid expression"),
        ("out == into", "__import__('os').remove('g')", "4: the claim cannot use"),
        ("out == into", "9 ** 9 ** 9", "4: the claim cannot use"),
        ("out == into", "not " * 499 + "x", "4: the claim uses 'x'"),
        (CLAIM, 'table = """\ninto out\n0 0\n1 2\n"""', "7: out takes 0, 1, and never '2'"),
        (CLAIM, 'table = """\ninto out\n0\n"""', "6: this row has 1 entries, not 2"),
        (CLAIM, f'{CLAIM}\ntable = "out"', "5: give either 'claim' or 'table'"),
        ("H 1 H 1", "H 1 H", "8: this row has 3 cells, and the first 4"),
        ("H 1 H 1", "H x H 1", "8: 'x' is not a cell"),
        ("[2, 1]", "[2, 2]", "13: the port into is not on the grid border"),
        ("[2, 1]", "[9, 1]", "13: the port into is not on the grid border"),
        ("[2, 1]", "[1, 1]", "13: the port into is in a corner"),
        ("[2, 1]", '"left"', "13: 'cell' must be a list"),
        ("[2, 1]", "[2, 4]", "14: the ports into and out have a cell in common"),
        ('side = "E"', 'side = "N"', "14: a ball port must be on a hole"),
        (', side = "E"', "", "14: the port out needs one of: cells, cell, side"),
        ('"ball", side', '"room", side', "14: kind must be one of ball, shared"),
    ],
)
def test_a_malformed_file_gets_its_line_and_cause(old, new, message):
    with pytest.raises(gadgetry.InputError) as caught:
        parse(STORED.replace(old, new))
    assert str(caught.value).startswith(f"g.toml:{message}")


def test_a_number_is_not_a_truth_value():
    text = gadgetry.gadget_export("makaro/paper/straight").replace("W != E", "W or E")
    with pytest.raises(gadgetry.InputError, match="W is a number, so compare it"):
        parse(text)


@given(st.integers(0, len(STORED)), st.text('"[]{}=,.\n 019HE-', max_size=4), st.integers(0, 3))
def test_a_damaged_file_is_checked_or_gives_a_clear_error(at, damage, lost):
    try:
        report = gadgetry.gadget_check(STORED[:at] + damage + STORED[at + lost :])
    except gadgetry.InputError as error:
        assert error.line  # noqa: PT017
    else:
        assert report.relation


def test_a_gadget_saved_in_a_windows_code_page_is_read(tmp_path):
    gadgetry.gadget_export("makaro/compact", tmp_path)
    text = 'format = 1\npuzzle = "makaro"\ndescription = "d\'après C:\\\\xe9"\n'
    (tmp_path / "set.toml").write_text(text, "cp1252")
    assert gadgetry.gadget_check(tmp_path).correct
    assert (
        TomlTable.parse(read_text(tmp_path / "set.toml")).entries["description"]
        == "d'après C:\\xe9"
    )
