"""Solving puzzles and levels."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from operator import ne
from typing import NamedTuple, Self

from gadgetry._level import Level
from gadgetry._puzzle import Fetched, Puzzle, PuzzleInput, fetch, load, name_of
from gadgetry.encoders.options import at_most_one_by
from gadgetry.puzzles.grid import Grid, where
from gadgetry.puzzles.painting import Tint
from gadgetry.puzzles.pencil.board import Board
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, SOLVERS, SolverInfo, solver_named
from gadgetry.solvers.backends.ledger import note_check
from gadgetry.solvers.certification import Certifiable, Certify
from gadgetry.solvers.engines.outcome import DEFAULT_MEMORY, Limits
from gadgetry.solvers.pencil import decide, solutions
from gadgetry.solvers.verdict import Undecided, Verdict
from gadgetry.support.canvas import HIGHLIGHT
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath

_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class SolveResult(Certifiable):
    """``reason`` says why something that was asked for is not known.

    ``count`` is exact or None; ``found`` is how many solutions were seen. Where a second solution
    was found, ``differences`` lists the cells (row, column, from 1) in which it differs. For a
    game, ``engine`` is the one that answered, and ``method`` says what an "unsolvable" rests on.
    """

    input: str
    puzzle: str | None = None
    verdict: Verdict = "unknown"
    solved: Puzzle | Level | None = None
    second: Puzzle | None = None
    differences: tuple[tuple[int, int], ...] = ()
    unique: bool | None = None
    count: int | None = None
    found: int = 0
    engine: str | None = None
    shortest: bool | None = None
    method: str | None = None
    reason: str | None = None
    news: str = field(default="", compare=False, repr=False)
    seconds: float = field(default=0, compare=False)

    @property
    def solution(self) -> str | list[str] | None:
        """The solved puzzle as pzprv3 text, or a level's moves."""
        if isinstance(self.solved, Level):
            return list(self.solved.moves)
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
        fields = {
            name: getattr(self, name)
            for name in (*plain, "engine", "shortest", "method", "reason", "seconds")
        }
        fields |= self._certification(self.reason)
        return fields | {"second_solution": self.second.pzprv3() if self.second else None}

    def _gap(self) -> str | None:
        return "nothing was decided" if self.verdict == "unknown" else None

    def _retracted(self) -> Self:
        verdict: Verdict = "solvable" if self.solved else "unknown"
        unique = False if self.second else None
        return replace(self, verdict=verdict, unique=unique, count=None, shortest=None, method=None)

    def _repr_svg_(self) -> str | None:
        return self.solved.svg() if self.solved else None


def solve(
    puzzle: PuzzleInput,
    *,
    unique: bool = False,
    count: bool = False,
    shortest: bool = False,
    engine: str = "auto",
    bound: int | None = None,
    memory: int = DEFAULT_MEMORY,
    solver: str | None = None,
    at_most_one: str | None = None,
    certify: bool = False,
    proofs: StrPath | None = None,
    timeout: float | None = None,
    progress: Callable[[SolveResult], object] | None = None,
) -> SolveResult:
    """Decide a puzzle, ignoring anything that is filled in on it, or a level of a game.

    For a puzzle, ``unique`` also looks for a second solution, and ``count`` for all. For a level,
    ``shortest`` asks for the fewest moves, ``bound`` allows at most so many, and search may use
    ``memory`` MiB. With a ``timeout`` in seconds the work runs in a child process. ``progress`` is
    given each interim result. ``certify`` has each "no" confirmed by a separate checker, and
    ``proofs`` is a folder for the formulas and their proofs.
    """
    started = time.perf_counter()
    solver_named(solver or DEFAULT_SOLVER)
    wishes = _Wishes(
        unique,
        count,
        engine.lower(),
        Limits(shortest, bound, memory),
        solver,
        at_most_one,
        certify or proofs is not None,
    )
    fetched = fetch(puzzle)
    blank = SolveResult(name_of(fetched))
    work = partial(_deciding, blank, fetched, wishes)
    with blaming(blank.input), at_most_one_by(at_most_one):
        result, reason = Certify(certify, proofs, blank.input).run(work, blank, timeout, progress)
    is_by_invariant = result.engine == "pdr" and result.verdict == "unsolvable"
    if result.puzzle and (result.count is not None or is_by_invariant):
        result = result._trusting_encoder(result.puzzle)
    return replace(result, reason=reason, seconds=time.perf_counter() - started)


class _Wishes(NamedTuple):
    unique: bool
    count_all: bool
    engine: str
    limits: Limits
    solver: str | None
    at_most_one: str | None
    certify: bool


def _deciding(blank: SolveResult, fetched: Fetched, wishes: _Wishes) -> Iterator[SolveResult]:
    loaded = load(fetched)
    result = replace(blank, puzzle=loaded.kind)
    if isinstance(loaded, Level):
        if wishes.unique or wishes.count_all:
            raise InputError("only a pencil puzzle's solutions can be counted or unique")
        if wishes.at_most_one:
            raise InputError("only a pencil puzzle has a choice of at-most-one encodings")
        yield from _playing(result, loaded, wishes)
    else:
        if wishes.engine != "auto" or wishes.limits.by_length:
            raise InputError("only a game has an engine, a bound or a shortest solution")
        solver = wishes.solver or DEFAULT_SOLVER
        yield from _solving(result, loaded._board, solver, wishes.unique, wishes.count_all)


def _playing(result: SolveResult, level: Level, wishes: _Wishes) -> Iterator[SolveResult]:
    from gadgetry.solvers.engines.closed_set import confirm_shortest, is_plainly_shortest
    from gadgetry.solvers.games import check_options, play

    check_options(wishes.engine, wishes.limits, wishes.solver)
    yield result
    for outcome in play(level._game, wishes.engine, wishes.limits, wishes.solver):
        result = replace(result, engine=outcome.engine, news=outcome.progress)
        if outcome.moves is not None:
            solved = replace(level, moves=outcome.moves)
            result = replace(result, verdict="solvable", solved=solved)
            if outcome.shortest and wishes.certify and not wishes.limits.shortest:
                # Nobody asked for this claim, so it is made only if it is cheap to confirm.
                yield result
                result = replace(
                    result, shortest=is_plainly_shortest(level._game, outcome.moves) or None
                )
            elif outcome.shortest:
                note_check(partial(confirm_shortest, level._game, outcome.moves))
                result = replace(result, shortest=True)
        elif outcome.proof:
            result = replace(result, verdict="unsolvable", method=outcome.proof)
        yield result


def _solving(
    result: SolveResult, board: Board, solver: str, unique: bool, count: bool
) -> Iterator[SolveResult]:
    yield result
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
            yield replace(result, found=found, news=f"{found:,} solutions")
            reported = time.monotonic()
        if not count:
            return
    if not met_first:
        raise Undecided("the solver missed a solution that is known")
    yield replace(result, unique=found == 1, count=found, found=found)


def list_solvers() -> list[SolverInfo]:
    """The back ends, installed or not."""
    return list(SOLVERS)
