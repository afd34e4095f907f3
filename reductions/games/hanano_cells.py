"""Putting Hanano tiles and passages together into a level, and taking a level apart again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gadgetry.boards.games.hanano import Hanano, Pieces
from gadgetry.boards.games.hanano_rules import Terrain, beside
from gadgetry.boards.grid import SIDES, Grid, Position, moved
from gadgetry.reductions.report import StructureError
from gadgetry.support.limits import MAX_CELLS, MAX_OPEN_CELLS, refuse_above


class Tile(NamedTuple):
    terrain: Terrain
    pieces: Pieces
    corner: Position

    def has(self, position: Position) -> bool:
        inside = self.terrain.cell_at(position[0] - self.corner[0], position[1] - self.corner[1])
        return inside is not None


def refuse_too_large(size: Grid) -> None:
    refuse_above(MAX_CELLS, size.size, "cells or more in the level")


def assemble(size: Grid, tiles: Sequence[Tile], passages: Iterable[Position]) -> Hanano:
    cells = frozenset(passages).union(
        moved(cell, corner) for terrain, _, corner in tiles for cell in terrain.open_cells
    )
    flowers = frozenset(
        (moved(cell, corner), part)
        for terrain, _, corner in tiles
        for cell, part in terrain.fixed_flowers
    )
    refuse_above(MAX_OPEN_CELLS, len(cells) + len(flowers), "cells that are not walls")
    pieces = frozenset(piece.moved(tile.corner) for tile in tiles for piece in tile.pieces)
    return Hanano(Terrain(size.rows, size.columns, cells, flowers), pieces)


class Passage(NamedTuple):
    cells: list[Position]
    ports: list[tuple[int, Position]]  # the tiles that it touches, each with its own cell there


def passages_of(level: Hanano, tiles: Sequence[Tile]) -> Iterator[Passage]:
    """The connected runs of cells between the tiles, after checking that nothing else is there."""
    owner: dict[Position, int] = {}
    for index, (terrain, _, corner) in enumerate(tiles):
        for inner in map(terrain.position, range(terrain.size)):
            if owner.setdefault(moved(inner, corner), index) != index:
                raise StructureError("two gadgets overlap")
    rest = set(level.terrain.open_cells.difference(owner))
    if level != assemble(level.terrain, tiles, rest):
        raise StructureError("the level's cells are not those of its gadgets")
    _insist_apart(level, tiles, owner)
    while rest:
        passage = Passage([rest.pop()], [])
        for cell in passage.cells:
            for other in (beside(cell, side) for side in SIDES):
                if other in rest:
                    rest.remove(other)
                    passage.cells.append(other)
                elif other in owner and other in level.terrain.open_cells:
                    row, column = tiles[owner[other]].corner
                    passage.ports.append((owner[other], moved(other, (-row, -column))))
        yield passage


def _insist_apart(level: Hanano, tiles: Sequence[Tile], owner: Mapping[Position, int]) -> None:
    """A tile's border is wall but for its ports, so this leaves only passages to join tiles."""
    for index, (terrain, _, corner) in enumerate(tiles):
        for side in SIDES:
            border = map(terrain.position, terrain.border(side))
            for inner in filter(terrain.open_cells.__contains__, border):
                outer = beside(moved(inner, corner), side)
                if owner.get(outer, index) != index or outer not in level.terrain.open_cells:
                    row = outer[0] + 1
                    raise StructureError(f"the port at row {row} does not lead to a passage")
