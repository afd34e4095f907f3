"""Formulas as SMT-LIB text. The Boolean variable n is called vn."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from gadgetry.encoders.cnf import Clause, Cnf
from gadgetry.support.errors import InputError, quoted

BOOLEAN = "bool"
LOGICS = {BOOLEAN: "QF_UF", "bv": "QF_BV", "lia": "QF_LIA"}


def theory_named(name: str) -> str:
    if name.lower() not in LOGICS:
        raise InputError(f"there is no theory {quoted(name)}; there are {', '.join(LOGICS)}")
    return name.lower()


class Script(NamedTuple):
    """Commands, one a line, and the Boolean variables that they declare."""

    declarations: Sequence[str]
    assertions: Sequence[str]
    variables: Sequence[int]

    def commands(self) -> str:
        return "\n".join([*self.declarations, *self.assertions, ""])

    def file(self, theory: str) -> str:
        return f"(set-logic {LOGICS[theory]})\n{self.commands()}(check-sat)\n"


def smt_literal(literal: int) -> str:
    return f"v{literal}" if literal > 0 else f"(not v{-literal})"


def assertions(clauses: Iterable[Clause], atoms: Mapping[int, str] | None = None) -> list[str]:
    """Assert each clause. ``atoms`` has the terms that some variables stand for."""

    def with_atoms(literal: int) -> str:
        if not atoms or abs(literal) not in atoms:
            return smt_literal(literal)
        return atoms[literal] if literal > 0 else f"(not {atoms[-literal]})"

    term = with_atoms if atoms else smt_literal
    bodies = ((len(clause), " ".join(map(term, clause)) or "false") for clause in clauses)
    return [f"(assert (or {body}))" if size > 1 else f"(assert {body})" for size, body in bodies]


def script_of(cnf: Cnf, declared: int = 0, atoms: Mapping[int, str] | None = None) -> Script:
    """Declare the variables after the first so many, with their labels, and assert the clauses."""
    defined: Container[int] = atoms or ()
    labels = {n: label for n, label in islice(cnf.labels(), declared, None) if n not in defined}
    declarations = [
        f"(declare-const v{variable} Bool)" + (f" ; {label}" if label else "")
        for variable, label in labels.items()
    ]
    return Script(declarations, assertions(cnf.clauses, atoms), list(labels))
