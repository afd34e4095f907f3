"""The conditions under which Herugolf tiles compose: ball routes, balance and the terminator."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, combinations, pairwise, product

from gadgetry.boards.grid import Grid, Position, heading, moved
from gadgetry.boards.pencil.herugolf import POND, Herugolf
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.placing import window_round
from gadgetry.gadgets.tiles.conditions import border_of, condition_on_cells, condition_on_gadgets
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.gadgets.views import View
from gadgetry.genres.herugolf.routes import Stray, is_output, pieces_of, stray_routes
from gadgetry.genres.herugolf.terminator import BallTerminator, play_terminator
from gadgetry.solvers.verdict import Undecided

_MOST_DRAINS = 4
_SURPLUS = {"variable": 2, "clause": -1}
_ROUTES = "ball routes"


def herugolf_conditions(tile_set: TileSet) -> Iterator[Condition]:
    kind, ports = "shared", "all ports are shared"
    if tile_set.terminator:
        kind = "ball"
        ports = "ball ports are holes for inputs and 1s for outputs, and drain into a terminator"
    yield condition_on_gadgets(tile_set, "ports", ports, partial(_port_objection, kind=kind))
    if tile_set.overlap:
        statement = "the outer rows and columns, on which tiles overlap, are empty"
        yield condition_on_cells(tile_set, "empty borders", statement, _filled_border_cells)
    statement = (
        "whatever tiles are near, a ball reaches only its own tile's holes, and meets the border"
        " only at a port"
    )
    yield Condition(_ROUTES, statement, next(map(_picture, stray_routes(tile_set)), None))
    if isinstance(tile_set.terminator, BallTerminator):
        statement = (
            "a variable has two more balls than holes, a clause one fewer, and the rest as many"
        )
        yield condition_on_gadgets(tile_set, "balance", statement, _balance_objection)
        statement = "with k rows it takes any k balls and no other number, wherever the drains lie"
        yield Condition("terminator", statement, _terminator_fault(tile_set, tile_set.terminator))


def _filled_border_cells(gadget: Gadget) -> list[Position]:
    return [position for position, _ in border_of(gadget) if gadget.cells[position].clue]


def _port_objection(gadget: Gadget, kind: str) -> str | None:
    if len(gadget.cells) > gadget.grid.size or POND in pieces_of(gadget).values():
        return "a tile with these ports has no margin and no water"
    for port in gadget.ports:
        if port.kind.name != kind:
            has = "with" if kind == "ball" else "without"
            return f"the port {port.name} must be a {kind} port in a set {has} a terminator"
        if kind == "ball" and (not port.role or is_output(gadget, port) == (port.role == "input")):
            return f"the port {port.name} needs a role, and must be a hole just if that is input"
    return None


def _balance_objection(gadget: Gadget) -> str | None:
    surplus = sum(1 if token.isdigit() else -1 for token in pieces_of(gadget).values())
    wanted = _SURPLUS.get(gadget.role, 0)
    return None if surplus == wanted else f"balls less holes is {surplus}, not {wanted}"


def _picture(stray: Stray) -> Counterexample:
    tile, pieces, route, message, *_ = stray
    grid, corner = window_round([*pieces, *route, *tile.cells])

    def cell(position: Position) -> int:
        return grid.cell_at(*moved(position, corner)) or 0

    board = _board(grid, {cell(position): clue for position, clue in pieces.items()})
    answer = board.blank_answer()
    for start, end in pairwise(route):
        board.draw_stroke(answer, cell(start), heading(start, end), 1)
    view = View(board, answer, (route[0], route[-1]), corner)
    return Counterexample(_ROUTES, tile.name, message, str(tile.orientation), view=view)


def _board(grid: Grid, clues: dict[int, str]) -> Herugolf:
    return Herugolf.from_clues(grid, clues, Walls((), ()))


def _terminator_cases(pitch: int, period: int) -> Iterator[tuple[list[int], tuple[int, ...]]]:
    """The columns of some drains, and of those that bring a ball.

    A layout puts its drains an even number of tiles apart.
    """
    gap = 2 * pitch
    for inputs in range(1, _MOST_DRAINS + 1):
        for gaps in product((gap, 2 * gap), repeat=inputs - 1):
            drains = list(accumulate(gaps, initial=0))
            for balls in range(1, inputs + 1):
                yield from ((drains, used) for used in combinations(drains, balls))
    # A ball at either end of one row moves every ball in it, so this tries the whole pattern.
    far = gap * (period // gap + 1)
    yield from (([0, far], (used,)) for used in (0, far))


def _terminator_fault(tile_set: TileSet, terminator: BallTerminator) -> Counterexample | None:
    """With any other number of balls than of rows, the balls and the holes differ in number."""
    for drains, used in _terminator_cases(tile_set.pitch, len(terminator.pattern)):
        grid = Grid(1 + terminator.height(len(used)), drains[-1] + 1)
        below = terminator.clues(grid.columns, drains, len(used))
        board = _board(grid, dict.fromkeys(used, "1") | {x + grid.columns: below[x] for x in below})
        answer = board.blank_answer()
        play_terminator(board, answer)
        if next(board.faults(answer), None):
            message = f"with {len(used)} rows it cannot take the bracketed balls"
            view = View(board, board.blank_answer(), [(0, column) for column in used])
            return Counterexample("terminator", tile_set.name, message, view=view)
    if not terminator.alternates:
        raise Undecided("only a terminator that alternates H and 1 is known to work at every size")
    return None
