"""The evidence for a level's answer."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.checker.faults import Rejected, TooLarge
from gadgetry.checker.invariant import remaining_formula
from gadgetry.checker.levels import MOST_STEPS, unsolved_states
from gadgetry.checker.lrat import Clause
from gadgetry.solvers.engines.closed_set import FEW_STEPS
from gadgetry.solvers.invariants.abstraction import InvariantBuilder
from gadgetry.solvers.invariants.engine import certificate_of
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.verdict import Undecided, WrongAnswer
from gadgetry.support.errors import InputError


def claim_moves(
    folder: ProofFolder, game: Game[Any], moves: Sequence[str], *, is_shortest: bool = False
) -> str:
    name = folder.add("level", game.ending, game.source())
    listed = folder.add("solution", ".moves", "".join(f"{move}\n" for move in moves))
    if is_shortest and not _is_explored(game, len(moves), MOST_STEPS):
        folder.leave_open(f"no solution of {name} is shorter than {listed}")
        is_shortest = False
    folder.claim("level", name, moves=listed, shortest=is_shortest)
    return name


def claim_unsolvable(folder: ProofFolder, game: Game[Any]) -> str | None:
    """Returns the level's file, if it could be claimed. The cheapest evidence is tried first."""
    source = game.source()
    if known := folder.invariants.get(source):
        return _claim_invariant(folder, game, *known)
    is_explored = _is_explored(game, None, FEW_STEPS)
    if not is_explored and InvariantBuilder.find(game.puzzle):
        with suppress(Undecided, InputError, Rejected):
            whole = InvariantBuilder.of(game.puzzle).abstraction(game, None)
            certificate = certificate_of(game.puzzle, whole)
            formula = remaining_formula(game, certificate)
            stem = folder.add_files("invariant", {game.ending: source, ".json": certificate})
            return _claim_invariant(folder, game, stem, formula)
    name = folder.add("level", game.ending, source)
    if is_explored or _is_explored(game, None, MOST_STEPS):
        folder.claim("level", name)
        return name
    folder.leave_open(f"the {game.puzzle} level {name} is unsolvable")
    return None


def _claim_invariant(
    folder: ProofFolder, game: Game[Any], stem: str, formula: Sequence[Clause]
) -> str:
    proof = folder.add_refutation("invariant", formula)
    folder.claim("level", stem + game.ending, invariant=f"{stem}.json", proof=proof)
    return stem + game.ending


def _is_explored(game: Game[Any], moves: int | None, most_steps: int) -> bool:
    try:
        unsolved_states(game, moves, most_steps)
    except TooLarge:
        return False
    except Rejected as error:
        raise WrongAnswer(f"the checker objects: {error}") from None
    return True
