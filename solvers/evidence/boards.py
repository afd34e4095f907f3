"""The evidence for what is known of a pencil puzzle's solutions."""

from collections.abc import Sequence
from contextlib import suppress

from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.formats import to_pzprv3
from gadgetry.boards.registry import entry_named
from gadgetry.checker.faults import Rejected, TooLarge
from gadgetry.checker.folder import Fields
from gadgetry.checker.pencil.boards import another_solution, checked_solution, read_board
from gadgetry.checker.pencil.constraints import Literal
from gadgetry.checker.pencil.rules import Rules
from gadgetry.encoders.options import EncodingOptions
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.evidence.encoded import AnotherSolution, origin_of
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.proofs import Satisfiable
from gadgetry.solvers.verdict import WrongAnswer


def checkers_rules(board: Board) -> Rules | None:
    """None if the checker does not state this puzzle's rules, or cannot for this board."""
    if entry_named(board.puzzle).plugin:
        return None
    try:
        return read_board(to_pzprv3(board))
    except Rejected:
        return None


def add_board(folder: ProofFolder, board: Board) -> str:
    return folder.add("board", ".pzprv3", to_pzprv3(board))


def claim_solutions(
    folder: ProofFolder, name: str, board: Board, answers: Sequence[Answer], *, are_all: bool
) -> None:
    texts = [to_pzprv3(board, answer) for answer in answers]
    evidence: Fields = {"solutions": [folder.add("solution", ".pzprv3", text) for text in texts]}
    if rules := checkers_rules(board):
        try:
            known = [_checked(rules, text) for text in texts]
            if are_all:
                evidence |= _refuted_by_rules(folder, board, rules, known)
            return folder.claim("board", name, **evidence)
        except TooLarge:
            pass  # the encoder may do with less
    if are_all:
        evidence |= refuted_by_encoder(folder, board, answers)
    return folder.claim("encoded board", name, **origin_of(board.puzzle), **evidence)


def _checked(rules: Rules, solution: str) -> frozenset[Literal]:
    try:
        return checked_solution(rules, solution)
    except TooLarge:
        raise
    except Rejected as error:
        raise WrongAnswer(f"the checker objects: {error}") from None


def _refuted_by_rules(
    folder: ProofFolder, board: Board, rules: Rules, known: Sequence[frozenset[Literal]]
) -> Fields:
    if not known and (omitted := _omitted_cells(board)):
        with suppress(Satisfiable):
            proof = folder.add_refutation("board", another_solution(rules, known, omitted))
            return {"proof": proof, "hints": folder.add_fields("hints", {"omitted": omitted})}
    return {"proof": folder.add_refutation("board", another_solution(rules, known, ()))}


def _omitted_cells(board: Board) -> list[int]:
    return sorted(encode_board(board, EncodingOptions(infers=False), relaxed=True).omitted_cells())


def refuted_by_encoder(folder: ProofFolder, board: Board, known: Sequence[Answer]) -> Fields:
    """Prove that there is no other solution. The hints are the models that gave rise to cuts."""
    formula, models = AnotherSolution(board, known), []
    with open_backend("cadical195") as backend:
        backend.add(formula.clauses)
        while (model := backend.solve()) is not None:
            if not (cuts := formula.add_cuts(model)):
                raise Satisfiable
            models.append(sorted(model))
            backend.add(cuts)
    evidence = {"proof": folder.add_refutation("board", formula.clauses)}
    return evidence | ({"hints": folder.add_fields("hints", {"cuts": models})} if models else {})
