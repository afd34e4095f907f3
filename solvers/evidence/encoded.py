"""Rechecking a board whose rules the checker does not state, such as a plug-in's.

Its plain rules judge solutions, and its encoder writes the formula again. This calls no solver.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager

from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.formats import parse_pencil, to_pzprv3
from gadgetry.boards.registry import entry_named
from gadgetry.checker.faults import (
    MALFORMED,
    OTHER_CLAUSES,
    Rejected,
    Unjudged,
    demand,
    numbers,
    typed,
)
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.lrat import Clause
from gadgetry.checker.pencil.boards import note_solutions
from gadgetry.encoders.options import EncodingOptions
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.support.errors import InputError
from gadgetry.support.files import Text
from gadgetry.support.version import VERSION


class AnotherSolution:
    """If the board has a solution besides the known ones, the clauses have a model."""

    def __init__(self, board: Board, known: Iterable[Answer]) -> None:
        self._encoding = encode_board(board, EncodingOptions(infers=False, takes_cuts=True))
        self.clauses: list[Clause] = list(self._encoding.cnf.clauses)
        for answer in known:
            self._exclude(answer)
        self.variables = self._encoding.cnf.variables

    def _exclude(self, answer: Answer) -> None:
        """A cell's mark is the bitwise or of its true variables', so a bit is extra or missing."""
        marks: list[list[tuple[int, int]]] = [[] for _ in answer]
        for variable, cell, bits in self._encoding.marks():
            marks[cell].append((variable, bits))
        ways = []
        for mark, options in zip(answer, marks, strict=True):
            ways += [variable for variable, bits in options if bits & ~mark]
            for bit in (1 << place for place in range(mark.bit_length()) if mark >> place & 1):
                ways.append(missing := self._encoding.cnf.variable(("a bit is missing",)))
                self.clauses += [(-missing, -variable) for variable, bits in options if bits & bit]
        self.clauses.append(ways)

    def add_cuts(self, true: Container[int]) -> Sequence[Clause]:
        """Every solution keeps these, whichever variables are said to be true."""
        cuts = self._encoding.broken_cuts(true)
        self.clauses += cuts
        return cuts


def read_model(true: object, variables: int) -> frozenset[int]:
    """Read a list of the variables that are true."""
    model = frozenset(numbers(true, variables + 1))
    demand(0 not in model, "there is no variable 0")
    return model


def origin_of(puzzle: str) -> Fields:
    return {"puzzle": puzzle, "plug-in": entry_named(puzzle).plugin is not None}


def insist_on_plug_in(claim: Fields) -> None:
    """A built-in puzzle of the same name is no substitute."""
    try:
        entry = entry_named(typed(claim["puzzle"], str))
    except InputError:
        entry = None
    if typed(claim["plug-in"], bool) and not (entry and entry.plugin):
        raise Unjudged("its puzzle is a plug-in's, which you must name with --plugin")
    demand(entry, "its puzzle is unknown")


@contextmanager
def following_clauses(folder: Folder) -> Iterator[None]:
    """Evidence that follows an encoder's clauses need not fit those of another release."""
    try:
        yield
    except Unjudged:
        raise
    except (Rejected, *MALFORMED):
        if folder.version == VERSION:
            raise
        raise Unjudged(OTHER_CLAUSES) from None


def whose(puzzle: str) -> str:
    return "plug-in's" if entry_named(puzzle).plugin else "built-in"


def read_solutions(claim: Fields, folder: Folder) -> tuple[Board, list[Answer]]:
    """Read a claim's board, and its solutions, which the plain rules must accept."""

    def read(name: str, is_blank: bool) -> tuple[Board, Answer]:
        board, answer = parse_pencil(Text(name, text := folder.text(name, ".pzprv3")))
        written = to_pzprv3(board, None if is_blank else answer)
        demand(text == written, f"{name} is not written as Gadgetry writes it")
        return board, answer

    insist_on_plug_in(claim)
    board, known = read(claim["file"], is_blank=True)[0], []
    demand(board.puzzle == claim["puzzle"], "the board is of another puzzle")
    for name in typed(claim["solutions"], list):
        solved, answer = read(name, is_blank=False)
        demand(solved == board, "a solution is of another board")
        fault = next(board.faults(answer), None)
        demand(fault is None, f"a solution breaks a rule at {fault}")
        demand(answer not in known, "a solution is listed twice")
        known.append(answer)
    return board, known


def check_encoded_board(claim: Fields, folder: Folder, findings: Findings) -> None:
    board, known = read_solutions(claim, folder)
    trusted = [f"the {whose(board.puzzle)} plain rules of {board.puzzle} are the puzzle's"]
    if "proof" in claim:
        formula = AnotherSolution(board, known)
        cuts = folder.fields(claim["hints"], "cuts")["cuts"] if "hints" in claim else []
        with following_clauses(folder):
            for true in typed(cuts, list):
                formula.add_cuts(read_model(true, formula.variables))
            folder.confirm_refuted(formula.clauses, claim["proof"])
        trusted.append(
            f"the {whose(board.puzzle)} encoder of {board.puzzle} leaves out no solution"
        )
    note_solutions(claim, board.puzzle, findings)
    findings.assumptions += trusted
