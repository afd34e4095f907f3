"""Grid graphs as a source: their file, their cycles and their generator."""

from itertools import combinations

import pytest
from hypothesis import given, strategies as st

import gadgetry
from gadgetry.boards.grid import Grid, Side
from gadgetry.reductions.sources.grid_graph import GridGraph, edge_at, parse_grid_graph
from gadgetry.support.files import Text

EDGES = sorted(
    [edge_at((row, column), Side.E) for row in range(3) for column in range(3)]
    + [edge_at((row, column), Side.S) for row in range(2) for column in range(4)]
)
graphs = st.sets(st.sampled_from(EDGES), max_size=4).map(
    lambda lost: GridGraph(Grid(3, 4), frozenset(EDGES) - lost)
)
SQUARE = "grid-graph 1\no-o\n| |\no-o\n"


@given(graphs)
def test_the_cycles_are_those_of_brute_force(graph):
    subsets = map(frozenset, combinations(sorted(graph.edges), graph.grid.size))
    assert set(graph.cycles("cadical195")) == {x for x in subsets if not graph.objection(x)}


@given(graphs.filter(lambda graph: max(map(len, graph.sides.values())) < 4))
def test_a_graph_is_read_as_it_was_written(graph):
    assert parse_grid_graph(Text("graph", graph.source())) == graph


@pytest.mark.parametrize(
    "text",
    [SQUARE.replace("\n", "  \r\n"), "# a square\n" + SQUARE.replace("\n", "\n\n  "), SQUARE[:-1]],
)
def test_a_file_as_people_type_it(text, tmp_path):
    (path := tmp_path / "square.grid").write_text("\ufeff" + text, encoding="utf-8", newline="")
    assert gadgetry.verify(path, "slitherlink").source == "yes"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("grid-graph 2\no-o\n", "this release reads"),
        ("grid-graph 1\n", "picture of the graph is missing"),
        ("grid-graph 1\no-o\n| |\n", "lead to no vertices"),
        ("grid-graph 1\no-o\n| |\no-o-o\n", "a row is 2 of o"),
        ("grid-graph 1\no o o\n  |\no-o-o\n  |\no o o\n", "four edges"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(gadgetry.InputError, match=cause):
        gadgetry.verify(text, "slitherlink")


@pytest.mark.parametrize("text", ["grid-graph 1\no\n", "grid-graph 1\no-o\n", SQUARE + "|\no-o\n"])
def test_a_vertex_with_one_edge_or_none_means_no(text):
    trip = gadgetry.verify(text, "slitherlink")
    assert (trip.source, trip.equivalent) == ("no", True)


def test_a_formula_is_no_source_for_a_loop():
    with pytest.raises(gadgetry.InputError, match="grid"):
        gadgetry.verify(gadgetry.example("paper"), "slitherlink")
