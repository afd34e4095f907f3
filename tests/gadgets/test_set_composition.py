"""Sets whose tiles are each right in made-up surroundings, and wrong on a real board."""

import os
import shutil
from itertools import product

import pytest
from conftest import ROOT

import gadgetry
from gadgetry.boards.grid import SIDES, Side, moved
from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.gadgets.pencil.real_boards import real_boards_condition
from gadgetry.gadgets.pencil.roles import needs
from gadgetry.gadgets.pencil.sample_layouts import ONWARD, across, sample_layouts

FAULTS = ROOT / "tests" / "faults"
AKARI = ROOT / "examples" / "akari"
CARELESS = ROOT / "tests" / "helpers" / "careless_akari.py"


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def failed(report):
    return [condition.name for condition in report.conditions if not condition.holds]


def directions(source, folder):
    (trip,) = gadgetry.verify(source, gadgets=folder, force=True)
    return [failure.direction for failure in trip.failures]


def test_a_blank_keeps_off_the_border_that_it_shares(tmp_path):
    gadgetry.gadget_export("herugolf/balanced", folder := tmp_path / "set")
    shutil.copy(FAULTS / "blank-on-border.toml", folder / "blank.toml")
    assert "yes became no" in directions(FAULTS / "blank-on-border.cnf", folder)
    report = gadgetry.gadget_check(folder, cap=1)
    assert (report.correct, failed(report)) == (False, ["ball routes"])


@pytest.mark.parametrize(
    ("key", "tokens", "is_right"),
    [
        ("pattern", "H 1 " * 9 + "H H", False),
        ("pattern", "H 1 " * 400 + "1 H", False),
        ("pattern", "H 1 " * 30 + "H", False),
        ("pattern", "H H 1 1", False),
        ("neck", "H 1 1 H", False),
        ("pattern", "H 1 " * 5, True),
        ("neck", "H 1 " * 6, True),
    ],
    ids=lambda value: str(value)[-12:],
)
def test_a_terminator_is_tried_at_real_distances(key, tokens, is_right, tmp_path):
    gadgetry.gadget_export("herugolf/compact", folder := tmp_path / "set")
    old = {"pattern": 'pattern = "H 1"', "neck": 'neck = "H 1 H 1"'}[key]
    replace_in(folder / "set.toml", old, f'{key} = "{tokens}"')
    report = gadgetry.gadget_check(folder, cap=1)
    assert (report.correct, failed(report)) == (is_right, [] if is_right else ["terminator"])
    if is_right:
        (trip,) = gadgetry.verify(FAULTS / "terminator.cnf", gadgets=folder, force=True)
        assert (trip.equivalent, trip.method) == (True, "whole-board solve")


# Its 5 has one route: east to the border, north to the corner, west, and south to the hole.
CORNER = """format = 1
puzzle = "herugolf"
role = "wire"
claim = "E and N"
grid = '''
. . . . . . .
. . . . . . .
. 1 . H 1 . .
. H H 1 H . .
. 5 . . . . .
. 1 H . . . .
. . . . . . .
'''
[ports]
E = { kind = "shared", reach = 3 }
N = { kind = "shared", reach = 2 }
"""


def test_a_route_may_not_use_a_corner_that_a_port_reaches(tmp_path):
    (tmp_path / "set.toml").write_text('format = 1\npuzzle = "herugolf"\n')
    (tmp_path / "corner.toml").write_text(CORNER)
    report = gadgetry.gadget_check(tmp_path, cap=1)
    assert report.gadgets[0].relation[-1].guaranteed
    assert "ball routes" in failed(report)


def test_a_port_may_reach_a_corner_that_no_route_uses(tmp_path):
    gadgetry.gadget_export("herugolf/planar", folder := tmp_path / "set")
    replace_in(folder / "straight.toml", "reach = 1", "reach = 5")
    assert gadgetry.gadget_check(folder, cap=1).correct


def akari_set(folder, name=None, grid=None):
    shutil.copytree(AKARI / "sets" / "walled", folder)
    if name:
        path = folder / f"{name}.toml"
        replace_in(path, path.read_text().split('"""')[1], grid.replace("/", "\n"))
    return folder


WALL = "# # # # # # #"
# One above the other, two copies have their lamps in one line.
OPEN_BLANK = ("blank", f"# . # # # # #/{WALL}/{WALL}/{WALL}/{WALL}/{WALL}/# . # # # # #")


def test_a_careless_kit_does_not_pass_a_wrong_set(cli, tmp_path):
    akari_set(tmp_path / "set", *OPEN_BLANK)
    (report,) = cli("gadget", "check", "set", "--plugin", CARELESS, "--json", status=1).lines
    assert {part["correct"] for part in report["gadgets"]} == {True}
    assert (report["correct"], report["counterexample"]["kind"]) == (False, "real boards")


def changed_plug_in(folder, old, new):
    shutil.copy(AKARI / "akari.py", folder)
    replace_in(folder / "akari.py", old, new)
    return ("--plugin", "akari.py", "--json")


@pytest.mark.parametrize("name", ["clause-2-straight", "straight"])
def test_a_trial_that_hides_a_forged_literal_is_found_out(name, cli, tmp_path):
    """The tile needs no lamp on a port. The trial hides that, by barring both sides of a joint."""
    akari_set(tmp_path / "set", name, f"{WALL}/{WALL}/{WALL}/. # # # # # ./{WALL}/{WALL}/{WALL}")
    hiding = """        if set(gadget.tokens) == {WHITE, BLACK} and set(values.values()) == {(0,)}:
            dark.append(across)
        return api.Trial(self.board(grid, cells)"""
    options = changed_plug_in(tmp_path, "        return api.Trial(self.board(grid, cells)", hiding)
    (report,) = cli("gadget", "check", "set", *options, status=1).lines
    assert {part["correct"] for part in report["gadgets"]} == {True}
    assert report["correct"] is False
    assert "a solution" in report["counterexample"]["message"]


def test_a_kit_that_reads_the_signal_backwards_is_found_out(cli, tmp_path):
    options = changed_plug_in(tmp_path, "(port)] == LAMP", "(port)] != LAMP")
    (report,) = cli("gadget", "check", akari_set(tmp_path / "set"), *options, status=1).lines
    assert report["counterexample"]["message"] == "a lifted model reads back as another one"


@pytest.mark.slow
def test_a_kit_may_read_a_filling_as_any_list(cli, tmp_path):
    reading = "filling[gadget.cell_of(port) :][:1] == [LAMP] and filling != []"
    options = changed_plug_in(tmp_path, "filling[gadget.cell_of(port)] == LAMP", reading)
    (report,) = cli("gadget", "check", akari_set(tmp_path / "set"), *options, status=0).lines
    assert (report["correct"], report["conditions"][-1]["name"]) == (True, "real boards")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["dosun-fuwari/compact", "dosun-fuwari/paper", "herugolf/planar"])
def test_real_boards_agree_with_the_conditions_of_built_in_kits(name):
    assert real_boards_condition(shipped_set(*name.split("/")), "auto").holds


def forces_a_double_edge(upper, side, lower):
    """Both tiles have a port toward each of the two points that are beside them both."""
    return {side, Side.S} <= dict(upper[1]).keys() and {side.opposite, Side.N} <= dict(
        lower[1]
    ).keys()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["makaro/compact", "makaro/crossing"])
def test_the_sample_layouts_have_every_two_needs_that_can_meet(name):
    every = list(needs(shipped_set(*name.split("/"))))
    met = set()
    for layout in sample_layouts({need: number for number, need in enumerate(every)}):
        assert not layout.unreal_part()
        for point, need in layout.needs.items():
            for side, role in need[1]:
                other, facing = across((point, side))
                assert (role == "input") != (layout.ports(other)[facing] == "input")
            steps = (*ONWARD, *(side.step for side in SIDES))
            met.update((need, step, layout.needs.get(moved(point, step))) for step in steps)
    for first, second, side in product(every, [*every, None], SIDES):
        mine, theirs = dict(first[1]).get(side), second and dict(second[1]).get(side.opposite)
        can_meet = [mine, theirs].count("input") == 1 if mine and theirs else mine == theirs
        assert ((first, side.step, second) in met) == can_meet
    for first, step, second in set(product(every, [(1, 1), (1, -1)], every)) - met:
        assert name == "makaro/compact"
        assert forces_a_double_edge(first, Side.along((0, step[1])), second)


@pytest.mark.slow
def test_nothing_depends_on_the_hash_seed(cli, tmp_path):
    akari_set(tmp_path / "lamps", *OPEN_BLANK)
    gadgetry.gadget_export("makaro/compact", tmp_path / "rooms")
    replace_in(tmp_path / "rooms" / "variable-1.toml", "1 2 2\n2 1 1", "1 1 1")
    (tmp_path / "f.cnf").write_text("p cnf 4 4\n1 2 3 0\n-1 -2 3 4 0\n1 -2 -3 0\n-4 0\n")
    templates = ROOT / "examples" / "templates"
    targets = ["makaro crossing", "dosun-fuwari compact", "herugolf compact", "herugolf planar"]

    def outputs(seed):
        def run(*arguments, status=0):
            return cli(*arguments, status=status, env={**os.environ, "PYTHONHASHSEED": seed})

        for puzzle, construction in map(str.split, targets):
            run("reduce", "f.cnf", "--to", puzzle, "--construction", construction, "-o", "b.url")
            yield (tmp_path / "b.url").read_text()
            (tmp_path / "b.url").unlink()
        yield run(
            "gadget", "check", "rooms", "lamps", "--plugin", CARELESS, "--json", status=1
        ).lines
        for name in ("makaro-wire", "dosun-fuwari-bend", "herugolf-wire"):
            yield run("gadget", "find", templates / f"{name}.toml", "--json").lines[0]["gadget"]
        smaller = run("gadget", "find", FAULTS / "three-cell-port.toml", "--minimize", "--json")
        yield smaller.lines[0]["gadget"]

    first = list(outputs("1"))
    assert all(first)
    assert list(outputs("2")) == list(outputs("3")) == first
