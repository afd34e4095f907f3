"""The states that each region of a level can be in, found together with its neighbours'.

A region is some facts and some counters. Counters record history, such as how many pieces have
crossed a border. A region takes an action only if each neighbour has a state that agrees on what
they share, and that allows the action too.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import NamedTuple

from gadgetry.solvers.invariants.abstraction import Abstraction, Region, effect_of
from gadgetry.solvers.verdict import Undecided

_MOST_ROWS = 30_000  # of one table

# The facts that hold, and the values of the counters.
Row = tuple[frozenset[int], tuple[int, ...]]


class _Guard(NamedTuple):
    needs: frozenset[int]
    forbids: frozenset[int]

    def admits(self, facts: frozenset[int]) -> bool:
        return self.needs <= facts and self.forbids.isdisjoint(facts)


@dataclass(eq=False)
class _Link:
    """A table as one of its neighbours sees it: its rows by the columns that they share."""

    facts: frozenset[int]
    own_places: list[int]
    other_places: list[int]
    rows: defaultdict[Row, list[frozenset[int]]] = field(default_factory=lambda: defaultdict(list))
    allowed: set[tuple[Row, int]] = field(default_factory=set)
    # By shared columns and action: the neighbour's rows that wait for a row here.
    waiting: defaultdict[Row, dict[int, list[Row]]] = field(
        default_factory=lambda: defaultdict(dict)
    )

    def key(self, row: Row, places: list[int]) -> Row:
        return row[0] & self.facts, tuple(row[1][place] for place in places)


class Table:
    """A region's rows. ``steps`` has each row's actions, by number, and the rows they lead to."""

    def __init__(self, region: Region, whole: Abstraction) -> None:
        self.region, self._whole = region, whole
        self.steps: dict[Row, list[tuple[int, Row]]] = {}
        self.links: dict[Table, _Link] = {}
        self.by_need: defaultdict[int | None, list[int]] = defaultdict(list)
        self.asked: dict[int, list[Table]] = {}
        self._guards: dict[int, _Guard] = {}
        self._named = defaultdict[int, set[int]](set)
        for fact in region.facts:
            self._named[whole.names[fact]].add(fact)

    def guard(self, number: int) -> _Guard:
        if number not in self._guards:
            whole, facts = self._whole, self.region.facts
            action = whole.actions[number]
            forbids = set(facts.intersection(action.forbids))
            for fact in action.needs:
                forbids |= facts & whole.mutexes[fact]
                if fact not in facts:
                    forbids |= self._named.get(whole.names[fact], set())
            self._guards[number] = _Guard(facts.intersection(action.needs), frozenset(forbids))
        return self._guards[number]

    def after(self, row: Row, number: int) -> Row:
        removes, adds = effect = effect_of(self._whole.actions[number])
        values, counters = list(row[1]), self.region.counters
        for update in self._whole.updates.get(effect, ()):
            if update.counter in counters:
                place = counters.index(update.counter)
                values[place] = update.after(values[place])
        return row[0] - removes | adds & self.region.facts, tuple(values)

    def is_goal(self, row: Row) -> bool:
        whole = self._whole
        return self.region.facts & whole.wanted <= row[0] and row[0].isdisjoint(whole.unwanted)

    @cached_property
    def live(self) -> set[Row]:
        """The rows from which its own part of the goal can be reached."""
        before = defaultdict(list)
        for row, steps in self.steps.items():
            for _, after in steps:
                before[after].append(row)
        queue = list(filter(self.is_goal, self.steps))
        live = set(queue)
        for row in queue:
            queue += (fresh := set(before[row]) - live)
            live |= fresh
        return live


def _linked_tables(whole: Abstraction) -> list[Table]:
    tables = [Table(region, whole) for region in whole.regions]
    with_fact, with_counter = defaultdict(list), defaultdict(list)
    for table in tables:
        for fact in table.region.facts:
            with_fact[fact].append(table)
        for counter in table.region.counters:
            with_counter[counter].append(table)
    for sharing in (*with_fact.values(), *with_counter.values()):
        for table, other in permutations(sharing, 2):
            if other not in table.links:
                own, others = table.region.counters, other.region.counters
                shared = sorted({*own} & {*others})
                facts = table.region.facts & other.region.facts
                table.links[other] = _Link(
                    facts, [*map(own.index, shared)], [*map(others.index, shared)]
                )
    for number, action in enumerate(whole.actions):
        updates = whole.updates.get(effect_of(action), ())
        changed = [table for fact in (*action.removes, *action.adds) for table in with_fact[fact]]
        changed += [table for update in updates for table in with_counter[update.counter]]
        involved = {*changed, *(table for fact in action.needs for table in with_fact[fact])}
        for table in dict.fromkeys(changed):
            table.by_need[min(table.guard(number).needs, default=None)].append(number)
            links = table.links.items()
            table.asked[number] = [
                other for other, link in links if link.facts or other in involved
            ]
    return tables


def _is_allowed(table: Table, row: Row, number: int) -> bool:
    """Whether all neighbours allow the action. If not, the row waits for the first that objects."""
    for other in table.asked[number]:
        link = other.links[table]
        key = link.key(row, link.other_places)
        if (key, number) in link.allowed:
            continue
        waiting = link.waiting[key]
        if number in waiting or not any(map(other.guard(number).admits, link.rows[key])):
            waiting.setdefault(number, []).append(row)
            return False
        link.allowed.add((key, number))
    return True


def _released(table: Table, row: Row) -> Iterator[tuple[Table, Row, int]]:
    for other, link in table.links.items():
        key = link.key(row, link.own_places)
        link.rows[key].append(row[0])
        waiting = link.waiting[key]
        for number in [number for number in waiting if table.guard(number).admits(row[0])]:
            link.allowed.add((key, number))
            yield from ((other, its_row, number) for its_row in waiting.pop(number))


def fill_tables(whole: Abstraction) -> list[Table]:
    """List the reachable rows of every region. Raises Undecided if one has too many."""
    tables = _linked_tables(whole)
    tries: list[tuple[Table, Row, int]] = []

    def enter(table: Table, row: Row) -> None:
        if len(table.steps) == _MOST_ROWS:
            raise Undecided(f"a region has over {_MOST_ROWS:,} states")
        table.steps[row] = []
        tries.extend(_released(table, row))
        for fact in (None, *row[0]):
            numbers = table.by_need.get(fact, ())
            tries.extend((table, row, n) for n in numbers if table.guard(n).admits(row[0]))

    for table in tables:
        enter(table, (table.region.facts & whole.start, (0,) * len(table.region.counters)))
    while tries:
        table, row, number = tries.pop()
        if _is_allowed(table, row, number):
            table.steps[row].append((number, after := table.after(row, number)))
            if after not in table.steps:
                enter(table, after)
    return tables
