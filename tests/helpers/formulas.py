"""Random formulas, and their models by brute force."""

from itertools import combinations

from hypothesis import strategies as st

from gadgetry.encoders.export import dimacs_text
from gadgetry.reductions.generators.random_formulas import uniform_3cnf, untidy_cnf
from gadgetry.reductions.sources.formula import Formula

SEEDS = st.integers(0, 10**6)
FORMULAS = st.one_of(
    SEEDS.map(untidy_cnf), st.builds(uniform_3cnf, SEEDS, st.integers(3, 6), st.integers(0, 9))
)


def formula(variables, *clauses):
    return Formula(variables, tuple(map(tuple, clauses)))


def dimacs(source):
    return dimacs_text(source.variables, source.clauses)


def assignments(variables):
    everything = range(1, variables + 1)
    return [frozenset(c) for size in range(variables + 1) for c in combinations(everything, size)]


def models(source):
    return {
        true
        for true in assignments(source.variables)
        if all(any((abs(x) in true) == (x > 0) for x in clause) for clause in source.clauses)
    }
