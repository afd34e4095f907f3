"""Internal limits count work, so neither the clock nor the hash seed changes an answer."""

import itertools
import os
import subprocess
import sys
import time

import pytest

import gadgetry
from gadgetry.checker import levels
from gadgetry.reductions.games import construction
from gadgetry.solvers import playing
from gadgetry.solvers.verdict import Undecided, WrongAnswer

NO_GRAPH = gadgetry.generate("graph", size=4, answer="no", seed=1)
# One for each kind of search.
TRIPS = [
    pytest.param(NO_GRAPH, "subway-shuffle", id="plain"),
    pytest.param(NO_GRAPH, "hanano", id="compiled", marks=pytest.mark.slow),
]


@pytest.fixture
def hours_pass(monkeypatch):
    """Each look at a clock finds it an hour later."""
    hours = itertools.count(0, 3600)
    for clock in ("monotonic", "perf_counter", "process_time"):
        monkeypatch.setattr(time, clock, lambda: next(hours))


@pytest.mark.parametrize(("source", "to"), TRIPS)
def test_the_short_search_is_limited_by_steps_alone(source, to, hours_pass, monkeypatch):
    monkeypatch.setattr(
        "gadgetry.reductions.games.construction.GameBoard.is_past_limit", lambda _: True
    )
    assert gadgetry.verify(source, to).method == "whole-board solve"
    monkeypatch.setitem(construction.STEPS, "search", 100)
    result = gadgetry.verify(source, to)
    assert (result.target, result.reason) == ("unsolvable", "search was given 100 steps")
    assert result.method == "checked gadgets and board audit"


def test_the_unrolling_is_limited_by_steps_alone(hours_pass, monkeypatch):
    graph = gadgetry.example("solvable-graph")
    assert gadgetry.verify(graph, "subway-shuffle").engine == "bmc"
    monkeypatch.setattr(construction, "STEPS", {"bmc": 100})
    result = gadgetry.verify(graph, "subway-shuffle")
    assert (result.method, "unrolling reached its limit" in result.reason) == (
        "lifted solution",
        True,
    )


def test_each_engine_that_was_tried_gives_its_reason(monkeypatch):
    def too_large(*_):
        raise gadgetry.InputError("too many actions")

    monkeypatch.setattr(playing, "sweeping", too_large)
    monkeypatch.setitem(construction.STEPS, "search", 1)
    result = gadgetry.verify(gadgetry.example("solvable-graph"), "ncl")
    reasons = ["the whole board is beyond bmc: too many actions", "search was given 1 steps"]
    assert (result.method, result.reason.split("; ")) == ("lifted solution", reasons)


@pytest.mark.parametrize(("error", "engine"), [(Undecided, "search"), (WrongAnswer, None)])
def test_the_next_engine_is_tried_unless_one_was_caught_out(error, engine, monkeypatch):
    def fail(*_):
        raise error("it failed")

    monkeypatch.setattr(playing, "sweeping", fail)
    monkeypatch.setattr(playing, "_FIRST_SCHEDULE", [("bmc", 100), ("search", None)])
    graph = gadgetry.example("solvable-graph")
    board = gadgetry.reduce(graph, "subway-shuffle").puzzle
    for result in (gadgetry.verify(graph, "ncl"), gadgetry.solve(board)):
        assert (result.engine, result.reason) == (engine, None if engine else "it failed")


def test_a_closed_set_is_limited_by_steps_alone(hours_pass, monkeypatch):
    assert gadgetry.solve(NO_GRAPH, certify=True).certified
    monkeypatch.setattr(levels, "MOST_STEPS", 1)
    result = gadgetry.solve(NO_GRAPH, certify=True)
    assert (result.verdict, result.certified) == ("unsolvable", False)


@pytest.mark.parametrize(("source", "to"), TRIPS)
def test_a_search_takes_the_same_steps_under_any_hash_seed(source, to, tmp_path):
    (path := tmp_path / "level").write_text(gadgetry.reduce(source, to).puzzle.source())
    script = f"""
import gadgetry
from gadgetry.solvers.engines.outcome import Budget
steps = []
Budget.check = lambda self, states, more, bytes_each: steps.append(more)
print(gadgetry.solve({str(path)!r}).method, sum(steps))
"""
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", script], env={**os.environ, "PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(printed) == 1
    method, _, steps = printed.pop().decode().rpartition(" ")
    assert ("search" in method, int(steps) > 0) == (True, True)
