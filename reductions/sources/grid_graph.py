"""Subgraphs of a grid with no degree above 3, and their Hamiltonian cycles."""

import re
from collections.abc import Collection, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

from gadgetry.boards.grid import SIDES, Grid, Position, Side, moved
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text
from gadgetry.support.limits import refuse_above

KIND = "grid-graph"
_FORMAT = "1"
_MOST_VERTICES = 250_000
_VERTICES = re.compile(r"[oO+*](?:[- ][oO+*])*")

GridEdge = tuple[Position, Position]  # the northern or western end comes first
Cycle = frozenset[GridEdge]


def edge_at(vertex: Position, side: Side) -> GridEdge:
    other = moved(vertex, side.step)
    return min(vertex, other), max(vertex, other)


def walks(edges: Collection[GridEdge]) -> Iterator[list[Position]]:
    """Yield the vertices of each part, in order if the part is a cycle."""
    unvisited = {end for edge in edges for end in edge}
    for first in sorted(unvisited):
        walk, waiting = [], [first]
        while waiting:
            if (vertex := waiting.pop()) in unvisited:
                unvisited.remove(vertex)
                walk.append(vertex)
                waiting += [
                    moved(vertex, s.step) for s in SIDES[::-1] if edge_at(vertex, s) in edges
                ]
        if walk:
            yield walk


@dataclass(frozen=True)
class GridGraph:
    """Every point of the grid is a vertex."""

    grid: Grid
    edges: frozenset[GridEdge]

    def __str__(self) -> str:
        return f"{self.grid.rows:,} x {self.grid.columns:,} vertices, {len(self.edges):,} edges"

    @cached_property
    def sides(self) -> dict[Position, list[Side]]:
        """For each vertex, where its edges lie."""
        vertices = product(range(self.grid.rows), range(self.grid.columns))
        return {at: [side for side in SIDES if edge_at(at, side) in self.edges] for at in vertices}

    def source(self) -> str:
        lines = [f"{KIND} {_FORMAT}"]
        for row in range(self.grid.rows):
            sides = [self.sides[row, column] for column in range(self.grid.columns)]
            lines.append("".join("o-" if Side.E in each else "o " for each in sides).rstrip())
            lines.append("".join("| " if Side.S in each else "  " for each in sides).rstrip())
        return "\n".join(lines)

    def objection(self, cycle: Cycle) -> str | None:
        if not cycle <= self.edges:
            return "a cycle with an edge that the graph lacks"
        for row, column in self.sides:
            if (degree := sum(edge_at((row, column), side) in cycle for side in SIDES)) != 2:
                return f"edges of which {degree} meet at r{row + 1}c{column + 1}"
        return None if len(list(walks(cycle))) == 1 else "several cycles"

    def cycles(self, solver: str) -> Generator[Cycle, None, None]:
        """Yield each Hamiltonian cycle. A shorter cycle teaches that some edge leaves its part."""
        variables = {edge: number for number, edge in enumerate(sorted(self.edges), 1)}
        with open_backend(solver) as backend:
            for vertex, sides in self.sides.items():
                own = [variables[edge_at(vertex, side)] for side in sides]
                backend.add(list(combinations(own, max(0, len(own) - 1))))
                backend.add(list(combinations([-x for x in own], 3)))
            while (model := backend.solve()) is not None:
                cycle = frozenset(edge for edge, x in variables.items() if x in model)
                if len(parts := list(map(set, walks(cycle)))) < 2:
                    yield cycle
                    backend.add([[-variables[edge] for edge in sorted(cycle)]])
                    continue
                for part in parts:
                    ways = ((at, side) for at in sorted(part) for side in self.sides[at])
                    leaving = (edge_at(at, s) for at, s in ways if moved(at, s.step) not in part)
                    backend.add([[variables[edge] for edge in leaving]])

    def smaller(self) -> Iterable["GridGraph"]:
        rows, columns = self.grid.rows, self.grid.columns
        for grid in (Grid(rows - 1, columns), Grid(rows, columns - 1)):
            if grid.size:
                yield GridGraph(
                    grid, frozenset(x for x in self.edges if grid.cell_at(*x[1]) is not None)
                )
        yield from (GridGraph(self.grid, self.edges - {edge}) for edge in sorted(self.edges))


def is_grid_graph(text: Text) -> bool:
    return text.first_statement("#").lower().split()[:1] == [KIND]


def parse_grid_graph(text: Text) -> GridGraph:
    """Read the picture: an o for each vertex, with - and | for the edges between them."""
    numbered = enumerate((line.partition("#")[0].rstrip() for line in text.content.split("\n")), 1)
    (first, head), *lines = [(number, line) for number, line in numbered if line]
    if head.split()[1:] != [_FORMAT]:
        raise InputError(
            f"this release reads '{KIND} {_FORMAT}', not {quoted(head.strip())}", first
        )
    if not lines:
        raise InputError("the picture of the graph is missing", first)
    indent = lines[0][1][: -len(lines[0][1].lstrip())]
    columns = (len(lines[0][1]) - len(indent) + 1) // 2
    edges, lines_of_rows, has_bars = set[GridEdge](), list[int](), True
    for number, whole in lines:
        line, row = whole[len(indent) :] if whole.startswith(indent) else "?", len(lines_of_rows)
        if _VERTICES.fullmatch(line) and len(line) == 2 * columns - 1:
            refuse_above(_MOST_VERTICES, (row + 1) * columns, "vertices in a grid graph")
            edges.update(edge_at((row, x), Side.E) for x, c in enumerate(line[1::2]) if c == "-")
            lines_of_rows.append(number)
            has_bars = False
        elif not has_bars and re.fullmatch(r"[| ](?: [| ])*", line) and len(line) < 2 * columns:
            edges.update(edge_at((row, x), Side.N) for x, c in enumerate(line[::2]) if c == "|")
            has_bars = True
        else:
            cause = f"a row is {columns} of o with - or one space between them, or | below some o"
            raise InputError(f"{cause}; this one is neither, or is indented otherwise", number)
    if has_bars:
        raise InputError("these edges lead to no vertices", lines[-1][0])
    graph = GridGraph(Grid(len(lines_of_rows), columns), frozenset(edges))
    for (row, column), sides in graph.sides.items():
        if len(sides) > 3:
            raise InputError(
                f"the vertex in column {column + 1} has four edges", lines_of_rows[row]
            )
    return graph
