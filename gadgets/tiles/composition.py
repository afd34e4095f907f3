"""Choosing a filling for each state of each tile, so that any layout of them is a solution."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from gadgetry.boards.grid import Position, Side
from gadgetry.encoders.cnf import FALSE, Cnf, folded
from gadgetry.encoders.model.language import position_of
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.fillings import Fillings, insist_on, marks_of, minimal_conflict
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.gadgets.tiles.borders import Borders
from gadgetry.gadgets.tiles.conditions import fault_of, named
from gadgetry.gadgets.tiles.open_tile import OpenTile, largest_room
from gadgetry.gadgets.tiles.roles import demands, used_tiles
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.verdict import Undecided

_NAME = "composition"
_STATEMENT = (
    "each tile has fillings for the signals that a model sends, which fit those of any tiles round"
    " it, and the board's edge"
)
Filling = dict[Position, int]  # the marks on a tile's own square


class TileState(NamedTuple):
    """A tile, and the sides on which it holds the signal."""

    tile: Gadget
    held: frozenset[Side | None]

    @property
    def holds(self) -> dict[Side, bool]:
        return {port.side: port.side in self.held for port in self.tile.ports if port.side}

    @property
    def combination(self) -> tuple[int, ...]:
        return tuple(int(port.side in self.held) for port in self.tile.ports)

    def __str__(self) -> str:
        held = ", ".join(port.name for port in self.tile.ports if port.side in self.held)
        return named(self.tile) + (f" holding {held}" if held else "")


def states_of(tile: Gadget) -> list[TileState]:
    """List those that the lifting of a model can ask for."""
    wanted = demands(tile, tile.ports)[1]
    return [TileState(tile, frozenset(port.side for port in held)) for held in wanted]


def add_witness(
    cnf: Cnf, borders: Borders, tile: OpenTile, state: TileState, unless: int = FALSE
) -> Callable[[int], int]:
    """Ask for a filling in this state, and return the names that its literals get."""
    rename = tile.copied_into(cnf)
    # A signal that is read from one cell of the neighbour is the neighbour's to keep.
    signals = (tile.signal(side, is_held) for side, is_held in state.holds.items())
    ports = [[rename(x)] for x in signals if abs(x) not in tile.outside]
    for clause in (*borders.clauses(tile, state.holds, rename), *ports):
        cnf.clauses += folded([*clause, unless])
    return rename


class Composition(NamedTuple):
    """A filling for every state, or else a minimal list of states that cannot all have one."""

    fillings: dict[TileState, Filling]
    clash: list[TileState]


def compose(tile_set: TileSet) -> Composition:
    tiles = used_tiles(tile_set)
    opened = {tile: OpenTile(tile, largest_room(tiles)) for tile in tiles}
    for each in opened.values():
        if each.model.has_lines:
            raise Undecided("tiles are only known to compose if the answer's marks lie in cells")
        if each.whole_board_rules:
            raise Undecided(f"the rule '{each.whole_board_rules[0]}' is about the whole board")
    cnf = Cnf.with_constants()
    borders = Borders(opened.values(), cnf)
    switches = {state: cnf.variable(("",)) for tile in tiles for state in states_of(tile)}
    names = {s: add_witness(cnf, borders, opened[s.tile], s, -on) for s, on in switches.items()}
    with open_backend(DEFAULT_SOLVER) as backend:
        backend.add(cnf.clauses)
        if (model := backend.solve(wanted := list(switches.values()))) is None:
            needed = minimal_conflict(lambda kept: backend.solve(kept) is None, [], wanted)
            return Composition({}, [state for state, on in switches.items() if on in needed])
    true = insist_on([*cnf.clauses, *([x] for x in wanted)], model, cnf.variables)
    fillings = {}
    for state, rename in names.items():
        tile = opened[state.tile]
        marks = ((spot, *each) for spot in tile.square for each in tile.marks_on(spot).items())
        fillings[state] = {position_of(spot): mark for spot, mark, x in marks if rename(x) in true}
    return Composition(fillings, [])


def composition_condition(tile_set: TileSet) -> Condition:
    if not (clash := _composed(tile_set).clash):
        return Condition(_NAME, _STATEMENT)
    if len(clash) == 1:
        message = f"no filling of {clash[0]} fits both itself and the board's edge"
    else:
        message = "these have no fillings that fit each other: " + "; ".join(map(str, clash))
    return Condition(_NAME, _STATEMENT, fault_of(_NAME, clash[-1].tile, message))


_composed = lru_cache(maxsize=16)(compose)


@lru_cache(maxsize=4096)
def chosen_filling(tile_set: TileSet, state: TileState) -> Filling | None:
    """Give the filling that a lifted solution has where just these ports hold the signal."""
    if tile_set.own_conventions is None:
        return _composed(tile_set).fillings.get(state)
    tile = state.tile
    values = tuple(x for p in tile.ports for x in p.kind.signal(tile, p, p.side in state.held))
    board = _opened(tile)
    with open_backend(DEFAULT_SOLVER) as backend:
        if (true := Fillings(board, backend).alone(board.ports.literals(values))) is None:
            return None
    marks = marks_of(fact for fact, literal in board.filling.items() if literal in true)
    return {position: mark for position, mark in marks.items() if position in tile.cells}


_opened = lru_cache(maxsize=64)(OpenGadget)
