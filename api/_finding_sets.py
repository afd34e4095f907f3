"""Searching for whole tile sets."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Literal

from gadgetry.boards.registry import pencil_named
from gadgetry.gadgets.catalogue import load_set
from gadgetry.gadgets.kind import check_gadgets
from gadgetry.gadgets.pencil.check import check_gadget
from gadgetry.gadgets.pencil.gadget_file import FORMAT, parse_gadget
from gadgetry.gadgets.pencil.grids import board_class_of
from gadgetry.gadgets.pencil.ports import JOINT
from gadgetry.gadgets.sets import SET_FILE
from gadgetry.gadgets.synthesis.finding import check_limit
from gadgetry.gadgets.synthesis.set_search import SetSearch
from gadgetry.gadgets.synthesis.templates import tile_text
from gadgetry.gadgets.tiles.tile_set import TileConventions, TileSet
from gadgetry.solvers.backends.catalogue import solver_named
from gadgetry.solvers.options import DEFAULT_OPTIONS
from gadgetry.solvers.pencil import insist_on_agreement
from gadgetry.solvers.supervision import last_report
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath, Text
from gadgetry.support.toml_files import FORMAT_VERSION, TomlTable
from gadgetry.support.writing import check_folder, make_folder, write_atomically

_SIDES = range(3, 16, 2)
_ROOM_LIMITS, _CLUE_LIMITS = range(4, 7), range(2, 5)


@dataclass(frozen=True)
class FindSetResult:
    """``tiles`` names those that the search has written to ``folder``, out of so many ``needed``.

    "found" means that the folder has passed the ordinary check of a set. "none" holds only within
    ``scope``. ``reason`` says why the search stopped early, and ``seeking`` what it was after.
    """

    puzzle: str
    size: int
    folder: str
    verdict: Literal["found", "none", "unknown"] = "unknown"
    tiles: tuple[str, ...] = ()
    needed: int = 0
    seeking: str = ""
    scope: str = ""
    rounds: int = 0
    reason: str | None = None
    seconds: float = field(default=0, compare=False)
    _texts: Mapping[str, str] = field(default_factory=dict, repr=False)

    def to_json(self) -> dict[str, object]:
        return {f.name: getattr(self, f.name) for f in fields(self) if not f.name.startswith("_")}


def gadget_find_set(
    puzzle: str,
    *,
    size: int,
    output: StrPath,
    largest: int | None = None,
    crossover: bool = False,
    solver: str | None = None,
    timeout: float | None = None,
    progress: Callable[[FindSetResult], object] | None = None,
) -> FindSetResult:
    """Search for square tiles with this side, from the puzzle's model alone.

    Each tile is written to the folder ``output`` when it is found. If the folder already has part
    of a set, the search keeps those tiles and adds the rest. ``largest`` bounds the cells of a room
    and the number in a clue. With ``crossover``, the set gets a crossover tile too.
    """
    started = time.perf_counter()
    name, folder = pencil_named(puzzle).name, Path(output)
    if TileConventions.find(name):
        cause = f"{name} has ports of its own, and a whole set is only found from a model alone"
        raise InputError(f"{cause}; try 'gadget find' for one tile")
    if size not in _SIDES:
        raise InputError(f"a tile's side must be odd, and from {_SIDES[0]} to {_SIDES[-1]}")
    limits = _ROOM_LIMITS if board_class_of(name).has_rooms else _CLUE_LIMITS
    if largest is not None:
        check_limit(largest)
        limits = range(min(limits.start, largest), largest + 1)
    given = _given_tiles(folder, name, size)
    search = SetSearch(given, size, limits, crossover, solver_named(solver or "cadical195").name)
    written: dict[str, str] = {}

    def save(result: FindSetResult) -> None:
        if result._texts != written:
            _write(folder, name, written, result._texts)
        if progress:
            progress(result)

    blank = FindSetResult(name, size, str(output), needed=search.progress.needed)
    result, reason = last_report(partial(_finding, blank, search, given), blank, timeout, save)
    return replace(result, reason=reason, seconds=time.perf_counter() - started)


def _given_tiles(folder: Path, puzzle: str, size: int) -> TileSet:
    if not (folder / SET_FILE).is_file():
        check_folder(folder, must_be_empty=True)
        return TileSet(str(folder), puzzle, "", ())
    given = load_set(folder)
    if not isinstance(given, TileSet) or (given.puzzle, given.size) != (puzzle, size):
        raise InputError(
            f"this is not a set of {size} x {size} tiles for {puzzle}", source=given.name
        )
    if given.is_two_valued:
        raise InputError("the search cannot add to a two-valued set", source=given.name)
    for tile in given.gadgets:
        if any(port.kind != JOINT for port in tile.ports):
            raise InputError("new tiles have joint ports, and cannot meet others", source=tile.name)
        if not check_gadget(tile, DEFAULT_OPTIONS, cap=0).correct:
            raise InputError("this tile fails its check, so no set can keep it", source=tile.name)
    return given


def _write(folder: Path, puzzle: str, written: dict[str, str], texts: Mapping[str, str]) -> None:
    """Tiles that the search has given up are taken away, since they would not fit the new ones."""
    make_folder(folder, must_be_empty=False)
    for name in written.keys() - texts.keys():
        (folder / f"{name}.toml").unlink(missing_ok=True)
    for name, text in texts.items():
        if text != written.get(name):
            write_atomically(folder / f"{name}.toml", text)
    if not (folder / SET_FILE).exists():
        write_atomically(folder / SET_FILE, f'format = {FORMAT_VERSION}\npuzzle = "{puzzle}"\n')
    written.clear()
    written.update(texts)


def _finding(result: FindSetResult, search: SetSearch, given: TileSet) -> Iterator[FindSetResult]:
    insist_on_agreement(result.puzzle)
    taken = {Path(tile.name).name.lower() for tile in given.gadgets}
    for step in search.run():
        texts = {_free_name(tile.name, taken): tile_text(tile) for tile in step.tiles}
        result = replace(result, tiles=tuple(texts), _texts=texts)
        yield (result := replace(result, seeking=step.seeking, rounds=step.rounds))
    if scope := search.progress.scope:
        beside = f", beside those in {given.name}" if given.gadgets else ""
        size = f"{result.size} x {result.size}"
        yield replace(result, verdict="none", scope=f"at {size} with joint ports{beside}, {scope}")
        return
    tables = {
        name: TomlTable.parse(Text(name, text), newest=FORMAT)
        for name, text in result._texts.items()
    }
    tiles = [*given.gadgets, *(parse_gadget(table, name) for name, table in tables.items())]
    whole = replace(given, gadgets=tuple(sorted(tiles, key=lambda t: Path(t.name).name + ".toml")))
    *_, report = check_gadgets(whole, DEFAULT_OPTIONS, cap=0)
    if fault := report.counterexample:
        raise Undecided(f"the set fails its check: {fault.kind}, {fault.gadget}: {fault.message}")
    yield replace(result, verdict="found")


def _free_name(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "-new"
    return name
