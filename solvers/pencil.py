"""Solving pencil puzzles. No answer leaves here without passing the rule checker."""

from collections.abc import Callable, Generator
from contextlib import closing, suppress

from gadgetry.encoders.encoding import Encoding, encode_board
from gadgetry.puzzles.board import Answer, Board
from gadgetry.solvers.backend import Undecided, WrongAnswer
from gadgetry.solvers.catalogue import DEFAULT_SOLVER, open_backend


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
    board: Board, solver: str = DEFAULT_SOLVER, encoding: Encoding | None = None
) -> Generator[Answer, None, None]:
    """Every solution, once. Given an encoding, one solution for each of its models."""
    encoding = encoding or encode_board(board)
    variables: frozenset[int] = frozenset()
    seen: set[frozenset[int]] = set()
    with open_backend(solver) as backend:
        backend.add(encoding.cnf.clauses)
        while (model := backend.solve()) is not None:
            answer = encoding.decode(model)
            if not encoding.complete(answer):
                raise _Incomplete("a part that was left out of the encoding cannot be filled in")
            if variables & model in seen:
                raise WrongAnswer("the solver gave an answer that it was told to avoid")
            yield _checked(board, answer)
            # Most callers want one solution, so the variables are listed only now, and once.
            variables = variables or frozenset(variable for variable, _, _ in encoding.marks())
            seen.add(chosen := variables & model)
            backend.add([[-variable for variable in sorted(chosen)]])


def _checked(board: Board, answer: Answer) -> Answer:
    if fault := next(board.faults(answer), None):
        raise WrongAnswer(f"the solver's answer breaks the rules, at {fault}")
    return answer
