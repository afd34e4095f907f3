"""Whether one of two facing ports always holds the signal, as a two-valued set needs.

For each direction, one formula chooses a tile that sends a value that way and one that receives it,
and fills both so that neither holds. What a tile's rules say of the other tile is tied to it.
"""

from collections.abc import Sequence
from typing import Any

from gadgetry.boards.grid import SIDES, Side
from gadgetry.encoders.cnf import TRUE, Cnf, folded
from gadgetry.encoders.model.language import Fact, position_of, spot_at
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.composition import largest_room, open_tile, used_tiles
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.model_kit import ModelKit, OpenGadget
from gadgetry.gadgets.pencil.roles import needs
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend

_NAME = "full joints"
_STATEMENT = "one of two facing ports always holds the signal"


def full_joints_condition(kit: ModelKit[Any], tile_set: TileSet) -> Condition:
    largest = largest_room(kit, used_tiles(tile_set))

    def tiles_with(side: Side, role: str) -> list[OpenGadget]:
        found = (tile_set.find(need) for need in needs(tile_set) if (side, role) in need[1])
        return [open_tile(kit, tile, largest) for tile in dict.fromkeys(found) if tile]

    for side in SIDES:
        senders, receivers = tiles_with(side, "output"), tiles_with(side.opposite, "input")
        if pair := _empty_pair({side: senders, side.opposite: receivers}, tile_set.size):
            first, second = pair
            port = first.port_on(side)
            assert port is not None
            message = (
                f"with {second.name} ({second.orientation}) across the port {port.name},"
                " it may be that neither holds the signal"
            )
            fault = Counterexample(
                _NAME,
                first.name,
                message,
                str(first.orientation),
                board=kit.alone(first),
                blamed=[first.cell_of(port)],
            )
            return Condition(_NAME, _STATEMENT, fault)
    return Condition(_NAME, _STATEMENT)


def _empty_pair(choices: dict[Side, list[OpenGadget]], size: int) -> list[Gadget]:
    """``choices`` has the tiles for each of the two places, by the side that faces the other."""
    cnf = Cnf.with_constants()
    across = [(side, x, _facts_across(x, side, size)) for side in choices for x in choices[side]]
    # For each place, a variable for each of its facts that the other place speaks of.
    shared: dict[Side, dict[Fact, int]] = {side: {} for side in choices}
    for side, _, facts in across:
        for fact in facts:
            if fact not in shared[side.opposite]:
                shared[side.opposite][fact] = cnf.variable(("",))
    chosen: dict[Side, dict[int, Gadget]] = {side: {} for side in choices}
    for side, tile, facts in across:
        ties = [(tile.board.literal(fact), x) for fact, x in shared[side].items()]
        ties += [(own, shared[side.opposite][fact]) for fact, own in facts.items()]
        chosen[side][_add_choice(cnf, tile, side, ties)] = tile.gadget
    with open_backend(DEFAULT_SOLVER) as backend:
        backend.add([*cnf.clauses, *map(list, chosen.values())])
        if (model := backend.solve()) is None:
            return []
    return [next(tile for x, tile in tiles.items() if x in model) for tiles in chosen.values()]


def _facts_across(tile: OpenGadget, side: Side, size: int) -> dict[Fact, int]:
    """The tile's variables for the facts of its neighbour, by the names that the neighbour uses."""
    facts = {}
    for variable, fact in tile.board.outside.items():
        (down, row), (right, column) = (divmod(x, size) for x in position_of(fact.spot))
        if (down, right) == side.step:
            facts[Fact(spot_at(row, column), fact.kind, fact.detail)] = variable
    return facts


def _add_choice(cnf: Cnf, tile: OpenGadget, side: Side, ties: Sequence[tuple[int, int]]) -> int:
    """A variable that puts the tile in its place, filled so that it does not hold on this side."""
    switch, first = cnf.variable(("",)), cnf.variables
    cnf.variables_for(range(tile.board.cnf.variables), str)

    def rename(literal: int) -> int:
        return literal if abs(literal) == TRUE else literal + (first if literal > 0 else -first)

    values = next(
        x for port, x in zip(tile.gadget.ports, tile.fields, strict=True) if port.side is side
    )
    clauses = [list(map(rename, clause)) for clause in (*tile.board.clauses, [values[0]])]
    clauses += [[sign * rename(own), -sign * x] for own, x in ties for sign in (1, -1)]
    for clause in clauses:
        cnf.clauses += folded([*clause, -switch])
    return switch
