"""Taking helper variables out of clauses by resolution (Davis and Putnam, 1960)."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from gadgetry.encoders.cnf import TRUE, Clause

_MOST_RESOLVENTS = (0, 30, 400)  # in each pass, beyond the clauses that they replace
_Clause = frozenset[int]


class _Formula:
    def __init__(self, clauses: Iterable[Clause]) -> None:
        self.clauses: dict[_Clause, None] = {}
        self.holding: defaultdict[int, set[_Clause]] = defaultdict(set)
        self._by_largest: defaultdict[int, set[_Clause]] = defaultdict(set)
        for clause in map(frozenset, clauses):
            if not any(-literal in clause for literal in clause):
                self._add(clause)

    def _add(self, clause: _Clause) -> None:
        self.clauses[clause] = None
        self._by_largest[max(clause, default=0)].add(clause)
        for literal in clause:
            self.holding[literal].add(clause)

    def _remove(self, clause: _Clause) -> None:
        del self.clauses[clause]
        self._by_largest[max(clause)].remove(clause)
        for literal in clause:
            self.holding[literal].remove(clause)

    def _add_unless_subsumed(self, clause: _Clause) -> None:
        if any(other <= clause for literal in clause for other in self._by_largest[literal]):
            return
        rarest = min((self.holding[literal] for literal in clause), key=len, default=set())
        for other in [other for other in rarest if clause < other]:
            self._remove(other)
        self._add(clause)

    def cost(self, variable: int) -> int:
        return len(self.holding[variable]) * len(self.holding[-variable])

    def eliminate(self, variable: int, most: int) -> bool:
        positive, negative = list(self.holding[variable]), list(self.holding[-variable])
        most, pivot, resolvents = most + len(positive) + len(negative), {variable, -variable}, []
        for one in positive:
            opposite = {-literal for literal in one if literal != variable}
            resolvents += [
                (one | other) - pivot for other in negative if opposite.isdisjoint(other)
            ]
            if len(resolvents) > most:
                return False
        for clause in (*positive, *negative):
            self._remove(clause)
        for clause in sorted(resolvents, key=len):
            self._add_unless_subsumed(clause)
        return True


def eliminated(
    clauses: Iterable[Clause], is_kept: Callable[[int], bool], near: Iterable[int] | None = None
) -> list[Clause]:
    """Give clauses that allow the same values of the kept variables, and have few others.

    With ``near``, only those go that share a clause with one of these variables.
    """
    formula = _Formula(clauses)
    seeds = None if near is None else [sign * x for x in near for sign in (1, -1)]
    for most in _MOST_RESOLVENTS:
        is_changed = True
        while is_changed:
            reached = formula.clauses
            if seeds is not None:
                reached = dict.fromkeys(c for seed in seeds for c in formula.holding[seed])
            variables = {abs(x) for x in set().union(*reached)} - {TRUE}
            helpers = sorted(sorted(x for x in variables if not is_kept(x)), key=formula.cost)
            is_changed = sum(formula.eliminate(helper, most) for helper in helpers) > 0
    return [tuple(sorted(clause)) for clause in formula.clauses]
