"""Random grid graphs that cycles cover, so that a "no" is not plain to see."""

from itertools import product
from random import Random

from networkx.utils import UnionFind

from gadgetry.boards.grid import SIDES, Grid, Position, Side, moved
from gadgetry.reductions.sources.grid_graph import GridEdge, GridGraph, edge_at


def random_grid_graph(rng: Random, size: int) -> GridGraph:
    """A grid with an odd number of vertices has no such cycle, so an odd one loses a column."""
    grid = Grid(size, max(2, size - size % 2) if size > 1 else 1)
    squares = list(product(range(grid.rows - 1), range(grid.columns - 1)))
    edges = set[GridEdge]()
    for row, column in squares:  # a cycle round each two columns
        if column % 2 == 0:
            edges ^= _round((row, column))

    def can_flip(square: Position) -> bool:
        used = _round(square) & edges
        return len(used) == 2 and len({end for edge in used for end in edge}) == 4

    for square in rng.choices(squares, k=10 * len(squares)):
        edges ^= _round(square) if can_flip(square) else set()
    cycles: UnionFind[Position] = UnionFind()
    for edge in sorted(edges):
        cycles.union(*edge)
    skipped = rng.choice((0, 0.3))
    for square in rng.sample(squares, len(squares)):
        ends = (square, moved(square, (1, 1)))
        if can_flip(square) and cycles[ends[0]] != cycles[ends[1]] and rng.random() >= skipped:
            edges ^= _round(square)
            cycles.union(*ends)
    every, density = sorted({edge for square in squares for edge in _round(square)}), rng.random()
    for edge in rng.sample(every, len(every)):
        degrees = (sum(edge_at(end, side) in edges for side in SIDES) for end in edge)
        if rng.random() < density and max(degrees) < 3:
            edges.add(edge)
    if edges and size < 4 and rng.random() < 0.3:  # so small a graph is otherwise Hamiltonian
        edges.remove(rng.choice(sorted(edges)))
    return GridGraph(grid, frozenset(edges))


def _round(square: Position) -> set[GridEdge]:
    far = moved(square, (1, 1))
    return {
        edge_at(square, Side.E),
        edge_at(square, Side.S),
        edge_at(far, Side.N),
        edge_at(far, Side.W),
    }
