"""Seeded planar AND/OR graphs with a legal start."""

from collections import Counter
from dataclasses import replace
from random import Random

from gadgetry.boards.games.ncl import Arc, Ncl
from gadgetry.gadgets.games.ncl_vertices import BLUE, RED

# An edge's number, and whether a face's walk follows it from its first end to its second.
Dart = tuple[int, bool]

_REPAIRS_FOR_A_VERTEX = 60
_EASY_TARGETS = 0.05


def _cubic(rng: Random, size: int) -> tuple[list[list[int]], list[list[Dart]]]:
    """Begin with three parallel edges, and keep joining the middles of two edges across a face."""
    ends = [[0, 1], [0, 1], [0, 1]]
    faces = [[(edge, True), ((edge + 1) % 3, False)] for edge in range(3)]

    def halve(edge: int, middle: int) -> None:
        ends.append([middle, ends[edge][1]])
        ends[edge][1], new = middle, len(ends) - 1
        halves = {
            (edge, True): [(edge, True), (new, True)],
            (edge, False): [(new, False), (edge, False)],
        }
        for face in (face for face in faces if not halves.keys().isdisjoint(face)):
            face[:] = [half for dart in face for half in halves.get(dart, [dart])]

    for vertex in range(2, size, 2):
        (face,) = rng.choices(faces, [len(face) ** 2 for face in faces])
        for middle, (edge, _) in enumerate(rng.sample(face, 2), vertex):
            halve(edge, middle)
        starts = [ends[edge][not forward] for edge, forward in face]
        first, second = sorted((starts.index(vertex), starts.index(vertex + 1)))
        ends.append([starts[first], starts[second]])
        faces.append([*face[first:second], (len(ends) - 1, False)])
        face[first:second] = [(len(ends) - 1, True)]
    return ends, faces


def _oriented(rng: Random, ends: list[list[int]], weights: list[int], size: int) -> bool:
    """Turn edges at random toward the vertices that lack inflow."""
    incident: list[list[int]] = [[] for _ in range(size)]
    inflow = [0] * size
    for edge, pair in enumerate(ends):
        rng.shuffle(pair)
        inflow[pair[1]] += weights[edge]
        for vertex in pair:
            incident[vertex].append(edge)
    short = [vertex for vertex in range(size) if inflow[vertex] < 2]
    for _ in range(_REPAIRS_FOR_A_VERTEX * size):
        while short and inflow[short[-1]] >= 2:
            short.pop()
        if not short:
            return True
        edge = rng.choice([edge for edge in incident[short[-1]] if ends[edge][0] == short[-1]])
        ends[edge].reverse()
        inflow[ends[edge][1]] += weights[edge]
        inflow[ends[edge][0]] -= weights[edge]
        short.append(ends[edge][0])
    return False


def random_graph(rng: Random, size: int) -> Ncl:
    """The red edges are the borders of some faces, so each vertex has two or none."""
    ends, faces = _cubic(rng, size)
    chosen = [face for face in faces if rng.random() < 0.4]
    while True:
        borders = Counter(edge for face in chosen for edge, _ in face)
        weights = [RED if borders[edge] % 2 else BLUE for edge in range(len(ends))]
        if _oriented(rng, ends, weights, size):
            break
        chosen = rng.sample(chosen, len(chosen) * 9 // 10)
    arcs = (
        Arc(f"v{a + 1}", f"v{b + 1}", weight) for (a, b), weight in zip(ends, weights, strict=True)
    )
    edges = {f"e{number}": arc for number, arc in enumerate(arcs, 1)}
    graph = Ncl(edges, {f"v{vertex + 1}": 2 for vertex in range(size)}, "")
    # A target that one flip reverses tests little.
    at_once = dict(graph.moves_from(graph.start))
    (target,) = rng.choices(
        list(edges), [_EASY_TARGETS if name in at_once else 1 for name in edges]
    )
    return replace(graph, target=target)
