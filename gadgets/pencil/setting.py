"""A gadget in its surroundings, with its ports' values, as clauses."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from gadgetry.boards.pencil.board import Answer
from gadgetry.encoders.cnf import Clause, Mark
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.verdict import WrongAnswer


@dataclass(frozen=True)
class Adversary:
    """The variables that the worst surroundings choose, within some limits.

    Its ``guesses`` are the true variables of the choices that most often do harm.
    """

    variables: frozenset[int] = frozenset()
    limits: Sequence[Clause] = ()
    guesses: Sequence[frozenset[int]] = ()


@dataclass(frozen=True)
class Setting:
    """Cells are the gadget's own. ``read`` gives a model's filling, and refuses a wrong one."""

    clauses: Sequence[Clause]
    variables: int
    marks: Sequence[Mark]
    read: Callable[[Model], Answer]
    # The cells behind each empty clause, and behind variables that are no marks.
    conflicts: Sequence[Collection[int]] = ()
    cells_of: Mapping[int, Collection[int]] = field(default_factory=dict)
    adversary: Adversary = Adversary()


def true_literals(model: Model, variables: int) -> set[int]:
    return {x if x in model else -x for x in range(1, variables + 1)}


def insist_on(clauses: Sequence[Clause], true: set[int]) -> None:
    if any(map(true.isdisjoint, clauses)):
        raise WrongAnswer("the solver's answer breaks the rules that it was given")
