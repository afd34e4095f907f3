"""Reducing sources to puzzles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, cast

from gadgetry._checking import check
from gadgetry.boards.games.level import Level
from gadgetry.boards.games.ncl import Ncl
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.reading import Fetched, PuzzleInput, load
from gadgetry.gadgets.kind import check_gadgets
from gadgetry.reductions.construction import Built, StagedConstruction
from gadgetry.reductions.layout.planar_grid import PlanarGrid, planar_grid_of
from gadgetry.reductions.report import LiftError
from gadgetry.reductions.sources.bench import with_mux
from gadgetry.reductions.sources.reading import kind_of, parse_source
from gadgetry.reductions.targets import chosen_construction, offers
from gadgetry.solvers.options import DEFAULT_OPTIONS, SolveOptions
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError, blaming, quoted
from gadgetry.support.files import StrPath, Text, read_text


def constructions() -> dict[str, list[str]]:
    """The names of each puzzle's constructions, shipped or a plug-in's.

    The first that fits a source is its default.
    """
    found: dict[str, list[str]] = {}
    for puzzle, name, _ in offers():
        found.setdefault(puzzle, []).append(name)
    return found


def laid_out(construction: StagedConstruction, layout: str | None) -> StagedConstruction:
    if layout is None:
        return construction
    if layout != "crossbar":
        raise InputError(f"there is no layout {quoted(layout)}; try crossbar, or leave it out")
    from gadgetry.gadgets.tiles.tile_set import TileSet
    from gadgetry.theorems.pencil.layout import CrossbarConstruction

    if not isinstance(construction.gadgets, TileSet) or construction.source != "formula":
        name = f"{construction.puzzle} ({construction.name})"
        raise InputError(f"a crossbar needs a set of tiles for formulas, and {name} is none")
    return CrossbarConstruction(construction.gadgets)


def insist_on_correct(construction: StagedConstruction, options: SolveOptions) -> None:
    """Refuse a set that is incorrect, or whose check cannot tell."""
    own = construction.gadgets
    assert own is not None
    advice = "see 'gadgetry gadget check', or use --force"
    try:
        for report in check_gadgets(own, options, cap=0):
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
    from 1. A graph's is the names of the edges to flip, and a plug-in's problem has its own form.
    """

    _made: Built
    _construction: str
    _tint: bool = False

    @property
    def construction(self) -> str:
        return self._construction

    @property
    def puzzle(self) -> Puzzle | Level:
        return self.with_solution(None)

    def with_solution(self, solution: Sequence[Any] | None) -> Puzzle | Level:
        target, tints = self._made.target, self._made.tints() if self._tint else ()
        return target.with_solution(target.solution() if solution is None else solution, tints)

    def lift(self, model: Any) -> Puzzle | Level:
        """The filled-in puzzle, or the level with its moves, that stands for a solution."""
        witness = self._made.problem.taken(model)
        if objection := self._made.problem.objection(witness):
            raise InputError(f"this is not a model, but {objection}")
        try:
            return self.with_solution(self._made.lift(witness))
        except LiftError as error:
            raise InputError(f"the solution cannot be lifted: {error}") from None

    def read_back(self, solution: PuzzleInput | Sequence[str]) -> Any:
        """What a solution stands for. A level's may be a list of moves, or a file of them."""
        own = self._made.target
        holds_board = isinstance(solution, str | PathLike) and own.listed_moves() is None
        if holds_board or isinstance(solution, Fetched):
            checked = check(cast(PuzzleInput, solution))
        else:
            checked = check(own, solution)
        if checked.puzzle.bare() != own.bare():
            raise InputError("this is a solution of another board")
        if checked.faults:
            raise InputError(f"this is not a solution: {checked.faults[0]}")
        return self._made.problem.given(self._made.read_back(checked.puzzle.solution()))

    def to_json(self) -> dict[str, object]:
        puzzle = self.puzzle
        return {"puzzle": puzzle.kind, "construction": self.construction, **puzzle.sizes}

    def __repr__(self) -> str:
        return f"<Reduction of {self._made} to {self.puzzle!r}>"

    def _repr_svg_(self) -> str:
        return replace(self, _tint=True).puzzle.svg()


def reduce(
    source: StrPath | Text,
    to: str,
    *,
    construction: str | None = None,
    gadgets: StrPath | None = None,
    force: bool = False,
    layout: str | None = None,
    tint: bool = False,
    output_pin: str | None = None,
    mux: str | None = None,
    progress: Callable[[str], object] | None = None,
) -> Reduction:
    """Turn a formula, circuit or constraint graph (a path, ``-`` or its text) into a puzzle.

    ``gadgets`` is a folder with a set of one's own, which must pass its check unless ``force`` is
    set. The ``layout`` "crossbar" gives the board that ``prove`` is about.
    With ``tint``, pictures colour and label the gadgets. ``output_pin`` picks one of a
    circuit's outputs, and ``mux`` ("abc" or "locking") says what its MUX gates mean. ``progress``
    is given the name of each stage as it ends.
    """
    text = with_mux(read_text(source), mux)
    with blaming(text.name):
        chosen = laid_out(chosen_construction(to, construction, gadgets, kind_of(text)), layout)
        parsed = parse_source(text, output_pin)
        if gadgets is not None and not force:
            insist_on_correct(chosen, DEFAULT_OPTIONS)
        return Reduction(chosen.build(parsed, progress), chosen.name, tint)


def planar_grid(graph: PuzzleInput | dict[str, tuple[str, str]]) -> PlanarGrid:
    """A planar grid of an NCL level, or of any planar graph given as each edge's tail and head."""
    if isinstance(graph, dict):
        return planar_grid_of(graph)
    level = load(graph)
    if not isinstance(ncl := level.bare(), Ncl):
        raise InputError(f"a planar grid needs a graph, and this is {level.kind}")
    with blaming(level.title()):
        return planar_grid_of({name: arc[:2] for name, arc in ncl.edges.items()})
