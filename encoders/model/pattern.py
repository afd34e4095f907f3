"""One rule for one feature, as clauses that can be stamped anywhere on a board."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, combinations, compress, groupby, product, starmap
from math import comb, prod
from operator import eq, le, neg
from typing import Any, NamedTuple

from gadgetry.encoders.cnf import Clause, Cnf
from gadgetry.encoders.model import language as words
from gadgetry.encoders.model.counting import require_at_most
from gadgetry.encoders.model.language import AllOf, Cell, Constraint, Fact, Kind, Not, Proposition
from gadgetry.encoders.model.model import Rule, Scope
from gadgetry.support.limits import MAX_MODEL_CLAUSES, refuse_above

_MOST_DIRECT_CLAUSES = 300
_MOST_COMBINATIONS = 1_000_000
_DEFERRED = (words.OnePiece, words.Connected, words.OneLoop)
Literals = dict[int, int]  # for each mark that a cell may hold


class Dialect(NamedTuple):
    """What a rule's clauses depend on, besides its feature."""

    marks: Sequence[int]
    is_numbers: bool
    at_most_one: str
    # Whether to add clauses that follow from the others. They help a solver, and slow a search
    # for gadgets.
    is_redundant: bool = True
    # Whether to leave comparisons of marks to a board that knows which marks each cell can have.
    leaves_marks: bool = False


class Pattern:
    """Its variables stand for facts, at spots counted from the feature's first cell, or else are
    helpers, which each stamp makes anew."""

    def __init__(self, rule: Rule, arguments: Sequence[Any], dialect: Dialect) -> None:
        self.rule, self._dialect = rule, dialect
        self.cnf = Cnf(dialect.at_most_one)
        self.facts: dict[tuple[int, Kind, Hashable], int] = {}
        # The constraints that need the board, each with the literals that excuse it.
        self.deferred: list[tuple[Constraint, tuple[int, ...]]] = []
        self.has_own_test = False  # of marks, which is neither equality nor order
        self.on_marks: list[words.Forbidden | words.Different] = []
        self._room = set(arguments[0] if rule.scope in (Scope.ROOM, Scope.ROOM_CLUE) else ())
        self._marks: dict[Cell, dict[int, int]] = {}
        unless = (-self._fact(0, Kind.MARK, arguments[1]),) if rule.scope is Scope.MARK else ()
        with rule.running():
            constraints = rule.function(*arguments)
            if not isinstance(constraints, Iterable):
                raise TypeError("a rule must yield its constraints")
            for constraint in constraints:
                self._add(constraint, unless)
                refuse_above(MAX_MODEL_CLAUSES, len(self.cnf.clauses), "clauses in the encoding")
        # Laid end to end, the clauses of one length are stamped without a call for each.
        by_length = groupby(sorted(self.cnf.clauses, key=len), len)
        self._runs = [(length, list(chain.from_iterable(run))) for length, run in by_length]

    def clauses_with(self, values: Sequence[int]) -> list[Clause]:
        """The clauses, with each literal replaced by its value."""
        clauses: list[Clause] = []
        for length, literals in self._runs:
            stream = iter([values[literal] for literal in literals])
            clauses += zip(*[stream] * length, strict=True) if length else [()]
        return clauses

    @cached_property
    def given_marks(self) -> dict[int, bool]:
        """The marks that the first cell must have, or must lack."""
        units = {clause[0] for clause in self.cnf.clauses if len(clause) == 1}
        return {
            mark: variable in units
            for (spot, kind, mark), variable in self.facts.items()
            if (spot, kind) == (0, Kind.MARK) and isinstance(mark, int)
            if not units.isdisjoint((variable, -variable))
        }

    def _fact(self, spot: int, kind: Kind, detail: Hashable) -> int:
        key = (spot, kind, detail)
        return self.facts.get(key) or self.facts.setdefault(key, self.cnf.variable(("",)))

    def _literal(self, proposition: Proposition) -> int:
        match proposition:
            case Fact(spot, kind, detail):
                return self._fact(spot, kind, detail)
            case Not(inner):
                return -self._literal(inner)
            case AllOf(parts):
                words.spots_of(proposition)  # it refuses a part that is no proposition
                return self._fact(0, Kind.GATE, parts)
        raise TypeError(f"{proposition!r} is no proposition")

    def _marks_on(self, cell: Cell) -> dict[int, int]:
        if cell not in self._marks:
            marks = self._dialect.marks
            if self._dialect.is_numbers and cell in self._room:
                marks = range(1, len(self._room) + 1)
            self._marks[cell] = self._facts_of(cell, marks)
        return self._marks[cell]

    def _facts_of(self, cell: Cell, marks: Iterable[int]) -> dict[int, int]:
        spot, kind = cell.spot, Kind.MARK
        return {mark: self._fact(spot, kind, mark) for mark in marks}

    def _add(self, constraint: Constraint, unless: tuple[int, ...]) -> None:
        clauses = self.cnf.clauses
        first = len(clauses)
        match constraint:
            case words.When(condition, inner):
                excuses = self._clauses(~condition)
                if isinstance(inner, (words.When, *_DEFERRED)):  # a piece must be chosen just once
                    excuses = [(-self._literal(condition),)]
                for excuse in excuses:
                    self._add(inner, (*unless, *excuse))
                return
            case Proposition():
                clauses += self._clauses(constraint)
            case words.Count(least, most, propositions):
                literals = list(map(self._literal, propositions))
                self._at_most(len(literals) - least, [-literal for literal in literals])
                self._at_most(len(literals) if most is None else most, literals)
            case words.Forbidden() | words.Different() if (
                self._dialect.leaves_marks and constraint.cells and not unless
            ):
                self.on_marks.append(constraint)
            case words.Forbidden(test, cells):
                self.has_own_test |= test not in (eq, le)
                marks_on = {cell.spot: self._marks_on(cell) for cell in cells}
                clauses += forbidden(test, [[cell.spot for cell in cells]], marks_on)
            case words.Different(cells, is_numbered):
                marks = range(1, len(cells) + 1) if is_numbered else self._dialect.marks
                self.cnf.expect(len(cells) * len(marks))
                table = [self._facts_of(cell, marks) for cell in cells]
                clauses += different(self.cnf, table, is_numbered, self._dialect.is_redundant)
            case words.Connected() | words.OneLoop() if (
                unless or self.rule.scope is not Scope.BOARD
            ):
                raise TypeError("connected and one_loop need a whole_board rule, with no condition")
            case _ if isinstance(constraint, _DEFERRED):
                self.deferred.append((constraint, unless))
            case _:
                raise TypeError(f"it yields {constraint!r}, which is no constraint")
        if unless:
            clauses[first:] = [(*unless, *clause) for clause in clauses[first:]]

    def _clauses(self, proposition: Proposition) -> list[Clause]:
        """Multiplied out where that stays small, since plain clauses need no helpers."""
        match proposition:
            case AllOf(parts):
                return [clause for part in parts for clause in self._clauses(part)]
            case Not(AllOf(parts)):
                ways = [self._clauses(~part) for part in parts]
                if prod(map(len, ways)) <= _MOST_DIRECT_CLAUSES:
                    return [tuple(chain(*clauses)) for clauses in product(*ways)]
                return [[-self._literal(part) for part in parts]]
        return [(self._literal(proposition),)]

    def _at_most(self, amount: int, literals: list[int]) -> None:
        cnf = self.cnf
        if amount == 1:
            cnf.at_most_one(literals)
        elif amount < 1 or comb(len(literals), amount + 1) <= _MOST_DIRECT_CLAUSES:
            cnf.clauses += combinations([-literal for literal in literals], max(0, amount + 1))
        else:
            require_at_most(cnf, amount, literals)


def forbidden(
    test: Callable[..., object], groups: Iterable[Sequence[int]], marks: Mapping[int, Literals]
) -> list[Clause]:
    """That no group of spots has marks that pass the test."""
    if test in (eq, le):  # the usual two, in a fraction of the time
        pairs = ((marks[first], marks[second]) for first, second in groups)
        if test is eq:
            return [(-a[mark], -b[mark]) for a, b in pairs for mark in a if mark in b]
        return [(-a[m], -b[n]) for a, b in pairs for m in a for n in b if m <= n]
    clauses: list[Clause] = []
    for cells in ([marks[spot] for spot in group] for group in groups):
        refuse_above(_MOST_COMBINATIONS, prod(map(len, cells)), "combinations of marks in a rule")
        lacking = product(*[map(neg, cell.values()) for cell in cells])
        clauses += compress(lacking, starmap(test, product(*cells)))
    return clauses


def different(
    cnf: Cnf, cells: Sequence[Literals], is_numbered: bool, is_redundant: bool = True
) -> list[Clause]:
    """Adds that no mark is held twice, and returns what numbering asks beyond that."""
    numbers = range(1, len(cells) + 1)
    marks = numbers if is_numbered else sorted(set().union(*cells))
    holders: dict[int, list[int]] = {mark: [] for mark in marks}
    held: list[Clause] = []
    for cell in cells:
        own = []
        for mark, literal in cell.items():
            if mark in holders:
                holders[mark].append(literal)
                own.append(literal)
        held.append(own)
    for literals in holders.values():
        if len(literals) > 1:
            cnf.at_most_one(literals)
    if not is_numbered:
        return []
    return [*holders.values(), *held] if is_redundant else [*held]


@lru_cache(maxsize=4096)
def pattern_of(rule: Rule, arguments: tuple[Hashable, ...], dialect: Dialect) -> Pattern:
    return Pattern(rule, arguments, dialect)
