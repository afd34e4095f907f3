"""The released Akari plug-in. It runs in other processes, as a puzzle cannot be unloaded."""

import os

import pytest
from release_tools import command, copy_stored, json_lines, python

PLUGIN = ["--plugin", "akari/akari.py"]
SOLUTION = "# . . 1 # . 2 # . . . # 4 # . . . # - . . 0 . # ."
# Akari leaves the optional members alone. This overrides each, and notes when it is called.
OVERRIDING = """
from dataclasses import dataclass
from akari import GADGETS, Akari, AkariEncoding, AkariKit

called = set()

@dataclass(frozen=True)
class Linked(Akari):
    @classmethod
    def from_link(cls, grid, body):
        return cls(grid.rows, grid.columns, tuple(body.take(grid.size).replace("w", ".")))

    def link_body(self):
        return "".join(self.cells).replace(".", "w")

class Completing(AkariEncoding):
    def complete(self, answer):
        called.add("complete")
        return True

class Finishing(AkariKit):
    def board(self, grid, cells):
        return Linked(grid.rows, grid.columns, tuple(cells))

    def turn_token(self, token, symmetry):
        called.add("turn_token")
        return token

    def finish(self, board, answer):
        called.add("finish")

BOARD, ENCODING, KIT = Linked, Completing, Finishing()
"""
PROGRAM = """
import gadgetry
from gadgetry import plugin

module = plugin.load("overriding.py")
link = "https://puzz.link/p?lightup/3/1/w2w"
assert gadgetry.load(link).url() == link
assert gadgetry.solve(link).solution.split()[-3:] == ["#", "2", "#"]
reduction = gadgetry.reduce("sources/yes.cnf", "akari")
assert reduction.read_back(reduction.lift([-1, 2])) == [-1, 2]
print(*sorted(module.called))
"""


@pytest.fixture
def folder(tmp_path):
    return copy_stored(tmp_path)


def on_the_path(folder):
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.getenv("PYTHONPATH")]))}


def test_solve_and_check(folder):
    arguments = ["akari/puzzle.pzprv3", "--unique", "-o", "solved.pzprv3", "--json"]
    [result] = json_lines(command(folder, "solve", *arguments, *PLUGIN))
    assert (result["puzzle"], result["unique"]) == ("akari", True)
    assert result["solution"].split()[4:] == SOLUTION.split()
    assert "valid" in command(folder, "check", "solved.pzprv3", *PLUGIN)
    assert "no lamp lights" in command(folder, "check", "akari/puzzle.pzprv3", *PLUGIN, status=1)


def test_picture(folder):
    command(folder, "solve", "akari/puzzle.pzprv3", "-o", "solved.svg", *PLUGIN)
    assert "#ffd43b" in (folder / "solved.svg").read_text("utf-8")


def test_gadget_check(folder):
    [report] = json_lines(command(folder, *PLUGIN, "gadget", "check", "akari/walled", "--json"))
    assert (report["name"], report["correct"]) == ("akari/walled", True)
    assert [gadget["correct"] for gadget in report["gadgets"]] == [True] * 9
    assert {c["name"]: c["holds"] for c in report["conditions"]}["blind ports"] is True


def test_verify(folder):
    arguments = ["sources/yes.cnf", "sources/no.cnf", "--to", "akari", "--certify", "--json"]
    yes, no = json_lines(command(folder, "verify", *arguments, *PLUGIN))
    assert (yes["equivalent"], yes["target"], yes["assignment"]) == (True, "solvable", [-1, 2])
    assert (no["equivalent"], no["target"], no["certified"]) == (True, "unsolvable", True)


def test_check_encoder(folder):
    assert python(folder, "akari/check_encoder.py") == "198 solutions agree\n"


def test_benchmark_job(folder):
    arguments = ["akari", "-o", "akari.jsonl", "--json"]
    [report] = json_lines(command(folder, "bench", "run", *arguments, *PLUGIN))
    assert (report["jobs"], report["rows"][0]["outcomes"]["correct"]) == (1, 1)


def test_entry_point(folder):
    info = folder / "akari" / "akari-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: akari\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[gadgetry.puzzles]\nakari = akari\n")
    arguments = ["solve", "akari/puzzle.pzprv3", "--json"]
    [result] = json_lines(command(folder, *arguments, env=on_the_path(folder / "akari")))
    assert result["solution"].split()[4:] == SOLUTION.split()


def test_optional_members_are_called(folder):
    (folder / "overriding.py").write_text(OVERRIDING)
    printed = python(folder, "-c", PROGRAM, env=on_the_path(folder / "akari"))
    assert printed.split() == ["complete", "finish", "turn_token"]
