# The public names. Each is imported when it is first used.
from ._auditing import AuditResult as AuditResult, audit as audit
from ._benching import (
    BenchReport as BenchReport,
    SuiteInfo as SuiteInfo,
    bench_export as bench_export,
    bench_list as bench_list,
    bench_report as bench_report,
    bench_run as bench_run,
)
from ._checking import CheckResult as CheckResult, check as check
from ._converting import convert as convert
from ._encoding import encode as encode
from ._examples import example as example
from ._finding import FindResult as FindResult, gadget_find as gadget_find
from ._finding_sets import FindSetResult as FindSetResult, gadget_find_set as gadget_find_set
from ._gadgets import (
    GadgetInfo as GadgetInfo,
    gadget_check as gadget_check,
    gadget_export as gadget_export,
    gadget_list as gadget_list,
)
from ._generating import generate as generate
from ._model_checking import check_model as check_model
from ._proving import ProveResult as ProveResult, prove as prove
from ._rechecking import RecheckResult as RecheckResult, recheck as recheck
from ._reducing import (
    Reduction as Reduction,
    constructions as constructions,
    planar_grid as planar_grid,
    reduce as reduce,
)
from ._solving import list_solvers as list_solvers, solve as solve
from ._verifying import verify as verify
from .benchmarks.analysis import BenchChange as BenchChange, BenchRow as BenchRow
from .benchmarks.export import BenchFile as BenchFile
from .benchmarks.results import BenchRecord as BenchRecord
from .boards.fault import Fault as Fault
from .boards.games.level import Level as Level
from .boards.pencil.puzzle import Puzzle as Puzzle
from .boards.reading import load as load
from .gadgets.findings import Condition as Condition, Counterexample as Counterexample
from .gadgets.report import GadgetReport as GadgetReport, RelationRow as RelationRow
from .reductions.layout.planar_grid import PlanarGrid as PlanarGrid
from .reductions.report import Failure as Failure, Stage as Stage, Verification as Verification
from .solvers.backends.catalogue import SolverInfo as SolverInfo
from .solvers.comparison.model_check import (
    ModelCheck as ModelCheck,
    ModelDifference as ModelDifference,
)
from .solvers.solver import SolveResult as SolveResult
from .support.errors import InputError as InputError, InputWarning as InputWarning

__version__: str
