"""The gadgets that the reduction to Subway Shuffle needs."""

import networkx as nx

from gadgetry.gadgets.games import roles, subway_piece
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.kind import GameGadgets
from gadgetry.gadgets.games.machine import Machine
from gadgetry.gadgets.games.roles import ClaimTest, Role, Scheme, always, freely, never
from gadgetry.gadgets.games.subway_joints import joint_faults
from gadgetry.gadgets.games.subway_piece import IN, LOCKED, OUT, TRACK_COLOUR, SubwayPiece


def _piece(kinds: str, is_claimed: ClaimTest, goal: bool = False) -> Role:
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
GADGETS = GameGadgets(subway_piece.parse_subway_piece, [Scheme("graph", _ROLES, _REQUIREMENTS)])
