"""Judging answers by the rules alone."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike

from gadgetry._level import Level
from gadgetry._puzzle import Puzzle, PuzzleInput, fetch, load, name_of
from gadgetry.puzzles.board import Fault
from gadgetry.puzzles.errors import InputError
from gadgetry.puzzles.files import StrPath, Text, read_text


@dataclass(frozen=True)
class CheckResult:
    """For a game, ``faults`` has the first illegal move, or else what is left unsolved."""

    input: str
    puzzle: Puzzle | Level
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


def check(puzzle: PuzzleInput, moves: StrPath | Sequence[str] | None = None) -> CheckResult:
    """Judge a filled-in puzzle, or a level with its moves: a list, a path or a file's text."""
    fetched = fetch(puzzle)
    name, loaded = name_of(fetched), load(fetched)
    if isinstance(loaded, Puzzle):
        if moves is not None:
            raise InputError("a pencil puzzle has no moves", source=name)
        return CheckResult(name, loaded, tuple(loaded._board.faults(loaded._answer)))
    if moves is None and isinstance(fetched, Text):
        raise InputError("a level needs a list of moves to check", source=name)
    if moves is not None:
        text = (
            read_text(moves)
            if isinstance(moves, str | PathLike)
            else Text("<moves>", "\n".join(moves))
        )
        loaded = replace(loaded, moves=tuple(loaded._game.parse_moves(text)))
    fault = loaded._game.replay(loaded.moves)[1]
    return CheckResult(name, loaded, (fault,) if fault else ())
