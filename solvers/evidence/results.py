"""The proof folder of ``solve``."""

from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.instance import Instance
from gadgetry.boards.pencil.board import Board
from gadgetry.solvers.pencil import solutions
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.solver import SolveResult

_MOST_SOLUTIONS = 100


def add_result(folder: ProofFolder, instance: Instance, result: SolveResult) -> None:
    if result.verdict == "unknown":
        return
    bare = instance.bare()
    if isinstance(bare, Board):
        _add_board_result(folder, bare, result)
    else:
        assert isinstance(bare, Game)
        _add_level_result(folder, bare, result)


def _add_board_result(folder: ProofFolder, board: Board, result: SolveResult) -> None:
    from gadgetry.solvers.evidence.boards import add_board, claim_solutions

    name, count = add_board(folder, board), result.count
    answers: list[Any] = [x.solution() for x in (result.solved, result.second) if x]
    if count is not None and len(answers) < count <= _MOST_SOLUTIONS:
        answers = list(solutions(board))
    claim_solutions(folder, name, board, answers, are_all=count == len(answers))
    if count not in (None, len(answers)):
        folder.leave_open(f"{name} has exactly {count:,} solutions")


def _add_level_result(folder: ProofFolder, game: Game[Any], result: SolveResult) -> None:
    from gadgetry.solvers.evidence.levels import claim_moves, claim_unsolvable

    if result.solved:
        claim_moves(
            folder, game, result.solved.listed_moves() or (), is_shortest=bool(result.shortest)
        )
    else:
        claim_unsolvable(folder, game)
