from dataclasses import replace

import networkx as nx
import pytest
from hypothesis import given, strategies as st

import gadgetry

FIGURE_3A = gadgetry.PlanarGrid("ABCD", "123456", ["t11s", "s1t0", "00st", "0ts0", "ts00", "0t1s"])
FIGURE_3 = dict(zip("123456", map(tuple, ["DA", "AC", "CD", "CB", "BA", "DB"]), strict=True))


def test_the_papers_table_is_a_planar_grid_of_its_graph():
    assert FIGURE_3A.faults(FIGURE_3) == []
    assert gadgetry.planar_grid(FIGURE_3).faults(FIGURE_3) == []


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["t11s", "00st", "0ts0", "s1t0", "ts00", "0t1s"], "passes through vertex B"),
        (["t10s", "s1t0", "00st", "0ts0", "ts00", "0t1s"], "needs 1 between"),
        (["t11t", "s1t0", "00st", "0ts0", "ts00", "0t1s"], "one s and one t"),
        (["t11s"], "a row for each edge"),
    ],
)
def test_broken_tables_are_told(rows, message):
    assert message in replace(FIGURE_3A, rows=rows).faults()[0]


def test_a_table_of_another_graph_is_told():
    assert FIGURE_3A.faults({**FIGURE_3, "1": ("A", "D")}) == ["row 1 needs s at A and t at D"]


@given(st.lists(st.tuples(*[st.sampled_from("abcdefghij")] * 2), max_size=40))
def test_every_planar_graph_has_one(pairs):
    kept = []
    for pair in pairs:
        if pair[0] != pair[1] and nx.is_planar(nx.Graph([*kept, pair])):
            kept.append(pair)
    graph = {f"e{number}": pair for number, pair in enumerate(kept)}
    assert gadgetry.planar_grid(graph).faults(graph) == []


def test_no_other_graph_has():
    edges = {a + b: (a, b) for a in "abc" for b in "xyz"}
    with pytest.raises(gadgetry.InputError, match="not planar"):
        gadgetry.planar_grid(edges)
