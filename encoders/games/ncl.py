"""Constraint logic for the engines. A state says which edges are reversed."""

from collections.abc import Sequence
from itertools import accumulate

from gadgetry.boards.games.game import Fact
from gadgetry.boards.games.ncl import Ncl
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.games.ncl_actions import ncl_actions
from gadgetry.encoders.games.system import AndGraph, System
from gadgetry.support.limits import MAX_ENCODING_VARIABLES, refuse_above


def _at_least(graph: AndGraph, terms: Sequence[tuple[int, int]], needed: int) -> int:
    """Whether the weights of the true literals add up to enough, as a decision diagram."""
    rests = [*accumulate(reversed([weight for _, weight in terms]), initial=0)][::-1]
    levels = [{needed}]
    for (_, weight), rest in zip(terms, rests, strict=False):
        undecided = [amount for amount in levels[-1] if 0 < amount <= rest]
        levels.append({amount - taken for amount in undecided for taken in (0, weight)})
        sums = len(levels[-1]) * len(terms)
        refuse_above(MAX_ENCODING_VARIABLES, sums, "partial sums of weights")
    enough: dict[int, int] = {}
    for index in reversed(range(len(levels))):
        later, enough = enough, {}
        for amount in sorted(levels[index]):
            if 0 < amount <= rests[index]:
                literal, weight = terms[index]
                with_it = graph.both(literal, later[amount - weight])
                enough[amount] = graph.either(later[amount], with_it)
            else:
                enough[amount] = TRUE if amount <= 0 else FALSE
    return enough[needed]


def ncl_system(level: Ncl) -> System:
    system = System()
    after = {}
    reversals: dict[Fact, int] = {}
    system.fact = reversals.__getitem__
    for name in level.edges:
        turned, move = system.latch(False), system.move(name)
        after[name] = system.choose(move, -turned, turned)
        system.set_next(turned, after[name])
        reversals[name, "reversed"] = turned
        system.undoing.append((move, move))
        if name == level.target:
            system.goal = turned
    system.take_turns()
    for vertex, names in level.incident.items():
        terms = []
        for name in names:
            tail, head, weight = level.edges[name]
            points_in = after[name] if vertex == tail else -after[name]
            terms.append((TRUE if tail == head else points_in, weight))
        system.require(_at_least(system, terms, level.minimum[vertex]))
    return system


ENCODER = GameEncoder(ncl_system, ncl_actions)
