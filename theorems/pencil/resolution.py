"""Refuting clauses over cells that have many values, with a proof by resolution.

A clause says that some cell has one of the values in its mask. The search learns a clause from
each conflict, as a SAT solver does, and each is a chain that Proof/Refutation.lean replays.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from pysat.formula import IDPool
from pysat.solvers import Cadical195

from gadgetry.boards.grid import Position

Clause = dict[Position, int]
_DECAY = 1.05
_MOST_CONFLICTS = 10_000
_ROUNDS = 3


class Resolved(NamedTuple):
    """It starts from one clause, and resolves on a cell with each of some others."""

    first: int
    chain: list[tuple[int, Position]]


class Step(NamedTuple):
    """A clause, with its index among the given ones or its chain of earlier steps."""

    clause: Clause
    origin: int | Resolved


class _Search:
    def __init__(self, given: Sequence[Step], ones: int) -> None:
        self.steps: list[Step] = []
        self._occurs: defaultdict[Position, list[tuple[int, int]]] = defaultdict(list)
        for step in given:
            self._add(step)
        self._values = dict.fromkeys(self._occurs, ones)
        self._activity = {cell: 1e-6 * len(clauses) for cell, clauses in self._occurs.items()}
        self._bump = 1.0
        # Each change: the cell, its values before and after, and the clause that forced it.
        self._trail: list[tuple[Position, int, int, int]] = []
        # Before each decision: the values, and the length of the trail.
        self._levels: list[tuple[Clause, int]] = []
        self._propagated = 0

    def _add(self, step: Step) -> int:
        for cell, mask in step.clause.items():
            self._occurs[cell].append((mask, len(self.steps)))
        self.steps.append(step)
        return len(self.steps) - 1

    def _restrict(self, cell: Position, mask: int, reason: int) -> None:
        before = self._values[cell]
        if before & ~mask:
            self._values[cell] = before & mask
            self._trail.append((cell, before, before & mask, reason))

    def _is_conflict(self, index: int) -> bool:
        """Use the clause if it has just one way left to be true."""
        clause, values = self.steps[index].clause, self._values
        open_cells = [cell for cell, mask in clause.items() if mask & values[cell]]
        if len(open_cells) == 1:
            self._restrict(open_cells[0], clause[open_cells[0]], index)
        return not open_cells

    def _conflict(self) -> int | None:
        while self._propagated < len(self._trail):
            cell, before, after, _ = self._trail[self._propagated]
            self._propagated += 1
            for mask, index in self._occurs[cell]:
                if not mask & after and mask & before and self._is_conflict(index):
                    return index
        return None

    def _learn(self, conflict: int) -> int:
        """Resolve until one literal is left that the last decision made false, or none at all."""
        clause, chain = dict(self.steps[conflict].clause), []
        at_start = self._levels[-1][0] if self._levels else None
        for cell, before, _, reason in reversed(self._trail):
            if not clause.get(cell, 0) & before:
                continue
            self._activity[cell] += self._bump
            if at_start and not any(m & at_start[x] for x, m in clause.items() if x != cell):
                break
            chain.append((reason, cell))
            for other, mask in self.steps[reason].clause.items():
                clause[other] = (
                    clause[other] & mask if other == cell else clause.get(other, 0) | mask
                )
            if not clause[cell]:
                del clause[cell]
        self._bump *= _DECAY
        return self._add(Step(clause, Resolved(conflict, chain)))

    def _jump_back(self, clause: Clause) -> None:
        for level, (values, length) in enumerate(self._levels):
            if sum(bool(mask & values[cell]) for cell, mask in clause.items()) <= 1:
                self._values, self._propagated = values, length
                del self._trail[length:], self._levels[level:]
                return

    def run(self) -> bool:
        """Say whether it has found the empty clause, which is then the last step."""
        conflict = next(filter(self._is_conflict, range(len(self.steps))), None)
        for _ in range(_MOST_CONFLICTS):
            while conflict is None and (conflict := self._conflict()) is None:
                undecided = [cell for cell, values in self._values.items() if values & values - 1]
                if not undecided:
                    return False
                cell = max(undecided, key=self._activity.__getitem__)
                self._levels.append((dict(self._values), len(self._trail)))
                self._restrict(cell, self._values[cell] & -self._values[cell], -1)
            learned = self._learn(conflict)
            if not self.steps[learned].clause:
                return True
            self._jump_back(self.steps[learned].clause)
            conflict = learned if self._is_conflict(learned) else None
        return False


def _trimmed(steps: Sequence[Step]) -> list[Step]:
    """Keep the steps on which the last one rests."""
    used = {len(steps) - 1}
    for index in reversed(range(len(steps))):
        if index in used and isinstance(origin := steps[index].origin, Resolved):
            used.update([origin.first, *(earlier for earlier, _ in origin.chain)])
    numbers = {old: new for new, old in enumerate(sorted(used))}

    def renumbered(step: Step) -> Step:
        if not isinstance(step.origin, Resolved):
            return step
        chain = [(numbers[earlier], cell) for earlier, cell in step.origin.chain]
        return Step(step.clause, Resolved(numbers[step.origin.first], chain))

    return [renumbered(steps[old]) for old in numbers]


def _cost(steps: Sequence[Step]) -> int:
    return sum(len(x.origin.chain) if isinstance(x.origin, Resolved) else 10 for x in steps)


def _core(clauses: Sequence[Clause], ones: int) -> list[int]:
    """Have a SAT solver find some clauses that cannot all be true. Empty if it finds none."""
    masks: defaultdict[Position, set[int]] = defaultdict(set)
    for clause in clauses:
        for cell, mask in clause.items():
            masks[cell].add(mask)
    pool = IDPool(start_from=len(clauses) + 1)
    with Cadical195() as solver:
        values = {}
        for cell, named in masks.items():
            # One value stands for all that no clause tells from it.
            alike = {tuple(mask >> n & 1 for mask in named): n for n in range(ones.bit_length())}
            values[cell] = {n: pool.id((cell, n)) for n in alike.values()}
            solver.append_formula([-x, -y] for x, y in combinations(values[cell].values(), 2))
        for selector, clause in enumerate(clauses, 1):
            true = (
                x for at, mask in clause.items() for n, x in values[at].items() if mask >> n & 1
            )
            solver.add_clause([-selector, *true])
        solver.conf_budget(_MOST_CONFLICTS)
        if solver.solve_limited(list(range(1, len(clauses) + 1))) is not False:
            return []
        return sorted(selector - 1 for selector in solver.get_core())


def refute(clauses: Sequence[Clause], ones: int) -> list[Step] | None:
    """``ones`` is the mask of all values. Searching again among the used clauses needs fewer."""
    given = [Step(clauses[index], index) for index in _core(clauses, ones)]
    proofs = []
    for _ in range(_ROUNDS):
        search = _Search(given, ones)
        if not search.run():
            break
        proofs.append(_trimmed(search.steps))
        given = [step for step in proofs[-1] if not isinstance(step.origin, Resolved)]
    return min(proofs, key=_cost, default=None)
