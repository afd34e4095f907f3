"""Rechecking a board whose rules the checker does not state, such as a plug-in's.

Its plain rules judge solutions, and its encoder writes the formula again. This calls no solver.
"""

from collections.abc import Container, Iterable, Sequence

from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.formats import parse_pencil
from gadgetry.boards.registry import entry_named
from gadgetry.checker.faults import Rejected, demand, numbers, typed
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.lrat import Clause, check_refutation
from gadgetry.checker.pencil.boards import note_solutions
from gadgetry.encoders.options import EncodingOptions
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.support.errors import InputError
from gadgetry.support.files import Text


class AnotherSolution:
    """If the board has a solution besides the known ones, the clauses have a model."""

    def __init__(self, board: Board, known: Iterable[Answer]) -> None:
        self._encoding = encode_board(board, EncodingOptions(infers=False, takes_cuts=True))
        self.clauses: list[Clause] = list(self._encoding.cnf.clauses)
        for answer in known:
            self._exclude(answer)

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


def origin_of(puzzle: str) -> Fields:
    return {"puzzle": puzzle, "plug-in": entry_named(puzzle).plugin is not None}


def insist_on_plug_in(claim: Fields) -> None:
    """A built-in puzzle of the same name is no substitute."""
    try:
        entry = entry_named(typed(claim["puzzle"], str))
    except InputError:
        entry = None
    if entry is None or (claim["plug-in"] and not entry.plugin):
        raise Rejected("its puzzle is a plug-in's, which you must name with --plugin")


def whose(puzzle: str) -> str:
    return "plug-in's" if entry_named(puzzle).plugin else "built-in"


def check_encoded_board(claim: Fields, folder: Folder, findings: Findings) -> None:
    def read(name: str) -> tuple[Board, Answer]:
        return parse_pencil(Text(name, folder.text(name)))

    insist_on_plug_in(claim)
    board, known = read(claim["file"])[0], []
    for name in typed(claim["solutions"], list):
        solved, answer = read(name)
        demand(solved == board, "a solution is of another board")
        fault = next(board.faults(answer), None)
        demand(fault is None, f"a solution breaks a rule at {fault}")
        demand(answer not in known, "a solution is listed twice")
        known.append(answer)
    trusted = [f"the {whose(board.puzzle)} plain rules of {board.puzzle} are the puzzle's"]
    if "proof" in claim:
        formula = AnotherSolution(board, known)
        for true in folder.fields(claim["hints"])["cuts"] if "hints" in claim else ():
            formula.add_cuts(set(numbers(true)))
        check_refutation(formula.clauses, folder.text(claim["proof"]))
        trusted.append(
            f"the {whose(board.puzzle)} encoder of {board.puzzle} leaves out no solution"
        )
    note_solutions(claim, board.puzzle, findings)
    findings.assumptions += trusted
