"""Listing, exporting and checking gadgets and tile sets."""

import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path

from gadgetry.puzzles.errors import InputError, quoted
from gadgetry.puzzles.files import StrPath, ending_of, make_folder, read_text, write_atomically
from gadgetry.puzzles.registry import GENRES
from gadgetry.reductions.checking.figure import gadget_figure
from gadgetry.reductions.checking.verdicts import GadgetReport, check_gadget, check_set
from gadgetry.reductions.tiles.gadget import Gadget
from gadgetry.reductions.tiles.gadget_file import parse_gadget
from gadgetry.reductions.tiles.tile_set import (
    SET_FILE,
    SHIPPED,
    TileSet,
    constructions_of,
    load_tile_set,
    shipped_set,
)
from gadgetry.solvers.catalogue import DEFAULT_SOLVER, solver_named
from gadgetry.solvers.supervision import last_report

DEFAULT_CAP = 10
_FIGURE_FORMATS = {".svg": "svg", ".png": "png", ".tex": "tikz"}


@dataclass(frozen=True)
class GadgetInfo:
    """A shipped gadget, or a shipped tile set, whose role is "set"."""

    name: str
    puzzle: str
    role: str
    description: str

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def gadget_list(*, sets: bool = False) -> list[GadgetInfo]:
    """The shipped gadgets, or else the tile sets that they make up."""
    shipped = [shipped_set(g.name, name) for g in GENRES for name in constructions_of(g.name)]
    if sets:
        return [GadgetInfo(s.name, s.puzzle, "set", s.description) for s in shipped]
    return [GadgetInfo(g.name, g.puzzle, g.role, g.description) for s in shipped for g in s.gadgets]


def _shipped_path(name: str) -> Path | None:
    """A puzzle's name alone stands for its default set."""
    puzzle, *rest = name.lower().rstrip("/").split("/")
    if puzzle not in (genre.name for genre in GENRES) or len(rest) > 2:
        return None
    construction, *gadget = rest or constructions_of(puzzle)[:1]
    folder = SHIPPED / puzzle / construction
    path = folder / f"{gadget[0]}.toml" if gadget else folder
    return path if construction in constructions_of(puzzle) and path.exists() else None


def gadget_export(name: str, output: StrPath | None = None) -> str:
    """Return the file of a shipped gadget, and write it to ``output`` if that is given.

    For a tile set, ``output`` is a new or empty folder that gets all its files.
    """
    path = _shipped_path(name)
    if path is None:
        raise InputError(f"there is no shipped gadget {quoted(name)}; see 'gadgetry gadget list'")
    if path.is_file():
        if output is not None:
            write_atomically(output, path.read_bytes())
        return path.read_text("utf-8")
    if output is None:
        raise InputError(f"{name} is a tile set, so it needs an output folder")
    make_folder(output)
    for file in path.glob("*.toml"):
        write_atomically(Path(output, file.name), file.read_bytes())
    return (path / SET_FILE).read_text("utf-8")


def _find(given: StrPath) -> Gadget | TileSet:
    name = os.fspath(given)
    path = Path(given)
    if not os.path.lexists(name) and (shipped := _shipped_path(name)):
        path, name = shipped, shipped.relative_to(SHIPPED).as_posix().removesuffix(".toml")
    elif name != "-" and "\n" not in name and not os.path.lexists(name):
        cause = "this is neither a file nor a shipped gadget; see 'gadgetry gadget list'"
        raise InputError(cause, source=name)
    if os.path.isdir(path) or path.name == SET_FILE:
        return load_tile_set(path, name if path.is_relative_to(SHIPPED) else None)
    text = read_text(path if os.path.lexists(path) else name)
    return parse_gadget(text, name if os.path.lexists(path) else text.name)


def gadget_check(
    gadget: StrPath,
    *,
    cap: int = DEFAULT_CAP,
    solver: str = DEFAULT_SOLVER,
    timeout: float | None = None,
    output: StrPath | None = None,
    progress: Callable[[GadgetReport], object] | None = None,
) -> GadgetReport:
    """Check a gadget file, a tile set's folder, or a shipped gadget or set by its name.

    Fillings are counted up to ``cap``. ``output`` saves a gadget's figure as ``.svg``, ``.png`` or
    ``.tex``. With a ``timeout`` in seconds the work runs in a child process.
    """
    solver_named(solver)
    if cap < 1:
        raise InputError("the cap must be at least 1")
    subject = _find(gadget)
    if output is not None:
        ending_of(output, _FIGURE_FORMATS)
        if isinstance(subject, TileSet):
            raise InputError("a figure shows one gadget, and this is a set", source=subject.name)
    work = partial(_checking, subject, solver, cap)
    report, reason = last_report(
        work, GadgetReport(subject.name, subject.puzzle), timeout, progress
    )
    if output is not None and isinstance(subject, Gadget) and report.relation:
        name = _FIGURE_FORMATS[ending_of(output, _FIGURE_FORMATS)]
        render = getattr(import_module(f"gadgetry.puzzles.{name}"), f"to_{name}")
        write_atomically(output, render(gadget_figure(subject, report)))
    return replace(report, reason=reason)


def _checking(subject: Gadget | TileSet, solver: str, cap: int) -> Iterator[GadgetReport]:
    if isinstance(subject, TileSet):
        yield from check_set(subject, solver, cap)
    else:
        yield check_gadget(subject, solver, cap)
