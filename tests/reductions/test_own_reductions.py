"""Constructions and source problems from plug-ins, right and wrong."""

import multiprocessing
from itertools import combinations
from random import Random

import pytest
from conftest import ROOT

import gadgetry
from gadgetry import plugin
from gadgetry.boards import registry

FOLDER = ROOT / "examples" / "exact-cover"
TWO_WAYS = FOLDER / "two-ways.cover"
UNCOVERED = "exact-cover 3\n1 2\n2 3\n"

# It takes unit clauses. Each variable is two white cells, and a 0 below a cell bars its lamp.
UNITS = """
from gadgetry.plugin import Construction, InputError, Reduced, draw

class Row(Reduced):
    def __init__(self, formula):
        self.variables = range(1, formula.variables + 1)
        rows = [["#"] * (3 * formula.variables + 1) for _ in range(2)]
        for x in self.variables:
            rows[0][3 * x - 2 : 3 * x] = ".."
        for (x,) in formula.clauses:
            rows[1][3 * abs(x) - (2 if x > 0 else 1)] = "0"
        self.target = draw("akari", rows)

    def lift(self, model):
        lamps = {3 * x - (1 if x in model else 2) for x in self.variables}
        return [cell in lamps for cell in range(2 * self.target.columns)]

    def read_back(self, solution):
        return [x if solution[3 * x - 1] else -x for x in self.variables]

class Units(Construction):
    name, puzzle = "units", "akari"

    def build(self, formula):
        if any(len(clause) != 1 for clause in formula.clauses):
            raise InputError("a clause is no unit")
        return Row(formula)

CONSTRUCTIONS = [Units()]
"""

SAME_GRAPH = """
import gadgetry
from gadgetry.plugin import Construction, Reduced

class Same(Construction, Reduced):
    name, puzzle, source = "same", "ncl", "graph"

    def build(self, graph):
        made = Same()
        made.target = gadgetry.load(graph.source())
        return made

    def lift(self, flips):
        return flips

    read_back = lift

CONSTRUCTIONS = [Same()]
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Load a plug-in, with changes, for this test alone."""
    registry.entries()
    monkeypatch.setattr(registry, "_PLUGINS", registry.loaded_plugins())

    def changed(old="", new="", text=None):
        text = text or (FOLDER / "exact_cover.py").read_text()
        assert old in text
        (tmp_path / "mine.py").write_text(text.replace(old, new))
        return plugin.load(tmp_path / "mine.py")

    return changed


def audit(to="akari", name="rings", **options):
    return gadgetry.audit(to, construction=name, timeout=None, **options)


def test_the_example_has_as_many_solutions_as_there_are_covers(load):
    module, rng = load(), Random(0)
    for _ in range(25):
        source = module.ExactCover.random(rng, 3)
        choices = (c for size in range(6) for c in combinations(source.sets, size))
        covers = sum(sorted(x for s in choice for x in s) == [1, 2, 3, 4] for choice in choices)
        trip = gadgetry.verify(source.write(), "akari", count=True)
        assert (trip.equivalent, trip.source_count, trip.target_count) == (True, covers, covers)


def test_the_example_passes_an_audit(load):
    load()
    result = audit(count=True, trials=20)
    assert (result.passed, result.yes, result.no) == (True, 10, 10)


@pytest.mark.parametrize(
    ("old", "new", "direction", "smallest"),
    [
        ('".0##"', '".###"', "read-back failed", "exact-cover 1\n1\n"),
        ("in members}", "in {*members, 1}}", "no became yes or read-back failed", None),
        ("in members}", "in sorted(members)[:2]}", "yes became no", "exact-cover 3\n1 2 3\n"),
        ("if number in witness", "if number == 1", "lift failed", None),
        ("return answer", "return answer + [0]", "lift failed", "exact-cover 1\n1\n"),
        ("return answer", "return 1 / 0", "lift failed", "exact-cover 1\n1\n"),
        ("(cells[1] for", "(cells[-1] for", "read-back failed", "exact-cover 1\n1\n"),
        ("return {n for", "return {n / 0 for", "read-back failed", "exact-cover 1\n1\n"),
        ('draw("akari", rows)', 'draw("cojun", ["a"])', "build failed", "exact-cover 1\n"),
        ('else "."', 'else "?"', "build failed", "exact-cover 1\n1\n"),
    ],
)
def test_a_wrong_construction_is_caught_and_shrunk(load, tmp_path, old, new, direction, smallest):
    module = load(old, new)
    result = audit(output=tmp_path / "found")
    assert (result.passed, result.direction in direction.split(" or ")) == (False, True)
    direction = result.direction
    assert smallest in (None, result.source)
    assert (tmp_path / "found" / "source.cover").read_text() == result.source
    assert sorted(result.files) == sorted(map(str, (tmp_path / "found").iterdir()))
    assert "NOT equivalent" in (tmp_path / "found" / "report.html").read_text()
    for smaller in module.ExactCover.read(result.source).smaller():
        failures = gadgetry.verify(smaller.write() + "\n", "akari").failures
        assert direction not in {failure.direction for failure in failures}


def test_a_construction_that_doubles_solutions_fails_only_the_count(load):
    spare = (
        "self.target = draw('akari', [*rows, '#' * self.columns, '..'.ljust(self.columns, '#')])"
    )
    text = (FOLDER / "exact_cover.py").read_text()
    text = text.replace("return answer", "answer[-self.columns] = 1; return answer")
    load('self.target = draw("akari", rows)', spare, text)
    assert audit(trials=6).passed
    result = audit(count=True)
    assert (result.direction, result.source) == ("not parsimonious", "exact-cover 1\n1\n")
    assert (result.verification.source_count, result.verification.target_count) == (1, 2)


def test_candidates_that_miss_a_solution_give_no_verdict(load):
    load("range(len(self.sets) + 1):\n            yield from", "(0,):\n            yield from")
    trip = gadgetry.verify(TWO_WAYS, "akari")
    assert (trip.equivalent, trip.source) == (None, "unknown")


def test_a_plug_ins_no_is_not_certified(load):
    load()
    trip = gadgetry.verify(UNCOVERED, "akari", certify=True)
    assert (trip.equivalent, trip.certified) == (True, False)
    assert "candidates" in trip.assumptions[-1]


def test_the_maps_and_the_page(load, tmp_path):
    load()
    reduction = gadgetry.reduce(TWO_WAYS, "akari")
    assert reduction.read_back(reduction.lift({4, 5})) == {4, 5}
    with pytest.raises(gadgetry.InputError, match="holds 1 in 0 sets"):
        reduction.lift({2})
    (trip,) = gadgetry.verify(TWO_WAYS, output=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert trip.witness in (("1", "2"), ("4", "5"))
    assert ("set 5" in page, "The gadgets" in page) == (True, False)


def test_a_spawned_child_loads_the_plug_in(load, monkeypatch):
    load()
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none=False: "spawn")
    assert gadgetry.verify(TWO_WAYS, "akari", timeout=300).equivalent


def test_a_construction_from_formulas_may_refuse_some(load):
    load(text=UNITS)
    assert gadgetry.constructions()["akari"][0] == "units"
    trip = gadgetry.verify("p cnf 3 2\n1 0\n-3 0\n", "akari", count=True)
    assert (trip.construction, trip.failures, trip.target_count) == ("units", (), 2)
    with pytest.raises(gadgetry.InputError, match="units refuses it: a clause is no unit"):
        gadgetry.verify("p cnf 2 1\n1 2 0\n", "akari")
    result = audit("akari", None, trials=16, count=True)
    assert (result.passed, result.yes + result.no, result.refused > 0) == (True, 16, True)


def test_the_target_may_be_a_game(load):
    load(text=SAME_GRAPH)
    for name, target in (("solvable-graph", "solvable"), ("unsolvable-graph", "unsolvable")):
        trip = gadgetry.verify(gadgetry.example(name), "ncl")
        assert (trip.construction, trip.equivalent, trip.target) == ("same", True, target)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[Rings()]", "[Rings]", "list of Construction objects"),
        ("[ExactCover]", "ExactCover", "list of subclasses"),
        ("def write(", "def text(", "ExactCover lacks write"),
        ('name = "rings"', "", "Rings needs a name"),
        ('name = "rings"', 'name = "walled"', "has a construction 'walled' already"),
        ('kind = "exact-cover"', 'kind = "formula"', "'formula' is taken"),
        ('source = "exact-cover"', 'source = "cover"', "mine.py: there is no source 'cover'"),
        ('puzzle = "akari"', 'puzzle = "sudoku"', "mine.py: the puzzle 'sudoku' is not"),
        ('sets"\n        return None', 'sets"\n        return True', "None or some words"),
        ("lines[0][1][0]", "lines[0][1][9]", r"mine.py:\d+: read failed with IndexError"),
    ],
)
def test_a_faulty_plug_in_is_told_its_fault(load, old, new, cause):
    def use():
        load(old, new)
        gadgetry.verify(TWO_WAYS, "akari")

    with pytest.raises(gadgetry.InputError, match=cause):
        use()


@pytest.mark.parametrize(
    ("text", "to", "cause"),
    [
        ("exact-cover 2\n\n1 3\n", "akari", "<text>:3: expected numbers from 1 to 2"),
        (
            UNCOVERED,
            "makaro",
            "an exact-cover cannot be reduced to makaro, which takes a formula; try akari",
        ),
    ],
)
def test_a_faulty_source_is_told_its_fault(load, text, to, cause):
    load()
    with pytest.raises(gadgetry.InputError, match=cause):
        gadgetry.verify(text, to)


def test_a_construction_may_leave_out_lift(load, tmp_path):
    load("def lift", "def unused", UNITS)
    formula = "p cnf 2 2\n1 0\n-2 0\n"
    trip = gadgetry.verify(formula, "akari")
    assert (trip.construction, trip.equivalent, trip.assignment) == ("units", True, (1, -2))
    assert "has no lift" in {stage.name: stage.detail for stage in trip.stages}["lift a solution"]
    reduction = gadgetry.reduce(formula, "akari")
    with pytest.raises(gadgetry.InputError, match="has no lift"):
        reduction.lift([1, -2])
    solved = gadgetry.solve(reduction.puzzle).solved
    assert solved.marks == [[0, 0, 1, 0, 1, 0, 0], [0] * 7]
