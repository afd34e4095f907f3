"""Filler: the cells of many tiles that make one large room for each face of a drawing.

A *reservoir* takes the place of one blank in each such room, and holds what the room must.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product
from random import Random

from gadgetry.boards.grid import SIDES, Grid, Position, Side, components, moved
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.rooms import Rooms
from gadgetry.encoders.model.language import Cell, spot_at
from gadgetry.encoders.model.model import Marks
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.check import open_gadget
from gadgetry.gadgets.pencil.fillings import Fillings
from gadgetry.gadgets.pencil.gadget import FILLER, Gadget, GadgetCell
from gadgetry.gadgets.tiles.composition import TileState, chosen_filling, states_of
from gadgetry.gadgets.tiles.conditions import border_of, condition_on_cells, fault_of
from gadgetry.gadgets.tiles.laying import lay_tiles
from gadgetry.gadgets.tiles.roles import used_tiles
from gadgetry.gadgets.tiles.tile_set import TileSet, need
from gadgetry.gadgets.views import View
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.verdict import Undecided

_MOST_ROUNDS_OF_SWAPS = 200
_SAMPLE = Grid(3, 3)
_ASSUMED = (
    "that filler rooms of any shape keep their rules as the samples do, which was only tested"
)


def _rooms_of(tile_set: TileSet, board: CellBoard) -> Rooms:
    rooms = tile_set.gadgets[0].model.rooms_of(board)
    assert rooms is not None
    return rooms


def with_reservoirs(placed: Mapping[Position, Gadget], tile_set: TileSet) -> dict[Position, Gadget]:
    """Make the first blank in each filler room a reservoir."""
    board, reservoir = lay_tiles(placed, tile_set), tile_set.tile_for(need("reservoir", {}))
    room_of, first = _rooms_of(tile_set, board).of_cell, dict[int, Position]()
    for (row, column), tile in placed.items():
        if tile.role == "blank":
            first.setdefault(
                room_of[(row * board.columns + column) * tile_set.pitch], (row, column)
            )
    return {**placed, **dict.fromkeys(first.values(), reservoir)}


def with_large_numbers(
    board: CellBoard, placed: Mapping[Position, Gadget], tile_set: TileSet
) -> CellBoard:
    """Give each filler room the numbers that its reservoir lacks, and swap those that clash."""
    model = tile_set.gadgets[0].model
    if model.kind is not Marks.NUMBERS:
        return board
    rooms, clues, rng = _rooms_of(tile_set, board), model.clues_of(board), Random(0)
    answer, free = board.blank_answer(), dict[int, list[int]]()
    for row, column in (point for point, tile in placed.items() if tile.role == "reservoir"):
        cells = rooms.members[
            room := rooms.of_cell[(row * board.columns + column) * tile_set.pitch]
        ]
        free[room] = [cell for cell in cells if cell not in clues]
        numbers = sorted(set(range(1, len(cells) + 1)).difference(answer[cell] for cell in cells))
        rng.shuffle(numbers)
        for cell, number in zip(free[room], numbers, strict=False):
            answer[cell] = number
    filled = {cell for cells in free.values() for cell in cells}
    for _ in range(_MOST_ROUNDS_OF_SWAPS):
        blamed = (board.cell_at(*moved(x.cell, (-1, -1))) for x in board.faults(answer) if x.cell)
        if not (clashing := sorted(cell for cell in blamed if cell in filled and cell is not None)):
            given = {**clues, **{cell: str(answer[cell]) for cell in filled}}
            return board.from_clues(board, given, rooms.walls(board))
        for cell in clashing:
            other = rng.choice(free[rooms.of_cell[cell]])
            answer[cell], answer[other] = answer[other], answer[cell]
    raise Undecided("no places were found for the filler's large numbers")


def filler_conditions(tile_set: TileSet) -> Iterator[Condition]:
    statement = (
        "the corners and the sides without ports are filler, all filler is joined to a corner, and"
        " only a reservoir's has clues"
    )
    yield (shape := condition_on_cells(tile_set, "filler", statement, _misplaced_filler))
    reservoir = tile_set.find(need("reservoir", {}))
    if not shape.holds or reservoir is None:
        return
    if any(tile.has_empty_filler for tile in tile_set.gadgets):
        statement = "a reservoir's rules leave no mark for the rest of its room, in sample rooms"
        yield Condition("empty filler", statement, spill(reservoir))
    statement = "round each filling of each tile, sample filler rooms keep the plain rules"
    states = (state for tile in used_tiles(tile_set) for state in states_of(tile, tile_set.scheme))
    faults = filter(None, (_sample_fault(tile_set, state) for state in states))
    yield Condition("filler rooms", statement, next(faults, None), _ASSUMED)


def corners_of(tile: Gadget) -> set[Position]:
    ends = (0, tile.grid.rows - 1)
    return set(product(ends, ends))


def _misplaced_filler(tile: Gadget) -> list[Position]:
    corners = corners_of(tile)
    wanted = corners | {at for at, side in border_of(tile) if not tile.port_on(side)}
    apart = [at for part in components(tile.filler) if corners.isdisjoint(part) for at in part]
    clued = [at for at, cell in tile.filler.items() if cell.clue and tile.role != "reservoir"]
    return [*(wanted - tile.filler.keys()), *apart, *clued]


def spill(reservoir: Gadget) -> Counterexample | None:
    """Find a sample room in which the reservoir leaves a mark over."""
    size = reservoir.grid.rows
    for rows, columns in product((1, 2, size), repeat=2):
        rest = {(r, size + c): GadgetCell(room=FILLER) for r in range(rows) for c in range(columns)}
        cells = {**reservoir.cells, **reservoir.filler, **rest}
        board = open_gadget(replace(reservoir, cells=cells, filler={}))
        board.add([[board.literal(Cell(spot_at(*position)).is_marked) for position in rest]])
        with open_backend(DEFAULT_SOLVER) as backend:
            if Fillings(board, backend).find():
                return fault_of("empty filler", reservoir, "its room can have a mark elsewhere")
    return None


def _sample_fault(tile_set: TileSet, state: TileState) -> Counterexample | None:
    """The tile lies among blanks, and a straight wire leads from each of its ports to the edge."""
    blank = TileState(tile_set.tile_for(need("blank", {})), frozenset())
    states = {_SAMPLE.position(cell): blank for cell in range(_SAMPLE.size)}
    states[1, 1] = blank if state.tile.role == "reservoir" else state
    for side in (side for side in SIDES if side in state.holds):
        wire = tile_set.tile_for(need("wire", {side: "input", side.opposite: "output"}))
        held: Side = side if state.holds[side] else side.opposite
        states[moved((1, 1), side.step)] = TileState(wire, frozenset([held]))
    placed = with_reservoirs({point: each.tile for point, each in states.items()}, tile_set)
    board = with_large_numbers(lay_tiles(placed, tile_set), placed, tile_set)
    answer, judged = board.blank_answer(), set()
    for (row, column), tile in placed.items():
        corner = (row * tile_set.pitch, column * tile_set.pitch)
        marks = chosen_filling(tile_set, TileState(tile, states[row, column].held)) or {}
        for position, mark in marks.items():
            answer[board.cell_at(*moved(position, corner)) or 0] = mark
        is_cut_off = bool(tile.ports) and (row, column) != (1, 1)
        judged |= {moved(at, corner) for at in (*tile.filler, *(() if is_cut_off else tile.cells))}
    for fault in board.faults(answer):
        if fault.cell is None or moved(fault.cell, (-1, -1)) in judged:
            view = View(board, answer, [moved(fault.cell, (-1, -1))] if fault.cell else [])
            return Counterexample(
                "filler rooms", state.tile.name, f"round {state}, {fault}", view=view
            )
    return None
