"""The proof folder of a round trip."""

from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.ncl import Ncl
from gadgetry.boards.instance import Solution
from gadgetry.boards.pencil.board import Board
from gadgetry.encoders.export import dimacs_text
from gadgetry.reductions.construction import Built
from gadgetry.reductions.report import BY_STRUCTURE, BY_TILES, Verification
from gadgetry.reductions.round_trip import RoundTrip
from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.problem import FormulaProblem
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.solvers.evidence.boards import add_board, claim_solutions
from gadgetry.solvers.evidence.levels import claim_moves, claim_unsolvable
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.support.files import Text


def add_round_trip(folder: ProofFolder, trip: RoundTrip, text: Text, report: Verification) -> None:
    if (reduced := trip.reduced) is None or report.source == "unknown":
        return
    source = _claim_source(folder, trip, text)
    target = _claim_target(folder, reduced, source, trip.solution, report)
    if source and target:
        folder.claim("comparison", target, source=source)
    if report.cap is not None:
        folder.leave_open("the numbers of solutions are as the run reported them")


def _add_formula(folder: ProofFolder, stem: str, formula: Formula) -> str:
    return folder.add(stem, ".cnf", dimacs_text(formula.variables, formula.clauses))


def _claim_source(folder: ProofFolder, trip: RoundTrip, text: Text) -> str | None:
    source, witness = trip.source, trip.witness
    if isinstance(source, Ncl):
        if witness is None:
            return claim_unsolvable(folder, source)
        return claim_moves(folder, source, witness)
    if not isinstance(source, Formula | Circuit):  # the checker does not state its rules
        answer = "no" if witness is None else "a"
        folder.leave_open(
            f"the source {folder.add('source', '.txt', text.content)} has {answer} solution"
        )
        return None
    formula = source.formula() if isinstance(source, Circuit) else source
    name = _add_formula(folder, "source", formula)
    if isinstance(source, Circuit):
        original = folder.add("circuit", ".txt", text.content)
        folder.leave_open(f"{name} is satisfiable just if the circuit {original} is")
        if witness is not None:  # it has the inputs alone
            inputs = [(x if x in witness else -x,) for x in range(1, len(source.inputs) + 1)]
            pinned = Formula(formula.variables, (*formula.clauses, *inputs))
            witness = FormulaProblem(pinned).witness(DEFAULT_SOLVER)
    if witness is None:
        folder.claim("formula", name, proof=folder.add_refutation("source", formula.clauses))
    else:
        model = folder.add_fields("model", {"literals": formula.literals(witness)})
        folder.claim("formula", name, model=model)
    return name


def _claim_target(
    folder: ProofFolder,
    reduced: Built,
    source: str | None,
    solution: Solution | None,
    report: Verification,
) -> str | None:
    """Returns the target's file, if its answer could be claimed."""
    bare, found = reduced.target.bare(), list[Any]([] if solution is None else [solution])
    if isinstance(bare, Board):
        name = add_board(folder, bare)
        if source:
            reduced.claim_in(folder, source, name)
        if report.target != "unknown" and report.method != BY_TILES:
            claim_solutions(folder, name, bare, found, are_all=not found)
        return None if report.target == "unknown" else name
    assert isinstance(bare, Game)
    if report.method == BY_STRUCTURE:
        name = folder.add("level", bare.ending, bare.source())
        folder.leave_open(f"{name} is unsolvable, by the argument from its gadgets")
        return None
    if report.target == "unknown":
        return None
    return claim_moves(folder, bare, *found) if found else claim_unsolvable(folder, bare)
