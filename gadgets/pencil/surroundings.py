"""Looking for surroundings that leave a gadget with no filling."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from gadgetry.encoders.cnf import Cnf
from gadgetry.gadgets.pencil.trial import Trial
from gadgetry.solvers.backends.backend import Backend, Model
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.verdict import Undecided

_MOST_ATTEMPTS = 100


def spoiled(trial: Trial, options: SolveOptions) -> Trial | None:
    """The trial with one mark barred for each exposed side, such that it has no filling.

    An adversary proposes marks that spoil every filling seen so far, until one proposal spoils
    them all or none is left.
    """
    encoding = trial.encode(relaxed=False, _options=options.encoding)
    variables: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for variable, cell, mark in encoding.marks():
        variables[cell][mark] = variable
    sides = [variables[cell] for cell in trial.exposed]
    choices = Cnf()
    bars = [{mark: choices.variable(("",)) for mark in side} for side in sides]
    for bar in bars:
        choices.exactly_one(list(bar.values()), ())
    with open_backend(options.sat_solver) as filler, open_backend(options.sat_solver) as adversary:
        filler.add(encoding.cnf.clauses)
        adversary.add(choices.clauses)

        def proposals() -> Iterator[list[int]]:
            while (model := adversary.solve()) is not None:
                yield [_chosen(bar, model) for bar in bars]

        # The same mark all round is what usually spoils a room.
        uniform = ([mark] * len(sides) for mark in sorted(set().union(*sides)))
        seen: list[list[int]] = []
        for marks in chain(uniform, proposals()):
            if len(seen) == _MOST_ATTEMPTS:
                raise Undecided("too many border cells depend on the surroundings; add filler")
            model = _novel_filling(filler, sides, marks, seen)
            if model is None:
                return _barring(trial, marks)
            seen.append([_chosen(side, model) for side in sides])
            adversary.add([[bar[mark] for bar, mark in zip(bars, seen[-1], strict=True)]])
    return None


def _chosen(variables: dict[int, int], model: Model) -> int:
    return next(mark for mark, variable in variables.items() if variable in model)


def _novel_filling(
    filler: Backend, sides: Sequence[dict[int, int]], marks: list[int], seen: list[list[int]]
) -> Model | None:
    """Fillings that differ in every exposed cell corner the adversary soonest."""
    for recent in (2, 1, 0):
        avoided = [marks, *seen[max(0, len(seen) - recent) :]]
        pairs = (pair for row in avoided for pair in zip(sides, row, strict=True))
        model = filler.solve([-side[mark] for side, mark in pairs if mark in side])
        if model is not None:
            break
    return model


def _barring(trial: Trial, marks: list[int]) -> Trial:
    barred = defaultdict(set)
    for cell, mark in zip(trial.exposed, marks, strict=True):
        barred[cell].add(mark)
    return replace(trial, barred={cell: found.__contains__ for cell, found in barred.items()})
