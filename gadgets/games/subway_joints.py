"""Confirming that a Subway Shuffle gadget's triangles do all that its real neighbours can.

An edge and a vertex share one node, a port. When one of them takes the token off it, the hole is
there and may stray into the other. Neither lets the hole on to the track or out by a second port,
so all that matters is which tokens can be taken.

An edge's triangles take blue and green tokens, and a vertex that takes a yellow one fails its own
check, as the hole then leaves it. A vertex's triangles take yellow and blue tokens. So one case is
left: a set in which an edge can take a green one.
"""

from collections.abc import Iterable, Iterator

from gadgetry.gadgets.findings import Counterexample
from gadgetry.gadgets.games.check import counterexample_of, unwanted_play
from gadgetry.gadgets.games.exploration import Exploration
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.subway_piece import SubwayPiece


def joint_faults(gadgets: Iterable[GameGadget]) -> Iterator[Counterexample]:
    pieces = [gadget for gadget in gadgets if isinstance(gadget, SubwayPiece)]
    edge = next((piece for piece in pieces if piece.can_take_green()), None)
    if edge is None:
        return
    for vertex in (piece for piece in pieces if piece.of_kind("socket")):
        harness = vertex.free_harness(with_pockets=True)
        if fault := unwanted_play(vertex, Exploration(harness, vertex.machine)):
            message = f"{edge.name} can take a green token off a port, and then {fault.message}"
            yield counterexample_of(vertex, harness, fault._replace(kind="joints", message=message))
