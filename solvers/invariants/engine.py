"""Proving that a level has no solution: an invariant is built, and then checked apart."""

from collections.abc import Iterator
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.checker.faults import Rejected
from gadgetry.checker.invariant import remaining_formula
from gadgetry.encoders.games.actions import TooManyActions
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.backends.ledger import LEDGER, Invariant
from gadgetry.solvers.engines.outcome import CHECKED_INVARIANT, Outcome
from gadgetry.solvers.invariants.abstraction import InvariantBuilder
from gadgetry.solvers.invariants.certificate import certificate_of
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError


def objection_to(game: Game[Any], certificate: str, solver: str = DEFAULT_SOLVER) -> str | None:
    """None if the certificate proves that the level has no solution."""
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
