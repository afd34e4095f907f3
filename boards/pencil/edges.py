"""Answers on the edges between cells. Each cell holds the set of its sides that are drawn."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import add

from gadgetry.boards.grid import SIDES, Grid, Side, where
from gadgetry.boards.pencil import pzpr
from gadgetry.boards.pencil.rooms import Walls

Edge = tuple[int, Side]  # a cell, and one of its sides

FILE_LINES = {"0": False, "-1": False, "1": True}  # -1 is a cross, which is only a note
FILE_WALLS = FILE_LINES | {"2": True}  # a wall with a note on it


def edge_blocks(grid: Grid, outer: bool) -> list[tuple[Grid, Callable[[int], Edge]]]:
    """A file lists the upright edges, then the level ones: each block's shape, and its edges."""
    rows, columns = grid.rows, grid.columns
    width = columns + 1 if outer else columns - 1

    def upright(index: int) -> Edge:
        row, column = divmod(index, width)
        cell = row * columns + column - outer
        return (cell + 1, Side.W) if outer and not column else (cell, Side.E)

    def level(index: int) -> Edge:
        cell = index - columns if outer else index
        return (index, Side.N) if cell < 0 else (cell, Side.S)

    return [(Grid(rows, width), upright), (Grid(rows + 1 if outer else rows - 1, columns), level)]


def all_edges(grid: Grid, outer: bool) -> list[Edge]:
    return [edge(index) for shape, edge in edge_blocks(grid, outer) for index in range(shape.size)]


def drawn(grid: Grid, edges: Iterable[Edge]) -> list[int]:
    sides = [0] * grid.size
    # This is Grid.beside, without a call for each edge of a large board.
    ways = {s: (grid.border(s), s.step[0] * grid.columns + s.step[1], s.opposite) for s in SIDES}
    for cell, side in edges:
        border, offset, opposite = ways[side]
        sides[cell] |= side
        if cell not in border:
            sides[cell + offset] |= opposite
    return sides


def lopsided(grid: Grid, sides: Sequence[int], outer: bool) -> Iterator[int]:
    """The cells with a side that the next cell lacks, or that cannot be drawn."""
    for cell in where(sides):
        across = ((side, grid.beside(cell, side)) for side in SIDES if sides[cell] & side)
        if not 0 <= sides[cell] <= sum(SIDES) or not all(
            outer if other is None else sides[other] & side.opposite for side, other in across
        ):
            yield cell


def read_edges(
    grid: Grid, body: pzpr.FileBody, what: str, outer: bool, meaning: Mapping[str, bool]
) -> list[int]:
    blocks = [(body.block(shape, what, meaning.get), e) for shape, e in edge_blocks(grid, outer)]
    return drawn(grid, (edge(index) for flags, edge in blocks for index in where(flags)))


def read_walls(grid: Grid, body: pzpr.FileBody) -> Walls:
    return walls_of(grid, read_edges(grid, body, "walls", False, {"0": False, "1": True}))


def read_room_walls(grid: Grid, body: pzpr.FileBody, labelled_in: str = "pzprv3") -> Walls:
    """Rooms are labelled cell by cell. Since 2026 the editor saves their borders, as pzprv3.1."""
    if body.version in ("pzprv3", labelled_in):
        return Walls.between(grid, body.room_labels(grid))
    return read_walls(grid, body)


def edge_lines(grid: Grid, sides: Sequence[int], outer: bool) -> list[str]:
    east, south = ["0"] * grid.size, ["0"] * grid.size
    for cell in where(sides):
        if sides[cell] & Side.E:
            east[cell] = "1"
        if sides[cell] & Side.S:
            south[cell] = "1"
    rows, columns = grid.rows, grid.columns
    if not outer:
        del east[columns - 1 :: columns]
        return pzpr.file_block(east, rows, columns - 1) + pzpr.file_block(south, rows - 1, columns)
    west = ["1 " if sides[cell] & Side.W else "0 " for cell in grid.border(Side.W)]
    north = ["1" if sides[cell] & Side.N else "0" for cell in grid.border(Side.N)]
    upright = map(add, west, pzpr.file_block(east, rows, columns))
    return [*upright, *pzpr.file_block(north + south, rows + 1, columns)]


def walls_of(grid: Grid, sides: Sequence[int]) -> Walls:
    """These sides as walls, with the board's own edge closed."""
    right = bytearray(bool(own & Side.E) for own in sides)
    right[grid.columns - 1 :: grid.columns] = b"\1" * grid.rows
    below = bytes(bool(own & Side.S) for own in sides[: grid.size - grid.columns])
    return Walls(bytes(right), below + b"\1" * grid.columns)


def sides_of(walls: Walls) -> list[int]:
    """Only the east and south sides, which is all that a file or a picture needs."""
    return [Side.E * right + Side.S * below for right, below in zip(*walls, strict=True)]
