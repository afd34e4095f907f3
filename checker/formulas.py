"""Claims about formulas: their answers, and the steps from one formula to the next."""

import re
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

from gadgetry.checker.faults import demand, typed
from gadgetry.checker.folder import Fields, Findings, Folder
from gadgetry.checker.lrat import POSITIVE, Clause, lines_of
from gadgetry.support.limits import MAX_ENCODING_VARIABLES, refuse_above

_CLAUSE = re.compile(f"(?:-?{POSITIVE} )*+0")


class Formula(NamedTuple):
    variables: int
    clauses: Sequence[Clause]


def read_formula(text: str) -> Formula:
    """Read DIMACS, with one clause on each line, single spaces and no comments."""
    header, *lines = lines_of(text)
    is_whole = re.fullmatch(f"p cnf (0|{POSITIVE}) {len(lines)}", header)
    demand(is_whole, "a formula's header does not give its numbers of variables and clauses")
    variables = int(header.split()[2])
    refuse_above(MAX_ENCODING_VARIABLES, variables, "variables")
    demand(all(map(_CLAUSE.fullmatch, lines)), "a line of a formula is no clause")
    clauses = (list(map(int, line.split()[:-1])) for line in lines)
    return Formula(variables, [_literals(clause, variables) for clause in clauses])


def _literals(values: object, variables: int) -> list[int]:
    literals = [typed(value, int) for value in typed(values, list)]
    demand(all(0 < abs(x) <= variables for x in literals), "a literal has no variable")
    return literals


def counterexample(premises: Sequence[Clause], conclusions: Sequence[Clause]) -> list[Clause]:
    """Clauses that are unsatisfiable just if the premises imply all the conclusions.

    The last clause has a new variable for each conclusion, which says that it is false.
    """
    first = max(map(abs, chain(*premises, *conclusions)), default=0) + 1
    failing = [(-case, -x) for case, clause in enumerate(conclusions, first) for x in clause]
    return [*premises, *failing, range(first, first + len(conclusions))]


def step_formulas(
    old: Formula, new: Formula, kept: object, defined: object
) -> tuple[list[Clause], list[Clause]]:
    """Two formulas. If neither is satisfiable, the old and the new formula have the same answer.

    The new formula's first variables are the old literals in ``kept``, and each later one is
    ``defined`` as a conjunction of earlier literals. So each old assignment gives a new one.
    """
    names = _literals(kept, old.variables)
    demand(len(set(map(abs, names))) == len(names), "a step keeps a variable twice")

    def renamed(clause: Clause) -> list[int]:
        return [names[x - 1] if x > 0 else -names[-x - 1] for x in clause]

    definitions: list[Clause] = []
    for variable, conjunction in zip(count(old.variables + 1), typed(defined, list)):
        parts = renamed(_literals(conjunction, len(names)))
        definitions += [*([-variable, x] for x in parts), [variable, *(-x for x in parts)]]
        names.append(variable)
    demand(len(names) == new.variables, "a step does not say what each new variable is")
    clauses = list(map(renamed, new.clauses))
    forward = counterexample([*old.clauses, *definitions], clauses)
    return forward, counterexample(clauses, old.clauses)


def check_formula(claim: Fields, folder: Folder, findings: Findings) -> None:
    name = claim["file"]
    formula = read_formula(folder.text(name, ".cnf"))
    if is_satisfiable := "model" in claim:
        model = _literals(folder.fields(claim["model"], "literals")["literals"], formula.variables)
        demand(len(set(map(abs, model))) == len(model), "the model has a variable twice")
        true = set(model)
        demand(not any(map(true.isdisjoint, formula.clauses)), "the model fails a clause")
    else:
        folder.confirm_refuted(formula.clauses, claim["proof"])
    findings.answers[name] = is_satisfiable
    answer = "satisfiable, by a model" if is_satisfiable else "unsatisfiable, by a refutation"
    findings.claims.append(f"the formula {name} is {answer}")


def check_step(claim: Fields, folder: Folder, findings: Findings) -> None:
    before, after = claim["before"], claim["file"]
    old, new = (read_formula(folder.text(name, ".cnf")) for name in (before, after))
    maps = folder.fields(claim["maps"], "kept defined")
    forward, back = step_formulas(old, new, maps["kept"], maps["defined"])
    folder.confirm_refuted(forward, claim["forward"])
    folder.confirm_refuted(back, claim["back"])
    if before in findings.answers:
        findings.answers[after] = findings.answers[before]
    findings.claims.append(f"the step from {before} to {after} keeps the answer")
