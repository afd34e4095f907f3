from collections import Counter

import pytest
from formulas import FORMULAS, assignments, formula, models
from hypothesis import given, settings
from pysat.solvers import Solver

from gadgetry import InputError
from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.reductions.generators.random_formulas import uniform_3cnf
from gadgetry.reductions.pencil import planarity
from gadgetry.reductions.pencil.arrangement import arrange


def steps_for(source, construction):
    return list(arrange(source, shipped_set("makaro", construction)))[:-1]


@pytest.mark.parametrize("construction", ["crossing", "paper"])
@settings(max_examples=60)
@given(source=FORMULAS)
def test_the_result_is_in_normal_form_with_the_same_models(construction, source):
    steps = steps_for(source, construction)
    final = steps[-1].formula
    assert all(len(clause) == len(set(map(abs, clause))) in (2, 3) for clause in final.clauses)
    counts = Counter(literal for clause in final.clauses for literal in clause)
    assert all((counts[v], counts[-v]) == (1, 2) for v in range(1, final.variables + 1))
    assert construction == "crossing" or planarity.is_planar(final)

    expected = models(source)
    with Solver(name="cadical195", bootstrap_with=final.clauses) as solver:
        for assignment in assignments(source.variables):
            lifted = assignment
            for step in steps:
                lifted = step.lift(lifted)
            assert (final.falsified(lifted) is None) == (assignment in expected)
            # The first variables are the source's, and are all that is read back.
            assert solver.solve(final.literals(lifted)[: source.variables]) == (
                assignment in expected
            )
            for step in reversed(steps):
                lifted = step.read_back(lifted)
            assert lifted == assignment


def test_a_formula_in_normal_form_is_left_alone():
    source = formula(4, [1, 2, 3], [-1, -2, -4], [-1, -3, 4], [-2, -3, -4])
    assert steps_for(source, "paper")[-1].formula == source


def test_only_a_formula_that_is_not_planar_gets_logical_crossovers():
    k33 = formula(3, [1, 2, 3], [-1, 2, 3], [1, -2, -3])
    assert "planarity" in [step.name for step in steps_for(k33, "paper")]
    assert "planarity" not in [step.name for step in steps_for(k33, "crossing")]
    assert "planarity" not in [
        step.name for step in steps_for(formula(3, *k33.clauses[:2]), "paper")
    ]


def test_too_many_logical_crossovers_are_refused(monkeypatch):
    monkeypatch.setattr(planarity, "MOST_LOGICAL_CROSSOVERS", 5)
    with pytest.raises(InputError, match="more than 5 logical crossovers"):
        steps_for(uniform_3cnf(1, 6, 20), "paper")


def test_a_board_past_the_limit_is_refused():
    with pytest.raises(InputError, match="cells or more on the board"):
        steps_for(uniform_3cnf(1, 300, 1200), "crossing")
