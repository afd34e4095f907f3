"""Constraint logic for the engines. A state says which edges are reversed."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from gadgetry.encoders.games.space import Space
from gadgetry.encoders.games.system import FALSE, TRUE, Circuit, System
from gadgetry.puzzles.games.game import Fact
from gadgetry.puzzles.games.ncl import Ncl
from gadgetry.puzzles.limits import MAX_ENCODING_VARIABLES, refuse_above


def _at_least(circuit: Circuit, terms: Sequence[tuple[int, int]], needed: int) -> int:
    """Whether the weights of the true literals add up to enough, as a decision diagram."""
    rests = [*accumulate(reversed([weight for _, weight in terms]), initial=0)][::-1]
    levels = [{needed}]
    for (_, weight), rest in zip(terms, rests, strict=False):
        undecided = [amount for amount in levels[-1] if 0 < amount <= rest]
        levels.append({amount - taken for amount in undecided for taken in (0, weight)})
        refuse_above(
            MAX_ENCODING_VARIABLES, len(levels[-1]) * len(terms), "partial sums of weights"
        )
    enough: dict[int, int] = {}
    for index in reversed(range(len(levels))):
        later, enough = enough, {}
        for amount in sorted(levels[index]):
            if 0 < amount <= rests[index]:
                literal, weight = terms[index]
                enough[amount] = circuit.either(
                    later[amount], circuit.both(literal, later[amount - weight])
                )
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
            terms.append(
                (TRUE if tail == head else after[name] if vertex == tail else -after[name], weight)
            )
        system.require(_at_least(system, terms, level.minimum[vertex]))
    return system


class NclSpace(Space[int]):
    """A state has a bit for each edge. Edges that are not connected to the target never move."""

    def __init__(self, level: Ncl) -> None:
        seen = {level.target}
        names = [level.target]
        for name in names:
            for vertex in level.edges[name][:2]:
                fresh = [other for other in level.incident[vertex] if other not in seen]
                seen.update(fresh)
                names += fresh
        bit = {name: index for index, name in enumerate(names)}
        self.start = 0
        self._names = names
        # For each vertex: what its loops leave it to need, and its other edges' bit, inward value
        # and weight.
        needs = {}
        for vertex in {vertex for name in names for vertex in level.edges[name][:2]}:
            arcs = [(bit[name], *level.edges[name]) for name in level.incident[vertex]]
            loops = sum(weight for _, tail, head, weight in arcs if tail == head)
            others = [
                (at, vertex == tail, weight) for at, tail, head, weight in arcs if tail != head
            ]
            needs[vertex] = (level.minimum[vertex] - loops, others)
        self._losers = [(needs[level.edges[n].head], needs[level.edges[n].tail]) for n in names]

    def successors(self, state: int) -> Iterator[tuple[str, int]]:
        for index, name in enumerate(self._names):
            after = state ^ 1 << index
            needed, edges = self._losers[index][state >> index & 1]
            if sum(weight for at, inward, weight in edges if after >> at & 1 == inward) >= needed:
                yield name, after

    def is_goal(self, state: int) -> bool:
        return bool(state & 1)

    def urgency(self, state: int) -> float:
        """Few reversed edges, and one of them near the target."""
        return (state & -state).bit_length() + state.bit_count()


SYSTEM = ncl_system
SPACE = NclSpace
