"""DRAT proofs: written by CaDiCaL, and checked by drat-trim if it is on the path, or by dratify."""

import shutil
from collections.abc import Sequence
from contextlib import suppress

import dratify
from pysat.solvers import Solver

from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.export import dimacs_text, variables_in
from gadgetry.solvers.programs import run_program, scratch_files
from gadgetry.solvers.verdict import Uncertified, Undecided, WrongAnswer

PROVER = "cadical195"


def prove(clauses: Sequence[Clause]) -> str:
    if not all(clauses):
        return "0\n"
    with Solver(name=PROVER, bootstrap_with=clauses, with_proof=True) as solver:
        if solver.solve():
            raise WrongAnswer("a formula that was called unsatisfiable has a model")
        lines = [line.strip() for line in solver.get_proof()]
    return "\n".join([*(line for line in lines if line != "0"), "0", ""])


def checker_name() -> str:
    return "drat-trim" if shutil.which("drat-trim") else "dratify"


def is_refutation(clauses: Sequence[Clause], proof: str) -> bool:
    """Raises Uncertified if the checker neither accepts nor rejects the proof."""
    if not all(clauses):
        return True
    text = dimacs_text(variables_in(clauses), clauses)
    if checker_name() == "drat-trim":
        return _drat_trim_accepts(text, proof)
    with suppress(ImportError):
        import cdclkit  # noqa: F401  # it gives dratify a compiled engine
    # With RAT steps allowed, dratify accepts some refutations of satisfiable formulas.
    return bool(dratify.check_proof(dratify.parse_dimacs(text), proof, check_rat=False).ok)


def _drat_trim_accepts(formula: str, proof: str) -> bool:
    try:
        with scratch_files({"formula.cnf": formula, "proof.drat": proof}) as paths:
            done = run_program(["drat-trim", *paths])
    except Undecided as error:
        raise Uncertified(str(error)) from None
    # Its exit status is 0 also when it gives up.
    lines = [line.strip() for line in done.stdout.splitlines()]
    for opening, resource in (("c MEMOUT", "memory"), ("s TIMEOUT", "time")):
        if any(line.startswith(opening) for line in lines):
            raise Uncertified(f"drat-trim ran out of {resource}")
    if "s NOT VERIFIED" in lines:
        return False
    if "s VERIFIED" in lines:
        return True
    raise Uncertified(f"drat-trim gave no answer, and ended with status {done.returncode}")
