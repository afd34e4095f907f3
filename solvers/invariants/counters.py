"""Property-directed reachability (Bradley, 2011) on the counters that join a level's regions.

A state is a value for each visible counter. A step is an event: one way to update them.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush

from pysat.solvers import Solver

from gadgetry.encoders.cnf import Cnf
from gadgetry.solvers.invariants.abstraction import Abstraction, Update, effect_of
from gadgetry.solvers.invariants.tables import Row, Table
from gadgetry.solvers.verdict import Undecided

_MOST_QUERIES = 300_000
_HELPER = ("",)

# Variables that each give a counter a value. A cube stands for the states that have them all.
_Cube = tuple[int, ...]


class _System:
    """The counters' steps as clauses. ``now`` and ``then`` have a variable for each value."""

    def __init__(self, whole: Abstraction, tables: Sequence[Table]) -> None:
        self.cnf, self._visible = Cnf(), whole.visible
        pairs = {pair for x in tables for row in x.live for pair in self._shown(x, row)}
        self.now = {pair: self.cnf.variable(_HELPER) for pair in sorted(pairs)}
        self.then = {pair: self.cnf.variable(_HELPER) for pair in self.now}
        self.goal = self.cnf.variable(_HELPER)
        self._cases: dict[_Cube, int] = {}
        events = defaultdict[tuple[Update, ...], dict[Table, list[Row]]](dict)
        for table in tables:
            self.cnf.clauses.append(self._any_of(table, table.live))
            goals = filter(table.is_goal, table.live)
            self.cnf.clauses.append([-self.goal, *self._any_of(table, goals)])
            own, event_of = set(table.region.counters), {}
            for number in table.asked:
                updates = whole.updates.get(effect_of(whole.actions[number]), ())
                event = tuple(sorted(x for x in updates if x.counter in whole.visible))
                if any(update.counter in own for update in event):
                    event_of[number] = events[event].setdefault(table, [])
            for row in table.live:
                for number, after in table.steps[row]:
                    if number in event_of and after in table.live:
                        event_of[number].append(row)
        self._add_step(events)

    def _shown(self, table: Table, row: Row) -> tuple[tuple[int, int], ...]:
        pairs = zip(table.region.counters, row[1], strict=True)
        return tuple(pair for pair in pairs if pair[0] in self._visible)

    def _any_of(self, table: Table, rows: Iterable[Row]) -> list[int]:
        cubes = sorted({tuple(map(self.now.__getitem__, self._shown(table, row))) for row in rows})
        for cube in cubes:
            if cube not in self._cases:
                self._cases[cube] = case = self.cnf.variable(_HELPER)
                self.cnf.clauses += [(-case, literal) for literal in cube]
        return [self._cases[cube] for cube in cubes]

    def _add_step(self, events: Mapping[tuple[Update, ...], Mapping[Table, list[Row]]]) -> None:
        """Add the clauses of a step, in which at most one event happens."""
        cnf, values, changing = self.cnf, defaultdict(list), defaultdict(list)
        for counter, value in self.now:
            values[counter].append(value)
        possible = {event: rows for event, rows in events.items() if all(rows.values())}
        happens = {event: cnf.variable(_HELPER) for event in possible}
        cnf.at_most_one(list(happens.values()))
        for event, taken in happens.items():
            for table, rows in possible[event].items():
                cnf.clauses.append([-taken, *self._any_of(table, rows)])
            for update in event:
                changing[counter := update.counter].append(taken)
                for value in values[counter]:
                    clause = [-taken, -self.now[counter, value]]
                    if after := self.then.get((counter, update.after(value))):
                        clause.append(after)
                    cnf.clauses.append(clause)
        for pair, now in self.now.items():
            cnf.clauses.append([-now, self.then[pair], *changing[pair[0]]])
        for counter, its_values in values.items():
            for variables in (self.now, self.then):
                cnf.at_most_one([variables[counter, value] for value in its_values])


class _Search:
    """PDR on the counters. Frame k has the cubes that are out of reach in k steps, and no more."""

    def __init__(self, system: _System, solver: Solver) -> None:
        self._system, self._solver, self._queries = system, solver, 0
        self._size = len(system.now)
        self._start = {variable for (_, value), variable in system.now.items() if value == 0}
        self._switches = [system.cnf.variable(_HELPER)]
        self._frames: list[set[_Cube]] = [set()]
        for variable in sorted(self._start):
            solver.add_clause([-self._switches[0], variable])

    def _state(self, frame: int, literals: Iterable[int]) -> _Cube | None:
        self._queries += 1
        if self._queries > _MOST_QUERIES:
            raise Undecided(f"no invariant was found in {_MOST_QUERIES:,} queries")
        if not self._solver.solve([*self._switches[frame:], *literals]):
            return None
        return tuple(x for x in self._solver.get_model()[: self._size] if x > 0)

    def _step_into(self, cube: _Cube, frame: int) -> tuple[_Cube | None, _Cube]:
        """A state outside the cube that leads into it; or else a part of it that none leads to."""
        outside = self._system.cnf.variable(_HELPER)
        self._solver.add_clause([-outside, *(-x for x in cube)])
        before = self._state(frame - 1, [outside, *(x + self._size for x in cube)])
        needed = set() if before is not None else set(self._solver.get_core() or ())
        self._solver.add_clause([-outside])
        part = [x for x in cube if x + self._size in needed]
        if self._start.issuperset(part):
            part.append(next(x for x in cube if x not in self._start))
        return before, tuple(sorted(part))

    def _learn(self, cube: _Cube, frame: int) -> None:
        self._frames[frame].add(cube)
        self._solver.add_clause([-self._switches[frame], *(-x for x in cube)])

    def _block(self, bad: _Cube) -> None:
        last = len(self._frames) - 1
        queue = [(last, bad)]
        while queue:
            frame, cube = heappop(queue)
            if self._start.issuperset(cube):
                raise Undecided("as far as their tables show, the regions can be solved together")
            if self._state(frame, cube) is None:
                continue
            before, part = self._step_into(cube, frame)
            if before is not None:
                heappush(queue, (frame, cube))
                heappush(queue, (frame - 1, before))
                continue
            for literal in part:
                fewer = tuple(x for x in part if x != literal)
                if literal in part and not self._start.issuperset(fewer):
                    before, smaller = self._step_into(fewer, frame)
                    part = smaller if before is None else part
            self._learn(part, frame)
            if frame < last:
                heappush(queue, (frame + 1, cube))

    def run(self) -> list[_Cube]:
        while True:
            self._switches.append(self._system.cnf.variable(_HELPER))
            self._frames.append(set())
            while (bad := self._state(len(self._frames) - 1, [self._system.goal])) is not None:
                self._block(bad)
            for frame, cubes in enumerate(self._frames[1:-1], 1):
                for cube in sorted(cubes):
                    if self._state(frame, [x + self._size for x in cube]) is None:
                        cubes.remove(cube)
                        self._learn(cube, frame + 1)
                if not cubes:
                    return sorted(set().union(*self._frames[frame:]))


def unreachable_cubes(whole: Abstraction, tables: Sequence[Table]) -> list[list[tuple[int, int]]]:
    """Counter values that never occur together, and that shut out the goal. Raises Undecided."""
    if any(next(iter(table.steps)) not in table.live for table in tables):
        return []  # one region is lost from the start
    system = _System(whole, tables)
    with Solver(name="minisat22", bootstrap_with=system.cnf.clauses) as solver:
        cubes = _Search(system, solver).run()
    pairs = list(system.now)
    return [[pairs[variable - 1] for variable in cube] for cube in cubes]
