"""Reducing sources to puzzles."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gadgetry._checking import check
from gadgetry._level import Level
from gadgetry._puzzle import Puzzle, PuzzleInput, load
from gadgetry.gadgets.games.game_set import GameSet, check_game_set
from gadgetry.gadgets.pencil.check import check_set
from gadgetry.puzzles.games.ncl import Ncl
from gadgetry.reductions.catalogue import AnySet, chosen_set, shipped_names
from gadgetry.reductions.games.reduction import GameReduction, describe_game_stage, game_stages
from gadgetry.reductions.layout.planar_grid import PlanarGrid, planar_grid_of
from gadgetry.reductions.pencil.construction import PencilReduction, reduction_stages
from gadgetry.reductions.report import LiftError
from gadgetry.reductions.round_trip import describe_stage
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.problem import FormulaProblem, Problem, problem_of
from gadgetry.reductions.sources.reading import kind_of, parse_source
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath, Text, read_text


def constructions() -> dict[str, list[str]]:
    """The names of each puzzle's shipped constructions.

    The first that fits a source is its default.
    """
    found: dict[str, list[str]] = {}
    for puzzle, name in shipped_names():
        found.setdefault(puzzle, []).append(name)
    return found


def insist_on_correct(own: AnySet, solver: str) -> None:
    """Refuse a set that is incorrect, or whose check cannot tell."""
    advice = "see 'gadgetry gadget check', or use --force"
    reports = check_game_set(own) if isinstance(own, GameSet) else check_set(own, solver, cap=0)
    try:
        for report in reports:
            if fault := report.counterexample:
                cause = f"the set fails its check: {fault.kind} in {fault.gadget}; {advice}"
                raise InputError(cause, source=own.name)
        reason = report.reason or "a gadget has no claim"
    except Undecided as error:
        reason = str(error)
    else:
        if report.correct:
            return
    raise InputError(f"the set's check gives unknown: {reason}; {advice}", source=own.name)


@dataclass(frozen=True, repr=False)
class Reduction:
    """A puzzle or level made from a source, with the maps between their solutions.

    A formula's or circuit's solution is a list of DIMACS literals, with a circuit's inputs numbered
    from 1. A graph's is the names of the edges to flip.
    """

    _made: PencilReduction | GameReduction
    _tint: bool = False

    @property
    def construction(self) -> str:
        made = self._made
        return (made.gadgets if isinstance(made, GameReduction) else made.tile_set).construction

    @property
    def puzzle(self) -> Puzzle | Level:
        return self._with(None)

    @property
    def _problem(self) -> Problem[Any]:
        made = self._made
        return made.problem if isinstance(made, GameReduction) else FormulaProblem(made.source)

    def _with(self, solution: Sequence[Any] | None) -> Puzzle | Level:
        made = self._made
        if isinstance(made, GameReduction):
            tints = made.board.tints() if self._tint else ()
            return Level(made.board.level, tuple(solution or ()), _tints=tints)
        answer = made.board.blank_answer() if solution is None else list(solution)
        return Puzzle(made.board, answer, made.tints() if self._tint else ())

    def lift(self, model: Iterable[int] | Iterable[str]) -> Puzzle | Level:
        """The filled-in puzzle, or the level with its moves, that stands for a solution."""
        given: list[Any] = list(model)
        witness: Any = (
            given if self._problem.kind == "graph" else frozenset(x for x in given if x > 0)
        )
        if objection := self._problem.objection(witness):
            raise InputError(f"this is not a model, but {objection}")
        try:
            return self._with(self._made.lift(witness))
        except LiftError as error:
            raise InputError(f"the solution cannot be lifted: {error}") from None

    def read_back(self, solution: PuzzleInput | Sequence[str]) -> list[int] | list[str]:
        """What a solution stands for.

        A level's may be given as a list of moves, or a file of them.
        """
        made, own = self._made, self.puzzle
        if isinstance(own, Level) and not isinstance(solution, Level | Puzzle | Text):
            checked = check(own, solution)
        elif isinstance(solution, Sequence) and not isinstance(solution, str):
            raise InputError("a pencil puzzle has no moves")
        else:
            checked = check(solution)
        solved = checked.puzzle
        if isinstance(made, GameReduction):
            is_own = isinstance(solved, Level) and solved._game == made.board.level
        else:
            is_own = isinstance(solved, Puzzle) and solved._board == made.board
        if not is_own:
            raise InputError("this is a solution of another board")
        if checked.faults:
            raise InputError(f"this is not a solution: {checked.faults[0]}")
        marks: Any = solved.moves if isinstance(solved, Level) else solved._answer
        witness = made.read_back(marks)
        fields = self._problem.fields(witness)
        return list(fields["flips" if "flips" in fields else "assignment"])

    def to_json(self) -> dict[str, object]:
        puzzle = self.puzzle
        return {"puzzle": puzzle.kind, "construction": self.construction, **puzzle.sizes}

    def __repr__(self) -> str:
        source = self._made.source if isinstance(self._made, PencilReduction) else None
        return f"<Reduction of {source or f'a {self._problem.kind}'} to {self.puzzle!r}>"

    def _repr_svg_(self) -> str:
        return replace(self, _tint=True).puzzle.svg()


def reduce(
    source: StrPath | Text,
    to: str,
    *,
    construction: str | None = None,
    gadgets: StrPath | None = None,
    force: bool = False,
    tint: bool = False,
    output_pin: str | None = None,
    progress: Callable[[str], object] | None = None,
) -> Reduction:
    """Turn a formula, circuit or constraint graph (a path, ``-`` or its text) into a puzzle.

    ``gadgets`` is a folder with a set of one's own, which must pass its check unless ``force`` is
    set. With ``tint``, pictures colour and label the gadgets. ``output_pin`` picks one of a
    circuit's outputs. ``progress`` is given the name of each stage as it ends.
    """
    text = read_text(source)
    with blaming(text.name):
        chosen = chosen_set(to, construction, gadgets, kind_of(text))
        parsed = parse_source(text, output_pin)
        if gadgets is not None and not force:
            insist_on_correct(chosen, DEFAULT_SOLVER)
        stages: Iterable[tuple[object, tuple[str, str]]]
        if isinstance(chosen, GameSet):
            stages = ((x, describe_game_stage(x)) for x in game_stages(problem_of(parsed), chosen))
        else:
            assert isinstance(parsed, Formula)
            stages = ((x, describe_stage(x)) for x in reduction_stages(parsed, chosen))
        for made, (name, _) in stages:  # noqa: B007
            if progress:
                progress(name)
    assert isinstance(made, PencilReduction | GameReduction)
    return Reduction(made, tint)


def planar_grid(graph: PuzzleInput | dict[str, tuple[str, str]]) -> PlanarGrid:
    """A planar grid of an NCL level, or of any planar graph given as each edge's tail and head."""
    if isinstance(graph, dict):
        return planar_grid_of(graph)
    level = load(graph)
    if not (isinstance(level, Level) and isinstance(level._game, Ncl)):
        raise InputError(f"a planar grid needs a graph, and this is {level.kind}")
    with blaming(level.name):
        return planar_grid_of({name: arc[:2] for name, arc in level._game.edges.items()})
