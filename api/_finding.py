"""Searching for gadgets."""

import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Literal

from gadgetry.gadgets.catalogue import find_subject, gadget_source
from gadgetry.gadgets.pencil.check import check_gadget
from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
from gadgetry.gadgets.pencil.gadget_file import FORMAT, parse_gadget
from gadgetry.gadgets.pencil.ports import DRAWN
from gadgetry.gadgets.synthesis.finding import Synthesizer
from gadgetry.gadgets.synthesis.templates import gadget_text
from gadgetry.gadgets.tiles.tile_set import TileSet, misfit
from gadgetry.solvers.backends.catalogue import solver_named
from gadgetry.solvers.options import DEFAULT_OPTIONS
from gadgetry.solvers.pencil import insist_on_agreement
from gadgetry.solvers.supervision import last_report
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath, Text
from gadgetry.support.toml_files import TomlTable
from gadgetry.support.writing import checked_ending, write_atomically

_CLAIM_KEYS = ("claim", "table", "must", "may", "fillings")


@dataclass(frozen=True)
class FindResult:
    """``gadget`` is the text of a gadget file, which has passed the ordinary check.

    "none" and ``minimal`` hold among the grids that ``scope`` describes. ``busy_cells`` counts
    those that are not filler, black or empty. ``reason`` says why the search stopped early.
    """

    input: str
    puzzle: str
    verdict: Literal["found", "none", "unknown"] = "unknown"
    gadget: str | None = None
    rows: int | None = None
    columns: int | None = None
    busy_cells: int | None = None
    minimal: bool | None = None
    scope: str = ""
    rounds: int = 0
    reason: str | None = None
    seconds: float = field(default=0, compare=False)

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def gadget_find(
    template: StrPath,
    *,
    minimize: bool = False,
    largest: int | None = None,
    tile_set: StrPath | None = None,
    solver: str | None = None,
    timeout: float | None = None,
    output: StrPath | None = None,
    progress: Callable[[FindResult], object] | None = None,
) -> FindResult:
    """Fill in the ``?`` cells of a pencil gadget so that it meets its claim and keeps to itself.

    ``largest`` bounds a new room's size or a new ball. The result must fit beside the tiles of
    ``tile_set``, a folder or a shipped name. ``minimize`` goes on to shrink it, and also takes a
    working gadget. ``output`` gets the gadget file, if there is one.
    """
    started = time.perf_counter()
    solver = solver_named(solver or "cadical195").name
    if output is not None:
        checked_ending(output, [".toml"])
    name, text = gadget_source(template)
    table = TomlTable.parse(text, newest=FORMAT)
    parsed = parse_gadget(table, name, is_template=True)
    with blaming(text.name):
        is_plain = len(parsed.cells) == parsed.grid.size and not parsed.margin
        if not is_plain or any(port.kind == DRAWN for port in parsed.ports):
            raise InputError("a template must be a whole rectangle, with ports on its sides")
        if not (parsed.claim and parsed.claim.must):
            raise InputError("a search needs a claim that wants some combination")
        if UNKNOWN not in parsed.tokens and not minimize:
            raise InputError("no cell is unknown; write ? for some, or use --minimize")
        others = None if tile_set is None else _others(tile_set, parsed)
        synthesizer = Synthesizer(largest, others, solver)
        blank = FindResult(name, parsed.puzzle)
        work = partial(_finding, blank, synthesizer, parsed, table, minimize)
        result, reason = last_report(work, blank, timeout, progress)
    if result.gadget and output is not None:
        write_atomically(output, result.gadget)
    return replace(result, reason=reason, seconds=time.perf_counter() - started)


def _others(given: StrPath, template: Gadget) -> TileSet:
    found = find_subject(given)
    if not isinstance(found, TileSet):
        raise InputError("this is no set of tiles for a pencil puzzle", source=found.name)
    if cause := misfit(template, found.puzzle, found.gadgets[0]):
        raise InputError(cause)
    return replace(found, gadgets=tuple(g for g in found.gadgets if g.name != template.name))


def _finding(
    result: FindResult, synthesizer: Synthesizer, template: Gadget, table: TomlTable, minimize: bool
) -> Iterator[FindResult]:
    insist_on_agreement(result.puzzle)
    best, claim = None, {key: table.entries[key] for key in _CLAIM_KEYS if key in table.entries}
    for step in synthesizer.minimize(template) if minimize else synthesizer.find(template):
        result = replace(result, rounds=step.rounds, scope=step.scope, busy_cells=step.busy_cells)
        if step.best and step.best != best:
            best = step.best
            text = Text("the gadget that was found", written := gadget_text(best, claim))
            reread = parse_gadget(TomlTable.parse(text, newest=FORMAT), best.name)
            if not check_gadget(reread, DEFAULT_OPTIONS, cap=0).correct:
                raise Undecided("the checker rejects the gadget that was found")
            result = replace(result, verdict="found", gadget=written)
            result = replace(result, rows=best.grid.rows, columns=best.grid.columns)
        if step.is_complete and best:
            result = replace(result, minimal=minimize or None)
        elif step.is_complete:
            result = replace(result, verdict="none")
        yield result
