"""The measurement commands of the release's docs/figures.md, each in its smallest real run."""

import re
from importlib.util import find_spec

import pytest
from release_tools import STORED, python

slow = pytest.mark.slow
PENCIL = ("makaro", "dosun-fuwari", "herugolf")


def measure(folder, name, *arguments):
    return python(folder, "-m", f"gadgetry.benchmarks.{name}", *arguments)


@pytest.mark.parametrize(
    ("arguments", "sets"),
    [
        pytest.param(["untidy", 1], 9, id="untidy"),
        pytest.param([STORED / "sources" / "no.cnf"], 3, id="file"),
        pytest.param(["6x26", 1], 3, id="6x26", marks=slow),
    ],
)
def test_round_trips(arguments, sets, tmp_path):
    printed = measure(tmp_path, "round_trips", *arguments)
    assert printed.count(": 1 of 1 agree") >= sets
    assert all(f"{puzzle}/" in printed for puzzle in PENCIL)


@pytest.mark.parametrize(
    ("engine", "wanted"), [("search", "shortest"), ("bmc", "shortest"), ("auto", "any")]
)
def test_games(engine, wanted, tmp_path):
    levels = [STORED / "puzzles" / name for name in ("subway-shuffle.subway", "ncl.ncl")]
    printed = measure(tmp_path, "games", engine, wanted, 600, *levels)
    assert "2 of 2 decided" in printed
    if wanted == "shortest":
        assert re.findall(r"\t(\d+)\t", printed) == ["6", "3"]


@slow
def test_game_trips(tmp_path):
    printed = measure(tmp_path, "game_trips", 1)
    for name in ("hanano/circuit", "hanano/ncl", "subway-shuffle/paper"):
        assert f"{name}: 1 of 1 agree" in printed


@slow
def test_growth(tmp_path):
    printed = measure(tmp_path, "growth")
    assert all(f"{puzzle}: " in printed for puzzle in PENCIL)
    for stage in ("reading", "reducing", "encoding", "checking"):
        assert printed.count(f"{stage}: time x ") >= len(PENCIL)


@slow
def test_stopping(tmp_path):
    printed = measure(tmp_path, "stopping")
    for solver in ("auto", "cadical195", "z3"):
        assert re.search(rf"^{solver}: \S+ s after the timeout, \S+ s after Ctrl-C", printed, re.M)


def test_rivals_is_there():
    """Its run needs an extra that few have, and a move should not pass unseen without it."""
    assert find_spec("gadgetry.benchmarks.rivals")


@slow
def test_rivals(tmp_path):
    if not (find_spec("puzzlekit") and find_spec("ortools")):
        pytest.skip("the extra 'rivals' is absent")
    for puzzle in PENCIL:
        link = (STORED / "puzzles" / f"{puzzle}.url").read_text()
        (tmp_path / f"{puzzle}.tsv").write_text(f"url\n{link}")
    printed = measure(tmp_path, "rivals", *(f"{puzzle}.tsv" for puzzle in PENCIL))
    assert printed.count("Gadgetry: median") == len(PENCIL)
    assert "puzzlekit: median" in printed
    assert "CP-SAT: median" in printed
