"""Whether a set's tiles compose, by the model alone."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from gadgetry.boards.grid import Side
from gadgetry.boards.pencil.board import Answer
from gadgetry.encoders.cnf import FALSE, TRUE, Cnf, folded
from gadgetry.encoders.model.language import Cell, spot_at
from gadgetry.encoders.model.open_board import OpenBoard
from gadgetry.encoders.options import AT_MOST_ONE
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.conditions import condition_on_gadgets
from gadgetry.gadgets.pencil.gadget import JOINT, Gadget
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.model_kit import ModelKit, OpenGadget, compiled
from gadgetry.gadgets.pencil.roles import demands, needs
from gadgetry.gadgets.pencil.seams import Seams
from gadgetry.gadgets.pencil.setting import insist_on, true_literals
from gadgetry.solvers.backends.backend import Backend
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.verdict import Undecided

_NAME = "composition"
_STATEMENT = (
    "each tile has fillings for the signals that a model sends, which fit those of any tiles round"
    " it, and the board's edge"
)


class State(NamedTuple):
    """A tile, and the sides on which it holds the signal."""

    tile: Gadget
    held: frozenset[Side]

    @property
    def holds(self) -> dict[Side, bool]:
        return {port.side: port.side in self.held for port in self.tile.ports}

    @property
    def combination(self) -> tuple[int, ...]:
        return tuple(int(port.side in self.held) for port in self.tile.ports)


def states_of(tile: Gadget) -> list[State]:
    """Those that the lifting of a model can ask for."""
    wanted = demands(tile, tile.ports)[1]
    return [State(tile, frozenset(port.side for port in held)) for held in wanted]


def used_tiles(tile_set: TileSet) -> list[Gadget]:
    return list(dict.fromkeys(filter(None, map(tile_set.find, needs(tile_set)))))


def largest_room(kit: ModelKit[Any], tiles: Iterable[Gadget]) -> int:
    return max((len(room) for tile in tiles for room in kit.scene(tile).rooms), default=0)


def open_tile(kit: ModelKit[Any], tile: Gadget, largest: int) -> OpenGadget:
    if kit.model.has_lines:
        raise Undecided("tiles are only known to compose if the answer's marks lie in cells")
    board = OpenBoard(kit.model, kit.scene(tile), AT_MOST_ONE[0], largest)
    return OpenGadget(kit, tile, board, compiled(kit, tile, board), has_filler=False)


def add_witness(
    cnf: Cnf, seams: Seams, opened: OpenGadget, state: State, unless: int = FALSE
) -> Callable[[int], int]:
    """Ask for a filling in this state, and return the names that its literals get."""
    first = cnf.variables
    cnf.variables_for(range(opened.board.cnf.variables), str)

    def rename(literal: int) -> int:
        return literal if abs(literal) == TRUE else literal + (first if literal > 0 else -first)

    # The signal on a joint's far side is the neighbour's to keep.
    ports = [
        x for x in opened.port_literals(state.combination) if abs(x) not in opened.board.outside
    ]
    for clause in (
        *seams.clauses(opened.board, state.holds, rename),
        *([rename(x)] for x in ports),
    ):
        cnf.clauses += folded([*clause, unless])
    return rename


class Composition(NamedTuple):
    """A filling for every state, or else a minimal list of states that cannot all have one."""

    fillings: dict[State, Answer]
    clash: list[State]


@lru_cache(maxsize=16)
def compose(kit: ModelKit[Any], tile_set: TileSet, solver: str = DEFAULT_SOLVER) -> Composition:
    tiles = used_tiles(tile_set)
    largest = largest_room(kit, tiles)
    opened = {tile: open_tile(kit, tile, largest) for tile in tiles}
    cnf = Cnf.with_constants()
    seams = Seams((each.board for each in opened.values()), tile_set.size, cnf)
    switches = {state: cnf.variable(("",)) for tile in tiles for state in states_of(tile)}
    names = {s: add_witness(cnf, seams, opened[s.tile], s, -on) for s, on in switches.items()}
    with open_backend(solver) as backend:
        backend.add(cnf.clauses)
        if (model := backend.solve(list(switches.values()))) is None:
            return Composition({}, _clash(backend, switches))
    insist_on(
        [*cnf.clauses, *([x] for x in switches.values())], true_literals(model, cnf.variables)
    )
    fillings = {}
    for state, rename in names.items():
        marks = opened[state.tile].board.marks
        fillings[state] = opened[state.tile].filling({x for x, _, _ in marks if rename(x) in model})
    return Composition(fillings, [])


def _clash(backend: Backend, switches: dict[State, int]) -> list[State]:
    clash = list(switches)
    for state in reversed(switches):
        rest = [other for other in clash if other != state]
        if backend.solve([switches[other] for other in rest]) is None:
            clash = rest
    return clash


def composition_condition(kit: ModelKit[Any], tile_set: TileSet) -> Condition:
    if not (clash := compose.__wrapped__(kit, tile_set).clash):
        return Condition(_NAME, _STATEMENT)
    tile = clash[-1].tile
    if len(clash) == 1:
        message = f"no filling of {_describe(clash[0])} fits both itself and the board's edge"
    else:
        message = "these have no fillings that fit each other: " + "; ".join(map(_describe, clash))
    fault = Counterexample(_NAME, tile.name, message, str(tile.orientation), board=kit.alone(tile))
    return Condition(_NAME, _STATEMENT, fault)


def _describe(state: State) -> str:
    tile = state.tile
    held = ", ".join(port.name for port in tile.ports if port.side in state.held)
    turned = f" ({tile.orientation})" if any(tile.orientation) else ""
    return f"{tile.name}{turned}" + (f" holding {held}" if held else "")


def joint_condition(kit: ModelKit[Any], tile_set: TileSet, signal: int) -> Condition:
    """A joint port and the one across read the same cell. Other ports need the rules for this."""
    first = next((port.kind for gadget in tile_set.gadgets for port in gadget.ports), JOINT)

    def objection(gadget: Gadget) -> str | None:
        for port in gadget.ports:
            if (port.kind == JOINT) != (first == JOINT):
                return f"the port {port.name} is a {port.kind} port, and others are {first} ports"
        if first != JOINT and (name := next(_shareable_ports(kit, gadget, signal), None)):
            return f"the port {name} can hold the signal while the port across holds it too"
        return None

    statement = "two facing ports cannot both hold the signal"
    return condition_on_gadgets(tile_set, "joints", statement, objection)


def _shareable_ports(kit: ModelKit[Any], gadget: Gadget, signal: int) -> Iterator[str]:
    for tile in kit.orientations(gadget):
        board = open_tile(kit, tile, largest_room(kit, [tile])).board
        ends = ((port.position, port.facing) for port in tile.ports)
        both = [[board.literal(Cell(spot_at(*end)).has(signal)) for end in pair] for pair in ends]
        with open_backend(DEFAULT_SOLVER) as backend:
            backend.add(board.clauses)
            for port, literals in zip(tile.ports, both, strict=True):
                if backend.solve(literals) is not None:
                    yield port.name
