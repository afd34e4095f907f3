"""A CNF as text for other tools."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

from gadgetry.encoders.aiger import Aiger
from gadgetry.encoders.cnf import Clause, Cnf
from gadgetry.encoders.smt import BOOLEAN, script_of


def dimacs_text(variables: int, clauses: Sequence[Clause], comments: Iterable[str] = ()) -> str:
    lines = [f"c {comment}" for comment in comments]
    lines.append(f"p cnf {variables} {len(clauses)}")
    lines += [" ".join([*map(str, clause), "0"]) for clause in clauses]
    return "\n".join([*lines, ""])


def variables_in(clauses: Iterable[Clause]) -> int:
    return max(map(abs, chain.from_iterable(clauses)), default=0)


def competition_clauses(clauses: Iterable[Clause]) -> list[Clause]:
    """Equivalent clauses, none of which is empty, repeats a literal, or holds opposite ones."""
    allowed: list[Clause] = []
    for clause in clauses:
        if not clause:
            allowed += [(1,), (-1,)]
        elif len(set(map(abs, clause))) == len(clause):
            allowed.append(clause)
        elif not any(-literal in clause for literal in clause):
            allowed.append(tuple(dict.fromkeys(clause)))
    return allowed


def _dimacs(cnf: Cnf) -> str:
    legend = (f"{variable} {label}" for variable, label in cnf.labels() if label)
    return dimacs_text(cnf.variables, cnf.clauses, legend)


def _smt_lib(cnf: Cnf) -> str:
    return script_of(cnf).file(BOOLEAN)


def _aiger(cnf: Cnf, binary: bool) -> bytes:
    aiger = Aiger([label for _, label in cnf.labels()])
    clauses = [aiger.any(2 * abs(x) + (x < 0) for x in clause) for clause in cnf.clauses]
    return aiger.file(aiger.all(clauses), binary=binary)


WRITERS: dict[str, Callable[[Cnf], str | bytes]] = {
    ".cnf": _dimacs,
    ".smt2": _smt_lib,
    ".aag": partial(_aiger, binary=False),
    ".aig": partial(_aiger, binary=True),
}


def exported(cnf: Cnf, ending: str) -> tuple[str | bytes, dict[str, int]]:
    return WRITERS[ending](cnf), {"variables": cnf.variables, "clauses": len(cnf.clauses)}
