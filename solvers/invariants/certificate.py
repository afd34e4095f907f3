"""Writing an invariant as a certificate. docs/proofs.md describes the format."""

import json
from collections.abc import Iterable

from gadgetry.solvers.invariants.abstraction import Abstraction
from gadgetry.solvers.invariants.counters import unreachable_cubes
from gadgetry.solvers.invariants.tables import Row, Table, fill_tables

FORMAT_VERSION = 1


def _table(table: Table) -> dict[str, object]:
    def listed(rows: Iterable[Row]) -> list[tuple[list[int], tuple[int, ...]]]:
        return sorted((sorted(facts), values) for facts, values in rows)

    return {
        "facts": sorted(table.region.facts),
        "counters": table.region.counters,
        "live": listed(table.live),
        "lost": listed(table.steps.keys() - table.live),
    }


def certificate_of(puzzle: str, whole: Abstraction) -> str:
    """Raises Undecided if no invariant is found."""
    tables = fill_tables(whole)
    fields = {
        "format": FORMAT_VERSION,
        "invariant": puzzle,
        **whole.described,
        "updates": [(*map(sorted, effect), updates) for effect, updates in whole.updates.items()],
        "tables": list(map(_table, tables)),
        "visible": sorted(whole.visible),
        "cubes": unreachable_cubes(whole, tables),
    }
    return json.dumps(fields, separators=(",", ":")) + "\n"
