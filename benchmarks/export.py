"""A suite as files for other tools, in the forms of the SAT Competition and SMT-COMP."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gadgetry.benchmarks.jobs import BenchInstance, writer_of
from gadgetry.benchmarks.suite import Suite
from gadgetry.boards.games.level import Level
from gadgetry.boards.instance import Format
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.reading import load
from gadgetry.encoders.encoder import Encoder
from gadgetry.encoders.export import competition_clauses, dimacs_text
from gadgetry.encoders.options import AT_MOST_ONE
from gadgetry.encoders.questions import export
from gadgetry.encoders.smt import BOOLEAN
from gadgetry.support.errors import InputError, printable
from gadgetry.support.writing import write_atomically

MANIFEST = "manifest.json"
_ANSWERS = {"solvable": "sat", "unsolvable": "unsat", None: "unknown"}


def for_sat_competition(dimacs: str, notes: Sequence[str]) -> str:
    comments, variables, clauses = list(notes), 0, []
    for line in dimacs.split("\n")[:-1]:
        if line.startswith("c"):
            comments.append(line[2:])
        elif line.startswith("p"):
            variables = int(line.split()[2])
        else:
            clauses.append(tuple(map(int, line.split()[:-1])))
    return dimacs_text(max(1, variables), competition_clauses(clauses), comments)


def for_smt_comp(script: str, notes: Sequence[str], status: str) -> str:
    """Add the competition's header to a script that starts by setting its logic."""
    logic, _, body = script.partition("\n")
    # A quoted symbol has no way to hold these two characters.
    source = "\n".join(notes).replace("|", "/").replace("\\", "/")
    head = (
        "(set-info :smt-lib-version 2.6)",
        logic,
        f"(set-info :source |\n{source}\n|)",
        '(set-info :category "crafted")',
        f"(set-info :status {status})",
    )
    return "\n".join([*head, body + "(exit)", ""])


@dataclass(frozen=True)
class BenchFile:
    """An exported file, or with no ``file`` the ``reason`` for it.

    For AIGER, ``expected`` is "sat" if the output can become true. ``puzzle_file`` holds the puzzle
    or level itself, for ``check``.
    """

    file: str | None
    suite: str
    instance: str
    origin: str
    puzzle: str
    expected: str
    at_most_one: str | None = None
    bound: int | None = None
    reason: str | None = None
    sweeps: int | None = None
    theory: str | None = None
    puzzle_file: str | None = None

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def _annotated(content: bytes, ending: str, about: BenchFile) -> bytes:
    facts = {
        "Generator": f"Gadgetry {version('gadgetry')}",
        "Application": "deciding a puzzle",
        **about.to_json(),
    }
    notes = [f"{key}: {printable(str(x))}" for key, x in facts.items() if x is not None]
    if ending == ".cnf":
        return for_sat_competition(content.decode(), notes).encode()
    if ending == ".smt2":
        return for_smt_comp(content.decode(), notes, about.expected).encode()
    return content + "\n".join(["c", *notes, ""]).encode()


class _Variant(NamedTuple):
    at_most_one: str | None
    theory: str | None


class Unrolled(NamedTuple):
    """How to write the levels that the suite does not unroll itself."""

    bound: int | None
    sweeps: int | None


def _variants(suite: Suite, theories: Sequence[str]) -> dict[BenchInstance, dict[_Variant, None]]:
    variants = defaultdict[BenchInstance, dict[_Variant, None]](dict)
    for instance, choices in suite.entries:
        if Encoder.of(instance.puzzle).needs_bound(".cnf"):
            own = [_Variant(None, name) for name in theories or choices.theories or [BOOLEAN]]
        else:
            own = [_Variant(name, None) for name in choices.at_most_one or AT_MOST_ONE[:1]]
        variants[instance] |= dict.fromkeys(own)
    return variants


def _described(
    suite: Suite, instance: BenchInstance, variant: _Variant, ending: str, unrolled: Unrolled
) -> BenchFile:
    verdict = instance.expected
    bound, sweeps = unrolled if Encoder.of(instance.puzzle).needs_bound(ending) else (None, None)
    if instance.sweeps is not None:  # they are a part of its question
        bound, sweeps = None, instance.sweeps
    elif (bound, sweeps) != (None, None) and verdict == "solvable":
        verdict = None  # within a bound, a solvable level may have no solution
    facts = (suite.name, instance.name, instance.origin, instance.puzzle, _ANSWERS[verdict])
    return BenchFile(None, *facts, variant.at_most_one, bound, None, sweeps, variant.theory)


def _content(board: Puzzle | Level, ending: str, about: BenchFile) -> bytes:
    is_bounded = (about.bound, about.sweeps) != (None, None)
    if not is_bounded and Encoder.of(board.kind).needs_bound(ending):
        raise InputError(f"a level needs a bound to be written as {ending}")
    content, _ = export(board, ending, about.bound, about.at_most_one, about.sweeps, about.theory)
    return _annotated(content.encode() if isinstance(content, str) else content, ending, about)


def _new_stem(taken: set[str], name: str, *details: str | None) -> str:
    words = re.findall(r"[a-z0-9]+", " ".join(filter(None, [name[:120], *details])).lower())
    words = words or ["instance"]
    numbered = ([*words, str(n)] if n > 1 else words for n in count(1))
    taken.add(stem := next(stem for stem in map("-".join, numbered) if stem not in taken))
    return stem


def export_suite(
    suite: Suite, folder: Path, endings: Sequence[str], unrolled: Unrolled, theories: Sequence[str]
) -> Iterator[BenchFile]:
    """Write each instance and its formulas, and last the manifest."""
    stems, puzzle_stems, done = set[str](), {Path(MANIFEST).stem}, []
    for instance, variants in _variants(suite, theories).items():
        board, puzzle_file, failure = None, None, None
        try:
            board = load(writer_of(instance)()[0])
        except InputError as error:
            failure = error.cause
        else:
            puzzle_file = _new_stem(puzzle_stems, instance.name) + Format.of(board.kind).endings[0]
            write_atomically(folder / puzzle_file, board.file_text())
        for variant in variants:
            words = None if variant.theory == BOOLEAN else variant.theory
            stem = _new_stem(stems, instance.name, variant.at_most_one, words)
            for ending in [".smt2"] if words and ".smt2" in endings else endings:
                about = _described(suite, instance, variant, ending, unrolled)
                about = replace(about, file=stem + ending, puzzle_file=puzzle_file)
                try:
                    if board is None:
                        raise InputError(str(failure))
                    content = _content(board, ending, about)
                except InputError as error:
                    about = replace(about, file=None, reason=error.cause)
                else:
                    write_atomically(folder / str(about.file), content)
                done.append(about.to_json())
                yield about
    write_atomically(folder / MANIFEST, json.dumps({"format": 1, "files": done}, indent=1) + "\n")
