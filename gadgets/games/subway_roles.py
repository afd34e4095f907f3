"""The gadgets that the reduction to Subway Shuffle needs."""

from collections.abc import Iterable, Iterator

import networkx as nx

from gadgetry.gadgets.findings import Counterexample
from gadgetry.gadgets.games import roles, subway_piece
from gadgetry.gadgets.games.check import counterexample_of, unwanted_play
from gadgetry.gadgets.games.exploration import Exploration
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.loading import GameGadgets
from gadgetry.gadgets.games.machine import PortMachine
from gadgetry.gadgets.games.roles import ClaimTest, Role, SetScheme, always, freely, never
from gadgetry.gadgets.games.subway_piece import IN, LOCKED, OUT, TRACK_COLOUR, SubwayPiece


def joint_faults(gadgets: Iterable[GameGadget]) -> Iterator[Counterexample]:
    """Check that a gadget's triangles do all that its real neighbours can.

    An edge and a vertex share one node, a port. When one of them takes the token off it, the hole
    is there and may stray into the other. Neither lets the hole on to the track or out by a second
    port, so all that matters is which tokens can be taken.

    An edge's triangles take blue and green tokens, and a vertex that takes a yellow one fails its
    own check, as the hole then leaves it. A vertex's triangles take yellow and blue tokens. So one
    case is left: a set in which an edge can take a green one.
    """
    pieces = [gadget for gadget in gadgets if isinstance(gadget, SubwayPiece)]
    edge = next((piece for piece in pieces if piece.can_take_green()), None)
    if edge is None:
        return
    for vertex in (piece for piece in pieces if piece.of_kind("socket")):
        harness = vertex.free_harness(with_pockets=True)
        if fault := unwanted_play(vertex, Exploration(harness, vertex.machine)):
            message = f"{edge.name} can take a green token off a port, and then {fault.message}"
            yield counterexample_of(vertex, harness, fault._replace(kind="joints", message=message))


def _piece(kinds: str, is_claimed: ClaimTest, goal: bool = False) -> Role:
    def fits(gadget: GameGadget) -> bool:
        if not isinstance(gadget, SubwayPiece) or bool(gadget.goal) != goal:
            return False
        others = [kind for kind in gadget.kinds.values() if kind != "entry"]
        single = "end" not in others or len(gadget.of_kind("entry")) == 1
        return sorted(others) == sorted(kinds.split()) and single

    shape = f"a graph with {'a' if goal else 'no'} special token, and the ports: {kinds}, entry"
    return Role(shape, fits, is_claimed)


def _is_an_edge(_: GameGadget, machine: PortMachine) -> bool:
    """Whether it never points both ways, and can be reversed while it is not locked."""
    unlocked = nx.DiGraph([step for step in machine.steps if 2 not in step[0] + step[1]])
    ways = [(1, 0), (0, 1)]
    if not all(way in unlocked for way in ways):
        return False
    turns = all(nx.has_path(unlocked, *pair) for pair in (ways, ways[::-1]))
    return turns and {(2, 0), (0, 2)} <= machine.states and all(0 in s for s in machine.states)


def _strange_colours(gadget: SubwayPiece) -> str | None:
    used = {*gadget.colours.values(), *(colour for _, _, colour in gadget.edges)}
    strange = used - {OUT, IN, LOCKED, TRACK_COLOUR}
    return f"it uses {min(strange)}" if strange else None


def _can_be_drawn(gadget: SubwayPiece) -> bool:
    kinds = [gadget.kinds[port] for port in gadget.ring or ()]
    return bool(kinds) and ("cross" not in kinds or (kinds[0] == "end") == (kinds[2] == "end"))


_ROLES = {
    "edge": _piece("end end", _is_an_edge),
    "crossable": _piece("end end cross", _is_an_edge),
    "and": _piece("socket socket socket", freely(roles.and_vertex, never)),
    "or": _piece("socket socket socket", freely(roles.or_vertex, never)),
    # A latch is only ever a part of another gadget.
    "latch": _piece("latch latch latch", lambda *_: True)._replace(is_needed=False),
    "final": _piece("socket", freely(always, bool), goal=True),
}
_JOINTS = "edges and vertices withstand all that each other can do to their ports"
_REQUIREMENTS = [
    roles.on_each("colours", "four colours in all", _strange_colours),
    roles.planar(_can_be_drawn),
    roles.Requirement("joints", _JOINTS, joint_faults),
]
GADGETS = GameGadgets(subway_piece.parse_subway_piece, [SetScheme("graph", _ROLES, _REQUIREMENTS)])
