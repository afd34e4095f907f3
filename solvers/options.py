"""What a caller chooses about solving."""

from typing import NamedTuple, Self

from gadgetry.encoders.options import AT_MOST_ONE, EncodingOptions, at_most_one_named
from gadgetry.encoders.smt import BOOLEAN, theory_named
from gadgetry.solvers.backends.catalogue import DEFAULT_BMC_SOLVER, DEFAULT_SOLVER, takes_theory
from gadgetry.solvers.engines.outcome import Limits, Schedule
from gadgetry.support.errors import InputError, quoted

ENGINES = ("auto", "search", "bmc", "invariant", "pdr")


class SolveOptions(NamedTuple):
    solver: str | None = None
    engine: str = "auto"
    limits: Limits = Limits()
    at_most_one: str | None = None
    certify: bool = False
    unique: bool = False
    count_all: bool = False
    hints: object = None  # from a reduction, for the search for an invariant alone
    schedule: Schedule = ()  # from a reduction, in the engine's place
    theory: str | None = None

    @property
    def sat_solver(self) -> str:
        return self.solver or DEFAULT_SOLVER

    @property
    def encoding(self) -> EncodingOptions:
        return EncodingOptions(at_most_one_named(self.at_most_one), infers=not self.certify)

    def in_theory(self, name: str | None) -> Self:
        """Choose the theory of bmc's sweeps, and so that engine. None changes nothing."""
        if name is None:
            return self
        theory, solver = theory_named(name), self.solver or DEFAULT_BMC_SOLVER
        if engine_named(self.engine) not in ("auto", "bmc"):
            raise InputError("only the bmc engine has a theory")
        if theory != BOOLEAN and self.limits.by_length:
            raise InputError(f"the theory {theory} is for sweeps, which do not count moves")
        if not takes_theory(solver, theory):
            raise InputError(f"the solver {quoted(solver)} does not have the theory {theory}")
        return self._replace(engine="bmc", theory=theory)


DEFAULT_OPTIONS = SolveOptions()


def engine_named(name: str) -> str:
    if (engine := name.lower()) not in ENGINES:
        raise InputError(f"there is no engine {quoted(engine)}; there are {', '.join(ENGINES)}")
    return engine


class Setup(NamedTuple):
    """One way to solve, to be compared with others. What does not apply is None."""

    solver: str | None
    engine: str | None
    at_most_one: str | None
    theory: str | None = None

    def __str__(self) -> str:
        encoding = None if self.at_most_one == AT_MOST_ONE[0] else self.at_most_one
        theory = None if self.theory == BOOLEAN else self.theory
        return " + ".join(filter(None, (self.engine, self.solver, encoding, theory)))
