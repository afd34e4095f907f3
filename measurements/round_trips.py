"""Round trips in bulk: python -m measurements.round_trips {untidy,6x26} COUNT, or FILE..."""

import resource
import sys
from collections.abc import Callable, Sequence
from functools import partial

from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.gadgets.sets import GadgetSet, constructions_of
from gadgetry.reductions.construction import GadgetConstruction
from gadgetry.reductions.generators.random_formulas import uniform_3cnf, untidy_cnf
from gadgetry.reductions.report import WHOLE_BOARD, Verification
from gadgetry.reductions.round_trip import RoundTrip
from gadgetry.reductions.sources.formula import Formula, parse_dimacs
from gadgetry.solvers.options import DEFAULT_OPTIONS
from gadgetry.solvers.supervision import last_report
from gadgetry.support.errors import InputError
from gadgetry.support.files import read_text
from measurements import PENCIL_PUZZLES

_SECONDS = 120


def measure(formulas: Sequence[Formula], tile_set: GadgetSet) -> bool:
    """Print one row of figures, and tell whether every whole-board solve agreed."""
    blank = Verification("", tile_set.puzzle, tile_set.construction)
    reports = []
    for formula in formulas:
        trip = RoundTrip(formula, GadgetConstruction(tile_set), DEFAULT_OPTIONS, blank)
        try:
            reports.append(last_report(trip.run, blank, _SECONDS)[0])
        except InputError as error:
            print(f"{tile_set.name}: {error}")
            return False
    agreed = sum(bool(r.equivalent) and r.method == WHOLE_BOARD for r in reports)
    slowest = max(sum(stage.seconds for stage in report.stages) for report in reports)
    largest = max((report.rows or 0) * (report.columns or 0) for report in reports)
    print(
        f"{tile_set.name}: {agreed} of {len(reports)} agree,"
        f" {sum(report.source == 'no' for report in reports)} unsatisfiable,"
        f" slowest {slowest:.1f} s, largest {largest:,} cells",
        flush=True,
    )
    return agreed == len(reports)


def main(arguments: Sequence[str]) -> int:
    families: dict[str, Callable[[int], Formula]] = {
        "untidy": untidy_cnf,
        "6x26": partial(uniform_3cnf, variables=6, clauses=26),
    }
    if not arguments:
        print(__doc__, file=sys.stderr)
        return 2
    if arguments[0] in families:
        formulas = [families[arguments[0]](seed) for seed in range(int(arguments[1]))]
    else:
        formulas = [parse_dimacs(read_text(path)) for path in arguments]
    # Only the small formulas also go through the constructions that are not the default.
    chosen = slice(None if arguments[0] == "untidy" else 1)
    pairs = [(p, name) for p in PENCIL_PUZZLES for name in constructions_of(p)[chosen]]
    outcomes = [measure(formulas, shipped_set(*pair)) for pair in pairs]
    print(f"peak memory {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10:,} MiB")
    return int(not all(outcomes))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
