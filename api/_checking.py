"""Judging answers by the rules alone."""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TypeGuard

from gadgetry.boards.fault import Fault
from gadgetry.boards.games.game import Game, game_of
from gadgetry.boards.games.level import Level
from gadgetry.boards.json_solutions import is_json
from gadgetry.boards.pencil.given_solutions import GIVE_BOTH, is_printout, solved_in_json
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.reading import Fetched, PuzzleInput, fetch, load, name_of
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath, Text, read_text


@dataclass(frozen=True)
class CheckResult:
    """The rules' verdict. For a game, the fault is the first illegal move, or the unmet goal."""

    input: str
    puzzle: Puzzle | Level
    faults: tuple[Fault, ...]

    @property
    def valid(self) -> bool:
        return not self.faults

    def to_json(self) -> dict[str, object]:
        faults = [asdict(fault) for fault in self.faults]
        kind = self.puzzle.kind
        return {"input": self.input, "puzzle": kind, "valid": self.valid, "faults": faults}


def check(
    puzzle: PuzzleInput,
    moves: StrPath | Sequence[str] | None = None,
    *,
    invariant: StrPath | None = None,
) -> CheckResult:
    """Judge a filled-in puzzle, or a level with its moves: a list, a path or a file's text.

    ``moves`` may also be what a command printed as a solution, of a level or a pencil puzzle.
    If that holds several solutions, the result is that of the first invalid one. Or it is another
    solver's output for a file that ``encode`` wrote. ``invariant`` is
    instead a certificate that the level has no solution, as ``proofs`` saves it.
    """
    fetched = fetch(puzzle)
    name = name_of(fetched)
    if invariant is not None:
        if moves is not None:
            raise InputError("give either moves or an invariant, not both")
        return _with_invariant(load(fetched), name, read_text(invariant))
    with blaming(name):
        if moves is None:
            candidates = _filled_in(fetched)
        else:
            instance = load(fetched)
            if _is_file(moves):
                text = read_text(moves)
                if result := _with_solver_output(instance, name, text):
                    return result
                if not os.path.isfile(moves):  # a pipe cannot be read twice
                    moves = text.content + "\n"
            candidates = instance.with_each_solution(moves)
    results = [CheckResult(name, each, tuple(each.faults())) for each in candidates]
    return next((result for result in results if not result.valid), results[0])


def _is_file(given: StrPath | Sequence[str]) -> TypeGuard[StrPath]:
    """Whether this is a file or its text, and no link or list of moves."""
    if isinstance(given, str):
        return given == "-" or "\n" in given or os.path.exists(given)
    return isinstance(given, os.PathLike)


def _with_solver_output(instance: Puzzle | Level, name: str, text: Text) -> CheckResult | None:
    """Judge the model in a solver's output. The result is None if the text is no such output."""
    from gadgetry.encoders.solver_output import solver_output

    with blaming(text.name):
        if (output := solver_output(text.content)) is None:
            return None
    from gadgetry.encoders.decoding import decoded

    first = None
    for solution in decoded(instance, output):
        solved = instance.with_solution(solution)
        if (result := CheckResult(name, solved, tuple(solved.faults()))).valid:
            return result
        first = first or result
    if first is None:
        raise InputError(f"this fits no formula of {name}", source=text.name)
    return first


def _with_invariant(level: Puzzle | Level, name: str, certificate: Text) -> CheckResult:
    from gadgetry.checker.moves import MoveLister
    from gadgetry.solvers.invariants.engine import objection_to

    if not isinstance(game := level.bare(), Game):
        raise InputError("only a game's level has an invariant", source=name)
    if MoveLister.find(game.puzzle) is None:
        raise InputError(f"there is no checker for invariants of {game.puzzle}", source=name)
    with blaming(certificate.name):
        objection = objection_to(game, certificate.content)
    return CheckResult(name, level, (Fault("invariant", None, objection),) if objection else ())


def _filled_in(fetched: Fetched) -> Sequence[Puzzle | Level]:
    if not isinstance(fetched, Text):
        return [fetched]
    if is_json(fetched):
        return [Puzzle(*solved) for solved in solved_in_json(fetched)]
    if is_printout(fetched) and not game_of(fetched):
        raise InputError(f"a printed solution does not hold its puzzle; {GIVE_BOTH}")
    return load(fetched).with_each_solution(None)
