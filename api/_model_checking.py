"""Comparing a pencil puzzle's model, or its encoder, with its plain rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypedDict, Unpack, overload

from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.reading import PuzzleInput, fetch, load, name_of
from gadgetry.boards.registry import entries, pencil_named
from gadgetry.solvers.comparison.boards import DEFAULT_BOARDS
from gadgetry.solvers.comparison.model_check import ModelCheck, compare
from gadgetry.solvers.supervision import last_report
from gadgetry.support.errors import InputError


class _Options(TypedDict, total=False):
    boards: int
    seed: int
    sample: Sequence[PuzzleInput]
    timeout: float | None
    progress: Callable[[ModelCheck], object] | None


@overload
def check_model(puzzle: str, **options: Unpack[_Options]) -> ModelCheck: ...
@overload
def check_model(puzzle: None = None, **options: Unpack[_Options]) -> list[ModelCheck]: ...
def check_model(
    puzzle: str | None = None,
    *,
    boards: int = DEFAULT_BOARDS,
    seed: int = 0,
    sample: Sequence[PuzzleInput] = (),
    timeout: float | None = None,
    progress: Callable[[ModelCheck], object] | None = None,
) -> ModelCheck | list[ModelCheck]:
    """Compare a pencil puzzle's model and encoder with its plain rules, on seeded small boards.

    ``sample`` adds boards of your own. With no name, it gives a result for every pencil puzzle.
    With a ``timeout`` in seconds, for each puzzle, the work runs in a child process. ``progress``
    is given each interim result.
    """
    results = []
    for name, samples in plan([puzzle] if puzzle is not None else [], boards, sample).items():
        work = partial(compare, name, boards, seed, samples)
        result, reason = last_report(work, ModelCheck(name), timeout, progress)
        results.append(replace(result, reason=reason or result.reason))
    return results if puzzle is None else results[0]


def plan(
    names: Sequence[str], boards: int, sample: Sequence[PuzzleInput]
) -> dict[str, list[Puzzle]]:
    """The puzzles that the names stand for, each with its samples."""
    if boards < 0:
        raise InputError("the number of boards cannot be negative")
    chosen = [*map(pencil_named, names)] or [entry for entry in entries() if not entry.is_game]
    planned: dict[str, list[Puzzle]] = {entry.name: [] for entry in chosen}
    for fetched in map(fetch, [sample] if isinstance(sample, str) else sample):
        loaded = load(fetched)
        if not isinstance(loaded, Puzzle) or loaded.kind not in planned:
            cause = f"this sample is of {loaded.kind}, which is not being checked"
            raise InputError(cause, source=name_of(fetched))
        planned[loaded.kind].append(loaded)
    return planned
