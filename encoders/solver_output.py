"""Reading what other solvers print: DIMACS values, SMT-LIB models and AIGER witnesses."""

import re
from typing import NamedTuple

from gadgetry.support.errors import InputError
from gadgetry.support.limits import MAX_ENCODING_VARIABLES, refuse_above

_VERDICT = re.compile(
    r"^[ \t]*(?:s +)?(sat|unsat|unknown|indet)(?:isfiable|erminate)?[ \t\r]*$", re.M | re.I
)
_V_LINE = re.compile(r"^[ \t]*v((?:[ \t]+-?[0-9]{1,18})++)[ \t\r]*$", re.M)
# MiniSat's result file has its values on the line after its verdict.
_BARE_VALUES = re.compile(r"^SAT[ \t\r]*\n((?:[ \t]*-?[0-9]{1,18}\b)++)[ \t\r]*$", re.M)
# As get-value gives it, as get-model does, and as Yices prints a model.
_SMT_VALUE = re.compile(
    r"\(\s*(?:define-fun\s+|=\s+)?\|?v([0-9]{1,18})\|?\s*(?:\(\s*\)\s*Bool\s+)?(true|false)\s*\)"
)
# In the competition's form, and as ABC's "write_cex -a" leaves it.
_WITNESS = re.compile(r"^1\n+b0\n([01x\n]*)^\.$|\A([01x\n]*)# DONE", re.M)
_NO_WITNESS = re.compile(r"^[02]\n+b0\n+\.$", re.M)


def verdicts_in(output: str) -> set[str]:
    """Those of "sat", "unsat" and "unknown" that stand on a line of their own."""
    return {word.lower().replace("indet", "unknown") for word in _VERDICT.findall(output)}


def dimacs_literals(output: str) -> list[int]:
    """The numbers of a model as they were printed, with the closing 0 if there is one."""
    lines = _V_LINE.findall(output) or _BARE_VALUES.findall(output)
    return list(map(int, " ".join(lines).split()))


def smt_literals(output: str) -> list[int]:
    return [int(n) if value == "true" else -int(n) for n, value in _SMT_VALUE.findall(output)]


class Assignment(NamedTuple):
    """The true variables, and the largest one that has a value."""

    true: frozenset[int]
    largest: int


class Witness(NamedTuple):
    """Lines of bits: the first values of the latches if there are any, then each step's inputs."""

    lines: list[str]


def solver_output(text: str) -> Assignment | Witness | None:
    """Read a solver's output. The result is None if this is some other kind of text."""
    text = re.sub(r"^[ \t]+|[ \t]+$", "", text, flags=re.M)
    if found := _WITNESS.search(text):
        return Witness((found[1] or found[2] or "").split())
    verdicts, values = verdicts_in(text), dimacs_literals(text)
    if values and not verdicts and not re.search(r"^v[ \t]+\S+[ \t]+\S", text, re.M):
        return None  # "v 1" is a move too, between two nodes of those names
    if verdicts - {"sat"} or _NO_WITNESS.search(text):
        raise InputError("the solver does not say satisfiable, so there is no solution to check")
    if values and values[-1] != 0:
        raise InputError("the solver's model does not end in 0, so it may be cut short")
    if not values and (values := smt_literals(text)) and text.count("(") != text.count(")"):
        raise InputError("the solver's model lacks a bracket, so it may be cut short")
    if not values:
        if verdicts:
            raise InputError("the solver says satisfiable, but has printed no model")
        return None
    true = frozenset(literal for literal in values if literal > 0)
    if any(-literal in true for literal in values):
        raise InputError("the solver's model gives a variable two values")
    largest = max(map(abs, values))
    refuse_above(MAX_ENCODING_VARIABLES, largest, "variables in the model")
    return Assignment(true, largest)
