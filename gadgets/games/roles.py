"""What the reductions to games need of the gadget in each role."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import networkx as nx

from gadgetry.gadgets.claims import combinations_of
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.hanano_gate import STONE, GateTile
from gadgetry.gadgets.games.hanano_vertex import Vertex
from gadgetry.gadgets.games.hanano_wiring import Wiring, parts_of
from gadgetry.gadgets.games.machine import Machine, free_machine
from gadgetry.gadgets.games.ncl_piece import NclPiece
from gadgetry.gadgets.games.ncl_vertices import kinds_of
from gadgetry.gadgets.games.subway_joints import joint_faults
from gadgetry.gadgets.games.subway_piece import IN, LOCKED, OUT, TRACK_COLOUR, SubwayPiece
from gadgetry.puzzles.games.hanano import Hanano
from gadgetry.puzzles.games.subway_shuffle import SubwayShuffle
from gadgetry.support.errors import InputError

Rule = Callable[..., object]


class Role(NamedTuple):
    """A gadget that does not have the shape cannot even be placed."""

    shape: str
    fits: Callable[[GameGadget], bool]
    is_claimed: Callable[[GameGadget, Machine], bool]


def _allowed(gadget: GameGadget, rule: Rule) -> frozenset[tuple[int, ...]]:
    return frozenset(reading for reading in combinations_of(gadget.fields) if rule(*reading))


def _gate(inputs: int, outputs: int, rule: Rule, may_have_parts: bool = True) -> Role:
    def fits(gadget: GameGadget) -> bool:
        if isinstance(gadget, Wiring) and may_have_parts:
            return (gadget.inputs, len(gadget.fields)) == (inputs, inputs + outputs)
        counts = (
            (len(gadget.entrances), len(gadget.exits)) if isinstance(gadget, GateTile) else None
        )
        return counts == (inputs, outputs)

    shape = f"a gate with {inputs} entrances and {outputs} exits" + ", on a grid" * (
        not may_have_parts
    )
    return Role(shape, fits, lambda gadget, machine: machine.ends == _allowed(gadget, rule))


def _free(rule: Rule, ends: Rule) -> Callable[[GameGadget, Machine], bool]:
    def is_claimed(gadget: GameGadget, machine: Machine) -> bool:
        states = _allowed(gadget, rule)
        return machine == free_machine(states, states & _allowed(gadget, ends))

    return is_claimed


def _always(*_: int) -> bool:
    return True


def _never(*_: int) -> bool:
    return False


def _vertex(ports: int, rule: Rule, ends: Rule = _always) -> Role:
    def fits(gadget: GameGadget) -> bool:
        if not isinstance(gadget, Vertex):
            return False
        return bool(gadget.stretch_row) and list(map(len, gadget.bands)) == [2] * ports

    shape = f"a vertex with a stretch row and {ports} bands, each with a turned one"
    return Role(shape, fits, _free(rule, ends))


def _piece(
    kinds: str, is_claimed: Callable[[GameGadget, Machine], bool], goal: bool = False
) -> Role:
    def fits(gadget: GameGadget) -> bool:
        if not isinstance(gadget, SubwayPiece) or bool(gadget.goal) != goal:
            return False
        others = [kind for kind in gadget.kinds.values() if kind != "entry"]
        single = "end" not in others or len(gadget.of_kind("entry")) == 1
        return sorted(others) == sorted(kinds.split()) and single

    shape = f"a graph with {'a' if goal else 'no'} special token, and the ports: {kinds}, entry"
    return Role(shape, fits, is_claimed)


def _is_an_edge(_: GameGadget, machine: Machine) -> bool:
    """It never points both ways, and can be reversed while it is not locked."""
    unlocked = nx.DiGraph([step for step in machine.steps if 2 not in step[0] + step[1]])
    ways = [(1, 0), (0, 1)]
    turns = all(way in unlocked for way in ways) and all(
        nx.has_path(unlocked, *pair) for pair in (ways, ways[::-1])
    )
    return turns and {(2, 0), (0, 2)} <= machine.states and all(0 in s for s in machine.states)


def _graph(weights: str, rule: Rule) -> Role:
    def fits(gadget: GameGadget) -> bool:
        if not isinstance(gadget, NclPiece):
            return False
        found = [gadget.graph.edges[port].weight for port, _ in gadget.fields]
        return found == [{"red": 1, "blue": 2}[word] for word in weights.split()]

    return Role(f"a graph whose ports are, in order: {weights}", fits, _free(rule, _never))


def _either(a: int, b: int) -> int:
    return a or b


def _or(a: int, b: int, c: int) -> int:
    return a or b or c


def _and(blue: int, red: int, other_red: int) -> int:
    return blue or (red and other_red)


ROLES: dict[tuple[str, str], dict[str, Role]] = {
    ("hanano", "circuit"): {
        "variable": _gate(0, 1, _always, may_have_parts=False),
        "false": _gate(0, 1, lambda out: not out),
        "not": _gate(1, 1, lambda a, out: out != a),
        "and": _gate(2, 1, lambda a, b, out: out == (a and b)),
        "or": _gate(2, 1, lambda a, b, out: out == (a or b)),
        "xnor": _gate(2, 1, lambda a, b, out: out == (a == b)),
        "split": _gate(1, 2, lambda a, left, right: left == right == a),
        "nsplit": _gate(1, 2, lambda a, left, right: left == right != a),
        "crossover": _gate(2, 2, lambda a, b, left, right: (left, right) == (b, a)),
        "sink": _gate(1, 0, _always),
        "output": _gate(1, 0, bool),
    },
    ("hanano", "graph"): {
        "and": _vertex(3, _and),
        "or": _vertex(3, _or),
        "bend": _vertex(2, _either),
        "final": _vertex(1, _always, ends=bool),
    },
    ("subway-shuffle", "graph"): {
        "edge": _piece("end end", _is_an_edge),
        "crossable": _piece("end end cross", _is_an_edge),
        "and": _piece("socket socket socket", _free(_and, _never)),
        "or": _piece("socket socket socket", _free(_or, _never)),
        "latch": _piece("latch latch latch", lambda *_: True),  # only ever a part of another
        "final": _piece("socket", _free(_always, bool), goal=True),
    },
    # A gadget here may hold vertices that a later one stands for.
    ("ncl", "graph"): {
        "crossover": _graph("blue blue blue blue", lambda w, n, e, s: (w or e) and (n or s)),
        "half-crossover": _graph("red red red red", lambda *ports: sum(ports) >= 2),
        "red-end": _graph("red", _always),
        "red-bend": _graph("red red", _either),
        "junctions": _graph("blue red blue red", lambda a, b, c, d: (a or b) and (c or d)),
        "blue-bend": _graph("blue blue", _either),
        "blue-end": _graph("blue", _always),
    },
}


def _strange_cells(gadget: GameGadget) -> str | None:
    tiles: Iterator[Hanano] = (gate.tile for gate, _ in parts_of(gadget))
    allowed = {".", "R*", STONE}
    if isinstance(gadget, Vertex):
        tiles, allowed = gadget.tiles(), {".", "R*", "Rv", *map(str, range(1, 100))}
    strange = {token for tile in tiles for token in tile.tokens(tile.pieces).values()} - allowed
    return f"it has {min(strange)}" if strange else None


def _strange_colours(gadget: GameGadget) -> str | None:
    assert isinstance(gadget, SubwayPiece)
    used = {*gadget.colours.values(), *(colour for _, _, colour in gadget.edges)}
    strange = used - {OUT, IN, LOCKED, TRACK_COLOUR}
    return f"it uses {min(strange)}" if strange else None


def _tangle(gadget: GameGadget) -> str | None:
    ports = [port for port, _ in gadget.fields]
    if isinstance(gadget, SubwayPiece):
        kinds = [gadget.kinds[port] for port in gadget.ring or ()]
        alternates = "cross" not in kinds or (kinds[0] == "end") == (kinds[2] == "end")
        return None if kinds and alternates else "it cannot be drawn so"
    assert isinstance(gadget, NclPiece)
    graph = nx.Graph([arc[:2] for arc in gadget.graph.edges.values()])
    graph.add_edges_from(zip(ports, [*ports[1:], ports[0]], strict=True))
    graph.add_edges_from((" outside", port) for port in ports)
    return None if nx.is_planar(graph) else "it cannot be drawn so"


def _unreplaced(gadget: GameGadget) -> str | None:
    assert isinstance(gadget, NclPiece)
    order = list(ROLES["ncl", "graph"])
    try:
        kinds = kinds_of(gadget.graph)
    except InputError as error:
        return error.cause
    for vertex in sorted(kinds.keys() - {port for port, _ in gadget.fields}):
        if kinds[vertex] not in ("and", "or", *order[order.index(gadget.role) + 1 :]):
            return f"its vertex {vertex} is a case for {kinds[vertex]}"
    return None


_PLANAR = ("planar", "each can be drawn without crossings, its ports in order outside", _tangle)
_CONDITIONS: dict[tuple[str, str], list[tuple[str, str, Callable[[GameGadget], str | None]]]] = {
    ("hanano", "circuit"): [("cells", "one colour, no gray, all blooms upward", _strange_cells)],
    ("hanano", "graph"): [("cells", "one colour, and all blooms downward", _strange_cells)],
    ("subway-shuffle", "graph"): [("colours", "four colours in all", _strange_colours), _PLANAR],
    ("ncl", "graph"): [("vertices", "each is AND, OR, or replaced later", _unreplaced), _PLANAR],
}


def set_conditions(
    puzzle: str, source: str, by_role: Mapping[str, GameGadget]
) -> Iterator[Condition]:
    def misclaimed(gadget: GameGadget) -> str | None:
        role = ROLES[puzzle, source][gadget.role]
        is_right = gadget.machine is not None and role.is_claimed(gadget, gadget.machine)
        return None if is_right else f"its claim is not that of the role {gadget.role}"

    roles = ("roles", "each claim is the one that its role needs", misclaimed)
    for name, statement, objection in (roles, *_CONDITIONS[puzzle, source]):
        objections = ((gadget, objection(gadget)) for gadget in by_role.values())
        found = (Counterexample(name, gadget.name, text) for gadget, text in objections if text)
        yield Condition(name, statement, next(found, None))
    if puzzle == SubwayShuffle.puzzle:
        statement = "edges and vertices withstand all that each other can do to their ports"
        yield Condition("joints", statement, next(joint_faults(by_role.values()), None))
