"""CNF formulas and DIMACS files."""

import re
from collections.abc import Container
from dataclasses import dataclass

from gadgetry.puzzles.errors import InputError, blaming, quoted
from gadgetry.puzzles.files import Text
from gadgetry.puzzles.limits import MAX_FORMULA_VARIABLES, natural, refuse_above

Clause = tuple[int, ...]
# The true variables.
Assignment = frozenset[int]

_LITERAL = re.compile(r"[+-]?[0-9]{1,18}")


def is_true(literal: int, true: Container[int]) -> bool:
    return (abs(literal) in true) == (literal > 0)


@dataclass(frozen=True)
class Formula:
    variables: int
    clauses: tuple[Clause, ...]

    def falsified(self, assignment: Assignment) -> Clause | None:
        """The first false clause, if there is one."""
        false = (c for c in self.clauses if not any(is_true(x, assignment) for x in c))
        return next(false, None)

    def literals(self, assignment: Assignment) -> list[int]:
        return [v if v in assignment else -v for v in range(1, self.variables + 1)]

    @property
    def occurrences(self) -> int:
        return sum(map(len, self.clauses))

    def __str__(self) -> str:
        return f"{self.variables:,} variables, {len(self.clauses):,} clauses"


def parse_dimacs(text: Text) -> Formula:
    lines = [(number, line) for number, line in text.lines() if line[0] not in "cC"]
    if not lines:
        raise InputError("this is not DIMACS CNF: there is no 'p cnf' line", source=text.name)
    number, header = lines[0]
    with blaming(text.name, number):
        variables, declared = _parse_header(header)
    clauses: list[Clause] = []
    pending: list[int] = []
    with blaming(text.name):
        for number, line in lines[1:]:
            if line[0] == "%":  # SATLIB's end mark
                break
            for token in line.split():
                if token in ("c", "C") and not pending:
                    break
                literal = _parse_literal(token, variables, number)
                if len(clauses) == declared:
                    # Some public files end in a stray 0, which is not an empty clause.
                    if literal or not declared or number != lines[-1][0]:
                        raise InputError(
                            f"there are more than the {declared} declared clauses", number
                        )
                elif literal:
                    pending.append(literal)
                else:
                    clauses.append(tuple(pending))
                    pending.clear()
        if pending:
            clauses.append(tuple(pending))
        if len(clauses) < declared:
            cause = f"the file ends after {len(clauses)} of the {declared} declared clauses"
            raise InputError(cause, number)
    return Formula(variables, tuple(clauses))


def _parse_header(line: str) -> tuple[int, int]:
    words = line.lower().split()
    counts = [count for word in words[2:] if (count := natural(word)) is not None]
    if words[:2] != ["p", "cnf"] or len(words) != 4 or len(counts) != 2:
        expected = "expected 'p cnf VARIABLES CLAUSES'"
        raise InputError(f"this is not DIMACS CNF: {expected}, found {quoted(line)}")
    refuse_above(MAX_FORMULA_VARIABLES, counts[0], "variables")
    return counts[0], counts[1]


def _parse_literal(token: str, variables: int, line: int) -> int:
    if not _LITERAL.fullmatch(token):
        raise InputError(f"expected a literal, found {quoted(token)}", line)
    if abs(int(token)) > variables:
        raise InputError(f"the literal {token} is beyond the {variables} declared variables", line)
    return int(token)
