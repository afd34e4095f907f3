"""Choosing a filling for each state of each tile, so that any layout of them is a solution."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from gadgetry.boards.grid import Position, Side
from gadgetry.encoders.cnf import FALSE, Cnf
from gadgetry.encoders.model.language import Kind
from gadgetry.encoders.model.model import Scope
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.pencil.fillings import Fillings, insist_on, marks_of, minimal_conflict
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.gadgets.sets import FIVE_TILES, T_METACELL
from gadgetry.gadgets.tiles.borders import Borders, Rename
from gadgetry.gadgets.tiles.conditions import fault_of, named
from gadgetry.gadgets.tiles.open_tile import OpenTile, largest_room
from gadgetry.gadgets.tiles.roles import demands, used_tiles
from gadgetry.gadgets.tiles.tile_set import TileSet, gap_of
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.verdict import Undecided

_NAME = "composition"
_STATEMENT = (
    "each tile has fillings for the signals that a model sends, which fit those of any tiles round"
    " it, and the board's edge"
)
_BACKBONE = "; their connected cells hang together in each tile, and meet across every side"
_PATHS = (
    "each two exits are joined by a filling that is one path, and these fillings fit each other and"
    " the board's edge"
)
STRAIGHT = ({Side.N, Side.S}, {Side.W, Side.E})
Filling = dict[Position, int]  # the marks on a tile's square, and the lines that leave it


class TileState(NamedTuple):
    """A tile, and the sides on which it holds the signal."""

    tile: Gadget
    held: frozenset[Side | None]

    @property
    def holds(self) -> dict[Side, bool]:
        sides = [port.side for port in self.tile.ports if port.side]
        is_loop = self.tile.role == "metacell"  # an exit that it does not use is no joint
        return {side: side in self.held for side in sides if side in self.held or not is_loop}

    @property
    def combination(self) -> tuple[int, ...]:
        return tuple(int(port.side in self.held) for port in self.tile.ports)

    def __str__(self) -> str:
        held = ", ".join(port.name for port in self.tile.ports if port.side in self.held)
        return named(self.tile) + (f" holding {held}" if held else "")


def states_of(tile: Gadget, scheme: str) -> list[TileState]:
    """List those that the lifting of a solution can ask for."""
    sides = [port.side for port in tile.ports]
    if scheme == T_METACELL:
        return [TileState(tile, frozenset(pair)) for pair in combinations(sides, 2)]
    wanted = [frozenset(port.side for port in held) for held in demands(tile, tile.ports)[1]]
    if scheme == FIVE_TILES and tile.role == "clause":
        wanted = [held for held in wanted if len(held) == 1]
    if scheme == FIVE_TILES and set(sides) in STRAIGHT:
        wanted.append(frozenset(sides))  # it takes up a true literal that no clause needs
    return [TileState(tile, held) for held in wanted]


def is_at_edge(tile: Gadget, scheme: str) -> bool:
    """Whether a layout may put the tile at the board's edge."""
    return scheme != FIVE_TILES or not tile.ports


def add_witness(
    cnf: Cnf, borders: Borders, tile: OpenTile, state: TileState, scheme: str, unless: int = FALSE
) -> Rename:
    """Ask for a filling in this state, and return the names that its literals get."""
    rename = tile.copied_into(cnf)
    borders.require(
        tile, state.holds, rename, is_at_edge=is_at_edge(state.tile, scheme), unless=unless
    )
    borders.require_connected(tile, rename, unless)
    return rename


def refuse_other_rules(tile: OpenTile, scheme: str) -> None:
    """Raise Undecided if the scheme's lemma does not cover the puzzle's model."""
    rules = [f"'{rule}'" for rule in tile.whole_board_rules]
    if scheme == T_METACELL:
        if tile.members or len(tile.graphs) != 1 or tile.has_pieces:
            raise Undecided(
                "a T-metacell needs a rule of one loop, and no other about the whole board"
            )
        if gap_of(tile.gadget) and any(map(tile.cell_patterns, tile.model.rules)):
            raise Undecided(
                "the rows between these tiles could break a rule that holds for each cell"
            )
    elif tile.model.has_lines:
        raise Undecided("tiles for formulas are only known to compose if the marks lie in cells")
    elif len(tile.members) > (scheme == FIVE_TILES):
        cause = (
            "only five tiles can keep a rule about the whole board, and only one, of connectedness"
        )
        raise Undecided(f"{cause}; here there is {' and '.join(rules)}")


class Composition(NamedTuple):
    """A filling for every state, or else a minimal list of states that cannot all have one."""

    fillings: dict[TileState, Filling]
    clash: list[TileState]


def compose(tile_set: TileSet) -> Composition:
    tiles, scheme, cnf = used_tiles(tile_set), tile_set.scheme, Cnf.with_constants()
    if not tiles:
        return Composition({}, [])
    opened = {x: OpenTile(x, largest_room(tiles), renumbers=tile_set.renumbers) for x in tiles}
    refuse_other_rules(opened[tiles[0]], scheme)
    borders = Borders(list(opened.values()), cnf)
    switches = {state: cnf.variable(("",)) for tile in tiles for state in states_of(tile, scheme)}
    names = {
        s: add_witness(cnf, borders, opened[s.tile], s, scheme, -x) for s, x in switches.items()
    }
    with open_backend("cadical195" if scheme else DEFAULT_SOLVER) as backend:
        backend.add(cnf.clauses)

        def solve(assumed: list[int]) -> Model | None:
            while (model := backend.solve(assumed)) is not None and (broken := borders.cuts(model)):
                backend.add(broken)
            return model

        if (model := solve(wanted := list(switches.values()))) is None:
            needed = minimal_conflict(lambda kept: solve(kept) is None, [], wanted)
            return Composition({}, [state for state, on in switches.items() if on in needed])
    true = insist_on([*cnf.clauses, *([x] for x in wanted)], model, cnf.variables)
    return Composition(
        {s: _filling(opened[s.tile], rename, true) for s, rename in names.items()}, []
    )


def _filling(tile: OpenTile, rename: Rename, true: set[int]) -> Filling:
    lines = {tile.outside[x]: x for lines in tile.crossings.values() for x in lines}
    square, facts = set(tile.square), (tile.filling | lines).items()
    own = ((fact, x) for fact, x in facts if fact.kind is Kind.LINE or fact.spot in square)
    return marks_of(fact for fact, literal in own if rename(literal) in true)


def composition_condition(tile_set: TileSet) -> Condition:
    has_backbone = any(rule.scope is Scope.BOARD for rule in tile_set.gadgets[0].model.rules)
    statement = _PATHS if tile_set.scheme == T_METACELL else _STATEMENT + _BACKBONE * has_backbone
    if not (clash := _composed(tile_set).clash):
        return Condition(_NAME, statement)
    if len(clash) == 1:
        message = f"no filling of {clash[0]} fits both itself and the board's edge"
    else:
        message = "these have no fillings that fit each other: " + "; ".join(map(str, clash))
    return Condition(_NAME, statement, fault_of(_NAME, clash[-1].tile, message))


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
