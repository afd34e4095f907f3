"""Checking the proofs that solvers write themselves, and refusing forged ones."""

import os
import shutil
from collections import Counter
from contextlib import suppress
from itertools import product
from random import Random

import pytest
from conftest import program
from offered import BACK_ENDS
from pysat.examples.genhard import PHP

import gadgetry
from gadgetry.checker.faults import Rejected
from gadgetry.solvers import proof_checking
from gadgetry.solvers.backends.pysat_backend import Incremental
from gadgetry.solvers.proof_checking import check_proof
from gadgetry.solvers.proofs import prove

NO = gadgetry.generate("pigeonholes", size=4)
PIGEONS = PHP(5).clauses
FORGERIES = int(os.environ.get("FORGERIES", "1500"))
# The example of Wetzler, Heule and Hunt (2014). The first lemma is a RAT, and is not implied.
NEEDS_RAT = [
    [1, 2, -3], [-1, -2, 3], [2, 3, -4], [-2, -3, 4],
    [-1, -3, -4], [1, 3, 4], [-1, 2, 4], [1, -2, -4],
]  # fmt: skip
RAT_LRAT = "9 1 0 -2 6 8 -5 1 8 -7 6 1 0\n9 d 8 6 1 0\n10 2 0 9 7 5 3 0\n11 0 9 10 2 4 5 0\n"

needs_cadical = pytest.mark.skipif(not shutil.which("cadical"), reason="cadical is absent")


def is_accepted(formula, proof):
    with suppress(Rejected):
        return bool(check_proof(formula, proof.encode() if isinstance(proof, str) else proof))
    return False


def packed(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + packed(number >> 7)


def binary(proof, is_lrat=False, doubles=True):
    data = b""
    for words in map(str.split, proof.splitlines()):
        is_deletion = "d" in words
        numbers = list(map(int, words[words.index("d") + 1 :] if is_deletion else words))
        codes = [2 * abs(x) + (x < 0) for x in numbers]
        if is_lrat and not is_deletion and not doubles:
            codes[0] //= 2
        data += (b"d" if is_deletion else b"a") + b"".join(map(packed, codes))
    return data


def test_rat_steps_are_accepted_in_every_format():
    drat = "c a comment\r\n-1 0\r\nd -1 -2 3 0\nd -1 -3 -4 0\nd -1 2 4 0\n2 0\n0"
    assert check_proof(NEEDS_RAT, drat.encode()) == "DRAT"
    assert check_proof(NEEDS_RAT, binary(drat.partition("\n")[2])) == "DRAT"
    for proof in (RAT_LRAT.encode(), binary(RAT_LRAT, True), binary(RAT_LRAT, True, False)):
        assert check_proof(NEEDS_RAT, proof) == "LRAT"
    assert not is_accepted(NEEDS_RAT, RAT_LRAT.replace("-5 1 8 ", ""))


def test_a_rat_need_not_resolve_with_a_deleted_clause():
    proof = "5 6 0\nd 5 6 0\n-5 0\n-1 0\n2 0\n0\n"
    assert is_accepted(NEEDS_RAT, proof)
    assert not is_accepted(NEEDS_RAT, "5 0\n-5 0\n0\n")


@pytest.mark.parametrize(
    "proof",
    [
        "d -1 2 0\n-2 0\n0\n",  # 2 stays forced, though the clause that forces it is gone
        "d 1 0\n-1 0\n0\n",
        "3 d 2 0\n3 -2 0 0\n4 0 1 2 3 0\n",
        "3 -2 0 0\n4 0 1 2 3 0\n",
        "0 -2 0 1 0\n3 0 0\n",
        "999999999999 0\n-999999999999 0\n0\n",
        *(
            "",
            "0\n",
            "3 0 0\n",
            "d\n",
            "s UNSATISFIABLE\n",
            "a\0",
            "a\x01\0a\0",
            "a" + "\x80" * 99 + "\0",
        ),
    ],
)
def test_a_forged_proof_is_rejected(proof):
    assert not is_accepted([[1], [-1, 2]], proof.encode("latin-1"))


@pytest.mark.parametrize("is_lrat", [False, True], ids=["DRAT", "LRAT"])
def test_no_satisfiable_formula_is_ever_refuted(is_lrat, monkeypatch):
    """A forger keeps each random step that is not rejected, and tries to finish after it."""
    monkeypatch.setattr(proof_checking, "_FEW_DELETIONS", 1)
    rng, seen = Random(0), Counter()

    def clause(size):
        return [rng.choice([-1, 1]) * rng.randint(1, 4) for _ in range(size)]

    while seen["steps"] < FORGERIES:
        formula = [clause(rng.randint(1, 3)) for _ in range(rng.randint(2, 9))]
        rows = product(*([x, -x] for x in range(1, 5)))
        if not any(all({*row} & {*x} for x in formula) for row in rows):
            continue
        known, proof = list(formula), ""
        for _ in range(25):
            seen["steps"] += 1
            numbers = range(1, len(known) + 1)
            if rng.random() < 0.3:
                gone = rng.choice(numbers)
                words = [1, "d", gone] if is_lrat else ["d", *known[gone - 1]]
            else:
                words = new = clause(rng.randint(1, 2))
                if is_lrat:
                    hints = (rng.choice([1, 1, -1]) * x for x in rng.choices(numbers, k=4))
                    words = [len(known) + 1, *new, 0, *list(hints)[: rng.randint(0, 4)]]
            longer = proof + " ".join(map(str, [*words, 0])) + "\n"
            with pytest.raises(Rejected) as caught:
                check_proof(formula, longer.encode())
            if "does not reach" in str(caught.value):
                proof = longer
                known += [] if "d" in words else [new]
                seen["kept"] += 1
            if is_lrat:
                hints = " ".join(map(str, rng.choices(numbers, k=3)))
                assert not is_accepted(formula, f"{proof}99 0 {hints} 0\n")
    assert seen["kept"] > FORGERIES / 3


@pytest.mark.parametrize(
    "name", [x for x in BACK_ENDS if x.startswith(("cadical", "gl", "l", "maplec"))]
)
def test_a_built_in_solvers_own_proof_refutes_its_formula_alone(name, monkeypatch):
    monkeypatch.setattr(proof_checking, "_FEW_DELETIONS", 10)
    with Incremental(name, proving=True) as solver:
        solver.add(PIGEONS)
        assert solver.solve() is None
        proof = solver.proof()
    assert is_accepted(PIGEONS, proof)
    assert not is_accepted(PIGEONS[1:], proof)
    assert not is_accepted(PIGEONS, proof[: len(proof) // 5])


def test_a_real_lrat_proof_needs_its_hints():
    proof = prove(PIGEONS)
    assert all(is_accepted(PIGEONS, x) for x in (proof, binary(proof, True)))
    first, _, rest = proof.partition("\n")
    assert not is_accepted(PIGEONS, f"{first.rsplit(' ', 2)[0]} 0\n{rest}")


@needs_cadical
@pytest.mark.parametrize("options", ["-q", "--no-binary --seed={seed}"])
def test_cadicals_own_proof_is_checked(options):
    solver = f"dimacs:cadical {options} {{}} {{proof}}"
    for result in (
        gadgetry.solve(NO, solver=solver, certify=True),
        gadgetry.solve(gadgetry.example("makaro"), unique=True, solver=solver, certify=True),
    ):
        assert (result.certified, "by the solver itself" in result.certificate) == (True, True)
    assert gadgetry.solve(NO, solver=solver).verdict == "unsolvable"


@pytest.mark.parametrize("forgery", [":", "echo 0 > $2", "rm $2"])
def test_a_true_no_with_a_false_proof_is_not_certified(forgery, tmp_path):
    liar = program(tmp_path, f"{forgery}; echo s UNSATISFIABLE; exit 20")
    result = gadgetry.solve(NO, solver=f"dimacs:{liar} {{}} {{proof}}", certify=True)
    assert (result.verdict, result.certified) == ("unknown", False)
    assert "rejects the solver's own proof" in result.reason


@pytest.mark.parametrize(
    ("name", "proof"), [("drat-trim", "1 0\n0\n"), ("cake_lpr", "2 1 0 1 0\n3 0 2 0\n")]
)
def test_an_installed_checker_is_asked_first(name, proof, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    for reply in ("s VERIFIED", "s NOT VERIFIED", "s TIMEOUT"):
        program(tmp_path, f"cat $1 $2 > {tmp_path}/given; echo {reply}", name)
        data = binary(proof, is_lrat=name == "cake_lpr")
        assert is_accepted([[1, 2]], data) == (reply == "s VERIFIED")
        assert (tmp_path / "given").read_text() == f"p cnf 2 1\n1 2 0\n{proof}"
