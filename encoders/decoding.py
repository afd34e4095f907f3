"""From a solver's output for an exported formula back to a solution, which is yet to be judged.

The output does not say with which options the formula was written. So it is read in each way that
fits its number of variables. No wrong solution can come of that, since the rules judge each.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from gadgetry.boards.games.game import Game, IllegalMove
from gadgetry.boards.games.level import Level
from gadgetry.boards.instance import Solution
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.encoders.games.encoder import GameEncoder, system_of
from gadgetry.encoders.games.sweeps import Sweeps
from gadgetry.encoders.games.unrolling import Unrolling, narrate
from gadgetry.encoders.options import AT_MOST_ONE
from gadgetry.encoders.questions import pencil_question
from gadgetry.encoders.smt import BOOLEAN
from gadgetry.encoders.solver_output import Assignment, Witness
from gadgetry.support.errors import InputError


def decoded(instance: Puzzle | Level, output: Assignment | Witness) -> Iterator[Solution]:
    """Yield the solutions that the output may stand for, the likeliest first."""
    if isinstance(output, Witness):
        if isinstance(instance, Level):
            with suppress(InputError):  # then no such circuit was exported
                yield from _played(instance.game, output.lines)
        if len(output.lines) != 1:
            return
        (bits,) = output.lines
        output = Assignment(frozenset(n for n, x in enumerate(bits, 1) if x == "1"), len(bits))
    if isinstance(instance, Level):
        yield from _unrolled(instance.game, output)
    else:
        yield from _filled_in(instance, output)


def _filled_in(puzzle: Puzzle, model: Assignment) -> Iterator[Solution]:
    """Decode a model in each encoding that fits. A solver may leave out the last variables."""
    larger = []
    for name in AT_MOST_ONE:
        with suppress(InputError):
            question = pencil_question(puzzle, name)
            if question.cnf.variables == model.largest:
                yield question.solution(model.true)
            elif question.cnf.variables > model.largest:
                larger.append(question.solution(model.true))
    yield from larger


def _unrolled(game: Game[Any], model: Assignment) -> Iterator[Solution]:
    """Decode a model of an unrolling. A longer one only adds variables, so any length will do."""
    inexact = []
    with suppress(InputError):
        actions = GameEncoder.of(game.puzzle).actions(game)
        for theory in (BOOLEAN, "bv"):  # integers are numbered as bit-vectors are
            sweeps, before = Sweeps(actions, theory), -1
            while before < sweeps.cnf.variables < model.largest - 1:
                before = sweeps.cnf.variables
                sweeps.add_step()
                sweeps.cnf.clauses.clear()
            if sweeps.goal() == model.largest:
                yield sweeps.moves(model.true)
            else:
                inexact.append(sweeps.moves(model.true))
    with suppress(InputError):
        unrolling = Unrolling(system := system_of(game))
        while unrolling.circuit.variables < model.largest:
            unrolling.add_step()
        yield _until_solved(game, narrate(system, unrolling.choices(model.true, unrolling.steps)))
    yield from inexact


def _played(game: Game[Any], lines: Sequence[str]) -> Iterator[Solution]:
    """The moves in a witness for the sequential circuit, if these lines can be one."""
    system = system_of(game)
    frames = lines[1:] if system.latches else lines
    if frames and all(len(frame) == len(system.moves) for frame in frames):
        picks = (
            [x for x, bit in zip(system.moves, frame, strict=True) if bit == "1"]
            for frame in frames
        )
        choices = [next(iter(picked), None) for picked in picks if len(picked) < 2]
        yield _until_solved(game, narrate(system, choices))


def _until_solved(game: Game[Any], moves: Iterable[str]) -> list[str]:
    """Leave out the moves after the goal, which a formula does not constrain."""
    state, played = game.start, []
    with suppress(IllegalMove):
        for move in moves:
            if game.unsolved(state) is None:
                break
            played.append(move)
            state = game.play(state, move)
    return played
