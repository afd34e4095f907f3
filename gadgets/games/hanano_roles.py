"""The gadgets that the two reductions to Hanano need."""

from collections.abc import Iterator

from gadgetry.boards.games.hanano import Hanano
from gadgetry.gadgets.games import roles
from gadgetry.gadgets.games.gadget import GadgetFile, GameGadget
from gadgetry.gadgets.games.hanano_gate import STONE, GateTile, parse_gate
from gadgetry.gadgets.games.hanano_vertex import Vertex, parse_vertex
from gadgetry.gadgets.games.hanano_wiring import CompositeGate, parse_wiring, parts_of
from gadgetry.gadgets.games.loading import GameGadgets
from gadgetry.gadgets.games.roles import Role, Rule, SetScheme, always, freely, on_each


def _gate(inputs: int, outputs: int, rule: Rule, may_have_parts: bool = True) -> Role:
    def fits(gadget: GameGadget) -> bool:
        if isinstance(gadget, CompositeGate) and may_have_parts:
            return (gadget.inputs, len(gadget.fields)) == (inputs, inputs + outputs)
        if not isinstance(gadget, GateTile):
            return False
        return (len(gadget.entrances), len(gadget.exits)) == (inputs, outputs)

    shape = f"a gate with {inputs} entrances and {outputs} exits"
    if not may_have_parts:
        shape += ", on a grid"
    return Role(shape, fits, lambda gate, claim: claim.ends == roles.allowed_readings(gate, rule))


def _vertex(ports: int, rule: Rule, ends: Rule = always) -> Role:
    def fits(gadget: GameGadget) -> bool:
        if not isinstance(gadget, Vertex):
            return False
        return bool(gadget.stretch_row) and list(map(len, gadget.bands)) == [2] * ports

    shape = f"a vertex with a stretch row and {ports} bands, each with a turned one"
    return Role(shape, fits, freely(rule, ends))


def _strange_cells(gadget: GameGadget) -> str | None:
    tiles: Iterator[Hanano] = (gate.tile for gate, _ in parts_of(gadget))
    allowed = {".", "R*", STONE}
    if isinstance(gadget, Vertex):
        tiles, allowed = gadget.tiles(), {".", "R*", "Rv", *map(str, range(1, 100))}
    strange = {token for tile in tiles for token in tile.tokens(tile.pieces).values()} - allowed
    return f"it has {min(strange)}" if strange else None


def _parse(file: GadgetFile) -> GameGadget:
    if "parts" in file.table.entries:
        return parse_wiring(file)
    ports = file.table.table("ports")
    if any("band" in ports.table(port).entries for port in ports.entries):
        return parse_vertex(file)
    return parse_gate(file)


_GATES = {
    "variable": _gate(0, 1, always, may_have_parts=False),
    "false": _gate(0, 1, lambda out: not out),
    "not": _gate(1, 1, lambda a, out: out != a),
    "and": _gate(2, 1, lambda a, b, out: out == (a and b)),
    "or": _gate(2, 1, lambda a, b, out: out == (a or b)),
    "xnor": _gate(2, 1, lambda a, b, out: out == (a == b)),
    "split": _gate(1, 2, lambda a, left, right: left == right == a),
    "nsplit": _gate(1, 2, lambda a, left, right: left == right != a),
    "crossover": _gate(2, 2, lambda a, b, left, right: (left, right) == (b, a)),
    "sink": _gate(1, 0, always),
    "output": _gate(1, 0, bool),
}
_VERTICES = {
    "and": _vertex(3, roles.and_vertex),
    "or": _vertex(3, roles.or_vertex),
    "bend": _vertex(2, roles.either),
    "final": _vertex(1, always, ends=bool),
}
_UPWARD = on_each("cells", "one colour, no gray, all blooms upward", _strange_cells)
_DOWNWARD = on_each("cells", "one colour, and all blooms downward", _strange_cells)
_SCHEMES = [SetScheme("circuit", _GATES, [_UPWARD]), SetScheme("graph", _VERTICES, [_DOWNWARD])]
GADGETS = GameGadgets(_parse, _SCHEMES)
