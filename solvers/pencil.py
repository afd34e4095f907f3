"""Solving pencil puzzles. No solution leaves here without passing the rule checker."""

from collections.abc import Callable, Collection, Generator
from contextlib import closing, suppress

from gadgetry.encoders.pencil.encoding import Encoding, encode_board
from gadgetry.puzzles.pencil.board import Answer, Board
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, open_backend
from gadgetry.solvers.verdict import Undecided, WrongAnswer


class _Incomplete(Undecided):
    pass


def decide(
    board: Board,
    solver: str = DEFAULT_SOLVER,
    encode: Callable[[bool], Encoding] | None = None,
) -> Answer | None:
    """A solution, or None if there is none. ``encode`` is told whether it may relax."""
    for relaxed in (True, False):
        encoding = encode(relaxed) if encode else encode_board(board, relaxed=relaxed)
        with suppress(_Incomplete), closing(solutions(board, solver, encoding)) as found:
            return next(found, None)
    raise AssertionError("an exact encoding leaves nothing to complete")


def solutions(
    board: Board,
    solver: str = DEFAULT_SOLVER,
    encoding: Encoding | None = None,
    cells: Collection[int] | None = None,
) -> Generator[Answer, None, None]:
    """Every solution, once. Given ``cells``, one solution for each way to mark those.

    What a relaxed ``encoding`` leaves out is filled in one way only.
    """
    encoding = encoding or encode_board(board)
    seen: set[tuple[int, ...]] = set()
    with closing(decoded_models(encoding, solver, cells)) as answers:
        for answer in answers:
            marks = tuple(answer if cells is None else (answer[cell] for cell in cells))
            if marks in seen:
                continue
            seen.add(marks)
            if not encoding.complete(answer):
                raise _Incomplete("a part that was left out of the encoding cannot be filled in")
            yield checked(board, answer)


def decoded_models(
    encoding: Encoding, solver: str = DEFAULT_SOLVER, cells: Collection[int] | None = None
) -> Generator[Answer, None, None]:
    """An unchecked answer for each assignment to the variables that mark these cells, or any."""
    variables: list[int] | None = None
    seen: set[frozenset[int]] = set()
    with open_backend(solver) as backend:
        backend.add(encoding.cnf.clauses)
        while (model := backend.solve()) is not None:
            if model.intersection(variables or ()) in seen:
                raise WrongAnswer("the solver gave an answer that it was told to avoid")
            yield encoding.decode(model)
            # Most callers want one solution, so the variables are listed only now, and once.
            if variables is None:
                variables = _variables_on(encoding, cells)
            seen.add(model.intersection(variables))
            # The false variables count too, as one solution's marks may be among another's.
            backend.add([[-x if x in model else x for x in variables]])


def _variables_on(encoding: Encoding, cells: Collection[int] | None) -> list[int]:
    wanted = None if cells is None else set(cells)
    return sorted({x for x, cell, _ in encoding.marks() if wanted is None or cell in wanted})


def checked(board: Board, answer: Answer) -> Answer:
    if fault := next(board.faults(answer), None):
        raise WrongAnswer(f"the solver's answer breaks the rules, at {fault}")
    return answer
