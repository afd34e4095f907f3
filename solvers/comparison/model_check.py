"""Comparing a pencil puzzle's model and encoder with its plain rules, in full or briefly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from gadgetry.boards.pencil.board import Board
from gadgetry.boards.pencil.drafts import drafter_for
from gadgetry.boards.pencil.formats import PencilFormat
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.encoders.pencil.encoding import PencilEncoder
from gadgetry.solvers.backends.ledger import unrecorded
from gadgetry.solvers.comparison.boards import Boards
from gadgetry.solvers.comparison.comparison import Comparison
from gadgetry.solvers.comparison.difference import Differs
from gadgetry.solvers.comparison.model_rules import objecting_rule
from gadgetry.solvers.verdict import Undecided

_BRIEF_BOARDS = 21
_LARGEST_SAMPLE = 1000  # cells


@dataclass(frozen=True)
class ModelDifference:
    """``board`` has the answer filled in. ``kind`` is "too lax" or "too strict" for a model or
    encoder, or else "twice", "relaxed", "window", "file" or "link". ``rule`` is the plain rule
    that the answer breaks, or the model's rule that rejects it."""

    kind: str
    message: str
    board: Puzzle
    rule: str | None = None
    cells: tuple[tuple[int, int], ...] = ()

    def to_json(self) -> dict[str, object]:
        fields = {name: getattr(self, name) for name in ("kind", "message", "rule", "cells")}
        return {**fields, "board": self.board.pzprv3()}


@dataclass(frozen=True)
class ModelCheck:
    """``agree`` is None if too little could be tried, and ``reason`` then says what.
    ``unbroken`` lists the plain rules that no answer broke."""

    puzzle: str
    agree: bool | None = None
    compared: tuple[str, ...] = ()
    boards: int = 0
    solvable: int = 0
    answers: int = 0
    windows: int = 0
    unbroken: tuple[str, ...] = ()
    difference: ModelDifference | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, object]:
        return {**vars(self), "difference": self.difference and self.difference.to_json()}


def compare(
    puzzle: str, boards: int, seed: int, samples: Sequence[Puzzle], *, with_files: bool = True
) -> Iterator[ModelCheck]:
    """Yield the result as it grows. It says that the two agree only at the very end."""
    rng = Random(seed)
    comparison, drafter = Comparison(puzzle, rng, with_files=with_files), drafter_for(puzzle)

    def so_far() -> ModelCheck:
        tried = (comparison.boards, comparison.solvable, comparison.answers, comparison.windows)
        return ModelCheck(puzzle, None, tuple(comparison.subjects), *tried)

    try:
        for _ in Boards(drafter, comparison, rng).compare(boards) if drafter else ():
            yield so_far()
        for each in samples:
            comparison.compare(each.board, [each.answer])
            yield so_far()
    except Differs as error:
        yield replace(so_far(), agree=False, difference=_explained(error, comparison))
        return
    reason = None
    if not drafter and not samples:
        reason = "it has no ClueBoard to make boards with; give some with --sample"
    elif not comparison.solvable:
        reason = "no board had a solution; give one with --sample"
    elif comparison.unapplied:
        name = comparison.unapplied[0].name
        reason = f"the rule '{name}' applied to no board with a solution; give one with --sample"
    unbroken = (x for x in PencilFormat.of(puzzle).board.rules if x not in comparison.broken)
    yield replace(so_far(), agree=None if reason else True, unbroken=(*unbroken,), reason=reason)


def compare_briefly(puzzle: str, board: Board | None) -> None:
    """Raise Undecided at a difference on a few small boards, or on the board in hand."""
    difference = _on_small_boards(puzzle, PencilEncoder.of(puzzle))
    if board and not difference and (board.size <= _LARGEST_SAMPLE or not drafter_for(puzzle)):
        difference = _first_difference(puzzle, 0, [Puzzle(board, board.blank_answer())])
    if difference:
        raise Undecided(
            f"the {puzzle} plug-in differs from its own rules, so nothing may rest on it:"
            f" {difference.message}, on {difference.board.one_line()}; see 'gadgetry check-model'"
        )


@lru_cache(maxsize=16)
def _on_small_boards(puzzle: str, encoder: PencilEncoder) -> ModelDifference | None:
    """Kept by its encoder, since another plug-in may take over the puzzle's name."""
    return _first_difference(puzzle, _BRIEF_BOARDS, [])


def _first_difference(puzzle: str, boards: int, samples: list[Puzzle]) -> ModelDifference | None:
    with unrecorded():
        *_, result = compare(puzzle, boards, 0, samples, with_files=False)
    return result.difference


def _explained(error: Differs, comparison: Comparison) -> ModelDifference:
    board, answer, rule = error.board, error.answer, None
    message, cells = str(error), tuple(map(board.place, error.cells))
    if error.kind == "too lax":
        fault = next(board.faults(answer))
        rule, message, cells = (
            fault.rule,
            f"{message}: {fault}",
            (fault.cell,) if fault.cell else (),
        )
    elif error.kind == "too strict" and comparison.model and error.subject.startswith("the model"):
        rule = objecting_rule(comparison.model, board, answer)
        message += f": it breaks the rule '{rule}'" if rule else ""
    return ModelDifference(error.kind, message, Puzzle(board, answer), rule, cells)
