"""PySAT's solvers."""

import signal
from collections.abc import Sequence

import pysolvers
from pysat.solvers import Solver

from gadgetry.encoders.cnf import Clause
from gadgetry.solvers.backend import Backend, Model, OverBudget, Undecided


class Incremental(Backend):
    def __init__(self, name: str) -> None:
        self._solver = Solver(name=name)
        self._takes_budgets = name not in ("cms", "lingeling")
        self._refuted = False
        self._declared = 0

    def add(self, clauses: Sequence[Clause]) -> None:
        self._refuted = self._refuted or not all(clauses)
        if not self._refuted:
            add_clause = self._solver.solver.add_clause
            for clause in clauses:
                add_clause(clause)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        if self._refuted:
            return None
        # Some solvers reject or mishandle a variable that they have not seen.
        if (largest := max(map(abs, assumptions), default=0)) > self._declared:
            self._solver.add_clause((largest, -largest))
            self._declared = largest
        handler = signal.getsignal(signal.SIGINT)
        try:
            if conflicts and self._takes_budgets:
                self._solver.conf_budget(conflicts)
                if (satisfiable := self._solver.solve_limited(assumptions)) is None:
                    raise OverBudget
            else:
                satisfiable = self._solver.solve(assumptions)
        except pysolvers.error:
            # Ctrl-C: PySAT jumps out of its own handler, and leaves it installed and blocked.
            signal.signal(signal.SIGINT, handler)
            if hasattr(signal, "pthread_sigmask"):
                signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
            raise KeyboardInterrupt from None
        if satisfiable is None:
            raise Undecided("the solver was interrupted")
        if not satisfiable:
            return None
        return frozenset([x for x in self._solver.get_model() or () if x > 0])

    def close(self) -> None:
        self._solver.delete()


class OneShot(Backend):
    """Starts afresh for each call, for solvers that ignore assumptions or abort when used twice."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._clauses: list[Clause] = []

    def add(self, clauses: Sequence[Clause]) -> None:
        self._clauses += clauses

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        with Incremental(self._name) as solver:
            solver.add([*self._clauses, *([literal] for literal in assumptions)])
            return solver.solve((), conflicts)

    def close(self) -> None:
        self._clauses.clear()
