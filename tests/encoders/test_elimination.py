"""Resolving helpers away keeps what the clauses say of the other variables."""

from itertools import product

from hypothesis import given, strategies as st

from gadgetry.encoders.elimination import eliminated

VARIABLES, KEPT = range(2, 9), range(2, 5)
literals = st.sampled_from([sign * x for x in VARIABLES for sign in (1, -1)])
clauses = st.lists(st.lists(literals, min_size=1, max_size=3, unique_by=abs), max_size=12)


def projection(clauses):
    models = ({1, *each} for each in product(*((x, -x) for x in VARIABLES)))
    return {
        tuple(x in model for x in KEPT)
        for model in models
        if all(model.intersection(clause) for clause in clauses)
    }


@given(clauses)
def test_the_kept_variables_have_the_same_values(clauses):
    assert projection(eliminated(clauses, KEPT.__contains__, near=list(KEPT))) == projection(
        clauses
    )
