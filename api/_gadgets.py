"""Listing, exporting and checking gadgets and their sets."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from gadgetry.gadgets.catalogue import find_shipped, find_subject, shipped_names, shipped_set
from gadgetry.gadgets.kind import GadgetKind, add_report, check_gadgets
from gadgetry.gadgets.report import GadgetReport
from gadgetry.gadgets.sets import SET_FILE, GadgetSet, Subject
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, solver_named
from gadgetry.solvers.backends.ledger import note_writer
from gadgetry.solvers.certification import Certify
from gadgetry.solvers.engines.outcome import Limits
from gadgetry.solvers.options import SolveOptions
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import StrPath
from gadgetry.support.svg import to_svg
from gadgetry.support.tikz import to_tikz
from gadgetry.support.writing import checked_ending, make_folder, write_atomically

DEFAULT_CAP, DEFAULT_CAP_IN_A_SET = 10, 2
DEFAULT_BOUND = 12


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
    every = [shipped_set(*pair) for pair in shipped_names()]
    if sets:
        return [GadgetInfo(s.name, s.puzzle, "set", s.description) for s in every]
    return [GadgetInfo(g.name, g.puzzle, g.role, g.description) for s in every for g in s.gadgets]


def gadget_export(name: str, output: StrPath | None = None) -> str:
    """Return the file of a shipped gadget, and write it to ``output`` if that is given.

    For a set, ``output`` is a new or empty folder that gets all its files.
    """
    if (found := find_shipped(name)) is None:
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


def gadget_check(
    gadget: StrPath,
    *,
    cap: int | None = None,
    engine: str = "auto",
    bound: int | None = None,
    solver: str | None = None,
    certify: bool = False,
    proofs: StrPath | None = None,
    timeout: float | None = None,
    output: StrPath | None = None,
    progress: Callable[[GadgetReport], object] | None = None,
) -> GadgetReport:
    """Check a gadget file, a set's folder, or a shipped gadget or set by its name.

    A pencil gadget's fillings are counted up to ``cap``: by default 10, and 2 in a set. A game's
    gadget is searched whole; the ``engine`` "bmc" instead looks for a fault within ``bound`` moves.
    ``output`` saves a figure as ``.svg``, ``.png`` or ``.tex``, or the replay of a game's
    counterexample as ``.html``. With a ``timeout`` in seconds the work runs in a child process.
    ``certify`` and ``proofs`` are as for ``solve``.
    """
    solver_named(solver or DEFAULT_SOLVER)
    if cap is not None and cap < 1:
        raise InputError("the cap must be at least 1")
    subject = find_subject(gadget)
    cap = cap or (DEFAULT_CAP_IN_A_SET if isinstance(subject, GadgetSet) else DEFAULT_CAP)
    kind = GadgetKind.of(subject.puzzle)
    limits = Limits(bound=_bound_for(engine.lower(), bound, subject))
    options = SolveOptions(solver, limits=limits, certify=certify or proofs is not None)
    if output is not None:
        ending = checked_ending(output, kind.output_endings)
        if isinstance(subject, GadgetSet) and ending != ".html" and not kind.set_figure(subject):
            raise InputError(
                "a figure shows one gadget of a game, and this is a set", source=subject.name
            )
    work = partial(_checking, subject, options, cap)
    blank = GadgetReport(subject.name, subject.puzzle)
    report, reason = Certify(certify, proofs, subject.name).run(work, blank, timeout, progress)
    if kind.rests_on_encoder(report):
        report = report.trusting_encoder(subject.puzzle)
    if output is not None and (content := _drawn(subject, report, ending)):
        write_atomically(output, content)
    return replace(report, reason=reason or report.reason)


def _checking(subject: Subject, options: SolveOptions, cap: int) -> Iterator[GadgetReport]:
    note_writer(partial(add_report, subject))
    yield from check_gadgets(subject, options, cap)


def _bound_for(engine: str, bound: int | None, subject: Subject) -> int | None:
    if engine not in ("auto", "search", "bmc"):
        raise InputError(f"a gadget is checked by the engine search or bmc, not {quoted(engine)}")
    if engine not in GadgetKind.of(subject.puzzle).engines:
        raise InputError("only a game's gadget has an engine", source=subject.name)
    if bound is not None and (engine != "bmc" or bound < 0):
        raise InputError("a bound is 0 or more moves, and needs the engine bmc")
    return DEFAULT_BOUND if engine == "bmc" and bound is None else bound


def _drawn(subject: Subject, report: GadgetReport, ending: str) -> str | bytes | None:
    if ending == ".html":
        return traced.html() if (traced := report.traced()) else None
    kind, is_set = GadgetKind.of(subject.puzzle), isinstance(subject, GadgetSet)
    if (picture := kind.set_figure(subject) if is_set else kind.figure(subject, report)) is None:
        return None
    if ending == ".png":
        from gadgetry.support.png import to_png

        return to_png(picture)
    return to_svg(picture) if ending == ".svg" else to_tikz(picture)
