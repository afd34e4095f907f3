"""z3, fed with text, which loads 30 times faster than its Python objects."""

import re
from collections.abc import Sequence

import z3

from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.export import dimacs_text, variables_in
from gadgetry.solvers.backends.backend import Backend, Model, refusing_option, split_options
from gadgetry.solvers.backends.meter import COUNTED, Effort, note_effort, solver_seed, solver_time
from gadgetry.solvers.backends.smt_backend import SmtBackend
from gadgetry.solvers.verdict import OverBudget, Undecided

_UNLIMITED = 2**32 - 1
_TRUE = re.compile(r"(?:k!|v)(\d+) \(\) Bool\s+true")


def _typed(value: str) -> bool | int | float | str:
    if value in ("true", "false"):
        return value == "true"
    if re.fullmatch(r"[0-9]+\.[0-9]+", value):
        return float(value)
    return int(value) if value.isdecimal() else value


class _Solver:
    def __init__(self, name: str, logic: str) -> None:
        self._context = z3.Context()
        self._solver = z3.SolverFor(logic, ctx=self._context)
        self._key = object()
        if seed := solver_seed():
            self._solver.set("random_seed", seed)
        for option, value in split_options(name)[1].items():
            with refusing_option(name, option, z3.Z3Exception):
                self._solver.set(option, _typed(value))
                self._solver.add(True)  # only now does z3 look at its options

    def take(self, text: str) -> None:
        with solver_time():
            self._solver.from_string(text)

    def _effort(self) -> Effort:
        counts = dict(list(self._solver.statistics()))  # it leaves out those that are 0
        return {x: int(counts.get(f"sat {x}", 0) + counts.get(x, 0)) for x in COUNTED}

    def solve(self, atoms: Sequence[tuple[int | str, bool]], conflicts: int | None) -> Model | None:
        """Assume that each of these variables has its value."""
        self._solver.set("max_conflicts", min(conflicts or _UNLIMITED, _UNLIMITED))
        named = [(z3.Bool(name, self._context), is_true) for name, is_true in atoms]
        terms = [atom if is_true else z3.Not(atom) for atom, is_true in named]
        with solver_time():
            verdict = self._solver.check(*terms)
        note_effort(self._key, self._effort)
        if verdict == z3.unsat:
            return None
        if verdict != z3.sat:
            reason = self._solver.reason_unknown()
            if "interrupt" in reason or "cancel" in reason:
                raise KeyboardInterrupt
            if "conflict" in reason:
                raise OverBudget
            raise Undecided(f"z3 gave up: {reason}")
        return frozenset(map(int, _TRUE.findall(self._solver.model().sexpr())))

    def close(self) -> None:
        self._solver.reset()


class Z3(Backend):
    """z3 as a SAT solver, which takes clauses as DIMACS."""

    def __init__(self, name: str) -> None:
        self._solver = _Solver(name, "QF_FD")

    def add(self, clauses: Sequence[Clause]) -> None:
        self._solver.take(dimacs_text(variables_in(clauses), clauses))

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        return self._solver.solve([(abs(x), x > 0) for x in assumptions], conflicts)

    def close(self) -> None:
        self._solver.close()


class Z3Smt(SmtBackend):
    def __init__(self, name: str, logic: str = "QF_BV", incremental: bool = True) -> None:
        super().__init__(name, logic, incremental)
        self._solver = _Solver(name, logic)

    def _take(self, commands: str) -> None:
        self._solver.take(commands)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        return self._solver.solve([(f"v{abs(x)}", x > 0) for x in assumptions], conflicts)

    def close(self) -> None:
        self._solver.close()
