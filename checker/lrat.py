"""Checking an LRAT refutation (Cruz-Filipe, Heule, Hunt, Kaufmann and Schneider-Kamp 2017).

The formula's clauses are numbered from 1. A line ``NUMBER LITERALS 0 HINTS 0`` derives a clause,
and a line ``NUMBER d NUMBERS 0`` forgets some. RAT steps, which have negative hints, are refused,
so every derived clause follows from the formula.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

from gadgetry.checker.faults import Rejected, demand

Clause = Sequence[int]
POSITIVE = "[1-9][0-9]{0,9}"
_STORED_STEP = re.compile(f"({POSITIVE})((?: -?{POSITIVE})*+) 0((?: {POSITIVE})++) 0")


def lines_of(text: str) -> list[str]:
    *lines, rest = text.split("\n")
    demand(not rest, "a file ends in the middle of a line")
    return lines


def check_stored_refutation(formula: Sequence[Clause], proof: str) -> None:
    """Check a folder's proof. It numbers its steps in turn, and ends with the empty clause."""
    clauses, lines = dict(enumerate(formula, 1)), lines_of(proof)
    variables = max(map(abs, chain.from_iterable(formula)), default=0)
    demand(lines, "the proof is empty")
    for place, line in enumerate(lines, 1):
        try:
            if not (step := _STORED_STEP.fullmatch(line)):
                raise Rejected("it is not written as Gadgetry writes a step")
            clause, hints = list(map(int, step[2].split())), list(map(int, step[3].split()))
            demand(max(hints) < int(step[1]) == len(clauses) + 1, "a clause has a wrong number")
            demand(max(map(abs, clause), default=0) <= variables, "a literal has no variable")
            demand(bool(clause) == (place < len(lines)), "the empty clause must end the proof")
            _check_step(clause, hints, clauses)
        except Rejected as error:
            raise Rejected(f"line {place} of the proof fails: {error}") from None
        clauses[len(clauses) + 1] = clause


def check_refutation(formula: Sequence[Clause], proof: str) -> None:
    """Check any solver's proof. Raises Rejected unless it derives the empty clause."""
    clauses = dict(enumerate(formula, 1))
    for place, line in enumerate(proof.splitlines(), 1):
        words = line.split()
        try:
            if not words or words[0] == "c":
                continue
            demand(len(words) > 2 and words[-1] == "0", "it does not end in 0")
            if words[1] == "d":
                for word in words[2:-1]:
                    clauses.pop(int(word), None)
                continue
            number, *rest = map(int, words[:-1])
            end = rest.index(0)
            _check_step(rest[:end], rest[end + 1 :], clauses)
        except ValueError:
            raise Rejected(f"line {place} of the proof is not LRAT") from None
        except Rejected as error:
            raise Rejected(f"line {place} of the proof fails: {error}") from None
        if end == 0:
            return
        clauses[number] = rest[:end]
    raise Rejected("the proof does not reach the empty clause")


def _check_step(clause: Clause, hints: Sequence[int], clauses: Mapping[int, Clause]) -> None:
    """Suppose the clause false. Each hint must then force a literal, until one is false too."""
    false = set(clause)
    for hint in hints:
        if hint not in clauses:
            raise Rejected(f"there is no clause {hint}")
        left = set(clauses[hint]) - false
        if not left:
            return
        if len(left) > 1:
            raise Rejected(f"clause {hint} forces nothing")
        false.add(-left.pop())
    raise Rejected("its hints lead to no conflict")
