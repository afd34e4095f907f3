"""Constraint logic to Hanano: a stone for each edge, in a tunnel along its row of a planar grid."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.hanano import Hanano, move_text
from gadgetry.boards.games.hanano_rules import beside
from gadgetry.boards.games.ncl import Ncl
from gadgetry.boards.grid import Grid, Position, Side, moved
from gadgetry.boards.painting import Tint
from gadgetry.gadgets.claims import with_value
from gadgetry.gadgets.games.exploration import Exploration, Way
from gadgetry.gadgets.games.hanano_tile import level_of, moved_move
from gadgetry.gadgets.games.hanano_vertex import TUNNEL, PlacedBand, Vertex
from gadgetry.gadgets.games.ncl_vertices import End, vertex_at
from gadgetry.gadgets.games.roles import GameSet
from gadgetry.reductions.games.circuit_hanano import CircuitHanano
from gadgetry.reductions.games.construction import (
    OTHER_TINT,
    TINTS,
    GameBoard,
    GameScheme,
    check_placed,
)
from gadgetry.reductions.games.hanano_cells import Tile, assemble, passages_of, refuse_too_large
from gadgetry.reductions.games.network import Seen, Site, VertexNetwork, check_graph
from gadgetry.reductions.layout.planar_grid import grid_order
from gadgetry.reductions.placing import ending_way, flip_way, state_reading
from gadgetry.reductions.report import StructureError

# An edge's stone has no colour of its own, so both kinds of bend are one gadget.
KEPT_KINDS = ("blue-bend", "red-bend")


class PlacedVertex(NamedTuple):
    gadget: Vertex
    found: Exploration
    start: int
    tile: Tile
    ports: Sequence[Position]  # within the tile

    def stub(self, port: int) -> Position:
        cell = self.ports[port]
        return beside(moved(cell, self.tile.corner), Side.E if cell[1] else Side.W)

    def moves(self, way: Way) -> list[str]:
        level, (row, column) = self.found.harness.level, self.tile.corner
        assert isinstance(level, Hanano)
        return [moved_move(level, move, (row, column - TUNNEL)) for move, _ in way]


_explored = lru_cache(maxsize=256)(Vertex.exploration)


class _Stack:
    """One vertex's column, as its bands are added from the top."""

    def __init__(self, gadget: Vertex, site: Site) -> None:
        self.gadget = gadget
        # A port with no edge comes first, and faces right. It gets just a stub.
        self.bands = [PlacedBand(port, Side.E) for port, end in enumerate(site.ends) if end is None]
        self.top: int | None = None
        self.free = 1  # the first row that nothing has taken

    def earliest_row(self, port: int, side: Side) -> int:
        """The first row that this port can be on."""
        above = 0 if self.top is not None else len(self.gadget.top) + self._height()
        return self.free + above + self.gadget.bands[port][side].port_row

    def _height(self) -> int:
        return sum(len(self.gadget.bands[port][side].rows) for port, side, _ in self.bands)

    def add(self, port: int, side: Side, row: int) -> None:
        band, spare = self.gadget.bands[port][side], row - self.earliest_row(port, side)
        if self.top is None:
            self.top, spare = self.free + spare, 0
        self.bands.append(PlacedBand(port, side, spare))
        self.free = row - band.port_row + len(band.rows)
        if len(self.bands) == len(self.gadget.bands):
            self.free += len(self.gadget.bottom)


class NclHanano(GameBoard[Sequence[str]]):
    most_gadgets = 150

    def __init__(self, graph: Ncl, gadgets: GameSet) -> None:
        self._graph, self._network = graph, (network := VertexNetwork.of(graph))
        self._port_of = {
            end: (vertex, port)
            for vertex, site in network.sites.items()
            for port, end in enumerate(site.ends)
            if end
        }
        stacks = self._stack_bands(gadgets)
        # Two columns between gadgets, so that a stub with no tunnel touches nothing.
        columns = sum(stack.gadget.width + 2 for stack in stacks.values())
        size = Grid(max(stack.free for stack in stacks.values()), columns)
        refuse_too_large(size)
        self._placed: dict[str, PlacedVertex] = {}
        column = 0
        for vertex, stack in stacks.items():
            self._placed[vertex] = _place(stack, network.sites[vertex], column)
            column += stack.gadget.width + 2
        self.gadget_count = len(stacks)
        stubs = [p.stub(port) for p in self._placed.values() for port in range(len(p.ports))]
        tunnels = [cell for name in network.links.edges for cell in self._tunnel(End(name, True))]
        self.level = assemble(size, [p.tile for p in self._placed.values()], stubs + tunnels)

    def _stack_bands(self, gadgets: GameSet) -> dict[str, _Stack]:
        links, sites = self._network.links, self._network.sites
        vertices, edges = grid_order({name: arc[:2] for name, arc in links.edges.items()})
        stacks = [_Stack(gadgets.of(sites[v].role, Vertex), sites[v]) for v in vertices]
        column = {vertex: index for index, vertex in enumerate(vertices)}
        for name in edges:
            ends = [self._port_of[End(name, is_head)] for is_head in (False, True)]
            (left, port), (right, other) = sorted((column[vertex], port) for vertex, port in ends)
            passed = stacks[left + 1 : right]
            bands = ((stacks[left], port, Side.E), (stacks[right], other, Side.W))
            row = max(
                *(s.earliest_row(index, side) for s, index, side in bands),
                *(s.free + 1 for s in passed),
            )
            for stack, index, side in bands:
                stack.add(index, side, row)
            for stack in passed:
                stack.free = row + 1
        return dict(zip(vertices, stacks, strict=True))

    def _stub(self, end: End) -> Position:
        vertex, port = self._port_of[end]
        return self._placed[vertex].stub(port)

    def _tunnel(self, start: End) -> list[Position]:
        (row, first), (_, last) = self._stub(start), self._stub(start.other)
        step = 1 if last > first else -1
        return [(row, column) for column in range(first, last + step, step)]

    def lift(self, witness: Sequence[str]) -> list[str]:
        states = {vertex: placed.start for vertex, placed in self._placed.items()}

        def turn(end: End, value: int) -> list[str]:
            vertex, port = self._port_of[end]
            placed, state = self._placed[vertex], states[vertex]
            wanted = with_value(placed.found.views[state].reading or (), port, value)
            way = flip_way(placed.gadget, placed.found, state, wanted)
            states[vertex] = way[-1][1]
            return placed.moves(way)

        moves = []
        for leaving, entering in self._network.turns(witness):
            *cells, last = self._tunnel(leaving)
            side = Side.E if last > cells[0] else Side.W
            moves += turn(leaving, 0)
            moves += [move_text(cell, side) for cell in cells]
            moves += turn(entering, 1)
        for vertex, placed in self._placed.items():
            moves += placed.moves(ending_way(placed.gadget, placed.found, states[vertex]))
        return moves

    def read_back(self, moves: Sequence[str]) -> Sequence[str]:
        assert isinstance(self.level, Hanano)
        inward = {}
        for end in self._port_of:
            first, second, *_ = self._tunnel(end)
            inward[first, Side.W if second > first else Side.E] = end
        steps = map(self.level.check_notation, moves)
        return self._network.flips_from(inward[step] for step in steps if step in inward)

    def check_structure(self, level: Game[Any], solver: str) -> str:
        assert isinstance(level, Hanano)
        vertices, placed = list(self._placed), list(self._placed.values())
        edges: list[list[str | None]] = [[None] * len(p.ports) for p in placed]
        for cells, touched in passages_of(level, [p.tile for p in placed]):
            ports = [(index, placed[index].ports.index(cell)) for index, cell in touched]
            if len({row for row, _ in cells}) > 1 or len(ports) > 2:
                row = cells[0][0] + 1
                raise StructureError(f"the passage at row {row} is not a straight tunnel")
            if len(ports) == 2:
                name = self._edge_between([(vertices[index], port) for index, port in ports])
                for index, port in ports:
                    edges[index][port] = name
        seen = {
            vertex: Seen(p.gadget, joined, p.found.views[p.start].reading or ())
            for vertex, p, joined in zip(vertices, placed, edges, strict=True)
        }
        check_graph(self._graph, self._network.final, seen)
        forms = check_placed((p.gadget, p.found) for p in placed)
        return f"{len(placed):,} gadgets in {forms:,} forms, all correct, joined as the graph is"

    def _edge_between(self, ports: Sequence[tuple[str, int]]) -> str:
        one, other = (self._network.sites[vertex].ends[port] for vertex, port in ports)
        (first, _), (second, _) = ports
        if one is None or one.other != other or vertex_at(self._network.links, one) != first:
            raise StructureError(f"a tunnel joins {first} and {second} by the wrong ports")
        return one.edge

    def tints(self) -> list[Tint]:
        tints = []
        for vertex, placed in self._placed.items():
            tile, role = placed.tile, placed.gadget.role
            tints.append(Tint(tile.corner, tile.terrain, TINTS.get(role, OTHER_TINT), vertex, role))
        return tints


def _place(stack: _Stack, site: Site, column: int) -> PlacedVertex:
    gadget, arrangement = stack.gadget, tuple(stack.bands)
    found = _explored(gadget, arrangement)
    start = state_reading(gadget, found, site.reading)
    rows, ports = gadget.stacked(arrangement)
    terrain = level_of(rows).terrain
    pieces = (piece.moved((0, -TUNNEL)) for piece in found.states[start])
    inside = frozenset(piece for piece in pieces if piece.cells <= terrain.open_cells)
    tile = Tile(terrain, inside, (stack.top or 0, column))
    return PlacedVertex(gadget, found, start, tile, ports)


CONSTRUCTION = GameScheme(NclHanano, KEPT_KINDS, CircuitHanano)
