"""The planar grid of Chavrimootoo (2022), Definition 3.2: vertices as columns, edges as rows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import networkx as nx

from gadgetry.reductions.layout.faces import grid_points
from gadgetry.support.errors import InputError, printable, quoted

# Each edge's tail and head.
Edges = Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class PlanarGrid:
    """A table with a row for each of the ``edges`` and a column for each of the ``vertices``.

    A row has "s" at its edge's tail, "t" at its head, "1" between the two, and "0" elsewhere. No
    "1" may lie between two letters of one column. Each of the ``rows`` is a string of these.
    """

    vertices: Sequence[str]
    edges: Sequence[str]
    rows: Sequence[str]

    def faults(self, graph: Edges | None = None) -> list[str]:
        """Why this is not a planar grid; or not one of this graph, given by its edges' ends."""
        if len(self.rows) != len(self.edges) or {*map(len, self.rows)} - {len(self.vertices)}:
            return ["it needs a row for each edge, and a column for each vertex"]
        if any(len(set(names)) < len(names) for names in (self.vertices, self.edges)):
            return ["two rows or two columns have the same name"]
        if graph is not None and set(graph) != set(self.edges):
            return ["its rows are not the graph's edges"]
        return [*self._row_faults(graph), *self._column_faults()]

    def _row_faults(self, graph: Edges | None) -> Iterator[str]:
        for edge, row in zip(self.edges, self.rows, strict=True):
            if row.count("s") != 1 or row.count("t") != 1:
                yield f"row {edge} needs one s and one t"
                continue
            tail, head = row.index("s"), row.index("t")
            if graph and tuple(graph[edge]) != (self.vertices[tail], self.vertices[head]):
                yield f"row {edge} needs s at {graph[edge][0]} and t at {graph[edge][1]}"
            if row != _row(tail, head, len(row)):
                yield f"row {edge} needs 1 between its s and t, and 0 elsewhere"

    def _column_faults(self) -> Iterator[str]:
        for vertex, column in zip(self.vertices, zip(*self.rows, strict=True), strict=False):
            own = [index for index, cell in enumerate(column) if cell in "st"]
            for index in range(min(own, default=0), max(own, default=0)):
                if column[index] == "1":
                    yield f"edge {self.edges[index]} passes through vertex {vertex}"

    def __str__(self) -> str:
        labels = [printable(name) for name in ("", *self.edges)]
        heads = [printable(name) for name in self.vertices]
        lines = (
            [label.ljust(max(map(len, labels))), *map(str.ljust, cells, map(len, heads))]
            for label, cells in zip(labels, [heads, *self.rows], strict=True)
        )
        return "\n".join(" ".join(line).rstrip() for line in lines)


def _row(tail: int, head: int, width: int) -> str:
    cells = ["0"] * width
    cells[min(tail, head) : max(tail, head)] = "1" * abs(head - tail)
    cells[tail], cells[head] = "s", "t"
    return "".join(cells)


def grid_order(graph: Edges) -> tuple[list[str], list[str]]:
    """The columns and rows of a planar grid, by a sweep over a straight-line drawing."""
    for name, (tail, head) in graph.items():
        if tail == head:
            raise InputError(f"the edge {quoted(name)} is a loop, which a planar grid cannot hold")
    if not nx.is_planar(nx.Graph(list(graph.values()))):
        raise InputError("the graph is not planar")
    drawn = grid_points(list(graph.values()))
    shear = 1 + 2 * len(drawn)  # so that no two vertices share an x
    point = {vertex: (x * shear + y, y) for vertex, (x, y) in drawn.items()}
    spans: dict[str, list[tuple[int, int]]] = {
        name: sorted(point[end] for end in ends) for name, ends in graph.items()
    }
    starting = defaultdict(list)
    for name, (left, _) in spans.items():
        starting[left].append(name)

    def height(edge: str, x: int) -> Fraction:
        (x0, y0), (x1, y1) = spans[edge]
        return y0 + Fraction((y1 - y0) * (x - x0), x1 - x0)

    vertices = sorted(point, key=point.__getitem__)
    rows: list[str] = []
    for x, y in map(point.__getitem__, vertices):
        # New rows go right after the last edge that is here and not beyond this vertex.
        before = [i for i, e in enumerate(rows) if spans[e][1][0] >= x and height(e, x) <= y]
        at = before[-1] + 1 if before else 0
        rows[at:at] = sorted(starting[x, y], key=lambda edge: height(edge, x + 1))
    return vertices, rows


def planar_grid_of(graph: Edges) -> PlanarGrid:
    vertices, edges = grid_order(graph)
    column = {vertex: index for index, vertex in enumerate(vertices)}
    rows = (_row(column[graph[e][0]], column[graph[e][1]], len(vertices)) for e in edges)
    return PlanarGrid(tuple(vertices), tuple(edges), tuple(rows))
