"""Solving pencil puzzles. No answer leaves here without passing the rule checker."""

from collections.abc import Callable, Generator

from gadgetry.encoders.encoding import Encoding, encode_board
from gadgetry.puzzles.board import Answer, Board
from gadgetry.solvers.backend import Undecided
from gadgetry.solvers.catalogue import DEFAULT_SOLVER, open_backend


def decide(
    board: Board,
    solver: str = DEFAULT_SOLVER,
    encoded: Callable[[Encoding], object] = lambda _: None,
) -> Answer | None:
    """A solution, or None if there is none. The callback sees each encoding before it is solved."""
    for relaxed in (True, False):
        encoding = encode_board(board, relaxed=relaxed)
        encoded(encoding)
        with open_backend(solver) as backend:
            backend.add(encoding.cnf.clauses)
            model = backend.solve()
        if model is None:
            return None
        answer = encoding.decode(model)
        if encoding.complete(answer):
            break
    return _checked(board, answer)


def solutions(
    board: Board, solver: str = DEFAULT_SOLVER, encoding: Encoding | None = None
) -> Generator[Answer, None, None]:
    """Every solution, once; or those that a given exact encoding allows."""
    encoding = encoding or encode_board(board)
    variables = dict.fromkeys(variable for variable, _, _ in encoding.marks())
    seen = set()
    with open_backend(solver) as backend:
        backend.add(encoding.cnf.clauses)
        while (model := backend.solve()) is not None:
            chosen = tuple(-variable for variable in variables if variable in model)
            if chosen in seen:
                raise Undecided("the solver gave an answer that it was told to avoid")
            seen.add(chosen)
            yield _checked(board, encoding.decode(model))
            backend.add([chosen])


def _checked(board: Board, answer: Answer) -> Answer:
    if fault := next(board.faults(answer), None):
        raise Undecided(f"the solver's answer breaks the rules, at {fault}")
    return answer
