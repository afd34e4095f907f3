"""Subway Shuffle for the engines."""

from collections import defaultdict
from functools import partial

from gadgetry.boards.games.game import Fact
from gadgetry.boards.games.subway_shuffle import EMPTY, SPECIAL, SubwayShuffle
from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.games.subway_actions import distances_along, subway_actions, token_kinds
from gadgetry.encoders.games.system import System


def subway_system(level: SubwayShuffle) -> System:
    """Build the transition system, with a latch for each node and each possible content."""
    system = System()
    holds: dict[str, dict[str, int]] = {node: {} for node in level.nodes}
    kinds = token_kinds(level)
    for kind, (colour, starts) in kinds.items():
        for node, distance in distances_along(level, colour, starts).items():
            holds[node][kind] = system.latch(distance == 0)
    taken = dict(level.tokens.colours)
    empty = {node: system.latch(node not in taken) for node in level.nodes}
    carried: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for source, goal, colour in sorted(level.tracks):
        if source != goal:
            carried[source, goal] += [kind for kind in holds[source] if kinds[kind][0] == colour]
    moves = {pair: system.move(" ".join(pair)) for pair, riders in carried.items() if riders}
    leaving, arriving = defaultdict(list), defaultdict(list)
    for (source, goal), move in moves.items():
        system.require(-move, empty[goal])
        system.require(-move, -empty[source])
        system.require(-move, *(holds[source][kind] for kind in carried[source, goal]))
        for kind, latch in holds[source].items():
            if kind not in carried[source, goal]:
                system.require(-move, -latch)
        leaving[source].append(move)
        arriving[goal].append((move, source))
        system.undoing.append((move, moves[goal, source]))
    system.take_turns()
    # These follow from the rules, and spare the solver from finding them out.
    for node in level.nodes:
        system.exactly_one([empty[node], *holds[node].values()])
    for kind in (kind for kind, (_, starts) in kinds.items() if len(starts) == 1):
        system.exactly_one([latches[kind] for latches in holds.values() if kind in latches])
    if len(level.nodes) == len(taken) + 1:
        system.exactly_one(empty.values())
    for node in level.nodes:
        left = system.any(leaving[node])
        entered = system.any(move for move, _ in arriving[node])
        system.set_next(empty[node], system.either(left, system.both(empty[node], -entered)))
        for kind, latch in holds[node].items():
            comes = [
                system.both(move, holds[source][kind])
                for move, source in arriving[node]
                if kind in carried[source, node]
            ]
            system.set_next(latch, system.either(system.both(latch, -left), *comes))
    system.fact = partial(_fact, system, holds, empty, kinds[SPECIAL][0])
    system.goal = system.fact((level.target, SPECIAL))
    return system


def _fact(
    system: System,
    holds: dict[str, dict[str, int]],
    empty: dict[str, int],
    special_colour: str,
    fact: Fact,
) -> int:
    node, wanted = str(fact[0]), fact[1]
    kinds = [wanted, SPECIAL] if wanted == special_colour else [wanted]
    return empty[node] if wanted == EMPTY else system.any(holds[node].get(k, FALSE) for k in kinds)


ENCODER = GameEncoder(subway_system, subway_actions)
