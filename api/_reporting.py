"""Gathering what the report of a round trip shows."""

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gadgetry.boards.games.level import Level
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.registry import loaded_plugins
from gadgetry.gadgets.kind import check_gadgets
from gadgetry.gadgets.report import GadgetReport
from gadgetry.gadgets.sets import GadgetSet
from gadgetry.reductions.auditing import ending_of
from gadgetry.reductions.construction import StagedConstruction
from gadgetry.reductions.referee_page import CheckedSet, Citation, Rechecking, referee_page
from gadgetry.reductions.report import Drawing, Verification
from gadgetry.reductions.sources.formula import Formula
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.supervision import last_report
from gadgetry.support.canvas import Picture
from gadgetry.support.document import Document
from gadgetry.support.document_html import to_html
from gadgetry.support.document_latex import to_latex
from gadgetry.support.errors import InputError, shortened
from gadgetry.support.files import StrPath, Text
from gadgetry.support.local_paths import file_name
from gadgetry.support.svg import to_svg
from gadgetry.support.tikz import fitting_tikz

_MOST_CLAUSES_STATED = 30
_LONGEST_MEANING = 60
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_OR = " \N{LOGICAL OR} "


class ReportFormat(NamedTuple):
    draw: Callable[[Picture], str | None]
    write: Callable[[Document], str]


REPORTS = {".html": ReportFormat(to_svg, to_html), ".tex": ReportFormat(fitting_tikz, to_latex)}


def report_format(output: StrPath | None) -> ReportFormat | None:
    return None if output is None else REPORTS.get(Path(output).suffix.lower())


def drawing_of(shown: Puzzle | Level, source: object, form: ReportFormat) -> Drawing:
    """A level is drawn at its start, where its gadgets can be told."""
    moves, board = shown.listed_moves(), None
    start = shown.with_solution((), shown.tints) if moves else shown
    with suppress(InputError):  # it is too large
        board = form.draw(start.picture())
    is_solved = moves is None and next(shown.faults(), None) is None
    return Drawing(board, _legend(shown.tints), moves or (), is_solved, _statement(source))


def _legend(tints: Sequence[Tint]) -> list[tuple[str, str]]:
    """A plug-in's tints may only have labels."""
    meanings: dict[str, dict[str, None]] = {}
    for tint in tints:
        meanings.setdefault(tint.colour, {})[tint.meaning or tint.label] = None
    return [
        (colour, shortened(", ".join(filter(None, words)), _LONGEST_MEANING) or "no label")
        for colour, words in meanings.items()
    ]


def _statement(source: object) -> str | None:
    """A short formula, as a paper would write it."""
    if not isinstance(source, Formula) or not 0 < len(source.clauses) <= _MOST_CLAUSES_STATED:
        return None
    if not all(0 < len(clause) <= 6 for clause in source.clauses):
        return None
    clauses = (_OR.join(f"x{x}" if x > 0 else f"¬x{-x}" for x in c) for c in source.clauses)
    return " ∧ ".join(f"({clause})" for clause in clauses).translate(_SUBSCRIPTS)


@dataclass
class Drawn:
    """The last drawing that came from the work, which may be in another process."""

    drawing: Drawing = field(default_factory=Drawing)

    def note(self, progress: Callable[[Verification], object] | None, trip: Verification) -> None:
        if trip.drawing:
            self.drawing = trip.drawing
        elif progress:
            progress(trip)


_Options = Mapping[str, StrPath | int | bool | None]


def _flags(options: _Options) -> list[str]:
    words = []
    for name, value in options.items():
        if value is True:
            words.append(f"--{name}")
        elif name == "gadgets" and isinstance(value, str | os.PathLike):
            words += ["--gadgets", _typed_set(value)]
        elif value is not None and value is not False:
            words += [f"--{name}", str(value)]
    return words


def _command(*words: str) -> str:
    files = (plugin.name for plugin in loaded_plugins() if plugin.file)
    plugins = [word for file in files for word in ("--plugin", _typed(file))]
    return shlex.join(["gadgetry", *words, *plugins])


def rechecking(trip: Verification, options: _Options, proofs: StrPath | None) -> Rechecking:
    """``options`` are those that decide what is built and claimed, by their names in a command."""
    if proofs is not None and trip.certified:
        return Rechecking(None, _command("recheck", _typed(proofs)))
    has_file = trip.input not in ("<stdin>", "<text>")
    source = _typed(trip.input) if has_file else f"source{ending_of(trip.kind)}"
    make = _command("verify", source, "--to", trip.puzzle, *_flags(options), "--proofs", "proof")
    return Rechecking(make, _command("recheck", "proof"))


def citing(chosen: StagedConstruction, built_by: _Options, layout: str | None) -> Citation | None:
    """Give the theorem for the construction's gadgets, if they are within its reach."""
    from gadgetry.theorems.errors import Beyond
    from gadgetry.theorems.project import theorem_name
    from gadgetry.theorems.schemes import insist_on_reach

    if chosen.gadgets is None:
        return None
    try:
        insist_on_reach(chosen.gadgets)
    except Beyond:
        return None
    command = _command("prove", chosen.puzzle, *_flags(built_by), "-o", "theorem")
    return Citation(theorem_name(chosen.puzzle), command, is_of_this_layout=layout is not None)


def _typed(path: StrPath) -> str:
    """A file's name alone, written so that it is not taken for an option."""
    name = file_name(path)
    return f"./{name}" if name.startswith("-") else name


def _typed_set(given: StrPath) -> str:
    if not os.path.lexists(given):  # it is a shipped one
        return os.fspath(given)
    return _typed(given if os.path.isdir(given) else Path(given).parent)


def checked_set(gadgets: GadgetSet, solver: str | None, timeout: float | None) -> CheckedSet:
    work = partial(check_gadgets, gadgets, SolveOptions(solver), cap=1)
    report, reason = last_report(work, GadgetReport(gadgets.name, gadgets.puzzle), timeout)
    return CheckedSet(gadgets, replace(report, reason=reason or report.reason))


def report_text(
    form: ReportFormat,
    trip: Verification,
    text: Text,
    drawn: Drawn,
    checked: CheckedSet | None,
    commands: Rechecking,
) -> str:
    return form.write(referee_page(trip, text.content, drawn.drawing, checked, commands, form.draw))
