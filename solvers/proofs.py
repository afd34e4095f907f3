"""Writing LRAT refutations with CaDiCaL. Nothing here is trusted: the checker judges them."""

import ctypes
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from tempfile import TemporaryFile

import pysolvers
from pysat.solvers import Cadical195

from gadgetry.encoders.cnf import Clause
from gadgetry.solvers.verdict import WrongAnswer


class Satisfiable(WrongAnswer):
    def __init__(self) -> None:
        super().__init__("a formula that was called unsatisfiable has a model")


def prove(clauses: Sequence[Clause], cases: Iterable[int] = ()) -> str:
    """A refutation. The solver first tries each of the ``cases``, which are literals, alone."""
    for number, clause in enumerate(clauses, 1):
        if not clause:
            return f"{len(clauses) + 1} 0 {number} 0\n"
    with TemporaryFile() as file:
        # PySAT's own with_proof can only write DRAT, so this takes its private call.
        with Cadical195() as solver:
            solver.configure({"lrat": 1, "binary": 0})
            pysolvers.cadical195_tracepr(solver.cadical, file)
            solver.append_formula(clauses)
            is_satisfiable = any(solver.solve([case]) for case in cases) or solver.solve()
        ctypes.CDLL("ucrtbase" if os.name == "nt" else None).fflush(None)
        if is_satisfiable:
            raise Satisfiable
        file.seek(0)
        steps = {int(line.partition(b" ")[0]): line for line in file if b"d" not in line}
    return "".join(_trimmed(steps, len(clauses)))


def _trimmed(steps: dict[int, bytes], inputs: int) -> Iterator[str]:
    """The steps that the empty clause needs, numbered after the formula's clauses.

    CaDiCaL derives clauses while it reads the formula, and numbers both kinds as they come.
    """
    free = (number for number in count(1) if number not in steps)
    renamed = {b"%d" % old: str(new) for new, old in zip(range(1, inputs + 1), free, strict=False)}
    needed: set[bytes] = set()
    kept: list[tuple[bytes, bytes, bytes]] = []
    for line in reversed(steps.values()):
        name = line.partition(b" ")[0]
        if name in needed or (not kept and line.startswith(name + b" 0 ")):
            head, _, hints = line.partition(b" 0 ")
            needed.update(hints.split())
            kept.append((name, head[len(name) :], hints))
    for number, (name, literals, hints) in enumerate(reversed(kept), inputs + 1):
        named = " ".join(map(renamed.__getitem__, hints.split()[:-1]))
        yield f"{number}{literals.decode()} 0 {named} 0\n"
        renamed[name] = str(number)
