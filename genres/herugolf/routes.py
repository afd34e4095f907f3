"""The routes by which a Herugolf ball could affect another tile than its own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from gadgetry.boards.grid import SIDES, Position, Side
from gadgetry.boards.pencil.herugolf import HOLE
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.genres.herugolf.terminator import BallTerminator

_SIDE_OF_STEP = {side.step: side for side in SIDES}

Pieces = Mapping[Position, str]
Route = list[Position]


class Stray(NamedTuple):
    """A route, among all the pieces that matter. It may end in another tile, which lies shifted."""

    tile: Gadget
    pieces: Pieces
    route: Route
    message: str
    other: Gadget | None = None
    shift: Position = (0, 0)


class _Neighbour(NamedTuple):
    """A tile, or else a part of the terminator."""

    pieces: Pieces
    ports: frozenset[Side | None]
    tile: Gadget | None = None


def is_output(gadget: Gadget, port: Port) -> bool:
    return gadget.cells[port.position].clue == "1"


def pieces_of(tile: Gadget) -> dict[Position, str]:
    return {position: cell.clue for position, cell in tile.cells.items() if cell.clue}


@lru_cache(maxsize=256)
def _images(gadget: Gadget, overlap: int) -> list[tuple[Gadget, Pieces, list[Route]]]:
    """Each orientation, with its pieces and the routes that do not keep inside it."""
    images: list[tuple[Gadget, Pieces, list[Route]]] = []
    for tile in gadget.orientations():
        pieces = pieces_of(tile)
        balls = [(start, int(token)) for start, token in pieces.items() if token != HOLE]
        routes = (route for start, ball in balls for route in _routes(pieces, [start], ball))
        leaving = [route for route in routes if not _keeps_inside(tile, route, overlap)]
        images.append((tile, pieces, leaving))
    return images


def _routes(pieces: Pieces, route: Route, length: int) -> Iterator[Route]:
    """Every route, from the ball's own cell to any stop, that these pieces do not block."""
    row, column = route[-1]
    for down, right in _SIDE_OF_STEP:
        stroke = [(row + down * step, column + right * step) for step in range(1, length + 1)]
        end = pieces.get(stroke[-1])
        blocked = any(cell in pieces for cell in stroke[:-1]) or any(c in route for c in stroke)
        if not blocked and end in (None, HOLE):
            yield route + stroke
            if end is None and length > 1:
                yield from _routes(pieces, route + stroke, length - 1)


def _keeps_inside(tile: Gadget, route: Route, overlap: int) -> bool:
    """A claim on a shared port must take its middle cell, so that facing claims always meet.

    A corner is no port's to give, because four tiles have it in common.
    """
    rows, columns = (range(overlap, side - overlap) for side in (tile.grid.rows, tile.grid.columns))
    outside = {(row, column) for row, column in route if row not in rows or column not in columns}
    if any(row not in rows and column not in columns for row, column in outside):
        return False
    for port in tile.ports:
        if port.kind.overlap and port.position in outside:
            outside.difference_update(port.positions)
    return not outside


def _neighbours(tile_set: TileSet) -> dict[Position, list[_Neighbour]]:
    """For each position in a tile, everything that can have a hole there."""
    holes: defaultdict[Position, list[_Neighbour]] = defaultdict(list)
    images = (_images(gadget, tile_set.overlap) for gadget in tile_set.gadgets if gadget.role)
    for tile, pieces, _ in chain.from_iterable(images):
        neighbour = _Neighbour(pieces, frozenset(port.side for port in tile.ports), tile)
        for position, token in pieces.items():
            if token == HOLE:
                holes[position].append(neighbour)
    if isinstance(tile_set.terminator, BallTerminator):
        size, tokens = tile_set.size, tile_set.terminator.neck
        neck = {(row, size // 2): token for row, token in enumerate(tokens)}
        body = [(row, column) for row in range(len(tokens), size) for column in range(size)]
        for position in [p for p, token in neck.items() if token == HOLE] + body:
            holes[position].append(_Neighbour(neck | {position: HOLE}, frozenset([Side.N])))
        for position in body:
            holes[position].append(_Neighbour({position: HOLE}, frozenset()))
    return holes


def stray_routes(tile_set: TileSet, involving: Gadget | None = None) -> Iterator[Stray]:
    """Only the ball's tile and the hole's tile block; any between them are taken as empty."""
    everyone = _neighbours(tile_set)
    involved = {
        position: [n for n in found if n.tile and involving and n.tile.name == involving.name]
        for position, found in everyone.items()
    }
    for gadget in tile_set.gadgets:
        is_involved = involving is None or gadget is involving
        for tile, pieces, routes in _images(gadget, tile_set.overlap):
            for route in routes:
                if is_involved and route[-1] in pieces:
                    yield Stray(tile, pieces, route, "a ball can leave its tile and come back")
                stray = Stray(tile, pieces, route, "a ball can get deep into the terminator")
                if is_involved and tile_set.terminator and route[-1][0] >= 2 * tile_set.pitch:
                    yield stray
                yield from _reaching(stray, tile_set.pitch, everyone if is_involved else involved)


def _reaching(
    stray: Stray, pitch: int, holes: Mapping[Position, list[_Neighbour]]
) -> Iterator[Stray]:
    tile, pieces, route, *_ = stray
    (down, row), (right, column) = divmod(route[-1][0], pitch), divmod(route[-1][1], pitch)
    if not holes.get((row, column)) or (down, right) == (0, 0):
        return
    side = _SIDE_OF_STEP.get((down, right))
    port = tile.port_on(side) if side else None
    if port and not port.kind.overlap and route[:-1] == [port.position]:
        return
    shift = (down * pitch, right * pitch)
    passed = [(r - shift[0], c - shift[1]) for r, c in route[:-1]]
    for others, ports, other in holes[row, column]:
        fits = side is None or (side.opposite in ports) == bool(port)
        if fits and (down > 0 or other) and others.keys().isdisjoint(passed):
            placed = {(r + shift[0], c + shift[1]): token for (r, c), token in others.items()}
            name = f"{other.name} ({other.orientation})" if other else "the terminator"
            message = f"a ball can reach a hole of {name}"
            yield Stray(tile, {**pieces, **placed}, route, message, other, shift)
