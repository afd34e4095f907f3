"""Plain CP-SAT models, kept as the baseline for the puzzles that puzzlekit cannot solve."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ortools.sat.python import cp_model

from gadgetry.boards.grid import SIDES, Side
from gadgetry.boards.pencil.board import Board
from gadgetry.boards.pencil.dosun_fuwari import DosunFuwari
from gadgetry.boards.pencil.herugolf import Herugolf


def _dosun_fuwari(model: Any, board: DosunFuwari) -> None:
    white = [cell for room in board.rooms.members for cell in room]
    balloons, irons = ({cell: model.new_bool_var("") for cell in white} for _ in range(2))
    for pieces, drift in ((balloons, Side.N), (irons, Side.S)):
        for room in board.rooms.members:
            model.add_exactly_one(pieces[cell] for cell in room)
        for cell, piece in pieces.items():
            if (support := board.beside(cell, drift)) in pieces:
                model.add_implication(piece, pieces[support])
    for cell in white:
        model.add_at_most_one(balloons[cell], irons[cell])


def _routes(board: Herugolf, route: list[int], length: int) -> Iterator[list[int]]:
    if not length:
        return
    for side in SIDES:
        longer = list(route)
        for _ in range(length):
            cell = board.beside(longer[-1], side)
            if cell is None or cell in board.balls or cell in route or longer[-1] in board.holes:
                break
            longer.append(cell)
        else:
            if longer[-1] in board.holes:
                yield longer
            elif longer[-1] not in board.water:
                yield from _routes(board, longer, length - 1)


def _herugolf(model: Any, board: Herugolf) -> None:
    """A variable for each route from a ball to a hole."""
    through = defaultdict(list)
    for ball, length in board.balls.items():
        for route in _routes(board, [ball], length):
            taken = model.new_bool_var("")
            for cell in route:
                through[cell].append(taken)
    for cell in {*through, *board.balls, *board.holes}:
        is_end = cell in board.balls or cell in board.holes
        (model.add_exactly_one if is_end else model.add_at_most_one)(through[cell])


def is_solvable(board: Board, workers: int) -> bool:
    """With 0 workers CP-SAT chooses, as it does by default and in puzzlekit."""
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    if isinstance(board, DosunFuwari):
        _dosun_fuwari(model, board)
    else:
        assert isinstance(board, Herugolf)
        _herugolf(model, board)
    solver.parameters.num_workers = workers
    return bool(solver.solve(model) == cp_model.OPTIMAL)
