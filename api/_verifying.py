"""The round trip."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple, TypedDict, Unpack, overload

from gadgetry._outputs import endings_of
from gadgetry._reducing import Reduction, insist_on_correct
from gadgetry._reporting import PAGE, Drawn, drawing_of, is_page, report_page
from gadgetry.gadgets.games.game_set import GameSet
from gadgetry.reductions.catalogue import AnySet, chosen_set, targets
from gadgetry.reductions.games.round_trip import GameTrip
from gadgetry.reductions.report import WHOLE_BOARD, Verification
from gadgetry.reductions.round_trip import RoundTrip
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.problem import problem_of
from gadgetry.reductions.sources.reading import kind_of, parse_source
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, solver_named
from gadgetry.solvers.certification import Certify
from gadgetry.solvers.engines.outcome import Limits
from gadgetry.solvers.games import check_options
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath, Text, read_text
from gadgetry.support.writing import checked_ending, write_atomically


class _VerifyOptions(TypedDict, total=False):
    construction: str | None
    gadgets: StrPath | None
    force: bool
    output_pin: str | None
    engine: str
    solver: str | None
    certify: bool
    proofs: StrPath | None
    timeout: float | None
    output: StrPath | None
    progress: Callable[[Verification], object] | None


class _Wishes(NamedTuple):
    trusted: bool
    output_pin: str | None
    engine: str
    solver: str | None
    output: StrPath | None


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
    output_pin: str | None = None,
    engine: str = "auto",
    solver: str | None = None,
    certify: bool = False,
    proofs: StrPath | None = None,
    timeout: float | None = None,
    output: StrPath | None = None,
    progress: Callable[[Verification], object] | None = None,
) -> Verification | list[Verification]:
    """Run the round trip. With ``to="all"``, return a result for each puzzle that fits the source.

    ``gadgets``, ``force`` and ``output_pin`` are as for ``reduce``. ``engine`` is for a game's
    whole board; "auto" searches for a short while. ``output`` saves the board, with its solution
    and tinted gadgets; as ``.html``, it is a whole report. With a ``timeout`` in seconds, for each
    puzzle, the work runs in a child process. ``progress`` is given each interim result. ``certify``
    and ``proofs`` are as for ``solve``.
    """
    solver_named(solver or DEFAULT_SOLVER)
    wishes = _Wishes(gadgets is None or force, output_pin, engine.lower(), solver, output)
    check_options(wishes.engine, Limits(), None)
    targets(to, construction, gadgets, None)
    text = read_text(source)
    everything, results = to.lower() == "all", []
    with blaming(text.name):
        kind = kind_of(text)
        pairs = targets(to, construction, gadgets, kind) if everything else [(to, construction)]
        sets = [chosen_set(puzzle, name, gadgets, kind) for puzzle, name in pairs]
        if output is not None and len(sets) > 1:
            raise InputError("an output file needs a single puzzle")
        if output is not None:
            checked_ending(output, dict.fromkeys([*endings_of(sets[0].puzzle), PAGE]))
        if wishes.engine != "auto" and not isinstance(sets[0], GameSet):
            raise InputError(f"only a game has an engine, and {sets[0].puzzle} is none")
        for chosen in sets:
            blank = Verification(text.name, chosen.puzzle, chosen.construction, kind=kind)
            drawn = Drawn()
            work = partial(_verifying, blank, text, chosen, wishes)
            result, reason = Certify(certify, proofs, f"{text.name} to {chosen.name}").run(
                work, blank, timeout, partial(drawn.note, progress)
            )
            if (
                result.target == "unsolvable"
                and result.method == WHOLE_BOARD
                and result.engine in (None, "pdr")
            ):
                result = result._trusting_encoder(chosen.puzzle)
            results.append(replace(result, reason=reason, _drawing=None))
            if output is not None and is_page(output):
                write_atomically(
                    output, report_page(results[-1], text, chosen, drawn, solver, timeout)
                )
    return results if everything else results[0]


def _verifying(
    blank: Verification, text: Text, chosen: AnySet, wishes: _Wishes
) -> Iterator[Verification]:
    source, solver = parse_source(text, wishes.output_pin), wishes.solver or DEFAULT_SOLVER
    trip: GameTrip | RoundTrip
    if isinstance(chosen, GameSet):
        trip = GameTrip(problem_of(source), chosen, wishes.engine, wishes.solver, blank)
    else:
        assert isinstance(source, Formula)
        trip = RoundTrip(source, chosen, solver, blank)
    if not wishes.trusted:
        insist_on_correct(chosen, solver)
    saved: object = ...
    for report in trip.run():
        # Saved as soon as there is a verdict, since the whole board may never be solved.
        is_new = trip.solution is not saved and (report.method or report.failures)
        if wishes.output is None or not (trip.reduction and is_new):
            yield report
            continue
        shown = Reduction(trip.reduction, _tint=True)._with(saved := trip.solution)
        if is_page(wishes.output):
            yield replace(report, _drawing=drawing_of(shown))
        else:
            shown.save(wishes.output)
        yield report
