"""Gadgetry runs puzzle hardness proofs.

The names in ``__all__`` and in ``gadgetry.plugin.__all__`` are the public interface. All else is
internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gadgetry._auditing import AuditResult, audit
    from gadgetry._benching import (
        BenchReport,
        SuiteInfo,
        bench_export,
        bench_list,
        bench_report,
        bench_run,
    )
    from gadgetry._checking import CheckResult, check
    from gadgetry._encoding import encode
    from gadgetry._examples import example
    from gadgetry._finding import FindResult, gadget_find
    from gadgetry._gadgets import GadgetInfo, gadget_check, gadget_export, gadget_list
    from gadgetry._generating import generate
    from gadgetry._level import Level
    from gadgetry._puzzle import Puzzle, convert, load
    from gadgetry._reducing import Reduction, constructions, planar_grid, reduce
    from gadgetry._solving import SolveResult, list_solvers, solve
    from gadgetry._verifying import verify
    from gadgetry.benchmarks.analysis import BenchChange, BenchRow
    from gadgetry.benchmarks.export import BenchFile
    from gadgetry.benchmarks.results import BenchRecord
    from gadgetry.puzzles.board import Fault
    from gadgetry.puzzles.errors import InputError, InputWarning
    from gadgetry.reductions.checking.verdicts import GadgetReport, RelationRow
    from gadgetry.reductions.layout.planar_grid import PlanarGrid
    from gadgetry.reductions.report import Failure, Stage, Verification
    from gadgetry.reductions.tiles.findings import Condition, Counterexample
    from gadgetry.solvers.catalogue import SolverInfo

__version__ = "0.1.0"

__all__ = [
    "AuditResult",
    "BenchChange",
    "BenchFile",
    "BenchRecord",
    "BenchReport",
    "BenchRow",
    "CheckResult",
    "Condition",
    "Counterexample",
    "Failure",
    "Fault",
    "FindResult",
    "GadgetInfo",
    "GadgetReport",
    "InputError",
    "InputWarning",
    "Level",
    "PlanarGrid",
    "Puzzle",
    "Reduction",
    "RelationRow",
    "SolveResult",
    "SolverInfo",
    "Stage",
    "SuiteInfo",
    "Verification",
    "audit",
    "bench_export",
    "bench_list",
    "bench_report",
    "bench_run",
    "check",
    "constructions",
    "convert",
    "encode",
    "example",
    "gadget_check",
    "gadget_export",
    "gadget_find",
    "gadget_list",
    "generate",
    "list_solvers",
    "load",
    "planar_grid",
    "reduce",
    "solve",
    "verify",
]

# Each name is imported when first used, so that solving a puzzle does not pay for networkx.
_HOMES = {
    "_auditing": ("AuditResult", "audit"),
    "_benching": (
        "BenchReport",
        "SuiteInfo",
        "bench_export",
        "bench_list",
        "bench_report",
        "bench_run",
    ),
    "_finding": ("FindResult", "gadget_find"),
    "benchmarks.analysis": ("BenchChange", "BenchRow"),
    "benchmarks.export": ("BenchFile",),
    "benchmarks.results": ("BenchRecord",),
    "_checking": ("CheckResult", "check"),
    "_encoding": ("encode",),
    "_examples": ("example",),
    "_gadgets": ("GadgetInfo", "gadget_check", "gadget_export", "gadget_list"),
    "_level": ("Level",),
    "_puzzle": ("Puzzle", "convert", "load"),
    "_reducing": ("Reduction", "constructions", "planar_grid", "reduce"),
    "_generating": ("generate",),
    "_verifying": ("verify",),
    "reductions.layout.planar_grid": ("PlanarGrid",),
    "_solving": ("SolveResult", "list_solvers", "solve"),
    "puzzles.board": ("Fault",),
    "puzzles.errors": ("InputError", "InputWarning"),
    "reductions.checking.verdicts": ("GadgetReport", "RelationRow"),
    "reductions.tiles.findings": ("Condition", "Counterexample"),
    "reductions.report": ("Failure", "Stage", "Verification"),
    "solvers.catalogue": ("SolverInfo",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"gadgetry.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'gadgetry' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
