"""Seeded random formulas."""

from random import Random

from gadgetry.reductions.sources.formula import Formula


def uniform_3cnf(seed: int, variables: int, clauses: int) -> Formula:
    rng = Random(seed)
    chosen = [rng.sample(range(1, variables + 1), 3) for _ in range(clauses)]
    return Formula(variables, tuple(tuple(v * rng.choice((1, -1)) for v in c) for c in chosen))


def untidy_cnf(seed: int) -> Formula:
    """A small formula with clauses of mixed widths, repeats, tautologies and unused variables."""
    rng = Random(seed)
    variables = rng.randint(1, 6)
    literals = [sign * variable for variable in range(1, variables + 1) for sign in (1, -1)]
    widths = rng.choices(range(7), (1, 45, 60, 45, 10, 5, 3), k=rng.randint(3, 3 * variables + 1))
    return Formula(variables, tuple(tuple(rng.choices(literals, k=width)) for width in widths))
