"""A seeded search for tile sets that pass their check and still give a wrong board.

    python tests/helpers/mutation.py [SET ...] [--seed N] [--mutants N]
        [--only CHANGE] [--plugin FILE]

Each mutant is a shipped set with one of the changes in set_changes.py. One that passes the check is
compared with whole boards built from it, for "yes" and "no" sources. The search
uses the public interface alone, so any release can run it.
"""

import argparse
import random
import shutil
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from set_changes import CHANGES, change_set

import gadgetry
from gadgetry import plugin

GAMES = ("hanano", "subway-shuffle", "ncl")
# Its incidence graph is not planar, so its board has crossovers.
CROSSING = [[1, 2, 3], [-1, -2, 3], [1, -2, -3]]
UNSATISFIABLE = [[[1], [-1]], [[1], [-1, 2], [-2]], [[1, 2], [-1], [-2]], [[1, 2], [1, -2], [-1]]]
# This only ends the solving of a wrong board, which can take very long.
SECONDS_FOR_A_BOARD = 60


class Rejected(Exception):
    pass


def pencil_sets():
    return [info.name for info in gadgetry.gadget_list(sets=True) if info.puzzle not in GAMES]


def dimacs(clauses):
    variables = max(abs(literal) for clause in clauses for literal in clause)
    lines = [" ".join(map(str, [*clause, 0])) for clause in clauses]
    return "\n".join([f"p cnf {variables} {len(clauses)}", *lines, ""])


def sources(rng, changed):
    """Small sources, which between them put the tiles in many places and states."""
    if changed == ["metacell.toml"]:
        for size, answer in ((4, "yes"), (4, "no"), (4, "no"), (6, "yes"), (6, "no")):
            seed = rng.randrange(1000)
            yield gadgetry.generate("grid-graph", size=size, seed=seed, answer=answer)
        return
    found = [rng.choice(UNSATISFIABLE)]
    for width in (2, 2, 3, 3):
        found.append([rng.sample([1, 2, 3], rng.randint(width - 1, width)), [rng.randint(1, 3)]])
    if "crossover.toml" in changed:
        found.append(CROSSING)
    for clauses in found:
        sign = {variable: rng.choice((1, -1)) for variable in (1, 2, 3)}
        yield dimacs([[literal * sign[abs(literal)] for literal in clause] for clause in clauses])


def verdict(folder, changed):
    """The set's ``correct``. The changed tiles go first, since most mutants fail there."""

    def stop_at_a_fault(report):
        if report.counterexamples:
            raise Rejected

    check = partial(gadgetry.gadget_check, cap=1, timeout=SECONDS_FOR_A_BOARD)
    try:
        for name in changed:
            if name != "set.toml":
                stop_at_a_fault(tile := check(folder / name))
                if tile.reason:
                    return None
        return check(folder, progress=stop_at_a_fault).correct
    except (Rejected, gadgetry.InputError):
        return False


def judge(folder, changed, formulas):
    """The outcome, and for a wrong set that passes, what went wrong."""
    correct = verdict(folder, changed)
    if not correct:
        return "unknown" if correct is None else "rejected", None
    outcome = "harmless"
    for formula in formulas:
        (trip,) = gadgetry.verify(formula, gadgets=folder, force=True, timeout=SECONDS_FOR_A_BOARD)
        if trip.failures:
            directions = ", ".join(failure.direction for failure in trip.failures)
            return "MISSED", f"{directions} for {formula!r}"
        if trip.method != "whole-board solve":
            outcome = "board undecided"
    return outcome, None


def try_mutant(name, seed, number, only=None, keep=None):
    """Each mutant has a seed of its own, so that it can be made again without the others."""
    rng = random.Random(f"{name} {seed} {number}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary, "set")
        gadgetry.gadget_export(name, folder)
        kind, changed = change_set(folder, rng, only)
        outcome, detail = judge(folder, changed, sources(rng, changed))
        if detail:
            print(f"missed: {name} {seed} {number}: {kind} in {changed}: {detail}", flush=True)
        if keep and outcome not in ("rejected", "harmless"):
            shutil.copytree(folder, keep / f"{name.replace('/', '-')}-{seed}-{number}")
    return outcome


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", help="shipped sets; by default, every pencil set")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--mutants", type=int, default=100, help="how many of each set")
    parser.add_argument("--only", choices=sorted({change.__name__ for change in CHANGES}))
    parser.add_argument("--plugin", help="a plug-in whose sets can be named")
    parser.add_argument("--keep", type=Path, help="a folder for the missed and undecided mutants")
    options = parser.parse_args()
    if options.plugin:
        plugin.load(options.plugin)
    missed = 0
    for name in options.sets or pencil_sets():
        numbers = range(options.mutants)
        outcomes = Counter(
            try_mutant(name, options.seed, n, options.only, options.keep) for n in numbers
        )
        print(name, outcomes.total(), dict(outcomes), flush=True)
        missed += outcomes["MISSED"]
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
