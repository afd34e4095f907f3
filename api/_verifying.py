"""The round trip."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Literal, TypedDict, Unpack, overload

from gadgetry._reducing import Reduction, insist_on_correct, laid_out
from gadgetry._reporting import (
    REPORTS,
    Drawn,
    checked_set,
    citing,
    drawing_of,
    rechecking,
    report_format,
    report_text,
)
from gadgetry.boards.instance import Format
from gadgetry.boards.registry import ALL
from gadgetry.reductions.construction import StagedConstruction
from gadgetry.reductions.counting import checked_cap
from gadgetry.reductions.report import WHOLE_BOARD, Verification
from gadgetry.reductions.round_trip import RoundTrip
from gadgetry.reductions.sources.bench import with_mux
from gadgetry.reductions.sources.reading import kind_of, parse_source
from gadgetry.reductions.targets import chosen_construction, targets
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, solver_named
from gadgetry.solvers.backends.ledger import note_writer
from gadgetry.solvers.certification import Certify
from gadgetry.solvers.options import SolveOptions, engine_named
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.solver import PuzzleSolver
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath, Text, read_text
from gadgetry.support.writing import checked_ending, write_atomically


class _VerifyOptions(TypedDict, total=False):
    construction: str | None
    gadgets: StrPath | None
    force: bool
    layout: str | None
    output_pin: str | None
    mux: str | None
    count: bool
    cap: int | None
    engine: str
    theory: str | None
    solver: str | None
    certify: bool
    proofs: StrPath | None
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
    layout: str | None = None,
    output_pin: str | None = None,
    mux: str | None = None,
    count: bool = False,
    cap: int | None = None,
    engine: str = "auto",
    theory: str | None = None,
    solver: str | None = None,
    certify: bool = False,
    proofs: StrPath | None = None,
    timeout: float | None = None,
    output: StrPath | None = None,
    progress: Callable[[Verification], object] | None = None,
) -> Verification | list[Verification]:
    """Run the round trip. With ``to="all"``, return a result for each puzzle that fits.

    ``gadgets``, ``force``, ``layout``, ``output_pin`` and ``mux`` are as for ``reduce``.
    ``engine`` is for a game's whole board; "auto" checks an invariant, or unrolls within a limit
    on its work. ``theory`` is as for ``solve``. ``output`` saves
    the board, with its solution and tinted gadgets; as ``.html`` or ``.tex``, it is a whole report.
    With a ``timeout`` in seconds, for each puzzle, the work runs in a child process. ``progress``
    is given each interim result. ``certify`` and ``proofs`` are as for ``solve``. ``count`` also
    counts the solutions of the source and of the board, each up to ``cap`` (100); it leaves out
    the games.
    """
    solver_named(solver or DEFAULT_SOLVER)
    options = SolveOptions(solver, engine_named(engine), certify=certify or proofs is not None)
    options = options.in_theory(theory)
    cap = checked_cap(count, cap)
    targets(to, construction, gadgets, None, counting=count)
    text = with_mux(read_text(source), mux)
    everything, results = to.lower() == ALL, []
    with blaming(text.name):
        kind = kind_of(text)
        fitting = targets(to, construction, gadgets, kind, counting=count)
        pairs = fitting if everything else [(to, construction)]
        constructions = [
            laid_out(chosen_construction(puzzle, name, gadgets, kind), layout)
            for puzzle, name in pairs
        ]
        if output is not None and len(constructions) > 1:
            raise InputError("an output file needs a single puzzle")
        if output is not None:
            checked_ending(
                output, dict.fromkeys([*Format.of(constructions[0].puzzle).endings, *REPORTS])
            )
        if options.engine not in PuzzleSolver.of(constructions[0].puzzle).engines:
            raise InputError(f"only a game has an engine, and {constructions[0].puzzle} is none")
        for chosen in constructions:
            blank = Verification(text.name, chosen.puzzle, chosen.name, kind=kind, cap=cap)
            drawn = Drawn()
            is_trusted = gadgets is None or force
            work = partial(_verifying, blank, text, output_pin, chosen, is_trusted, options, output)
            subject = chosen.gadgets.name if chosen.gadgets else f"{chosen.puzzle}/{chosen.name}"
            certifying = Certify(certify, proofs, f"{text.name} to {subject}")
            result, reason = certifying.run(work, blank, timeout, partial(drawn.note, progress))
            is_by_formula = result.method == WHOLE_BOARD and result.engine in (None, "pdr")
            if (result.target == "unsolvable" and is_by_formula) or result.target_count:
                result = result.trusting_encoder(chosen.puzzle)
            if result.rests_on_own_search():
                search = f"the plug-in's list of the {kind}'s candidates"
                result = replace(result, assumptions=(*result.assumptions, search))
            results.append(result := replace(result, reason=reason, drawing=None))
            if output is not None and (form := report_format(output)):
                checked = checked_set(chosen.gadgets, solver, timeout) if chosen.gadgets else None
                built_by = (
                    {"construction": chosen.name} if gadgets is None else {"gadgets": gadgets}
                )
                flags = {
                    **built_by,
                    "force": force,
                    "layout": layout,
                    "output-pin": output_pin,
                    "mux": mux,
                }
                commands = rechecking(result, {**flags, "count": count, "cap": cap}, proofs)
                commands = commands._replace(theorem=citing(chosen, built_by, layout))
                write_atomically(output, report_text(form, result, text, drawn, checked, commands))
    return results if everything else results[0]


def _write_claims(trip: RoundTrip, text: Text, folder: ProofFolder, report: Verification) -> None:
    from gadgetry.reductions.evidence import add_round_trip

    add_round_trip(folder, trip, text, report)


def _verifying(
    blank: Verification,
    text: Text,
    output_pin: str | None,
    chosen: StagedConstruction,
    is_trusted: bool,
    options: SolveOptions,
    output: StrPath | None,
) -> Iterator[Verification]:
    trip = RoundTrip(parse_source(text, output_pin), chosen, options, blank)
    if not is_trusted:
        insist_on_correct(chosen, options)
    note_writer(partial(_write_claims, trip, text))
    saved: object = ...
    for report in trip.run():
        # Saved as soon as there is a verdict, since the whole board may never be solved.
        is_new = trip.solution is not saved and (report.method or report.failures)
        if output is None or not (trip.reduced and is_new):
            yield report
            continue
        shown = Reduction(trip.reduced, chosen.name, _tint=True).with_solution(
            saved := trip.solution
        )
        if form := report_format(output):
            yield replace(report, drawing=drawing_of(shown, trip.reduced.problem.source, form))
        else:
            shown.save(output)
        yield report
