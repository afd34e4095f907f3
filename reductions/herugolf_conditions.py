"""The conditions under which Herugolf tiles compose: ball routes, balance and the terminator."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations, pairwise
from typing import NamedTuple

from gadgetry.puzzles.grid import SIDES, Grid, Position, Side
from gadgetry.puzzles.herugolf import Herugolf
from gadgetry.reductions.herugolf import EMPTY, HOLE, is_output
from gadgetry.reductions.tiles.findings import (
    Condition,
    Counterexample,
    condition_on_cells,
    condition_on_gadgets,
)
from gadgetry.reductions.tiles.gadget import Gadget
from gadgetry.reductions.tiles.terminator import Terminator
from gadgetry.reductions.tiles.tile_set import TileSet

TERMINATOR_CHECKED_UP_TO = 10

_SURPLUS = {"variable": 2, "clause": -1}
_SIDE_OF_STEP = {side.step: side for side in SIDES}
_ROUTES = "ball routes"

Pieces = Mapping[Position, str]


class _Neighbour(NamedTuple):
    name: str
    pieces: Pieces
    ports: frozenset[Side]
    only_below: bool = False


def herugolf_conditions(tile_set: TileSet) -> Iterator[Condition]:
    kind = "ball" if tile_set.terminator else "shared"
    yield condition_on_gadgets(
        tile_set,
        "ports",
        "ball ports are holes for inputs and 1s for outputs, and drain into a terminator"
        if tile_set.terminator
        else "all ports are shared",
        lambda gadget: _port_objection(gadget, kind),
    )
    if tile_set.overlap:
        yield condition_on_cells(
            tile_set,
            "empty borders",
            "the outer rows and columns, on which tiles overlap, are empty",
            lambda g: [c for side in SIDES for c in g.border(side) if g.tokens[c] != EMPTY],
        )
    yield Condition(
        _ROUTES,
        "whatever tiles are near, a ball reaches only its own tile's holes, and meets the border"
        " only at a port",
        next(_stray_routes(tile_set), None),
    )
    if tile_set.terminator:
        yield condition_on_gadgets(
            tile_set,
            "balance",
            "a variable has two more balls than holes, a clause one fewer, and the rest as many",
            _balance_objection,
        )
        yield Condition(
            "terminator",
            "with k rows it takes any k balls and no other number, for up to"
            f" {TERMINATOR_CHECKED_UP_TO} inputs",
            next(_terminator_faults(tile_set, tile_set.terminator), None),
        )


def _port_objection(gadget: Gadget, kind: str) -> str | None:
    for port in gadget.ports:
        if port.kind != kind:
            has = "with" if kind == "ball" else "without"
            return f"the port {port.name} must be a {kind} port in a set {has} a terminator"
        if kind == "ball" and (not port.role or is_output(gadget, port) == (port.role == "input")):
            return f"the port {port.name} needs a role, and must be a hole just if that is input"
    return None


def _balance_objection(gadget: Gadget) -> str | None:
    surplus = sum(1 if token.isdigit() else -1 for token in _pieces(gadget).values())
    wanted = _SURPLUS.get(gadget.role, 0)
    return None if surplus == wanted else f"balls less holes is {surplus}, not {wanted}"


def _pieces(tile: Gadget) -> dict[Position, str]:
    return {
        tile.position(c): token.upper() for c, token in enumerate(tile.tokens) if token != EMPTY
    }


def _title(tile: Gadget) -> str:
    return f"{tile.name} ({tile.orientation})"


def _neighbours(tile_set: TileSet) -> dict[Position, list[_Neighbour]]:
    """For each position in a tile, everything that can have a hole there."""
    holes: defaultdict[Position, list[_Neighbour]] = defaultdict(list)
    for tile in tile_set.tiles:
        neighbour = _Neighbour(_title(tile), _pieces(tile), frozenset(p.side for p in tile.ports))
        for position, token in neighbour.pieces.items():
            if token == HOLE:
                holes[position].append(neighbour)
    if tile_set.terminator:
        size, tokens = tile_set.size, tile_set.terminator.neck
        neck = {(row, size // 2): token.upper() for row, token in enumerate(tokens)}
        body = [(row, column) for row in range(len(tokens), size) for column in range(size)]
        for position in [p for p, token in neck.items() if token == HOLE] + body:
            pieces = neck | {position: HOLE}
            holes[position].append(_Neighbour("the terminator", pieces, frozenset([Side.N]), True))
        for position in body:
            holes[position].append(
                _Neighbour("the terminator", {position: HOLE}, frozenset(), True)
            )
    return holes


def _routes(pieces: Pieces, route: list[Position], length: int) -> Iterator[list[Position]]:
    """Every route, from the ball's own cell to any stop, that these pieces do not block."""
    row, column = route[-1]
    for down, right in _SIDE_OF_STEP if length else ():
        stroke = [(row + down * step, column + right * step) for step in range(1, length + 1)]
        end = pieces.get(stroke[-1])
        blocked = any(cell in pieces for cell in stroke[:-1]) or any(c in route for c in stroke)
        if not blocked and end in (None, HOLE):
            yield route + stroke
            if end is None:
                yield from _routes(pieces, route + stroke, length - 1)


def _stray_routes(tile_set: TileSet) -> Iterator[Counterexample]:
    """Only the ball's tile and the hole's tile block; any between them are taken as empty."""
    neighbours = _neighbours(tile_set)
    pitch = tile_set.pitch
    for tile in tile_set.tiles:
        pieces = _pieces(tile)
        balls = [(start, int(token)) for start, token in pieces.items() if token != HOLE]
        for route in (route for start, ball in balls for route in _routes(pieces, [start], ball)):
            (down, row), (right, column) = (divmod(index, pitch) for index in route[-1])
            if (down, right) == (0, 0):
                if route[-1] in pieces and not _keeps_inside(tile, route):
                    yield _picture(tile, pieces, route, "a ball can leave its tile and come back")
                continue
            side = _SIDE_OF_STEP.get((down, right))
            port = tile.port_on(side) if side else None
            if port and port.kind == "ball" and route[:-1] == [port.position]:
                continue
            if tile_set.terminator and down > 1:
                yield _picture(tile, pieces, route, "a ball can get deep into the terminator")
            for name, others, ports, only_below in neighbours.get((row, column), ()):
                placed = {(r + down * pitch, c + right * pitch): t for (r, c), t in others.items()}
                fits = side is None or (side.opposite in ports) == bool(port)
                if fits and (down > 0 or not only_below) and placed.keys().isdisjoint(route[:-1]):
                    yield _picture(
                        tile, pieces | placed, route, f"a ball can reach a hole of {name}"
                    )


def _keeps_inside(tile: Gadget, route: list[Position]) -> bool:
    """A claim on a shared port must take its middle cell, so that facing claims always meet."""
    inner = range(tile.overlap, tile.rows - tile.overlap)
    outside = {(row, column) for row, column in route if row not in inner or column not in inner}
    for port in tile.ports:
        if port.kind == "shared" and port.position in outside:
            outside.difference_update(port.positions())
    return not outside


def _picture(tile: Gadget, pieces: Pieces, route: list[Position], message: str) -> Counterexample:
    rows, columns = zip(*pieces, *route, (0, 0), (tile.rows - 1, tile.columns - 1), strict=True)
    origin: Position = (min(rows), min(columns))
    grid = Grid(max(rows) - origin[0] + 1, max(columns) - origin[1] + 1)

    def cell(position: Position) -> int:
        return (position[0] - origin[0]) * grid.columns + position[1] - origin[1]

    tokens = [""] * grid.size
    for position, token in pieces.items():
        tokens[cell(position)] = token.lower()
    board = Herugolf.from_tokens(grid, tokens)
    answer = board.blank_answer()
    for start, end in pairwise(route):
        board.draw_stroke(
            answer, cell(start), Side.along((end[0] - start[0], end[1] - start[1])), 1
        )
    blamed = (cell(route[0]), cell(route[-1]))
    orientation = str(tile.orientation)
    return Counterexample(_ROUTES, tile.name, message, orientation, {}, board, answer, blamed)


def _terminator_faults(tile_set: TileSet, terminator: Terminator) -> Iterator[Counterexample]:
    """Solve it for every choice of inputs. Any other number of balls leaves the counts unequal."""
    for inputs in range(1, TERMINATOR_CHECKED_UP_TO + 1):
        columns = 2 * inputs - 1
        drains = range(0, columns, 2)
        for surplus in range(1, inputs + 1):
            cells = terminator.cells(columns, drains, surplus)
            for used in combinations(drains, surplus):
                top = ["1" if column in used else "" for column in range(columns)]
                grid = Grid(1 + terminator.height(surplus), columns)
                board = Herugolf.from_tokens(grid, top + cells)
                answer = board.blank_answer()
                tile_set.kit.finish(board, answer)
                if next(board.faults(answer), None):
                    message = f"with {surplus} rows it cannot take the bracketed balls"
                    yield Counterexample(
                        "terminator", tile_set.name, message, _board=board, _blamed=used
                    )
