"""Proving that a level has no solution: an invariant is built, written out, and checked apart."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.checker.faults import Rejected
from gadgetry.checker.invariant import remaining_formula
from gadgetry.encoders.games.actions import TooManyActions
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.backends.ledger import LEDGER, Invariant
from gadgetry.solvers.engines.outcome import CHECKED_INVARIANT, Outcome
from gadgetry.solvers.invariants.abstraction import Abstraction, InvariantBuilder
from gadgetry.solvers.invariants.counters import unreachable_cubes
from gadgetry.solvers.invariants.tables import Row, Table, fill_tables
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError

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
    """Find an invariant, and write it as JSON. Raises Undecided if none is found."""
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


def objection_to(game: Game[Any], certificate: str, solver: str = DEFAULT_SOLVER) -> str | None:
    """Say why the certificate does not prove the level unsolvable, or None if it does."""
    try:
        clauses = remaining_formula(game, certificate)
    except Rejected as error:
        return str(error)
    with open_backend(solver) as backend:
        backend.add(clauses)
        if backend.solve() is not None:
            return "it admits a solved state, or a move that breaks it"
    return None


def invariant(game: Game[Any], solver: str, hints: object) -> Iterator[Outcome]:
    if (builder := InvariantBuilder.find(game.puzzle)) is None:
        raise InputError(f"the engine invariant knows only the built-in games, not {game.puzzle}")
    yield Outcome("invariant", progress="building an invariant")
    try:
        whole = builder.abstraction(game, hints)
    except TooManyActions as error:
        raise Undecided(error.cause) from None
    certificate = certificate_of(game.puzzle, whole)
    yield Outcome("invariant", progress="checking the invariant")
    if objection := objection_to(game, certificate, solver):
        raise Undecided(f"the checker rejects the invariant that was built: {objection}")
    if ledger := LEDGER.get():
        rest = ledger.refutations[-1]
        ledger.invariants.append(Invariant(game.ending, game.source(), certificate, rest))
    checked = "an inductive invariant of the whole level, checked on the plain rules"
    yield Outcome("invariant", proof=CHECKED_INVARIANT, checked=checked)
