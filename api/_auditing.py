"""Testing a reduction on many small sources."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

from gadgetry._reducing import reduce
from gadgetry._verifying import verify
from gadgetry.boards.instance import Format
from gadgetry.reductions.auditing import ending_of, shrunk, source_text, trial_sources
from gadgetry.reductions.report import Refused, Verification
from gadgetry.reductions.targets import chosen_construction
from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath, Text
from gadgetry.support.writing import check_folder, make_folder, write_atomically

_DRAWS_FOR_A_TRIAL = 20


@dataclass(frozen=True)
class AuditResult:
    """``yes`` and ``no`` count the sources that agreed with their whole board.

    After a disagreement, ``source`` is the text of a minimal source that shows it, and
    ``verification`` its round trip. ``refused`` counts the sources that a plug-in's construction is
    not meant for; they are no trials.
    """

    puzzle: str
    construction: str
    seed: int
    yes: int = 0
    no: int = 0
    undecided: int = 0
    source: str | None = None
    verification: Verification | None = None
    files: tuple[str, ...] = ()
    refused: int = 0

    @property
    def direction(self) -> str | None:
        """A wrong answer goes before a map that fails, and that before a wrong count."""
        return _direction(self.verification) if self.verification else None

    @property
    def passed(self) -> bool | None:
        """None if too little was decided to tell."""
        return False if self.source else self.yes + self.no > self.undecided or None

    def to_json(self) -> dict[str, object]:
        names = ("puzzle", "construction", "seed", "passed", "yes", "no", "undecided", "direction")
        fields = {name: getattr(self, name) for name in (*names, "source", "files", "refused")}
        return fields | {"verification": self.verification and self.verification.to_json()}


def _direction(trip: Verification) -> str | None:
    miscount = "not parsimonious" if trip.parsimonious is False else None
    directions = [failure.direction for failure in trip.failures]
    return min(directions, key=lambda direction: "became" not in direction, default=miscount)


def audit(
    to: str = "all",
    *,
    construction: str | None = None,
    gadgets: StrPath | None = None,
    trials: int = 60,
    seed: int = 0,
    count: bool = False,
    cap: int | None = None,
    solver: str | None = None,
    timeout: float | None = 20,
    output: StrPath | None = None,
    progress: Callable[[AuditResult], object] | None = None,
) -> AuditResult:
    """Round-trip small and random sources through one reduction, up to the first disagreement.

    A set in the folder ``gadgets`` is used unchecked. ``timeout`` is for each source. ``output`` is
    a new or empty folder for a disagreement's source, board, picture and report. With ``count``
    the reduction must be parsimonious too, and a source with over ``cap`` solutions is undecided.
    """
    if trials < 1:
        raise InputError("there must be at least one trial")
    chosen = chosen_construction(to, construction, gadgets, None)
    name = None if gadgets is not None else chosen.name
    if output is not None:
        check_folder(output)
    chosen.prepare()

    source_name = f"source{ending_of(chosen.source)}"

    @cache
    def trip(text: str, output: Path | None = None) -> Verification:
        return verify(
            Text(source_name, text),
            chosen.puzzle,
            construction=name,
            gadgets=gadgets,
            force=True,
            count=count,
            cap=cap,
            solver=solver,
            timeout=timeout,
            output=output,
        )

    result = AuditResult(chosen.puzzle, chosen.name, seed)
    for source in islice(trial_sources(chosen.source, seed), trials * _DRAWS_FOR_A_TRIAL):
        try:
            found = trip(source_text(source))
        except Refused:
            result = replace(result, refused=result.refused + 1)
            continue
        if _direction(found):
            break
        is_decided = found.is_confirmed_whole() and (found.parsimonious or not count)
        tally = found.source if is_decided else "undecided"
        result = replace(result, **{tally: getattr(result, tally) + 1})
        if progress:
            progress(result)
        if result.yes + result.no + result.undecided == trials:
            return result
    else:
        return result
    *_, smallest = source, *shrunk(source, lambda x: _direction(trip(x)) == _direction(found))
    text = source_text(smallest)
    result = replace(result, source=text, verification=trip(text))
    if output is None:
        return result
    make_folder(output)
    ending = Format.of(chosen.puzzle).endings[0]
    names = (source_name, f"board{ending}", "board.svg", "report.html", "audit.json")
    source_file, board, picture, report, summary = files = [Path(output, name) for name in names]
    write_atomically(source_file, text)
    if result.direction != "build failed":
        given = Text(source_name, text)
        made = reduce(given, chosen.puzzle, construction=name, gadgets=gadgets, force=True)
        made.puzzle.save(board)
        trip(text, picture)
    trip(text, report)
    saved = (file for file in files if file == summary or file.exists())
    result = replace(result, files=tuple(map(str, saved)))
    write_atomically(summary, json.dumps({"format": 1, **result.to_json()}, indent=1) + "\n")
    return result
