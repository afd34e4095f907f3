"""Checking an inductive invariant, which shows that a level has no solution.

The invariant is that every table holds; and that, unless some table is in a lost row, the visible
counters have the values of none of the cubes. The tables are checked here. What is left is one
formula, which must be unsatisfiable: it asks for a solved state, or for a step into a cube.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.checker.certificate import StatedTable, TableRow, parse_certificate
from gadgetry.checker.faults import demand
from gadgetry.checker.moves import MoveLister
from gadgetry.checker.tables import changed_value, checked_events, is_goal_row, start_row

_MOST_VALUES = 100  # of one counter


class _Formula:
    """Its models are values of the visible counters."""

    def __init__(self, visible: frozenset[int]) -> None:
        self.clauses: list[list[int]] = []
        self.fresh = count(1).__next__
        self.values = defaultdict[int, dict[int, int]](dict)
        self._visible = visible

    def has(self, counter: int, value: int) -> int:
        if value not in (known := self.values[counter]):
            demand(len(known) < _MOST_VALUES, "a counter has too many values")
            variable = self.fresh()
            self.clauses += [[-variable, -other] for other in known.values()]
            known[value] = variable
        return known[value]

    def implying(self, clauses: Iterable[Iterable[int]]) -> int:
        variable = self.fresh()
        for clause in clauses:
            self.clauses.append([-variable, *clause])
        return variable

    def in_rows(self, table: StatedTable, rows: Iterable[TableRow]) -> list[int]:
        """A clause: the counters are as in one of these rows."""
        pairs = (zip(table.counters, values, strict=True) for _, values in rows)
        shown = {tuple(pair for pair in row if pair[0] in self._visible) for row in pairs}
        return [self.implying([[self.has(*pair)] for pair in row]) for row in sorted(shown)]


def remaining_formula(level: Game[Any], content: str) -> list[list[int]]:
    """Clauses such that, if they are unsatisfiable, the level has no solution.

    Raises InputError if the text is no certificate, and Rejected if it does not hold.
    """
    certificate = parse_certificate(content, level.puzzle)
    local = MoveLister.of(level.puzzle).local_level(level, certificate)
    events, tables = checked_events(local, certificate), certificate.tables
    if any(start_row(table, local) in table.lost for table in tables):
        return [[]]

    formula = _Formula(certificate.visible)
    for table in tables:
        clause = formula.in_rows(table, table.live)
        formula.clauses.append(clause)
    counted = set(formula.values)  # each of these has one of the values that have a variable
    cubes_with = defaultdict(list)
    for number, cube in enumerate(certificate.cubes):
        demand(counted.issuperset(cube), "a cube has a counter that is not visible in a table")
        demand(any(cube.values()), "a cube holds at the start")
        clause = [-formula.has(*pair) for pair in cube.items()]
        formula.clauses.append(clause)
        for counter in cube:
            cubes_with[counter].append(number)

    goals = ((table, [x for x in table.live if is_goal_row(x, table, local)]) for table in tables)
    faults = [formula.implying(formula.in_rows(*goal) for goal in goals)]
    for event, rows in events.items():
        happens = formula.implying(formula.in_rows(*pair) for pair in rows.items())
        changes = dict(event)
        for number in sorted({number for counter in changes for number in cubes_with[counter]}):
            entering = [
                [
                    variable
                    for value, variable in formula.values[counter].items()
                    if changed_value(value, changes.get(counter, (True, 0))) == wanted
                ]
                for counter, wanted in certificate.cubes[number].items()
            ]
            faults.append(formula.implying([[happens], *entering]))
    return [*formula.clauses, faults]
