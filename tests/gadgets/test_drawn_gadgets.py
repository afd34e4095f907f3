"""Gadget files of format 2: claims, surroundings, parts, pictures and mistakes."""

import pytest

import gadgetry

WIRE = "_ ? _\n. 1 .\n_ ? _"
ENDS = "[ports]\na.cells = [2, 1]\nb.cells = [2, 3]\n"


def drawn(puzzle, grid, more="", ports=""):
    return f'format = 2\npuzzle = "{puzzle}"\n{more}\ngrid = """\n{grid.strip()}\n"""\n{ports}'


def kinds(text):
    report = gadgetry.gadget_check(text)
    assert report.correct is (not report.counterexamples)
    return [fault.kind for fault in report.counterexamples]


LAMPS = "# # # # #\n# . . . #\n# # # # #"
THREE = "[ports]\na.cells = [[2, 2]]\nb.cells = [[2, 4]]\n"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ('claim = "not (a and b)"', []),
        ('claim = "a != b"', ["too loose"]),
        ('claim = "true"', ["too strict"]),
        ('claim = "a"', ["too loose", "too strict"]),
        ('must = "a != b"', []),
        ('may = "true"', []),
        ('must = "a and not b"\nmay = "a + b <= 1"', []),
        ('must = "a and not b"\nmay = "a != b"', ["too loose"]),
        ('table = """\na b\n0 *\n1 0  # one lamp\n"""', []),
        ("fillings = 1", []),
        ("fillings = 2", ["wrong count"]),
        ('cases = [{ when = "a and b", fillings = 1 }]', ["too strict"]),
    ],
)
def test_claims(claim, expected):
    assert kinds(drawn("akari", LAMPS, claim, THREE)) == expected


def test_counts_differ_by_case_and_do_not_stop_at_the_cap():
    grid = "\n".join(["# " * 15, "# " + ". " * 13 + "#", "# " * 15])
    cases = '[[cases]]\nwhen = "a"\nfillings = 1\n[[cases]]\nwhen = "not a"\nfillings = {}\n'
    text = drawn("akari", grid, ports="[ports]\na.cells = [2, 2]\n" + cases)
    assert [kinds(text.format(n)) for n in (11, 12, 13)] == [["wrong count"], [], ["wrong count"]]


ROW = '[ports.row]\ncells = [[2, 2], [2, 3], [2, 4]]\nstates = { end = ["100", "0 0 1"]%s }\n'


@pytest.mark.parametrize(
    ("claim", "port", "expected"),
    [
        ("true", ROW % ', middle = "*1*"', []),
        ("row == end", ROW % ', middle = "*1*"', ["too loose"]),
        ("'end' == row or row != end", ROW % ', middle = "*1*"', []),
        ("true", ROW % "", ["too loose"]),  # a state with no name is never wanted
        ("true", ROW % "" + "only = true", []),
        ("true", ROW % ', dark = "000"' + "only = true", ["too strict"]),
    ],
)
def test_named_states(claim, port, expected):
    assert kinds(drawn("akari", LAMPS, f'claim = "{claim}"', port)) == expected


def test_a_clue_that_spoils_a_state_does_not_excuse_it():
    text = drawn(
        "akari", LAMPS.replace("# .", "1 .", 1), 'surroundings = "empty"\nmust = "not b"', THREE
    )
    assert kinds(text) == ["too strict"]


@pytest.mark.parametrize(
    ("puzzle", "grid", "found"),
    [
        ("akari", "# # #\n# . #\n# # #", (True, True)),
        ("akari", "# #\n# .\n# #", (True, True)),  # a 0 next to it would ask something
        ("akari", "# 1 #\n# # #", (False, False)),
        ("minesweeper", "0 0\n0 0", (True, False)),
        ("minesweeper", "? ? ?\n? * ?\n? ? ?", (True, True)),
        ("dosun-fuwari", "#\na\na\n#", (True, True)),
        ("dosun-fuwari", "a\na\n#", (False, False)),
        ("tatamibari", "+ .\n. .", (True, None)),  # walls outside might make four corners
        ("herugolf", "2 . H", (True, True)),
        ("herugolf", "2 _ H", (False, False)),
    ],
)
def test_surroundings(puzzle, grid, found):
    (row,) = gadgetry.gadget_check(drawn(puzzle, grid)).relation
    assert (row.alone, row.guaranteed) == found


def test_the_verdict_says_in_which_surroundings(cli, tmp_path):
    def verdict(surroundings, status):
        more = f'claim = "a != b"\nsurroundings = "{surroundings}"'
        (tmp_path / "wire.toml").write_text(drawn("minesweeper", WIRE, more, ENDS))
        return cli("gadget", "check", "wire.toml", "--certify", status=status).stdout

    assert "correct in empty surroundings" in verdict("empty", 0)
    assert "a=0 b=0 is not wanted, but can be completed in some" in verdict("some", 1)


def test_the_surroundings_that_spoil_a_gadget_are_named():
    fault = gadgetry.gadget_check(drawn("dosun-fuwari", "a\na\n#", 'claim = "true"')).counterexample
    assert "cannot be completed if r0c1 is on the board and r0c1" in fault.message
    assert gadgetry.solve(fault.link).verdict == "unsolvable"


def test_a_rule_about_the_whole_board_is_never_kept_in_every_surrounding():
    report = gadgetry.gadget_check(drawn("yin-yang", "x o", 'claim = "true"'))
    assert report.correct is None
    assert "each colour is connected" in report.reason


@pytest.mark.parametrize(
    ("puzzle", "grid"),
    [("yin-yang", "o o o _\no x o x\no o o _"), ("slitherlink", "4 . . 3\n. . . .")],
)
def test_a_part_that_is_shut_in_has_no_filling(puzzle, grid):
    assert kinds(drawn(puzzle, grid)) == ["no filling"]


def test_the_lines_of_a_loop_connect_its_ports():
    ports = '[ports]\na.cells = [[1, 1, "N"]]\nb.cells = [[1, 3, "N"]]\n'
    more = 'surroundings = "empty"\nmay = "true"'
    report = gadgetry.gadget_check(drawn("slitherlink", "1 1 1\n0 0 0", more, ports))
    assert [(row.ports, row.connects) for row in report.relation] == [({"a": 1, "b": 1}, "a b")]


def composite(tmp_path, puzzle, part, placements, more=""):
    (tmp_path / "part.toml").write_text(part)
    parts = "".join(f'[[parts]]\ngadget = "part.toml"\n{each}\n' for each in placements)
    path = tmp_path / "whole.toml"
    path.write_text(f'format = 2\npuzzle = "{puzzle}"\nsurroundings = "empty"\n{more}\n{parts}')
    return path


def test_two_negations_end_to_end(tmp_path):
    part = drawn("minesweeper", WIRE, ports=ENDS)
    placements = ['name = "p"\nat = [1, 1]', 'name = "q"\nat = [1, 3]\nturn = 180']
    ports = 'ports = { a.of = "p.a", b.of = "q.a" }'
    assert (
        kinds(composite(tmp_path, "minesweeper", part, placements, f'claim = "a == b"\n{ports}'))
        == []
    )


@pytest.mark.parametrize(
    ("puzzle", "grid", "placement", "same"),
    [
        ("tatamibari", "- . +", "turn = 90", "|\n.\n+"),
        ("makaro", "a a <\nb b b", "mirror = true", "> a a\nb b b"),
        ("makaro", "a a <\nb b b", "mirror = true\nturn = 90", "b v\nb a\nb a"),
        ("cojun", "a a b1", "turn = 270", "b1\na\na"),
    ],
)
def test_parts_are_turned_and_mirrored(tmp_path, puzzle, grid, placement, same):
    whole = composite(tmp_path, puzzle, drawn(puzzle, grid), [f"at = [1, 1]\n{placement}"])
    typed = drawn(puzzle, same, 'surroundings = "empty"')
    pictures = [[row.picture for row in gadgetry.gadget_check(x).relation] for x in (whole, typed)]
    assert pictures[0] == pictures[1] != []


def test_overlapping_parts_share_their_rooms_and_must_agree(tmp_path):
    placements = ["at = [1, 1]", "at = [1, 2]"]
    whole = composite(tmp_path, "cojun", drawn("cojun", "a a"), placements, "fillings = 6")
    assert kinds(whole) == []
    with pytest.raises(gadgetry.InputError, match="overlap at row 1, column 2"):
        gadgetry.gadget_check(composite(tmp_path, "akari", drawn("akari", "# ."), placements))


def test_a_cell_that_two_ports_share_must_be_covered(tmp_path):
    part = drawn("tatamibari", "+ .", ports="[ports]\na.cells = [1, 2]")
    assert gadgetry.gadget_check(composite(tmp_path, "tatamibari", part, ["at = [1, 1]"])).relation
    placements = ["at = [1, 1]", "at = [1, 2]\nmirror = true"]
    assert kinds(composite(tmp_path, "tatamibari", part, placements)) == ["no filling"]


def test_a_gadget_cannot_contain_itself(tmp_path):
    whole = composite(tmp_path, "akari", "", ["at = [1, 1]"])
    whole.write_text(whole.read_text().replace("part.toml", "whole.toml"))
    with pytest.raises(gadgetry.InputError, match="contain itself"):
        gadgetry.gadget_check(whole)


def test_with_no_claim_each_state_has_a_picture(cli, tmp_path):
    (tmp_path / "lamps.toml").write_text(drawn("akari", LAMPS, ports=THREE))
    printed = cli("gadget", "check", "lamps.toml", "-o", "lamps.svg", status=0).stdout
    assert (printed.count("○"), "3 of 4 combinations" in printed) == (3, True)
    assert "a = 1, b = 0" in (tmp_path / "lamps.svg").read_text()
    (report,) = cli("gadget", "check", "lamps.toml", "--json", "--certify", status=0).lines
    assert (report["combinations"], report["certified"]) == (4, True)
    assert all("○" in row["picture"] and row["alone"] for row in report["relation"])


@pytest.mark.parametrize(
    ("more", "ports", "cause"),
    [
        ('claim = "a"\nmust = "a"', THREE, "either"),
        ('must = "a"\nmay = "b"', THREE, "must be possible, and yet"),
        ('claim = "c"', THREE, "port values are: a, b"),
        ('claim = "row"', ROW % "", "compare it"),
        ('claim = "row == start"', ROW % "", "no state 'start'"),
        ("", ROW % ', any = "***"', "overlap"),
        ("", ROW % ', lit = "12"', "has 3 values"),
        ("", ROW % ', lit = "020"', "takes 0, 1"),
        ("", "[ports]\na.cells = [[9, 9]]", "neither on the grid"),
        ("", '[ports]\na.cells = [[2, 2, "N"]]', "has no side"),
        ("", THREE + 'claim = "a"', "must come before"),
        ("", "[ports]\na = {}", "needs one of"),
        ('connects = "a c"', THREE, "'c'"),
        ('map = "a ."', "", "the map is 1 x 2"),
        ("fillings = 0", "", "from 1"),
    ],
)
def test_mistakes_are_named_with_their_line(more, ports, cause):
    with pytest.raises(gadgetry.InputError, match=cause) as raised:
        gadgetry.gadget_check(drawn("akari", LAMPS, more, ports))
    assert raised.value.line > 2


def test_a_link_must_be_of_the_gadgets_puzzle():
    text = f'format = 2\npuzzle = "akari"\ngrid = "{gadgetry.example("cojun").read_text().strip()}"'
    with pytest.raises(gadgetry.InputError, match="the grid is of cojun"):
        gadgetry.gadget_check(text)


@pytest.mark.parametrize("puzzle", ["akari", "cojun", "makaro"])
def test_a_question_mark_is_refused_where_it_is_no_clue(puzzle):
    with pytest.raises(gadgetry.InputError, match="is not a cell"):
        gadgetry.gadget_check(drawn(puzzle, "?"))


@pytest.mark.parametrize(("puzzle", "grid"), [("akari", LAMPS), ("makaro", "a a b\nc c b")])
def test_rows_may_be_typed_with_no_spaces(puzzle, grid):
    reports = [gadgetry.gadget_check(drawn(puzzle, x)) for x in (grid, grid.replace(" ", ""))]
    assert reports[0].to_json() == reports[1].to_json()


def test_a_folder_with_a_gadget_and_its_parts_is_rechecked(cli, tmp_path, no_solvers):
    part = drawn("yin-yang", "x . x\no . o", ports="[ports]\na.cells = [1, 2]")
    more = 'may = "a == 2"\nports.a.of = "p.a"'
    whole = composite(tmp_path, "yin-yang", part, ['name = "p"\nat = [1, 1]'], more)
    assert gadgetry.gadget_check(whole, proofs=tmp_path / "proofs").correct
    (tmp_path / "part.toml").unlink()
    (result,) = cli("recheck", "proofs", "--json", env=no_solvers, status=0).lines
    assert "for just 1 combination of states, as it claims" in result["claims"][0]


@pytest.mark.parametrize(
    ("ending", "old", "new", "objection"),
    [
        (".toml", "# . . . #", "# . # . #", "claim 1"),
        ("evidence-1.json", "[[1, ", "[[", "breaks the rules"),
        ("evidence-1.json", '"models": [', '"models": [], "rest": [', "other fields"),
    ],
)
def test_a_forged_folder_is_refused(tmp_path, ending, old, new, objection):
    gadgetry.gadget_check(drawn("akari", LAMPS, 'claim = "not (a and b)"', THREE), proofs=tmp_path)
    assert gadgetry.recheck(tmp_path).valid
    (file,) = tmp_path.glob(f"*{ending}")
    file.write_text(file.read_text().replace(old, new))
    assert any(objection in fault for fault in gadgetry.recheck(tmp_path).faults)


def test_lines_that_stick_out_are_the_only_ways_in():
    sides = {"n": '0, 3, "E"', "s": '7, 3, "E"', "w": '3, 0, "S"', "e": '3, 7, "S"'}
    ports = "[ports]\n" + "".join(f"{name}.cells = [{side}]\n" for name, side in sides.items())
    half = ["00..00", "0....0", "..11.."]
    more = 'surroundings = "empty"\nclaim = "(n == s) == (w == e)"'
    assert kinds(drawn("slitherlink", "\n".join(half + half[::-1]), more, ports)) == []


@pytest.mark.parametrize(
    ("claim", "ending"),
    [
        ('claim = "a != b"', "WRONG about a=0 b=0"),
        ('claim = "true"', "WRONG about a=1 b=1"),
        ("", "just 3 combinations of states"),
    ],
)
def test_a_folder_also_shows_a_wrong_claim_or_a_listing(tmp_path, claim, ending):
    gadgetry.gadget_check(drawn("akari", LAMPS, claim, THREE), proofs=tmp_path)
    result = gadgetry.recheck(tmp_path)
    assert (result.valid, result.claims[0].endswith(ending)) == (True, True)
