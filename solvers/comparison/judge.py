"""Asking an encoding about single answers, and for a variety of its own."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Self

from gadgetry.boards.pencil.board import Answer
from gadgetry.encoders.cnf import Clause, Cnf, Mark
from gadgetry.encoders.export import variables_in
from gadgetry.encoders.pencil.encoding import Encoding
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.verdict import OverBudget

_SOLVER = "minisat22"
# A hard question is dropped, as many easy ones find more.
_CONFLICTS = 300
_ROUNDS = 40


class Judge:
    """A cell's entry is the union of its true marks, so it has a variable for each of its bits."""

    def __init__(
        self,
        cnf: Cnf,
        marks: Iterable[Mark],
        cuts: Callable[[Model], list[Clause]] = lambda model: [],
    ) -> None:
        self._cuts = cuts
        self._marks = list(marks)
        setters: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for literal, cell, mark in self._marks:
            for place in range(mark.bit_length()):
                if mark >> place & 1:
                    setters[cell, 1 << place].append(literal)
        self._backend = open_backend(_SOLVER)
        self._backend.add(cnf.clauses)
        self._bits: dict[tuple[int, int], int] = {}
        self._settable: defaultdict[int, int] = defaultdict(int)
        top = max(cnf.variables, variables_in(cnf.clauses))
        for (cell, bit), literals in setters.items():
            self._settable[cell] |= bit
            self._bits[cell, bit] = literals[0]
            if len(literals) > 1:
                self._bits[cell, bit] = top = top + 1
                self._backend.add([(-top, *literals), *((-x, top) for x in literals)])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._backend.close()

    def _solve(self, assumptions: Sequence[int]) -> Model | None:
        for _ in range(_ROUNDS):
            model = self._backend.solve(assumptions, _CONFLICTS)
            if model is None or not (cuts := self._cuts(model)):
                return model
            self._backend.add(cuts)
        raise OverBudget

    def admits(self, answer: Answer) -> bool | None:
        """None if that is too hard to tell."""
        if any(entry & ~self._settable[cell] for cell, entry in enumerate(answer)):
            return False
        literals = [x if answer[cell] & bit else -x for (cell, bit), x in self._bits.items()]
        with suppress(OverBudget):
            return self._solve(literals) is not None
        return None

    def models(self, rng: Random, tries: int) -> Iterator[Model]:
        """Each try asks for more marks to be present or absent, which drives the answers to the
        crowded and the empty extremes, where rules tend to bite."""
        with suppress(OverBudget):
            if (model := self._solve(())) is None:
                return
            yield model
        marks, kept = list(self._marks), list[int]()
        if rng.random() < 0.5:
            rng.shuffle(marks)
        elif rng.random() < 0.5:
            marks.sort(key=lambda mark: mark[2], reverse=rng.random() < 0.5)
        share, stride = rng.choice([0.1, 0.5, 1, 1]), 1
        wishes = [x if rng.random() < share else -x for x, _, _ in marks]
        for _ in range(tries):
            if not wishes:
                return
            model = None
            with suppress(OverBudget):
                model = self._solve([*kept, *wishes[:stride]])
            if model is None:
                wishes, stride = wishes[stride == 1 :], max(1, stride // 2)
                continue
            kept, wishes, stride = [*kept, *wishes[:stride]], wishes[stride:], stride * 2
            yield model


class EncodingJudge(Judge):
    def __init__(self, encoding: Encoding) -> None:
        super().__init__(encoding.cnf, encoding.marks(), encoding.broken_cuts)
        self._decode = encoding.decode
        self._fixed = encoding.decode(frozenset())  # a plug-in may write givens with no variable
        self.marks = {mark for _, _, mark in self._marks}

    def admits(self, answer: Answer) -> bool | None:
        pairs = list(zip(answer, self._fixed, strict=True))
        if any(fixed and entry != fixed for entry, fixed in pairs):
            return False
        return super().admits([entry ^ fixed for entry, fixed in pairs])

    def answers(self, rng: Random, tries: int) -> Iterator[Answer]:
        return map(self._decode, self.models(rng, tries))
