"""The back ends by name."""

from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from gadgetry.puzzles.errors import InputError, quoted
from gadgetry.solvers.backend import Backend

DEFAULT_SOLVER = "cadical195"


@dataclass(frozen=True)
class SolverInfo:
    """A back end. One that is not incremental is started afresh for each call."""

    name: str
    description: str
    incremental: bool = True
    package: str = "python-sat"

    @property
    def available(self) -> bool:
        return find_spec(_MODULE_OF_PACKAGE[self.package]) is not None

    @property
    def default(self) -> bool:
        return self.name == DEFAULT_SOLVER

    @property
    def install(self) -> str:
        return f"pip install {self.package}"

    def to_json(self) -> dict[str, object]:
        fields = ("name", "available", "description", "incremental", "default", "install")
        return {name: getattr(self, name) for name in fields}


_MODULE_OF_PACKAGE = {"python-sat": "pysat", "z3-solver": "z3", "pycryptosat": "pycryptosat"}

SOLVERS = (
    SolverInfo("cadical153", "CaDiCaL 1.5.3"),
    SolverInfo("cadical195", "CaDiCaL 1.9.5"),
    SolverInfo("cadical300", "CaDiCaL 3.0.0"),
    SolverInfo("cms", "CryptoMiniSat", package="pycryptosat"),
    SolverInfo("glucose42", "Glucose 4.2.1"),
    SolverInfo("kissat404", "Kissat 4.0.4", incremental=False),
    SolverInfo("lingeling", "Lingeling"),
    SolverInfo("maplechrono", "MapleLCMDistChronoBT"),
    SolverInfo("mergesat3", "MergeSat 3"),
    SolverInfo("minisat22", "MiniSat 2.2"),
    SolverInfo("z3", "z3", package="z3-solver"),
)


def solver_named(name: str) -> SolverInfo:
    info = next((info for info in SOLVERS if info.name == name.lower()), None)
    if info is None:
        known = ", ".join(info.name for info in SOLVERS)
        raise InputError(f"there is no solver {quoted(name)}; the solvers are {known}")
    if not info.available:
        raise InputError(f"the solver {info.name} is not installed; run: {info.install}")
    return info


def open_backend(name: str = DEFAULT_SOLVER) -> Backend:
    info = solver_named(name)
    if info.package == "z3-solver":
        module, adapter = "z3_backend", "Z3"
    else:
        module, adapter = "pysat_backend", "Incremental" if info.incremental else "OneShot"
    backend: Backend = getattr(import_module(f"gadgetry.solvers.{module}"), adapter)(info.name)
    return backend
