"""What the verdict on a game's board rests on."""

from itertools import compress, product
from unittest.mock import Mock

import pytest
from levels import fewest_moves, level

import gadgetry
from gadgetry.solvers.invariants import engine as invariants
from gadgetry.solvers.invariants.engine import certificate_of

GAMES = ["hanano", "subway-shuffle"]
NO = gadgetry.generate("graph", size=4, answer="no")


@pytest.mark.parametrize(
    ("to", "engine"), [("hanano", "auto"), ("subway-shuffle", "bmc"), ("ncl", "auto")]
)
def test_a_no_is_a_certified_invariant(to, engine):
    result = gadgetry.verify(NO, to, engine=engine, certify=True)
    assert (result.equivalent, result.method, result.reason) == (True, "checked invariant", None)
    assert (result.certified, result.assumptions) == (True, ())


def test_a_search_that_is_asked_for_runs_too_and_the_invariant_certifies_it(monkeypatch):
    monkeypatch.setattr("gadgetry.checker.levels.MOST_STATES", 20)
    result = gadgetry.verify(NO, "subway-shuffle", engine="search", certify=True)
    assert (result.method, result.engine, result.certified) == ("whole-board solve", "search", True)


@pytest.mark.parametrize("to", GAMES)
def test_past_the_limit_a_no_is_by_argument_and_not_certified(to, past_the_limit):
    result = gadgetry.verify(NO, to, certify=True)
    assert (result.method, result.certified) == ("checked gadgets and board audit", False)
    assert "unsolvable by argument" in result.summary()
    assert gadgetry.verify(NO, to, engine="invariant").method == "checked invariant"


def test_below_the_limit_no_argument_stands_in_for_an_invariant(monkeypatch):
    monkeypatch.setattr("gadgetry.solvers.invariants.tables._MOST_ROWS", 3)
    monkeypatch.setattr("gadgetry.reductions.games.construction.STEPS", {"bmc": 100, "search": 100})
    result = gadgetry.verify(NO, "subway-shuffle")
    assert (result.equivalent, result.target, result.method) == (None, "unknown", None)


@pytest.mark.parametrize(
    ("most_rows", "method", "reason"),
    [(10_000, "checked invariant", None), (3, None, "a region has over 3 states")],
)
def test_an_invariant_that_is_asked_for_is_built_once(most_rows, method, reason, monkeypatch):
    monkeypatch.setattr("gadgetry.solvers.invariants.tables._MOST_ROWS", most_rows)
    monkeypatch.setattr(invariants, "certificate_of", build := Mock(wraps=certificate_of))
    result = gadgetry.verify(NO, "subway-shuffle", engine="invariant")
    assert (result.method, result.reason, build.call_count) == (method, reason, 1)


def test_a_wrong_invariant_is_not_believed(monkeypatch):
    monkeypatch.setattr("gadgetry.solvers.invariants.engine.unreachable_cubes", lambda *_: [])
    result = gadgetry.solve(gadgetry.example("ncl"), engine="invariant")
    assert (result.verdict, "the checker rejects" in result.reason) == ("unknown", True)


@pytest.mark.parametrize("seed", range(3))
def test_deep_graphs_are_deep(seed):
    yes, no = (gadgetry.generate("deep-graph", size=10, seed=seed, answer=x) for x in ("yes", "no"))
    assert fewest_moves(level(yes), 10**5) >= 8
    graph = level(no)
    assert fewest_moves(graph, 10**5) is None
    others = [name for name in graph.edges if name != graph.target]
    states = (
        {graph.target, *compress(others, bits)} for bits in product((0, 1), repeat=len(others))
    )
    assert any(not any(graph._shortfall(state, v) for v in graph.minimum) for state in states)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "is_past"), [(148, False), (152, True)])
def test_the_limit_is_as_stated(size, is_past):
    made = gadgetry.reduce(gadgetry.generate("graph", size=size), "hanano")._made
    assert made.board.is_past_limit() == is_past
