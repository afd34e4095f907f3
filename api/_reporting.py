"""Gathering what the page of a round trip shows."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from gadgetry._gadgets import Subject, checking, picture_of
from gadgetry._level import Level
from gadgetry._puzzle import Puzzle
from gadgetry.gadgets.report import GadgetReport
from gadgetry.reductions.catalogue import AnySet
from gadgetry.reductions.referee_page import referee_page
from gadgetry.reductions.report import Verification
from gadgetry.solvers.supervision import last_report
from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath, Text
from gadgetry.support.svg import to_svg

PAGE = ".html"


def is_page(output: StrPath) -> bool:
    return Path(output).suffix.lower() == PAGE


def drawing_of(shown: Puzzle | Level) -> tuple[str | None, Sequence[str]]:
    """A level is drawn at its start, where its gadgets can be told."""
    start, moves = (
        (replace(shown, moves=()), shown.moves) if isinstance(shown, Level) else (shown, ())
    )
    try:
        return start.svg(), moves
    except InputError:
        return None, moves


@dataclass
class Drawn:
    """The last drawing that came from the work, which may be in another process."""

    board: str | None = None
    moves: Sequence[str] = ()

    def note(self, progress: Callable[[Verification], object] | None, trip: Verification) -> None:
        if trip._drawing:
            self.board, self.moves = trip._drawing
        elif progress:
            progress(trip)


def report_page(
    trip: Verification,
    text: Text,
    chosen: AnySet,
    drawn: Drawn,
    solver: str | None,
    timeout: float | None,
) -> str:

    blank = GadgetReport(chosen.name, chosen.puzzle)
    report, reason = last_report(partial(checking, chosen, solver, 0, None), blank, timeout)
    figures = {}
    gadgets: Sequence[Subject] = chosen.gadgets
    for gadget, part in zip(gadgets, report.gadgets, strict=False):
        with suppress(InputError):
            if picture := picture_of(gadget, part):
                figures[part.name] = to_svg(picture)
    checked = replace(report, reason=reason or report.reason)
    return referee_page(trip, text.content, drawn.board, drawn.moves, checked, figures)
