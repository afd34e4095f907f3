"""A suite as files for other tools, each with its provenance and its expected answer."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from itertools import count
from pathlib import Path

from gadgetry.benchmarks.boards import writer_of
from gadgetry.benchmarks.competitions import for_sat_competition, for_smt_comp
from gadgetry.benchmarks.jobs import BenchInstance
from gadgetry.benchmarks.suite import Suite
from gadgetry.boards.reading import load
from gadgetry.encoders.encoder import Encoder
from gadgetry.support.errors import InputError, printable
from gadgetry.support.writing import write_atomically

MANIFEST = "manifest.json"
_ANSWERS = {"solvable": "sat", "unsolvable": "unsat", None: "unknown"}


@dataclass(frozen=True)
class BenchFile:
    """An exported file, or with no ``file`` the ``reason`` for it.

    For AIGER, ``expected`` is "sat" if the output can become true.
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

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def _content(instance: BenchInstance, ending: str, about: BenchFile) -> bytes:
    board, encoder = load(writer_of(instance)()[0]), Encoder.of(instance.puzzle)
    if about.bound is None and about.sweeps is None and encoder.needs_bound(ending):
        raise InputError(f"a level needs a bound to be written as {ending}")
    content, _ = encoder.export(board, ending, about.bound, about.at_most_one, about.sweeps)
    return content.encode() if isinstance(content, str) else content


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


def export_suite(
    suite: Suite, folder: Path, endings: Sequence[str], bound: int | None, sweeps: int | None
) -> Iterator[BenchFile]:
    wanted = dict.fromkeys(
        (instance, setup.at_most_one)
        for instance, choices in suite.entries
        for setup in choices.setups(instance)
    )
    stems, done = set[str](), []
    for instance, encoding in wanted:
        words = re.findall(r"[a-z0-9]+", f"{instance.name[:120]} {encoding or ''}".lower())
        numbered = ([*words, str(n)] if n > 1 else words for n in count(1))
        stem = next(stem for stem in map("-".join, numbered) if stem not in stems)
        stems.add(stem)
        for ending in endings:
            is_unrolled = Encoder.of(instance.puzzle).needs_bound(ending)
            moves, steps = (bound, sweeps) if is_unrolled else (None, None)
            # Within a bound, a solvable level may have no solution.
            verdict = instance.expected
            if instance.sweeps is not None:  # they are a part of its question
                moves, steps = None, instance.sweeps
            elif (moves, steps) != (None, None) and verdict == "solvable":
                verdict = None
            facts = (suite.name, instance.name, instance.origin, instance.puzzle, _ANSWERS[verdict])
            about = BenchFile(f"{stem or 'instance'}{ending}", *facts, encoding, moves, None, steps)
            try:
                content = _annotated(_content(instance, ending, about), ending, about)
            except InputError as error:
                about = replace(about, file=None, reason=error.cause)
            else:
                write_atomically(folder / str(about.file), content)
            done.append(about.to_json())
            yield about
    write_atomically(folder / MANIFEST, json.dumps({"format": 1, "files": done}, indent=1) + "\n")
