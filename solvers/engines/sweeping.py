"""Bounded model checking on sweeps of ground actions. It finds solutions, and never says "no"."""

from collections.abc import Iterator
from math import inf

from gadgetry.encoders.games.actions import Actions
from gadgetry.encoders.games.sweeps import Sweeps
from gadgetry.encoders.smt import BOOLEAN
from gadgetry.solvers.backends.catalogue import open_backend, open_smt
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom
from gadgetry.solvers.verdict import OverBudget

_FIRST_BUDGET = 4000  # conflicts
_BUDGET_GROWTH = 1.3
_BYTES_FOR_A_CLAUSE = 500
_MOST_SWEEPS = 5000
# In the steps of ``Limits.steps``.
_STEPS_FOR_A_CLAUSE = 8
_STEPS_FOR_A_CONFLICT = 300


def sweeping(actions: Actions, solver: str, limits: Limits, theory: str) -> Iterator[Outcome]:
    """Ask for ever more sweeps, and skip a depth that is hard to rule out.

    A solution is far easier to find a little too deep than to rule out just too shallow.
    """
    sweeps, budget, given, conflicts = Sweeps(actions, theory), _FIRST_BUDGET, 0, 0
    smt = None if theory == BOOLEAN else open_smt(solver, theory, incremental=True)
    with smt or open_backend(solver, recorded=False) as backend:
        while True:
            yield Outcome("bmc", progress=f"trying {sweeps.steps} sweeps")
            goal = sweeps.goal()
            if smt:
                smt.load(sweeps.new_script())
            else:
                backend.add(sweeps.cnf.clauses)
            given += len(sweeps.cnf.clauses)
            sweeps.cnf.clauses = []
            try:
                if (model := backend.solve([goal], budget)) is not None:
                    moves = sweeps.moves(model)
                    yield Outcome("bmc", moves, shortest=not moves)
                    return
            except OverBudget:
                conflicts, budget = conflicts + budget, int(budget * _BUDGET_GROWTH)
            tried = sweeps.steps
            for _ in range(1 + tried // 4):
                sweeps.add_step()
                clauses = given + len(sweeps.cnf.clauses)
                work = clauses * _STEPS_FOR_A_CLAUSE + conflicts * _STEPS_FOR_A_CONFLICT
                is_full = clauses * _BYTES_FOR_A_CLAUSE > limits.memory << 20
                if is_full or work > (limits.steps or inf) or tried > _MOST_SWEEPS:
                    raise OutOfRoom(
                        f"the unrolling reached its limit with no solution in {tried:,} sweeps"
                    )
