"""Fewer and longer actions for the unrolling, from the tables of regions that do not overlap.

An *inner* action involves one region alone, so it can wait until another action needs it. States
between which inner actions go back and forth are one *class*. A macro is some inner actions and
then one that is not, and takes its regions from class to class. It is left out if inner actions
lead to its result from that of another. No solution is lost, and the solver never has to walk a
piece along a tunnel, or to consider a state that is lost.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import pairwise, product

import networkx as nx

from gadgetry.encoders.games.actions import Action, Actions
from gadgetry.solvers.invariants.abstraction import Abstraction
from gadgetry.solvers.invariants.tables import Table, fill_tables
from gadgetry.solvers.verdict import Undecided

_MOST_CASES_FOR_AN_ACTION = 100  # on average

_State = frozenset[int]
# A class for each of the regions that an action involves.
_Choice = tuple[int, ...]


class _Classes:
    """A region's live states, without their counters. Its classes are numbered from ``first``."""

    def __init__(self, table: Table, inner: Set[int], first: int) -> None:
        self.table = table
        self.start = next(iter(table.steps))[0]
        self.goals = {row[0] for row in table.live if table.is_goal(row)}
        self._steps = defaultdict[int, list[tuple[_State, _State]]](list)
        self._graph: nx.DiGraph[_State] = nx.DiGraph()
        self._graph.add_node(self.start)
        for row in sorted(table.live, key=lambda row: (sorted(row[0]), row[1])):
            self._graph.add_node(row[0])
            for number, after in sorted(table.steps[row], key=lambda step: step[0]):
                if after in table.live and number in inner:
                    self._graph.add_edge(row[0], after[0], number=number)
                elif after in table.live:
                    self._steps[number].append((row[0], after[0]))
        classes = nx.condensation(self._graph)
        self.count = len(classes)
        self.class_of = {state: first + n for state, n in classes.graph["mapping"].items()}
        # For each class: those that inner actions lead to, and itself.
        self.below: dict[int, set[int]] = {}
        for n in reversed(list(nx.topological_sort(classes))):
            self.below[first + n] = {first + n}.union(*(self.below[first + x] for x in classes[n]))
        self.reached = [self.class_of[self.start]]

    def results(self, start: int, number: int) -> dict[int, set[_State]]:
        """The classes that inner actions and then this one lead to, with the states before it."""
        if (
            number not in self.table.asked and number not in self._steps
        ):  # it only looks at this region
            self._steps[number] = [
                (x, x) for x in self.class_of if self.table.guard(number).admits(x)
            ]
        found = defaultdict(set)
        for before, after in self._steps[number]:
            if self.class_of[before] in self.below[start]:
                found[self.class_of[after]].add(before)
        worse = set().union(*(self.below[result] - {result} for result in found))
        return {result: found[result] for result in sorted(found.keys() - worse)}

    def way(self, start: _State, ends: Set[_State]) -> tuple[list[int], _State]:
        """The fewest inner actions that lead to one of these states, and that state."""
        paths = nx.single_source_shortest_path(self._graph, start)
        path = next(path for end, path in paths.items() if end in ends)
        return [self._graph.edges[step]["number"] for step in pairwise(path)], path[-1]


class _Macros:
    def __init__(self, whole: Abstraction) -> None:
        self._whole, tables = whole, fill_tables(whole)
        live = {x: n for n, table in enumerate(tables) for row in table.live for x in row[0]}
        involving = defaultdict[tuple[int, ...], list[int]](list)
        for number, action in enumerate(whole.actions):
            if all(fact in live for fact in (*action.needs, *action.adds)):
                facts = (*action.needs, *action.forbids, *action.adds)
                involving[tuple(sorted({live[x] for x in facts if x in live}))].append(number)
        self.regions: list[_Classes] = []
        self.count = 0
        for n, table in enumerate(tables):
            self.regions.append(_Classes(table, set(involving.pop((n,), ())), self.count))
            self.count += self.regions[-1].count
        # For each macro: its last action, and the states that each region may be in before that.
        self.meanings: dict[Action, tuple[int, dict[_Classes, set[_State]]]] = {}
        self._cases_left = _MOST_CASES_FOR_AN_ACTION * len(whole.actions)
        done: set[_Choice] = set()
        has_grown = True
        while has_grown:
            has_grown = False
            for places, numbers in involving.items():
                regions = [self.regions[place] for place in places]
                for before in product(*(region.reached for region in regions)):
                    if before not in done:
                        done.add(before)
                        has_grown = True
                        self._add_macros(regions, before, numbers)

    def _add_macros(
        self, regions: Sequence[_Classes], before: _Choice, numbers: Sequence[int]
    ) -> None:
        self._cases_left -= len(numbers)
        if self._cases_left < 0:
            raise Undecided("there are too many macros")
        found: dict[_Choice, tuple[int, list[dict[int, set[_State]]]]] = {}
        for number in numbers:
            results = [x.results(start, number) for x, start in zip(regions, before, strict=True)]
            for after in product(*results):
                found.setdefault(after, (number, results))

        def leads_to(better: _Choice, worse: _Choice) -> bool:
            return all(b in x.below[a] for x, a, b in zip(regions, better, worse, strict=True))

        for after, (number, results) in found.items():
            if leads_to(before, after) or any(x != after and leads_to(x, after) for x in found):
                continue
            removes, adds = zip(
                *(x for x in zip(before, after, strict=True) if x[0] != x[1]), strict=True
            )
            states = {}
            for region, result, its_results in zip(regions, after, results, strict=True):
                states[region] = its_results[result]
                if result not in region.reached:
                    region.reached.append(result)
            macro = Action(before, (), adds, removes, self._whole.actions[number].moves)
            self.meanings[macro] = number, states

    def spelt_out(self, plan: Iterable[Action]) -> Iterator[Action]:
        actions, states = self._whole.actions, {region: region.start for region in self.regions}
        for macro in plan:
            number, wanted = self.meanings[macro]
            action = actions[number]
            for region, ends in wanted.items():
                way, state = region.way(states[region], ends)
                yield from (actions[step] for step in way)
                arriving = region.table.region.facts.intersection(action.adds)
                states[region] = state.difference(action.removes) | arriving
            yield action
        for region, state in states.items():
            yield from (actions[step] for step in region.way(state, region.goals)[0])


def macro_actions(whole: Abstraction) -> Actions:
    """List the macros, whose facts are classes. Raises Undecided if the regions are too large."""
    macros, unsolved = _Macros(whole), []
    for region in macros.regions:
        goals = {region.class_of[state] for state in region.goals}
        unsolved += [x for x in region.reached if goals.isdisjoint(region.below[x])]
    return Actions(
        macros.count,
        {region.reached[0] for region in macros.regions},
        [[macro] for macro in sorted(macros.meanings, key=lambda x: macros.meanings[x][0])],
        unwanted=unsolved,
        exactly_one=[region.reached for region in macros.regions],
        spelt_out=macros.spelt_out,
    )
