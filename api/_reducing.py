"""Reducing formulas to puzzles, and the round trip."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypedDict, Unpack, overload

from gadgetry._puzzle import WRITERS, Puzzle, PuzzleInput, load
from gadgetry.puzzles.errors import InputError, blaming, quoted
from gadgetry.puzzles.files import StrPath, Text, ending_of, read_text
from gadgetry.puzzles.registry import GENRES, genre_named
from gadgetry.reductions.checking.verdicts import check_set
from gadgetry.reductions.pencil import PencilReduction, reduction_stages
from gadgetry.reductions.report import Verification
from gadgetry.reductions.round_trip import RoundTrip, describe_stage
from gadgetry.reductions.sources.formula import parse_dimacs
from gadgetry.reductions.tiles.tile_set import TileSet, constructions_of, load_tile_set, shipped_set
from gadgetry.solvers.backend import Undecided
from gadgetry.solvers.catalogue import DEFAULT_SOLVER, solver_named
from gadgetry.solvers.supervision import last_report


def constructions() -> dict[str, list[str]]:
    """The names of each puzzle's shipped constructions, the default first."""
    return {genre.name: constructions_of(genre.name) for genre in GENRES}


def targets(
    to: str, construction: str | None, gadgets: StrPath | None
) -> list[tuple[str, str | None]]:
    """The puzzles and constructions that a choice stands for. Either may be "all"."""
    everything = to.lower() == "all"
    puzzles = [genre.name for genre in GENRES] if everything else [genre_named(to).name]
    if gadgets is not None:
        if construction is not None:
            raise InputError("give either a construction or a folder of gadgets, not both")
        own = load_tile_set(gadgets).puzzle
        if own not in puzzles:
            raise InputError(f"this set is for {own}, not {to}", source=str(gadgets))
        return [(own, None)]
    if construction is None:
        return [(puzzle, None) for puzzle in puzzles]
    shipped = [(puzzle, name) for puzzle in puzzles for name in constructions_of(puzzle)]
    chosen = [pair for pair in shipped if construction.lower() in ("all", pair[1])]
    if not chosen:
        known = ", ".join(dict.fromkeys(name for _, name in shipped))
        raise InputError(f"there is no construction {quoted(construction)} for {to}; try {known}")
    return [*chosen]


def _tile_set(to: str, construction: str | None, gadgets: StrPath | None) -> TileSet:
    chosen = targets(to, construction, gadgets)
    if len(chosen) > 1:
        raise InputError("name one puzzle and one construction, not all")
    return shipped_set(*chosen[0]) if gadgets is None else load_tile_set(gadgets)


def _insist_on_correct(tile_set: TileSet, solver: str) -> None:
    for report in check_set(tile_set, solver, cap=0):
        if fault := report.counterexample:
            cause = f"{fault.kind} in {fault.gadget}; see 'gadgetry gadget check', or use --force"
            raise InputError(f"the set fails its check: {cause}", source=tile_set.name)


@dataclass(frozen=True, repr=False)
class Reduction:
    """A puzzle made from a formula, with the maps between their solutions."""

    _made: PencilReduction
    _tint: bool = False

    @property
    def construction(self) -> str:
        return self._made.tile_set.construction

    @property
    def puzzle(self) -> Puzzle:
        return self._filled(self._made.board.blank_answer())

    def _filled(self, answer: list[int]) -> Puzzle:
        return Puzzle(self._made.board, answer, self._made.tints() if self._tint else ())

    def lift(self, model: Iterable[int]) -> Puzzle:
        """The solution that stands for a model, given as DIMACS literals."""
        assignment = frozenset(literal for literal in model if literal > 0)
        if (clause := self._made.source.falsified(assignment)) is not None:
            raise InputError(f"this is not a model: the clause {list(clause)} is false")
        return self._filled(self._made.lift(assignment))

    def read_back(self, solution: PuzzleInput) -> list[int]:
        """The assignment that a solution stands for, with a literal for each variable."""
        filled = load(solution)
        if not isinstance(filled, Puzzle) or filled._board != self._made.board:
            raise InputError("this is a solution of another board")
        if fault := next(filled._board.faults(filled._answer), None):
            raise InputError(f"this is not a solution: {fault}")
        return self._made.source.literals(self._made.read_back(filled._answer))

    def to_json(self) -> dict[str, object]:
        board = self._made.board
        sizes = {"rows": board.rows, "columns": board.columns}
        return {"puzzle": board.puzzle, "construction": self.construction, **sizes}

    def __repr__(self) -> str:
        return f"<Reduction of {self._made.source} to {self.puzzle!r}>"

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
    progress: Callable[[str], object] | None = None,
) -> Reduction:
    """Turn a DIMACS formula (a path, ``-`` or its text) into a puzzle.

    ``gadgets`` is a folder with a tile set of one's own, which must pass its check unless ``force``
    is set. With ``tint``, pictures colour and label the gadgets. ``progress`` is given the name of
    each stage as it ends.
    """
    tile_set = _tile_set(to, construction, gadgets)
    text = read_text(source)
    formula = parse_dimacs(text)
    if gadgets is not None and not force:
        try:
            _insist_on_correct(tile_set, DEFAULT_SOLVER)
        except Undecided as error:
            raise InputError(f"the set cannot be checked: {error}", source=tile_set.name) from None
    with blaming(text.name):
        for made in reduction_stages(formula, tile_set):
            if progress:
                progress(describe_stage(made)[0])
    assert isinstance(made, PencilReduction)
    return Reduction(made, tint)


class _VerifyOptions(TypedDict, total=False):
    construction: str | None
    gadgets: StrPath | None
    force: bool
    solver: str
    timeout: float | None
    output: StrPath | None
    progress: Callable[[Verification], object] | None


@overload
def verify(  # type: ignore[overload-overlap]
    source: StrPath | Text, to: Literal["all"] = "all", **options: Unpack[_VerifyOptions]
) -> list[Verification]: ...
@overload
def verify(source: StrPath | Text, to: str, **options: Unpack[_VerifyOptions]) -> Verification: ...
def verify(
    source: StrPath | Text,
    to: str = "all",
    *,
    construction: str | None = None,
    gadgets: StrPath | None = None,
    force: bool = False,
    solver: str = DEFAULT_SOLVER,
    timeout: float | None = None,
    output: StrPath | None = None,
    progress: Callable[[Verification], object] | None = None,
) -> Verification | list[Verification]:
    """Run the round trip for a DIMACS formula. With ``to="all"``, return one result per puzzle.

    ``gadgets`` and ``force`` are as for ``reduce``. ``output`` saves the board, with its solution
    and tinted gadgets. With a ``timeout`` in seconds, for each puzzle, the work runs in a child
    process. ``progress`` is given each interim result.
    """
    solver_named(solver)
    if output is not None:
        ending_of(output, WRITERS)
    chosen = targets(to, construction, gadgets) if to.lower() == "all" else [(to, construction)]
    if output is not None and len(chosen) > 1:
        raise InputError("an output file needs a single puzzle")
    tile_sets = [_tile_set(puzzle, name, gadgets) for puzzle, name in chosen]
    text = read_text(source)
    results = []
    for tile_set in tile_sets:
        blank = Verification(text.name, tile_set.puzzle, tile_set.construction)
        work = partial(_verifying, blank, text, tile_set, gadgets is None or force, solver, output)
        with blaming(text.name):
            result, reason = last_report(work, blank, timeout, progress)
        results.append(replace(result, reason=reason))
    return results if to.lower() == "all" else results[0]


def _verifying(
    blank: Verification,
    text: Text,
    tile_set: TileSet,
    trusted: bool,
    solver: str,
    output: StrPath | None,
) -> Iterator[Verification]:
    trip = RoundTrip(parse_dimacs(text), tile_set, solver, blank)
    if not trusted:
        _insist_on_correct(tile_set, solver)
    yield from trip.run()
    if output is not None and trip.reduction:
        answer = trip.solution or trip.reduction.board.blank_answer()
        Reduction(trip.reduction, _tint=True)._filled(answer).save(output)
