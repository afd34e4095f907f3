"""Solving, checking and encoding puzzles."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from operator import ne

from gadgetry._puzzle import Puzzle, PuzzleInput, fetch, load, name_of
from gadgetry.encoders.encoding import encode_board
from gadgetry.puzzles.board import Board, Fault
from gadgetry.puzzles.canvas import HIGHLIGHT
from gadgetry.puzzles.errors import blaming
from gadgetry.puzzles.files import StrPath, Text, ending_of, write_atomically
from gadgetry.puzzles.grid import Grid, where
from gadgetry.puzzles.painting import Tint
from gadgetry.solvers.backend import Undecided, Verdict
from gadgetry.solvers.catalogue import DEFAULT_SOLVER, SOLVERS, SolverInfo, solver_named
from gadgetry.solvers.pencil import decide, solutions
from gadgetry.solvers.supervision import last_report

_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class SolveResult:
    """``reason`` says why something that was asked for is not known.

    ``count`` is exact or None; ``found`` is how many solutions were seen. Where a second solution
    was found, ``differences`` lists the cells (row, column, from 1) in which it differs.
    """

    input: str
    puzzle: str | None = None
    verdict: Verdict = "unknown"
    solved: Puzzle | None = None
    second: Puzzle | None = None
    differences: tuple[tuple[int, int], ...] = ()
    unique: bool | None = None
    count: int | None = None
    found: int = 0
    reason: str | None = None
    seconds: float = field(default=0, compare=False)

    @property
    def solution(self) -> str | None:
        """The solved puzzle as pzprv3 text."""
        return self.solved.pzprv3() if self.solved else None

    def to_json(self) -> dict[str, object]:
        plain = (
            "input",
            "puzzle",
            "verdict",
            "solution",
            "unique",
            "count",
            "found",
            "differences",
        )
        fields = {name: getattr(self, name) for name in (*plain, "reason", "seconds")}
        return fields | {"second_solution": self.second.pzprv3() if self.second else None}

    def _repr_svg_(self) -> str | None:
        return self.solved.svg() if self.solved else None


def solve(
    puzzle: PuzzleInput,
    *,
    unique: bool = False,
    count: bool = False,
    solver: str = DEFAULT_SOLVER,
    timeout: float | None = None,
    progress: Callable[[SolveResult], object] | None = None,
) -> SolveResult:
    """Decide a puzzle, ignoring anything that is filled in on it.

    ``unique`` also looks for a second solution, and ``count`` for all. With a ``timeout`` in
    seconds the work runs in a child process. ``progress`` is given each interim result.
    """
    started = time.perf_counter()
    solver_named(solver)
    fetched = fetch(puzzle)
    blank = SolveResult(name_of(fetched))
    work = partial(_solving, blank, fetched, solver, unique, count)
    with blaming(blank.input):
        result, reason = last_report(work, blank, timeout, progress)
    return replace(result, reason=reason, seconds=time.perf_counter() - started)


def _solving(
    result: SolveResult, fetched: Text | Puzzle, solver: str, unique: bool, count: bool
) -> Iterator[SolveResult]:
    board = load(fetched)._board
    yield (result := replace(result, puzzle=board.puzzle))
    answer = decide(board, solver)
    if answer is None:
        yield replace(result, verdict="unsolvable", count=0)
        return
    yield (result := replace(result, verdict="solvable", solved=Puzzle(board, answer), found=1))
    if unique or count:
        yield from _other_solutions(result, board, answer, solver, count)


def _other_solutions(
    result: SolveResult, board: Board, first: list[int], solver: str, count: bool
) -> Iterator[SolveResult]:
    found, reported, met_first = 1, 0.0, False
    for answer in solutions(board, solver):
        if answer == first:
            met_first = True
            continue
        found += 1
        if found == 2:
            cells = list(where(map(ne, first, answer)))
            tints = [Tint(board.position(cell), Grid(1, 1), HIGHLIGHT) for cell in cells]
            result = replace(
                result,
                solved=Puzzle(board, first, tints),
                second=Puzzle(board, answer, tints),
                differences=tuple(map(board.place, cells)),
                unique=False,
            )
        if found == 2 or time.monotonic() > reported + _REPORT_SECONDS:
            yield replace(result, found=found)
            reported = time.monotonic()
        if not count:
            return
    if not met_first:
        raise Undecided("the solver missed a solution that is known")
    yield replace(result, unique=found == 1, count=found, found=found)


@dataclass(frozen=True)
class CheckResult:
    input: str
    puzzle: Puzzle
    faults: tuple[Fault, ...]

    @property
    def valid(self) -> bool:
        return not self.faults

    def to_json(self) -> dict[str, object]:
        faults = [asdict(fault) for fault in self.faults]
        return {
            "input": self.input,
            "puzzle": self.puzzle.kind,
            "valid": self.valid,
            "faults": faults,
        }


def check(puzzle: PuzzleInput) -> CheckResult:
    """Judge a filled-in puzzle by the rules alone. No solver is used."""
    fetched = fetch(puzzle)
    loaded = load(fetched)
    return CheckResult(name_of(fetched), loaded, tuple(loaded._board.faults(loaded._answer)))


def encode(puzzle: PuzzleInput, output: StrPath) -> dict[str, int]:
    """Write a puzzle's exact encoding, and return its numbers of ``variables`` and ``clauses``.

    The output's ending is ``.cnf``, ``.smt2``, ``.aag`` or ``.aig``.
    """
    from gadgetry.encoders.export import WRITERS

    writer = WRITERS[ending_of(output, WRITERS)]
    fetched = fetch(puzzle)
    with blaming(name_of(fetched)):
        cnf = encode_board(load(fetched)._board).cnf
    write_atomically(output, writer(cnf))
    return {"variables": cnf.variables, "clauses": len(cnf.clauses)}


def list_solvers() -> list[SolverInfo]:
    """The back ends, installed or not."""
    return list(SOLVERS)
