"""Choosing a tile for each point of a drawing, and laying the tiles out as a board."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import NamedTuple

from gadgetry.puzzles.board import Board
from gadgetry.puzzles.grid import Grid, Position, Side
from gadgetry.puzzles.limits import MAX_CELLS, refuse_above
from gadgetry.reductions.layout.drawing import Drawing, Edge, Node
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.tiles.gadget import Gadget
from gadgetry.reductions.tiles.tile_set import TileSet, need

_ROLE_BY_JOINTS = {0: "blank", 2: "wire", 4: "crossover"}


class Joint(NamedTuple):
    """An edge where it passes one side of a tile."""

    edge: Edge
    inward: bool


class Placed(NamedTuple):
    tile: Gadget
    joints: dict[Side, Joint]
    node: Node | None


def literal_of(formula: Formula, edge: Edge) -> int:
    """The literal on an edge from a variable to a clause or its join."""
    variable = edge[0].number
    return variable if variable in formula.clauses[edge[1].number] else -variable


def place_tiles(drawing: Drawing, formula: Formula, tile_set: TileSet) -> dict[Position, Placed]:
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
        if node and node.kind == "variable":
            return "positive" if literal_of(formula, joint.edge) > 0 else "negative"
        return "output"

    find = cache(tile_set.tile_for)
    # Exits lie just below the last row of tiles.
    exits = any(node.kind == "exit" for node in drawing.points)
    extent = drawing.extent
    placed = {}
    for point in product(range(extent.rows - exits), range(extent.columns)):
        sides, node = joints.get(point, {}), node_at.get(point)
        role = node.kind if node else _ROLE_BY_JOINTS[len(sides)]
        ports = {side: port_role(node, joint) for side, joint in sides.items()}
        placed[point] = Placed(find(need(role, ports)), sides, node)
    return placed


def lay_board(placed: Mapping[Position, Placed], formula: Formula, tile_set: TileSet) -> Board:
    # Each variable has two balls too many, and each clause one too few.
    surplus = 2 * formula.variables - len(formula.clauses)
    return lay_tiles({point: each.tile for point, each in placed.items()}, tile_set, surplus)


def lay_tiles(placed: Mapping[Position, Gadget], tile_set: TileSet, surplus: int = 0) -> Board:
    """``surplus`` is the number of balls that the set's terminator must take."""
    kit, size, pitch = tile_set.kit, tile_set.size, tile_set.pitch
    tiles = Grid(*(last + 1 for last in max(placed)))
    cells_of = cache(kit.cells)
    rows, columns = (count * pitch + tile_set.overlap for count in (tiles.rows, tiles.columns))
    footer = tile_set.terminator.height(surplus) if tile_set.terminator else 0
    refuse_above(MAX_CELLS, (rows + footer) * columns, "cells on the board")
    cells = []
    for tile_row in range(tiles.rows):
        strip = [cells_of(placed[tile_row, column]) for column in range(tiles.columns)]
        for row in range(size if tile_row == tiles.rows - 1 else pitch):
            for tile in strip:
                cells += tile[row * size : row * size + pitch]
            cells += strip[-1][row * size + pitch : (row + 1) * size]
    if tile_set.terminator:
        last_row = (point for point in placed if point[0] == tiles.rows - 1)
        drains = [
            point[1] * pitch + size // 2 for point in last_row if placed[point].port_on(Side.S)
        ]
        cells += tile_set.terminator.cells(columns, drains, surplus)
    return kit.board(Grid(rows + footer, columns), cells)


def cells_under(point: Position, tile_set: TileSet, board: Grid) -> list[int]:
    """The board's cell for each cell of the tile at a point."""
    size, columns = tile_set.size, board.columns
    first = (point[0] * columns + point[1]) * tile_set.pitch
    starts = range(first, first + size * columns, columns)
    return [cell for start in starts for cell in range(start, start + size)]
