"""Comparing a pencil puzzle's model, or its encoder, with its plain rules."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from string import printable
from typing import overload

from gadgetry.boards.pencil.board import Board
from gadgetry.boards.pencil.clue_board import ClueBoard
from gadgetry.boards.pencil.drafts import Draft, Drafter, clue_drafter
from gadgetry.boards.pencil.formats import PencilFormat
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.reading import PuzzleInput, fetch, load, name_of
from gadgetry.boards.registry import entries, pencil_named
from gadgetry.solvers.comparison.boards import DEFAULT_BOARDS, Boards
from gadgetry.solvers.comparison.comparison import Comparison
from gadgetry.solvers.comparison.difference import Differs
from gadgetry.solvers.comparison.model_rules import objecting_rule
from gadgetry.support.errors import InputError

_MANY_LETTERS = 20  # a kit that takes so many takes them for rooms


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
    agree: bool | None
    compared: tuple[str, ...]
    boards: int
    solvable: int
    answers: int
    windows: int
    unbroken: tuple[str, ...]
    difference: ModelDifference | None = None
    reason: str | None = None

    def to_json(self) -> dict[str, object]:
        return {**vars(self), "difference": self.difference and self.difference.to_json()}


@overload
def check_model(
    puzzle: str, *, boards: int = ..., seed: int = ..., sample: Sequence[PuzzleInput] = ...
) -> ModelCheck: ...
@overload
def check_model(
    puzzle: None = None, *, boards: int = ..., seed: int = ..., sample: Sequence[PuzzleInput] = ...
) -> list[ModelCheck]: ...
def check_model(
    puzzle: str | None = None,
    *,
    boards: int = DEFAULT_BOARDS,
    seed: int = 0,
    sample: Sequence[PuzzleInput] = (),
) -> ModelCheck | list[ModelCheck]:
    """Compare a pencil puzzle's model and encoder with its plain rules, on seeded small boards.

    ``sample`` adds boards of your own. With no name, it gives a result for every pencil puzzle.
    """
    planned = plan([puzzle] if puzzle is not None else [], boards, sample)
    results = [_check(name, boards, seed, samples) for name, samples in planned.items()]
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


def _check(puzzle: str, boards: int, seed: int, samples: Sequence[Puzzle]) -> ModelCheck:
    rng = Random(seed)
    comparison, drafter, difference = Comparison(puzzle, rng), _drafter(puzzle), None
    try:
        if drafter:
            Boards(drafter, comparison, rng).compare(boards)
        for each in samples:
            comparison.compare(each.board, [each.answer])
    except Differs as error:
        difference = _explained(error, comparison)
    tried = (comparison.boards, comparison.solvable, comparison.answers, comparison.windows)
    unbroken = [x for x in PencilFormat.of(puzzle).board.rules if x not in comparison.broken]
    result = ModelCheck(puzzle, True, tuple(comparison.subjects), *tried, tuple(unbroken))
    if difference:
        return replace(result, agree=False, difference=difference, unbroken=())
    if not drafter and not samples:
        reason = "it has no ClueBoard and no kit to make boards with; give some with --sample"
    elif not comparison.solvable:
        reason = "no board had a solution; give one with --sample"
    elif comparison.unapplied:
        name = comparison.unapplied[0].name
        reason = f"the rule '{name}' applied to no board with a solution; give one with --sample"
    else:
        return result
    return replace(result, agree=None, reason=reason)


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


def _drafter(puzzle: str) -> Drafter | None:
    board = PencilFormat.of(puzzle).board
    if issubclass(board, ClueBoard):
        return clue_drafter(board)
    return _kit_drafter(puzzle) if pencil_named(puzzle).plugin else Drafter.find(puzzle)


def _kit_drafter(puzzle: str) -> Drafter | None:
    """Boards as a gadget would draw them, with the tokens of the sets, or of single characters."""
    from gadgetry.gadgets.catalogue import shipped_set
    from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
    from gadgetry.gadgets.pencil.kit import TileKit
    from gadgetry.gadgets.sets import constructions_of

    if (part := TileKit.find(puzzle)) is None:
        return None
    kit = part.kit
    gadgets = (x for name in constructions_of(puzzle) for x in shipped_set(puzzle, name).gadgets)
    used = Counter(token for x in gadgets if isinstance(x, Gadget) for token in x.tokens)
    single = [x for x in printable if not x.isspace() and x != UNKNOWN and kit.is_token(x)]
    tokens = list(dict.fromkeys([*(token for token, _ in used.most_common()), *single]))
    letters = [token for token in tokens if token.isalpha()]
    has_rooms = len(letters) >= _MANY_LETTERS
    # What a cell shows when it has no clue: its room's letter, a dot, or the commonest token.
    ground = letters if has_rooms else ["."] if "." in tokens else tokens[:1]
    clues = [token for token in tokens if token not in ground or token in used]

    def build(draft: Draft) -> Board:
        grid, rooms = draft.grid, enumerate(draft.rooms)
        drawn = [draft.clues.get(cell, ground[room % len(ground)]) for cell, room in rooms]
        gadget = Gadget(
            grid.rows, grid.columns, name="a random board", puzzle=puzzle, tokens=tuple(drawn)
        )
        return kit.board(grid, kit.cells(gadget))

    return Drafter(lambda largest: clues, build, has_rooms) if tokens else None
