"""Bounded model checking on one incremental unrolling: of single moves, or of sweeps."""

from collections.abc import Iterator
from math import inf

from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.games.actions import Actions
from gadgetry.encoders.games.sweeps import Sweeps
from gadgetry.encoders.games.system import System
from gadgetry.encoders.games.unrolling import Unrolling, narrate
from gadgetry.encoders.smt import BOOLEAN
from gadgetry.solvers.backends.backend import Backend, Model
from gadgetry.solvers.backends.catalogue import open_backend, open_smt
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom
from gadgetry.solvers.verdict import OverBudget

_FIRST_BUDGET = 4000  # conflicts
_BUDGET_GROWTH = 1.6
_SWEEPS_BUDGET_GROWTH = 1.3
_BYTES_FOR_A_CLAUSE = 500
_MOST_SWEEPS = 5000
# In the steps of ``Limits.steps``.
_STEPS_FOR_A_CLAUSE = 8
_STEPS_FOR_A_CONFLICT = 300


class _Checker:
    def __init__(self, system: System, backend: Backend) -> None:
        self._system, self._backend = system, backend
        self._unrolling = Unrolling(system)
        self.least_moves = 0  # no solution has fewer

    def _witness(self, literal: int, conflicts: int | None = None) -> Model | None:
        """Find a play in which the literal is true. That there is none is kept as a clause."""
        if literal == FALSE:
            return None
        self._backend.add(self._unrolling.new_clauses())
        model = self._backend.solve([literal], conflicts)
        if model is None:
            self._backend.add([(-literal,)])
        return model

    def _extend(self, steps: int) -> None:
        while self._unrolling.steps < steps:
            self._unrolling.add_step()

    def solution(
        self, moves: int, steps: int, conflicts: int | None = None
    ) -> tuple[str, ...] | None:
        self._extend(steps)
        unrolling = self._unrolling
        endings = unrolling.solved_within(moves, range(self.least_moves, steps + 1))
        model = self._witness(unrolling.circuit.any(endings.values()), conflicts)
        if model is None:
            return None
        ended = (
            step for step, literal in endings.items() if (abs(literal) in model) == (literal > 0)
        )
        return narrate(self._system, unrolling.choices(model, next(ended, 0)))

    def solution_of_at_most(self, moves: int) -> tuple[str, ...] | None:
        """Find a solution of so many moves, unrolling further while falls and blooms go on."""
        unrolling, most = self._unrolling, self._system.most_steps(moves)
        steps = min(most, max(moves, unrolling.steps))
        while (found := self.solution(moves, steps)) is None:
            if steps >= most or self._witness(unrolling.within(moves, steps)) is None:
                self._backend.add([(unrolling.taken[self.least_moves],)])
                self.least_moves = moves + 1
                break
            steps += 2 + steps // 8
        return found

    def is_exhausted(self, steps: int) -> bool:
        """Whether every game is over by then. Call it only when none of them was a solution."""
        try:
            return self._witness(self._unrolling.taken[steps], _FIRST_BUDGET) is None
        except OverBudget:
            return False


_EXHAUSTED = Outcome("bmc", proof="every game runs out of moves that do not just undo the last")


def bmc(system: System, solver: str, limits: Limits) -> Iterator[Outcome]:
    with open_backend(solver, recorded=False) as backend:
        checker = _Checker(system, backend)
        yield from _by_length(checker, limits) if limits.by_length else _by_depth(checker)


def _by_length(checker: _Checker, limits: Limits) -> Iterator[Outcome]:
    """Stride upward until there is a solution, and then come down to the shortest."""
    best = None
    while best is None:
        limits.check_depth(checker.least_moves)
        moves = checker.least_moves + checker.least_moves // 10
        moves = moves if limits.bound is None else min(moves, limits.bound)
        yield Outcome("bmc", progress=f"trying {moves} moves")
        best = checker.solution_of_at_most(moves)
        if best is None and checker.is_exhausted(moves):
            yield _EXHAUSTED
            return
    while True:
        yield Outcome("bmc", best, shortest=len(best) == checker.least_moves)
        if not limits.shortest or len(best) == checker.least_moves:
            return
        shorter = checker.solution_of_at_most(len(best) - 1)
        best = best if shorter is None else shorter


def _by_depth(checker: _Checker) -> Iterator[Outcome]:
    """Look for any solution, and skip a depth that is hard to rule out."""
    steps, budget = 0, float(_FIRST_BUDGET)
    while True:
        yield Outcome("bmc", progress=f"trying {steps} steps")
        try:
            if (found := checker.solution(steps, steps, int(budget))) is not None:
                yield Outcome("bmc", found, shortest=not found)
                return
            if checker.is_exhausted(steps):
                yield _EXHAUSTED
                return
        except OverBudget:
            budget *= _BUDGET_GROWTH
        steps += 1 + steps // 6


def sweeping(actions: Actions, solver: str, limits: Limits, theory: str) -> Iterator[Outcome]:
    """Ask for ever more sweeps, and skip a depth that is hard to rule out. It never says "no".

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
                conflicts, budget = conflicts + budget, int(budget * _SWEEPS_BUDGET_GROWTH)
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
