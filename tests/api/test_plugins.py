"""Plug-ins, by the example of Akari. They load in other processes, so that other tests see none."""

import os
import subprocess
import sys

import pytest
from conftest import ROOT

import gadgetry
from gadgetry import plugin
from gadgetry.boards.pencil.formats import PencilFormat
from gadgetry.encoders.pencil.encoding import PencilEncoder
from gadgetry.encoders.pencil.model_encoding import Modelled

AKARI = ROOT / "examples" / "akari"
PLUGIN = ("--plugin", AKARI / "akari.py")


@pytest.mark.slow
def test_a_plug_in_gets_every_command(cli, tmp_path):
    """``gadget check`` is long, and is run by docs/plugins.md and by tests/release."""
    assert cli("solve", AKARI / "puzzle.pzprv3", "--unique", *PLUGIN, "--json", status=0).lines[0][
        "unique"
    ]
    sources = map(gadgetry.example, ("paper", "unsatisfiable"))
    trips = cli("verify", *sources, "--to", "akari", "--certify", *PLUGIN, "--json", status=0).lines
    assert [(x["target"], x["equivalent"], x["certified"]) for x in trips] == [
        ("solvable", True, True),
        ("unsolvable", True, True),
    ]
    assert cli("audit", "--to", "akari", "--timeout", "inf", *PLUGIN, "--json", status=0).lines[0][
        "passed"
    ]
    (tmp_path / "mine").mkdir()
    cli(
        "reduce",
        gadgetry.example("paper"),
        "--to",
        "akari",
        "-o",
        "mine/a.pzprv3",
        *PLUGIN,
        status=0,
    )
    run = cli("bench", "run", "mine", "-o", "r.jsonl", *PLUGIN, "--json", status=0)
    assert run.lines[0]["rows"][0]["outcomes"]["correct"] == 1


def test_puzz_links_engine_accepts_a_solved_reduction(cli, pzpr, tmp_path):
    cli("verify", gadgetry.example("paper"), "--to", "akari", "-o", "s.pzprv3", *PLUGIN, status=0)
    assert pzpr([(tmp_path / "s.pzprv3").read_text()])[0]["complete"]


def test_an_entry_point_needs_no_option(cli, tmp_path):
    (info := tmp_path / "site" / "lamps-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: lamps\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gadgetry.puzzles]\nakari = akari\n")
    paths = os.pathsep.join(map(str, (info.parent, AKARI)))
    environment = {**os.environ, "PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "1"}
    assert cli("solve", AKARI / "puzzle.pzprv3", env=environment).returncode == 0
    listed = cli("gadget", "list", "--sets", env=environment).stdout
    assert "akari/parsimonious" not in listed  # so it is the plug-in, and not the built-in


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('= 1, "#"', "= ", "cannot be loaded: SyntaxError"),
        ('= 1, "#"', "= 1 / 0", "cannot be loaded: ZeroDivisionError"),
        ("BOARD = Akari", "", "BOARD must be"),
        ("def faults(", "def errors(", "Akari lacks faults"),
        ('= "akari"', '= "hanano"', "'hanano' is taken"),
        ('= "lightup"', '= "makaro"', "'makaro' is taken"),
    ],
)
def test_a_broken_plug_in_gets_one_line(old, new, message, cli, tmp_path):
    (tmp_path / "mine.py").write_text((AKARI / "akari.py").read_text().replace(old, new))
    done = cli("solve", AKARI / "puzzle.pzprv3", "--plugin", "mine.py")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert done.stderr.startswith("error: mine.py")
    assert message in done.stderr


def test_the_at_most_one_option_reaches_a_plug_ins_encoder(cli):
    encode = ("encode", AKARI / "puzzle.pzprv3", "-o", "p.cnf", *PLUGIN, "--json")
    pairwise, sequential = (
        cli(*encode, "--at-most-one", name, status=0).lines[0]
        for name in ("pairwise", "sequential")
    )
    assert pairwise["variables"] < sequential["variables"]


def test_an_at_most_one_option_does_not_leak_into_a_later_call(tmp_path):
    (tmp_path / "no.pzprv3").write_text("pzprv3\nlightup\n2\n4\n. . . .\n0 0 0 0\n")
    script = f"""
import os, gadgetry.plugin
gadgetry.plugin.load({str(AKARI / "akari.py")!r})
for folder, name in (("before", None), ("chosen", "sequential"), ("after", None)):
    gadgetry.solve("no.pzprv3", at_most_one=name)
    os.mkdir(folder)
    gadgetry.encode("no.pzprv3", f"{{folder}}/encoded.cnf", at_most_one=name)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    folders = ("before", "chosen", "after")
    before, chosen, after = ((tmp_path / x / "encoded.cnf").read_text() for x in folders)
    assert before == after != chosen


@pytest.mark.parametrize("puzzle", ["makaro", "dosun-fuwari", "herugolf"])
def test_the_built_in_puzzles_meet_the_protocol(puzzle):
    assert issubclass(PencilFormat.of(puzzle).board, plugin.Board)
    assert issubclass(PencilEncoder.of(puzzle).encoding, plugin.Encoding)
    assert isinstance(Modelled.of(puzzle).model, plugin.Model)


def run_script(tmp_path, script, old="", new=""):
    """Run Python beside mine.py, which is the Akari plug-in with one change."""
    source = (AKARI / "akari.py").read_text().replace(old, new)
    (tmp_path / "mine.py").write_text(source.replace("Path(__file__).parent", f"Path('{AKARI}')"))
    imports = """
import gadgetry.plugin
from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.gadgets.sets import constructions_of
from gadgetry.reductions.targets import targets
"""
    subprocess.run([sys.executable, "-c", imports + script], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("name", "pzpr_name"), [("akari", "lightup"), ("lamps", "lightup"), ("lamps", "akari")]
)
def test_a_plug_in_takes_the_place_of_a_built_in_that_was_used(name, pzpr_name, tmp_path):
    script = f"""
file = "pzprv3/{pzpr_name}/1/1/./"
built_in = type(gadgetry.load(file).board)
mine = gadgetry.plugin.load("mine.py").BOARD
assert type(gadgetry.load(file).board) is mine is not built_in
assert constructions_of("{name}") == ["walled"]
assert ("{name}", "walled") in targets("all", None, None, "formula")
"""
    names = '= "{}"\n    pzpr_name = "{}"'.format
    run_script(tmp_path, script, names("akari", "lightup"), names(name, pzpr_name))


def test_a_plug_in_gets_none_of_the_sets_of_the_built_in(tmp_path):
    script = """
shipped_set("makaro")
text = open("mine.py").read()
open("mine.py", "w").write(text.replace("GADGETS =", "UNUSED ="))
gadgetry.plugin.load("mine.py")
assert constructions_of("makaro") == []
"""
    run_script(tmp_path, script, '= "akari"', '= "makaro"')


def test_only_the_extra_puzzles_look_for_entry_points(tmp_path):
    script = """
import sys, gadgetry
gadgetry.solve(gadgetry.example("makaro"))
assert not {"gadgetry._plugins", "gadgetry.boards.pencil.clue_board"} & set(sys.modules)
gadgetry.load("akari/1/1/g")
assert "gadgetry._plugins" in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
