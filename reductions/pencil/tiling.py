"""Choosing a tile for each point of a drawing, and laying the tiles out as a board."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from gadgetry.boards.grid import Position, Side
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.sets import FIVE_TILES
from gadgetry.gadgets.tiles.filler import with_large_numbers, with_reservoirs
from gadgetry.gadgets.tiles.laying import lay_tiles
from gadgetry.gadgets.tiles.tile_set import TileSet, need
from gadgetry.reductions.layout.drawing import Drawing, Edge, Node
from gadgetry.reductions.sources.formula import Formula

_ROLE_BY_JOINTS = {0: "blank", 2: "wire", 4: "crossover"}


class Joint(NamedTuple):
    """An edge where it passes one side of a tile."""

    edge: Edge
    inward: bool


class PlacedTile(NamedTuple):
    tile: Gadget
    joints: dict[Side, Joint]
    node: Node | None


def literal_of(formula: Formula, edge: Edge) -> int:
    """The literal on an edge from a variable to a clause or its join."""
    variable = edge[0].number
    return variable if variable in formula.clauses[edge[1].number] else -variable


def place_tiles(
    drawing: Drawing, formula: Formula, tile_set: TileSet
) -> dict[Position, PlacedTile]:
    """A tile for every grid point, in reading order."""
    joints: defaultdict[Position, dict[Side, Joint]] = defaultdict(dict)
    for edge in drawing.paths:
        for (row, column), side in drawing.walk(edge):
            joints[row, column][side] = Joint(edge, inward=False)
            joints[row + side.step[0], column + side.step[1]][side.opposite] = Joint(edge, True)
    node_at = {point: node for node, point in drawing.points.items()}

    def port_role(node: Node | None, joint: Joint) -> str:
        if joint.inward:
            return "input"
        if node and joint.edge[1].kind == "exit":
            return "drain"
        if node and node.kind == "variable" and not tile_set.is_two_valued:
            return "positive" if literal_of(formula, joint.edge) > 0 else "negative"
        return "output"

    find = cache(tile_set.tile_for)
    # Exits lie just below the last row of tiles.
    exits = any(node.kind == "exit" for node in drawing.points)
    extent, ring = drawing.extent, tile_set.scheme == FIVE_TILES  # blanks lie all round five tiles
    placed = {}
    for point in product(range(extent.rows - exits + ring), range(extent.columns + ring)):
        sides, node = joints.get(point, {}), node_at.get(point)
        role = node.kind if node else _ROLE_BY_JOINTS[len(sides)]
        ports = {side: port_role(node, joint) for side, joint in sides.items()}
        placed[point] = PlacedTile(find(need(role, ports)), sides, node)
    if tile_set.has_filler:
        tiles = with_reservoirs({point: each.tile for point, each in placed.items()}, tile_set)
        placed = {point: each._replace(tile=tiles[point]) for point, each in placed.items()}
    return placed


def lay_board(
    placed: Mapping[Position, PlacedTile], formula: Formula, tile_set: TileSet
) -> CellBoard:
    # Each variable has two balls too many, and each clause one too few.
    surplus = 2 * formula.variables - len(formula.clauses)
    tiles = {point: each.tile for point, each in placed.items()}
    board = lay_tiles(tiles, tile_set, surplus)
    return with_large_numbers(board, tiles, tile_set) if tile_set.has_filler else board
