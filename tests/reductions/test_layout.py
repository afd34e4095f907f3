from collections import defaultdict

import networkx as nx
import pytest
from formulas import FORMULAS, SEEDS
from hypothesis import given, settings

from gadgetry.boards.grid import Side
from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.reductions.generators.random_formulas import uniform_3cnf
from gadgetry.reductions.layout.drawing import Node
from gadgetry.reductions.layout.orthogonal import draw_planar
from gadgetry.reductions.pencil.arrangement import arrange, arrange_network
from gadgetry.reductions.pencil.planarity import incidence_edges


def crossings_of_valid(drawing):
    """Assert that it is a proper orthogonal drawing, and count its crossings."""
    nodes = set(drawing.points.values())
    assert len(nodes) == len(drawing.points)
    assert min(min(point) for point in drawing.positions()) == 0
    sides = defaultdict(dict)
    for edge, path in drawing.paths.items():
        assert [path[0], path[-1]] == [drawing.points[node] for node in edge]
        steps = list(drawing.walk(edge))
        ends = [(row + side.step[0], column + side.step[1]) for (row, column), side in steps]
        assert ends == [point for point, _ in steps[1:]] + [path[-1]]
        assert nodes.isdisjoint(ends[:-1])
        for (start, side), end in zip(steps, ends, strict=True):
            assert side not in sides[start]
            assert side.opposite not in sides[end]
            sides[start][side] = sides[end][side.opposite] = edge
    crossed = [used for point, used in sides.items() if point not in nodes and len(used) > 2]
    assert all(u[Side.N] == u[Side.S] != u[Side.E] == u[Side.W] for u in crossed)
    return len(crossed)


@given(SEEDS)
def test_any_planar_graph_of_degree_four_is_drawn_without_crossings(seed):
    graph = nx.Graph()
    for edge in nx.gnm_random_graph(2 + seed % 25, 1 + seed % 47, seed).edges:
        graph.add_edge(*edge)
        if max(graph.degree[node] for node in edge) > 4 or not nx.is_planar(graph):
            graph.remove_edge(*edge)
    edges = [(Node("n", tail), Node("n", head)) for tail, head in graph.edges]
    drawing = draw_planar(edges)
    assert set(drawing.paths) == set(edges)
    assert crossings_of_valid(drawing) == 0


@pytest.mark.parametrize("construction", ["balanced", "planar"])
@settings(max_examples=60)
@given(source=FORMULAS)
def test_a_drawing_shows_the_incidence_graph(construction, source):
    *_, step, drawing = arrange(source, shipped_set("herugolf", construction))
    edges = {(tail.number, ~head.number) for tail, head in drawing.paths}
    assert edges == set(incidence_edges(step.formula))
    assert crossings_of_valid(drawing) == 0 or construction == "balanced"


@settings(max_examples=60)
@given(FORMULAS)
def test_every_node_drains_to_an_even_column_of_the_last_row(source):
    *_, drawing = arrange(source, shipped_set("herugolf", "paper"))
    crossings_of_valid(drawing)
    exits = {node: point for node, point in drawing.points.items() if node.kind == "exit"}
    drained = sorted(tail for tail, head in drawing.paths if head in exits)
    assert drained == sorted(drawing.points.keys() - exits)
    assert {(row, column % 2) for row, column in exits.values()} == {(drawing.extent.rows - 1, 0)}


@settings(max_examples=20)
@given(SEEDS)
def test_six_variables_and_26_clauses_fit_in_1500000_cells(seed):
    tile_set = shipped_set("herugolf")  # it has the largest tiles
    *_, drawing = arrange(uniform_3cnf(seed, 6, 26), tile_set)
    assert drawing.extent.size * tile_set.size**2 <= 1_500_000


@settings(max_examples=15)
@given(SEEDS)
def test_a_network_on_tracks_is_a_proper_drawing(seed):
    source = uniform_3cnf(seed, 5, 12)
    *_, wiring = arrange_network(source, shipped_set("akari", "parsimonious"))
    assert crossings_of_valid(wiring.drawing) > 0
    assert wiring.signals.keys() == wiring.drawing.paths.keys()
