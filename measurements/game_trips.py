"""Round trips to the games in bulk: python -m measurements.game_trips COUNT [FIRST_SEED]"""

import sys

from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.reductions.construction import GadgetConstruction
from gadgetry.reductions.generators.by_name import generate_text
from gadgetry.reductions.report import Verification
from gadgetry.reductions.round_trip import RoundTrip
from gadgetry.reductions.sources.reading import parse_source
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.supervision import last_report
from gadgetry.support.files import Text

_SECONDS = 120
# Each reduction, with the kind and the sizes of its small instances.
_REDUCTIONS = (
    ("hanano", "circuit", "circuit", (1, 2, 3, 4, 5)),
    ("hanano", "ncl", "graph", (2, 4, 4, 4, 4)),
    ("subway-shuffle", "paper", "graph", (2, 4, 4, 4, 6)),
)


def main(count: int, first: int = 0) -> int:
    """Every other instance is a "no"."""
    agreed_everywhere = True
    for puzzle, construction, kind, sizes in _REDUCTIONS:
        gadgets, blank = shipped_set(puzzle, construction), Verification("", puzzle, construction)
        reports = []
        for seed in range(first, first + count):
            text = generate_text(kind, sizes[seed % len(sizes)], seed, ("yes", "no")[seed % 2])
            source = parse_source(Text(kind, text))
            trip = RoundTrip(source, GadgetConstruction(gadgets), SolveOptions(), blank)
            report, reason = last_report(trip.run, blank, _SECONDS)
            reports.append(report)
            if reason or not report.equivalent:
                print(f"{gadgets.name}, seed {seed}: {reason or report.failures}")
        agreed = sum(report.is_confirmed_whole() for report in reports)
        slowest = max(sum(stage.seconds for stage in report.stages) for report in reports)
        refused = sum(report.source == "no" for report in reports)
        row = f"{agreed} of {count} agree, {refused} no, slowest {slowest:.1f} s"
        print(f"{gadgets.name}: {row}", flush=True)
        agreed_everywhere &= agreed == count
    return int(not agreed_everywhere)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:3])) if sys.argv[1:] else __doc__)
