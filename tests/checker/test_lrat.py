"""The LRAT checker accepts CaDiCaL's proofs, and no forged one."""

import random
from itertools import product

import pytest
from hypothesis import given, settings, strategies as st

from gadgetry.checker.faults import Rejected
from gadgetry.checker.lrat import check_refutation
from gadgetry.solvers.proofs import Satisfiable, prove

VARIABLES = 4
LITERALS = [sign * variable for variable in range(1, VARIABLES + 1) for sign in (1, -1)]
ALL_FOUR = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def is_accepted(formula, proof):
    try:
        check_refutation(formula, proof)
    except Rejected:
        return False
    return True


def is_satisfiable(formula):
    models = product(*([variable, -variable] for variable in range(1, VARIABLES + 1)))
    return any(all(set(model) & set(clause) for clause in formula) for model in models)


def pigeonholes(holes):
    pigeons = [list(range(p * holes + 1, (p + 1) * holes + 1)) for p in range(holes + 1)]
    pairs = ((a, b) for a in pigeons for b in pigeons if a < b)
    return pigeons + [[-x, -y] for a, b in pairs for x, y in zip(a, b, strict=True)]


def test_a_proof_by_hand_is_accepted():
    proof = "c a comment\n\n5 1 0 1 2 0\n5 d 1 2 0\n6 0 5 3 4 0\n"
    assert is_accepted(ALL_FOUR, proof)
    assert not is_accepted(ALL_FOUR, proof.replace("d 1 2", "d 3"))


@pytest.mark.parametrize(
    "proof",
    [
        "d -1 2 0\n-2 0\n0\n",  # DRAT checkers have accepted this one
        "2 d 2 0\n3 -2 0 0\n4 0 1 2 3 0\n",  # the same in LRAT
        "3 -2 0 -2 0\n4 0 1 2 3 0\n",  # a RAT step
        "3 0 0\n",
        "3 0 3 0\n",  # its own hint
        "3 0 2 0\n",
        "3 0 1 2 0\n",
        "3 0 1 0 2 0\n",
        "3 1 -1 0 1 0\n4 0 3 3 0\n",  # a tautology is no unit
        "1 -1 0 0\n3 0 1 0\n",
        "3 2 0 1 2 0\n",  # true, but no refutation
        "3 0\n",
        "0\n",
        "",
        "3 x 0 1 0\n",
        f"3 {'9' * 5000} 0 1 0\n",
    ],
    ids=range(16),
)
def test_a_forged_proof_is_rejected(proof):
    assert not is_accepted([[1], [-1, 2]], proof)


@settings(max_examples=200)
@given(st.lists(st.lists(st.sampled_from(LITERALS), max_size=3), min_size=6, max_size=30))
def test_just_the_unsatisfiable_formulas_get_a_proof(formula):
    formula = [clause for clause in formula[:-1] if clause] + formula[-1:]
    if is_satisfiable(formula):
        with pytest.raises(Satisfiable):
            prove(formula)
    else:
        check_refutation(formula, prove(formula))
        check_refutation(formula, prove(formula, cases=LITERALS))


def test_random_steps_never_refute_a_satisfiable_formula():
    rng, refuted = random.Random(1), 0
    for _ in range(400):
        formula = [rng.choices(LITERALS, k=rng.randint(1, 2)) for _ in range(7)]
        proof = ""
        for _ in range(40):
            known = len(formula) + proof.count("\n")
            hints = rng.choices(range(1, known + 1), k=rng.randint(1, 3))
            step = [known + 1, *rng.choices(LITERALS, k=rng.randint(0, 2)), 0, *hints, 0]
            longer = proof + " ".join(map(str, step)) + "\n"
            try:
                check_refutation(formula, longer)
            except Rejected as error:
                proof = longer if "does not reach" in str(error) else proof
            else:
                assert not is_satisfiable(formula)
                refuted += 1
                break
    assert refuted > 50


def test_a_real_proof_fails_without_any_one_line_or_clause():
    formula = pigeonholes(4)
    lines = prove(formula).splitlines(keepends=True)
    assert is_accepted(formula, "".join(lines))
    for index in range(len(lines)):
        assert not is_accepted(formula, "".join(lines[:index] + lines[index + 1 :]))
    for index, clause in enumerate(formula):
        weaker = [*formula[:index], [*clause, 99], *formula[index + 1 :]]
        assert not is_accepted(weaker, "".join(lines))
