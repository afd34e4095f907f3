"""Formulas in the forms that the SAT Competition and SMT-COMP ask for."""

from collections.abc import Iterable, Sequence

from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.export import dimacs_text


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
