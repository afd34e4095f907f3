"""The names of all that the release ships, and its generators' texts, as shipped.txt has them."""

import hashlib

import pytest
from release_tools import STORED, command, recorded

import gadgetry


def entries(kind):
    return [words[1:] for words in map(str.split, recorded("shipped.txt")) if words[0] == kind]


def names(kind):
    return {name for entry in entries(kind) for name in entry}


def test_sets_and_their_gadgets():
    assert {name for name, *_ in entries("set")} <= {
        x.name for x in gadgetry.gadget_list(sets=True)
    }
    released = {f"{name}/{gadget}" for name, *gadgets in entries("set") for gadget in gadgets}
    assert len(released) == 131
    assert released <= {x.name for x in gadgetry.gadget_list()}
    for name in released:
        assert f'puzzle = "{name.split("/")[0]}"' in gadgetry.gadget_export(name)


@pytest.mark.parametrize(("puzzle", "source", "construction"), entries("default"))
def test_default_construction(puzzle, source, construction):
    assert construction in gadgetry.constructions()[puzzle]
    assert gadgetry.reduce(STORED / "sources" / source, puzzle).construction == construction


def test_suites():
    assert names("suites") <= {suite.name for suite in gadgetry.bench_list()}


def test_examples(tmp_path):
    assert names("examples") <= set(command(tmp_path, "example").split())
    for name in names("examples"):
        assert gadgetry.example(name).read_text("utf-8").strip()


def test_solvers():
    solvers = gadgetry.list_solvers()
    assert names("solvers") <= {solver.name for solver in solvers}
    assert [solver.name for solver in solvers if solver.default] == ["auto"]


@pytest.mark.parametrize("name", sorted(names("engines")))
def test_engine(name):
    assert gadgetry.solve(STORED / "puzzles" / "ncl.ncl", engine=name).verdict == "solvable"


@pytest.mark.parametrize("name", sorted(names("at-most-one")))
def test_at_most_one(name):
    assert gadgetry.solve(STORED / "puzzles" / "makaro.url", at_most_one=name).verdict == "solvable"


@pytest.mark.parametrize(("kind", "size", "seed", "answer", "digest"), entries("generate"))
def test_generator_gives_the_same_text(kind, size, seed, answer, digest):
    text = gadgetry.generate(
        kind,
        size=None if size == "-" else int(size),
        seed=int(seed),
        answer=None if answer == "-" else answer,
    )
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == digest, text
