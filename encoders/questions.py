"""The formula that is exported for a puzzle or level, with the way back from its models."""

from collections.abc import Callable, Container
from functools import cache, partial
from typing import NamedTuple

from gadgetry.boards.games.level import Level
from gadgetry.boards.instance import Solution
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.encoders.cnf import Cnf
from gadgetry.encoders.encoder import Encoder, check_sweeps
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.games.sweeps import solved_in_sweeps
from gadgetry.encoders.options import EncodingOptions, at_most_one_named
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.encoders.smt import BOOLEAN, Script, script_of, theory_named
from gadgetry.support.errors import InputError


class Question(NamedTuple):
    """A formula and its decoder. In "bv" and "lia", only the ``script`` is the whole formula."""

    cnf: Cnf
    script: Callable[[], Script]
    solution: Callable[[Container[int]], Solution]


def pencil_question(puzzle: Puzzle, at_most_one: str | None) -> Question:
    encoding = encode_board(puzzle.board, EncodingOptions(at_most_one_named(at_most_one)))
    return Question(encoding.cnf, partial(script_of, encoding.cnf), encoding.decode)


def sweeps_question(level: Level, steps: int, theory: str) -> Question:
    sweeps = solved_in_sweeps(GameEncoder.of(level.kind).actions(level.game), steps, theory)
    return Question(sweeps.cnf, cache(sweeps.new_script), sweeps.moves)


def export(
    instance: Puzzle | Level,
    ending: str,
    bound: int | None,
    at_most_one: str | None,
    sweeps: int | None,
    theory: str | None,
) -> tuple[str | bytes, dict[str, int]]:
    """The content of a file with an exact encoding, and its sizes."""
    theory = theory_named(theory or BOOLEAN)
    if theory == BOOLEAN:
        return Encoder.of(instance.kind).export(instance, ending, bound, at_most_one, sweeps)
    check_sweeps(sweeps, bound)
    if not isinstance(instance, Level) or sweeps is None or at_most_one:
        raise InputError(f"only a level's sweeps are written in the theory {theory}")
    if ending != ".smt2":
        raise InputError(f"the theory {theory} can only be written as .smt2")
    script = sweeps_question(instance, sweeps, theory).script()
    return script.file(theory), script_sizes(script)


def script_sizes(script: Script) -> dict[str, int]:
    return {"variables": len(script.declarations), "assertions": len(script.assertions)}
