"""Files that users stored with the release still open, whole."""

import hashlib
import json
from itertools import product

import pytest
from release_tools import STORED, copy_stored, json_lines

import gadgetry

PUZZLES, BENCH = STORED / "puzzles", STORED / "bench"
EITHER = {(0, 1), (1, 0), (1, 1)}


def test_stored_files_are_untouched():
    """A formatter or a project-wide rename must not bring them up to date."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(STORED).as_posix() for path in STORED.rglob("*.*")):
        if "__pycache__" not in name:
            digest.update(name.encode() + (STORED / name).read_bytes())
    assert digest.hexdigest()[:16] == "b1d19f6661f1ccc0"


@pytest.mark.parametrize(("name", "side"), [("makaro", 5), ("dosun-fuwari", 5), ("herugolf", 6)])
def test_solved_puzzle_and_its_link(name, side):
    file, link = PUZZLES / f"{name}.pzprv3", PUZZLES / f"{name}.url"
    puzzle = gadgetry.load(file)
    assert (puzzle.kind, puzzle.rows, puzzle.columns) == (name, side, side)
    assert puzzle.pzprv3() == file.read_text()
    assert puzzle.url() == link.read_text().strip()
    assert gadgetry.check(file).valid is True
    assert gadgetry.check(link).valid is False
    assert gadgetry.solve(link).solution == file.read_text()


@pytest.mark.parametrize(
    ("name", "sizes", "length"),
    [
        ("hanano.hanano", {"rows": 5, "columns": 8}, 10),
        ("subway-shuffle.subway", {"nodes": 6, "edges": 7}, 6),
        ("ncl.ncl", {"nodes": 4, "edges": 3}, 3),
    ],
)
def test_level_and_its_moves(name, sizes, length):
    file = PUZZLES / name
    level, moves = gadgetry.load(file), file.with_suffix(".moves")
    assert level.kind == file.stem
    assert level.sizes.items() >= sizes.items()
    assert level.source() == file.read_text()
    checked = gadgetry.check(file, moves)
    assert (checked.valid, len(checked.puzzle.moves)) == (True, length)
    assert gadgetry.check(file, moves.read_text().splitlines()[:-1]).valid is False


DOSUN_WIRE = {x for x in product((0, 1), repeat=4) if (x[0] or x[2]) and (x[1] or x[3])}
DOSUN_PORTS = "W.balloon W.iron E.balloon E.iron"


@pytest.mark.parametrize(
    ("name", "ports", "relation"),
    [
        ("sets/makaro/variable-1", "W N S", {(1, 2, 2), (2, 1, 1)}),
        ("gadgets/dosun-fuwari-wire", DOSUN_PORTS, DOSUN_WIRE),
        ("gadgets/found", DOSUN_PORTS, DOSUN_WIRE),
        ("sets/herugolf/straight", "W E", {(0, 0), (1, 1)}),
        ("gadgets/herugolf-shared-wire", "W E", EITHER),
        ("sets/hanano/not", "a out", {(0, 1), (1, 0)}),
        ("sets/hanano/crossover", "a b left right", {(a, b, b, a) for a, b in [(0, 0), *EITHER]}),
        ("gadgets/hanano-vertex", "a b", EITHER),
        ("sets/subway-shuffle/and", "A B C", {(1, 1, 0), *product((0, 1), (0, 1), (1,))}),
        ("gadgets/subway-shuffle-parts", "A B C", set(product((0, 1), repeat=3)) - {(0, 0, 0)}),
        ("gadgets/ncl-bend", "a b", EITHER),
    ],
)
def test_gadget(name, ports, relation):
    report = gadgetry.gadget_check(STORED / f"{name}.toml")
    rows = {tuple(row.ports[port] for port in ports.split()): row for row in report.relation}
    assert report.correct is True
    assert {values for values, row in rows.items() if row.possible} == relation
    assert {values for values, row in rows.items() if row.claimed} == relation


def test_gadget_keeps_its_symmetries():
    assert gadgetry.gadget_check(STORED / "sets" / "makaro" / "variable-1.toml").orientations == 8


@pytest.mark.parametrize(("name", "fault"), [("wrong-claim", "too loose"), ("broken-edge", "leak")])
def test_wrong_gadget(name, fault):
    report = gadgetry.gadget_check(STORED / "gadgets" / f"{name}.toml")
    assert report.correct is False
    assert fault in [counterexample.kind for counterexample in report.counterexamples]


@pytest.mark.parametrize(
    ("puzzle", "source", "solution"),
    [
        ("makaro", "sources/yes.cnf", [-1, 2]),
        ("herugolf", "sources/yes.cnf", [-1, 2]),
        ("hanano", "sources/yes.cnf", [-1, 2]),
        ("subway-shuffle", "sources/graph.ncl", None),
    ],
)
def test_set(puzzle, source, solution):
    folder = STORED / "sets" / puzzle
    report = gadgetry.gadget_check(folder)
    assert (report.puzzle, report.correct) == (puzzle, True)
    checked = {gadget.name.rpartition("/")[2].removesuffix(".toml") for gadget in report.gadgets}
    assert checked == {path.stem for path in folder.iterdir()} - {"set"}
    solution = solution or list(gadgetry.solve(STORED / source, shortest=True).solution)
    reduction = gadgetry.reduce(STORED / source, puzzle, gadgets=folder, force=True)
    assert reduction.read_back(reduction.lift(solution)) == solution


@pytest.mark.parametrize(
    ("name", "outcomes"), [("results", ["correct"] * 7), ("mistaken", ["wrong"])]
)
def test_results_open(name, outcomes):
    file = BENCH / f"{name}.jsonl"
    records = gadgetry.bench_report(file).records
    assert [record.outcome for record in records] == outcomes
    for record, line in zip(records, json_lines(file.read_text()), strict=True):
        del line["format"]
        assert {key: getattr(record, key) for key in line} == line


@pytest.mark.filterwarnings("ignore")  # the torn last line may be remarked on
def test_results_resume(tmp_path):
    """The suite still means the same jobs, so only the one that is missing runs."""
    bench = copy_stored(tmp_path) / "bench"
    *kept, last = (bench / "results.jsonl").read_text().splitlines(keepends=True)
    (bench / "results.jsonl").write_text("".join(kept) + last[:40])
    report = gadgetry.bench_run(bench / "suite.toml", bench / "results.jsonl")
    assert [record.outcome for record in report.records] == ["correct"] * 7
    *before, added = (bench / "results.jsonl").read_text().splitlines(keepends=True)
    assert before == kept
    added, last = json.loads(added), json.loads(last)
    assert set(last) <= set(added)
    for key in ("job", "instance", "digest", "solver", "timeout", "memory", "verdict"):
        assert added[key] == last[key]


def test_export_has_the_stored_manifest(tmp_path, monkeypatch):
    """Users' own programs read the manifest, so the suite must still give each of its entries."""
    monkeypatch.chdir(BENCH)
    gadgetry.bench_export("suite.toml", tmp_path, formats="cnf")
    stored, fresh = (json.loads((f / "manifest.json").read_text()) for f in (BENCH, tmp_path))
    assert fresh["format"] == stored["format"] == 1
    for old, new in zip(stored["files"], fresh["files"], strict=True):
        assert bool(old.pop("reason")) == bool(new["reason"])
        assert new.items() >= old.items()
        assert old["file"] is None or "\np cnf " in (tmp_path / old["file"]).read_text()


LATER = STORED / "27601dc"
EXAMPLES = STORED.parent.parent.parent / "examples"


@pytest.mark.parametrize("link", sorted(LATER.glob("puzzles/*.url")), ids=lambda link: link.stem)
def test_modelled_puzzle_and_its_link(link):
    solved = gadgetry.load(file := link.with_suffix(".pzprv3"))
    assert (solved.pzprv3(), solved.url()) == (file.read_text(), link.read_text().strip())
    assert gadgetry.load(link).board == solved.board
    assert (gadgetry.check(file).valid, gadgetry.check(link).valid) == (True, False)


@pytest.mark.parametrize(("name", "rows"), [("split", 2), ("together", 2)])
def test_gadget_of_format_2(name, rows):
    report = gadgetry.gadget_check(LATER / "gadgets" / f"{name}.toml")
    assert (report.correct, sum(row.possible for row in report.relation)) == (True, rows)


@pytest.mark.parametrize(
    "folder", [LATER / "sets/akari", LATER / "sets/cojun", STORED / "akari/sets/walled"]
)
@pytest.mark.slow
def test_modelled_set(folder):
    report = gadgetry.gadget_check(folder, cap=1)
    assert (report.correct, len(report.gadgets)) == (True, len(list(folder.iterdir())) - 1)
    for source, target in (("yes", "solvable"), ("no", "unsolvable")):
        trip = gadgetry.verify(
            STORED / f"sources/{source}.cnf", report.puzzle, gadgets=folder, force=True
        )
        assert (trip.equivalent, trip.target) == (True, target)


def test_files_of_a_plug_ins_game(load_plugin):
    load_plugin(EXAMPLES / "sokoban" / "sokoban.py")
    assert gadgetry.check(LATER / "puzzles/corner.xsb", LATER / "puzzles/corner.moves").valid
    assert gadgetry.gadget_check(LATER / "gadgets" / "sokoban-machine.toml").correct
