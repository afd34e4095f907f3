"""Constraint logic as ground actions and as a transition system. Facts are reversed edges."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, product

from gadgetry.boards.games.game import Fact
from gadgetry.boards.games.ncl import Ncl
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.games.actions import Action, Actions, AtLeast, TooManyActions
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.games.system import AndGraph, System
from gadgetry.support.limits import MAX_ENCODING_VARIABLES, refuse_above

_MOST_EDGES_AT_A_VERTEX = 10


def _least_sets(
    terms: Sequence[tuple[int, bool, int]], needed: int
) -> Iterator[list[tuple[int, bool]]]:
    """Yield each least set of terms with so much weight. They must come heaviest first."""
    if needed <= 0:
        yield []
        return
    for index, (fact, holds, weight) in enumerate(terms):
        for rest in _least_sets(terms[index + 1 :], needed - weight):
            yield [(fact, holds), *rest]


def ncl_actions(level: Ncl) -> Actions:
    """List the flips. Fact n says that the level's edge n is reversed."""
    number = {name: index for index, name in enumerate(level.edges)}
    if max(map(len, level.incident.values())) > _MOST_EDGES_AT_A_VERTEX:
        raise TooManyActions

    def inflow_without(name: str, is_reversed: bool) -> AtLeast:
        """What the other edges must bring to the vertex that loses this one, heaviest first."""
        arc = level.edges[name]
        loser = arc.tail if is_reversed else arc.head
        arcs = {other: level.edges[other] for other in level.incident[loser]}
        loops = sum(weight for tail, head, weight in arcs.values() if tail == head)
        others = [(n, x) for n, x in arcs.items() if n != name and x.tail != x.head]
        terms = [(number[n], x.tail == loser, x.weight) for n, x in others]
        terms.sort(key=lambda term: -term[2])
        return AtLeast(terms, 0 if arc.tail == arc.head else level.minimum[loser] - loops)

    def flips(name: str, is_reversed: bool, inflow: AtLeast) -> Iterator[Action]:
        own = (number[name],)
        for facts in _least_sets(*inflow):
            needs = tuple(fact for fact, holds in facts if holds)
            forbids = tuple(fact for fact, holds in facts if not holds)
            if is_reversed:
                yield Action((*own, *needs), forbids, (), own, (name,))
            else:
                yield Action(needs, (*own, *forbids), own, (), (name,))

    sweep: list[list[Action]] = []
    sums = {}
    for is_reversed, name in product((False, True), level.edges):
        inflow = inflow_without(name, is_reversed)
        if group := list(flips(name, is_reversed, inflow)):
            sums[len(sweep)] = inflow
            sweep.append(group)
    return Actions(len(number), set(), sweep, wanted=[number[level.target]], sums=sums)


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
