"""Listing, exporting and checking gadgets and their sets."""

import os
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path

from gadgetry.gadgets.findings import Counterexample
from gadgetry.gadgets.games.check import check_by_bmc, check_by_search
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.gadgets.games.gadget_file import GadgetFolder, game_of
from gadgetry.gadgets.games.game_set import GameSet, check_game_set
from gadgetry.gadgets.pencil.check import check_gadget, check_set
from gadgetry.gadgets.pencil.figure import gadget_figure
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.gadget_file import parse_gadget
from gadgetry.gadgets.pencil.tile_set import SET_FILE, TileSet, sets_folder
from gadgetry.gadgets.report import GadgetReport
from gadgetry.reductions.catalogue import AnySet, load_set, shipped, shipped_names
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, solver_named
from gadgetry.solvers.certification import Certify
from gadgetry.support.canvas import Picture
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import StrPath, Text, read_text
from gadgetry.support.toml_files import TomlTable
from gadgetry.support.writing import checked_ending, make_folder, write_atomically

DEFAULT_CAP = 10
DEFAULT_BOUND = 12
_FIGURE_FORMATS = {".svg": "svg", ".png": "png", ".tex": "tikz"}

Subject = Gadget | GameGadget | AnySet


@dataclass(frozen=True)
class GadgetInfo:
    """A shipped gadget, or a shipped set, whose role is "set"."""

    name: str
    puzzle: str
    role: str
    description: str

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def gadget_list(*, sets: bool = False) -> list[GadgetInfo]:
    """The shipped gadgets, or else the sets that they make up."""
    every = [shipped(*pair) for pair in shipped_names()]
    if sets:
        return [GadgetInfo(s.name, s.puzzle, "set", s.description) for s in every]
    return [GadgetInfo(g.name, g.puzzle, g.role, g.description) for s in every for g in s.gadgets]


def _shipped(name: str) -> tuple[str, Path] | None:
    """The full name and the place. A puzzle's name alone stands for its first set."""
    puzzle, *rest = name.lower().rstrip("/").split("/")
    known = [construction for other, construction in shipped_names() if other == puzzle]
    if not known or len(rest) > 2:
        return None
    construction, *gadget = rest or known[:1]
    folder = sets_folder(puzzle) / construction
    path = folder / f"{gadget[0]}.toml" if gadget else folder
    full = "/".join([puzzle, construction, *gadget])
    return (full, path) if construction in known and path.exists() else None


def gadget_export(name: str, output: StrPath | None = None) -> str:
    """Return the file of a shipped gadget, and write it to ``output`` if that is given.

    For a set, ``output`` is a new or empty folder that gets all its files.
    """
    if (found := _shipped(name)) is None:
        raise InputError(f"there is no shipped gadget {quoted(name)}; see 'gadgetry gadget list'")
    if (path := found[1]).is_file():
        if output is not None:
            write_atomically(output, path.read_bytes())
        return path.read_text("utf-8")
    if output is None:
        raise InputError(f"{name} is a tile set, so it needs an output folder")
    make_folder(output)
    for file in path.glob("*.toml"):
        write_atomically(Path(output, file.name), file.read_bytes())
    return (path / SET_FILE).read_text("utf-8")


def _locate(given: StrPath) -> tuple[str, Path]:
    name = os.fspath(given)
    if not os.path.lexists(name) and (found := _shipped(name)):
        return found
    if name != "-" and "\n" not in name and not os.path.lexists(name):
        cause = "this is neither a file nor a shipped gadget; see 'gadgetry gadget list'"
        raise InputError(cause, source=name)
    return name, Path(given)


def gadget_source(given: StrPath) -> tuple[str, Text]:
    """A gadget's name and text."""
    name, path = _locate(given)
    if os.path.isdir(path):
        raise InputError("this is a set, and not one gadget", source=name)
    if os.path.lexists(path):
        return name, Text(name, read_text(path).content)
    return (text := read_text(name)).name, text


def find_subject(given: StrPath) -> Subject:
    name, path = _locate(given)
    if os.path.isdir(path) or path.name == SET_FILE:
        return load_set(path, None if os.path.lexists(given) else name)
    name, text = gadget_source(given)
    if game_of(TomlTable.parse(text)):
        folder = path.parent if os.path.lexists(path) else None
        return GadgetFolder(folder, os.path.dirname(name) or ".").parse(text, name)
    return parse_gadget(text, name)


def gadget_check(
    gadget: StrPath,
    *,
    cap: int = DEFAULT_CAP,
    engine: str = "search",
    bound: int | None = None,
    solver: str | None = None,
    certify: bool = False,
    proofs: StrPath | None = None,
    timeout: float | None = None,
    output: StrPath | None = None,
    progress: Callable[[GadgetReport], object] | None = None,
) -> GadgetReport:
    """Check a gadget file, a set's folder, or a shipped gadget or set by its name.

    A pencil gadget's fillings are counted up to ``cap``. A game's gadget is searched whole; the
    ``engine`` "bmc" instead looks for a fault within ``bound`` moves. ``output`` saves a gadget's
    figure as ``.svg``, ``.png`` or ``.tex``, or the replay of a game's counterexample as ``.html``.
    With a ``timeout`` in seconds the work runs in a child process. ``certify`` and ``proofs`` are
    as for ``solve``.
    """
    solver_named(solver or DEFAULT_SOLVER)
    if cap < 1:
        raise InputError("the cap must be at least 1")
    subject = find_subject(gadget)
    is_game = isinstance(subject, GameGadget | GameSet)
    bound = _bound_for(engine.lower(), bound, is_game, subject.name)
    if output is not None:
        ending = checked_ending(output, [*_FIGURE_FORMATS, *[".html"] * is_game])
        if isinstance(subject, AnySet) and ending != ".html":
            raise InputError("a figure shows one gadget, and this is a set", source=subject.name)
    work = partial(checking, subject, solver, cap, bound)
    blank = GadgetReport(subject.name, subject.puzzle)
    report, reason = Certify(certify, proofs, subject.name).run(work, blank, timeout, progress)
    # Only a gadget that is too loose is shown so by a filling; the other verdicts need a "no".
    if not is_game and (
        report.correct or any(fault.kind == "too strict" for fault in report.counterexamples)
    ):
        report = report._trusting_encoder(subject.puzzle)
    if output is not None:
        _save(subject, report, output)
    return replace(report, reason=reason or report.reason)


def _bound_for(engine: str, bound: int | None, is_game: bool, name: str) -> int | None:
    if engine not in ("auto", "search", "bmc"):
        raise InputError(f"a gadget is checked by the engine search or bmc, not {quoted(engine)}")
    if engine == "bmc" and not is_game:
        raise InputError("only a game's gadget has an engine", source=name)
    if bound is not None and (engine != "bmc" or bound < 0):
        raise InputError("a bound is 0 or more moves, and needs the engine bmc")
    return None if engine != "bmc" else DEFAULT_BOUND if bound is None else bound


def checking(
    subject: Subject, solver: str | None, cap: int, bound: int | None
) -> Iterator[GadgetReport]:
    if isinstance(subject, TileSet):
        yield from check_set(subject, solver or DEFAULT_SOLVER, cap)
    elif isinstance(subject, Gadget):
        yield check_gadget(subject, solver or DEFAULT_SOLVER, cap)
    elif isinstance(subject, GameSet):
        yield from check_game_set(subject, solver, bound)
    else:
        yield check_by_search(subject) if bound is None else check_by_bmc(subject, solver, bound)


def picture_of(subject: Subject, report: GadgetReport) -> Picture | None:
    if (traced := _traced(report)) and traced._game:
        return traced._game.picture(traced._game.replay(traced.moves or ())[0])
    if isinstance(subject, GameGadget):
        if (harness := next(subject.harnesses(), None)) is None:
            raise InputError("a gate that is made of parts has no figure", source=subject.name)
        return harness.level.picture(harness.level.start)
    return (
        gadget_figure(subject, report) if isinstance(subject, Gadget) and report.relation else None
    )


def _traced(report: GadgetReport) -> Counterexample | None:
    return next((fault for fault in report.counterexamples if fault._game), None)


def _save(subject: Subject, report: GadgetReport, output: StrPath) -> None:
    ending = Path(output).suffix.lower()
    if ending == ".html":
        if (traced := _traced(report)) and (page := traced.html()):
            write_atomically(output, page)
    elif picture := picture_of(subject, report):
        name = _FIGURE_FORMATS[ending]
        write = getattr(import_module(f"gadgetry.support.{name}"), f"to_{name}")
        write_atomically(output, write(picture))
