"""Looking for surroundings that leave a gadget with no filling.

The adversary proposes surroundings that spoil every filling seen so far, until one proposal spoils
them all or none is left.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain

from gadgetry.encoders.cnf import TRUE, Clause
from gadgetry.encoders.model.language import Kind
from gadgetry.gadgets.pencil.fillings import insist_on
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.verdict import Undecided

_MOST_PROPOSALS = 100
_MOST_RESOLVENTS = 12


class TooExposed(Undecided):
    pass


def _without_blocked(clauses: list[Clause], hostile: set[int], frozen: set[int]) -> list[Clause]:
    """Drop the clauses near the outside that flipping one inner literal can always repair
    (Jarvisalo, Biere and Heule, 2010). They only define things, and would pass for needs."""
    holding: defaultdict[int, set[int]] = defaultdict(set)
    for index, clause in enumerate(clauses):
        for literal in clause:
            holding[literal].add(index)

    def is_blocked(clause: Clause) -> bool:
        for literal in clause:
            if abs(literal) not in frozen and len(holding[-literal]) <= _MOST_RESOLVENTS:
                opposite = {-other for other in clause if other != literal}
                if not any(opposite.isdisjoint(clauses[other]) for other in holding[-literal]):
                    return True
        return False

    near = {abs(x) for literal in hostile for index in holding[literal] for x in clauses[index]}
    waiting = sorted({index for x in near for index in holding[x] | holding[-x]})
    dropped: set[int] = set()
    while waiting:
        if (index := waiting.pop()) not in dropped and is_blocked(clauses[index]):
            dropped.add(index)
            for literal in clauses[index]:
                holding[literal].discard(index)
                if abs(literal) not in frozen and len(holding[literal]) <= _MOST_RESOLVENTS:
                    waiting += sorted(holding[-literal])
    return [clause for index, clause in enumerate(clauses) if index not in dropped]


class Adversary(ExitStack):
    """A *need* is the part of a clause that is up to the surroundings. Each has a variable, which
    for the gadget says that the need is met, and for the adversary that it is not."""

    def __init__(self, board: OpenGadget, solver: str) -> None:
        super().__init__()
        self._board, self._solver = board, solver
        hostile = {sign * x for x in board.hostile for sign in (1, -1)}
        stated = [*board.passive_clauses, *([literal] for literal in board.passivity)]
        # What no real surroundings do is no fault of the gadget's.
        self._limits = [c for c in stated[len(board.cnf.clauses) :] if hostile.issuperset(c)]
        limits = set(map(tuple, self._limits))
        self._needs: dict[frozenset[int], int] = {}
        self._clauses: list[Clause] = []
        self._unless: list[tuple[Clause, int]] = []
        frozen = {TRUE, *board.hostile, *board.ports.variables, *map(abs, board.passivity)}
        for clause in _without_blocked(
            [c for c in stated if tuple(c) not in limits], hostile, frozen
        ):
            if hostile.isdisjoint(clause):
                self._clauses.append(clause)
            else:
                new = board.cnf.variables + len(self._needs) + 1
                need = self._needs.setdefault(frozenset(hostile.intersection(clause)), new)
                self._unless.append((own := [x for x in clause if x not in hostile], need))
                self._clauses.append([*own, need])
        self._filling = self.enter_context(open_backend(solver))
        self._filling.add(self._clauses)

    def _needs_of_a_filling(self, wanted: Sequence[int], unmet: set[int]) -> set[int] | None:
        assumed = [*wanted, *(-need for need in sorted(unmet))]
        if (model := self._filling.solve(assumed)) is None:
            return None
        variables = self._board.cnf.variables + len(self._needs)
        true = insist_on(chain(self._clauses, ([x] for x in assumed)), model, variables)
        return {need for own, need in self._unless if true.isdisjoint(own)}

    def _novel_needs(
        self, wanted: Sequence[int], unmet: set[int], seen: Sequence[set[int]]
    ) -> set[int] | None:
        """Fillings that share no need with the last ones corner the adversary soonest."""
        for recent in range(min(2, len(seen)), -1, -1):
            avoided = unmet.union(*seen[len(seen) - recent :])
            if (needs := self._needs_of_a_filling(wanted, avoided)) is not None:
                break
        return needs

    def _guesses(self) -> list[list[int]]:
        """Nothing at all, or the same mark all round, is what usually spoils a gadget."""
        facts = self._board.hostile
        empty = [x for x in self._board.emptiness if abs(x) in facts]
        guesses = [empty]
        for mark in self._board.all_marks:
            marked = {
                x for x, f in facts.items() if f.kind is Kind.MARK and f.detail in (None, mark)
            }
            guesses.append([-x if -x in marked else x for x in empty])
        return guesses

    def obstacles(self, wanted: Sequence[int], blocked: list[Clause]) -> Iterator[list[int]]:
        """Yield surroundings that allow no filling with these literals, until there are no more.

        The caller adds a clause to ``blocked`` for each, which the later ones must keep.
        """
        if self._needs_of_a_filling(wanted, set(self._needs.values())) is not None:
            return
        seen: list[set[int]] = []
        with open_backend(self._solver) as proposing:
            proposing.add(self._limits)
            proposing.add([(-x, -literal) for part, x in self._needs.items() for literal in part])

            def proposals() -> Iterator[Model]:
                yield from (x for x in map(proposing.solve, self._guesses()) if x is not None)
                for _ in range(_MOST_PROPOSALS):
                    if (model := proposing.solve()) is None:
                        return
                    yield model
                raise TooExposed("too many border cells depend on the surroundings")

            for proposal in proposals():
                chosen = {x if x in proposal else -x for x in self._board.hostile}
                unmet = {x for part, x in self._needs.items() if chosen.isdisjoint(part)}
                if (needs := self._novel_needs(wanted, unmet, seen)) is None:
                    yield sorted(chosen, key=abs)
                    proposing.add(blocked[-1:])
                else:
                    seen.append(needs)
                    proposing.add([sorted(needs)])
