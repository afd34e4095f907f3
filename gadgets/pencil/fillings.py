"""Asking a solver for a gadget's fillings, by the states of its ports."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gadgetry.boards.grid import Position, Side, moved
from gadgetry.encoders.cnf import TRUE, Clause
from gadgetry.encoders.model.connectivity import cuts
from gadgetry.encoders.model.language import Fact, Kind, position_of
from gadgetry.gadgets.claims import States
from gadgetry.gadgets.pencil.connections import Connections
from gadgetry.gadgets.pencil.gadget import EMPTY, Partition
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.solvers.backends.backend import Backend, Model
from gadgetry.solvers.verdict import Undecided, WrongAnswer

_MOST_STATES = 4096
_MOST_WISHES = 40


class Literals:
    """Those that a solver's model makes true."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __contains__(self, literal: object) -> bool:
        return isinstance(literal, int) and (abs(literal) in self.model) == (literal > 0)

    def has_all(self, literals: Iterable[int]) -> bool:
        return all((abs(literal) in self.model) == (literal > 0) for literal in literals)


def insist_on(clauses: Iterable[Clause], model: Model, variables: int) -> set[int]:
    """Raise WrongAnswer unless the model keeps the clauses, and return its true literals."""
    true = {x if x in model else -x for x in range(1, variables + 1)}
    if any(map(true.isdisjoint, clauses)):
        raise WrongAnswer("the solver's answer breaks the rules that it was given")
    return true


def marks_of(facts: Iterable[Fact]) -> dict[Position, int]:
    """Give what true facts write into each cell of an answer."""
    marks: dict[Position, int] = {}
    for fact in facts:
        at, detail = position_of(fact.spot), fact.detail
        if fact.kind is Kind.MARK and isinstance(detail, int):
            marks[at] = marks.get(at, 0) | detail
        elif fact.kind is Kind.LINE and isinstance(detail, Side):
            for end, side in ((at, detail), (moved(at, detail.step), detail.opposite)):
                marks[end] = marks.get(end, 0) | side
    return marks


class Found(NamedTuple):
    """A combination of the ports' states, one way to connect the ports, and a filling of both."""

    states: States
    partition: Partition | None
    literals: list[int]
    filling: Literals


class Fillings:
    """What it finds, only the free facts outside allow. A real board may not."""

    def __init__(self, board: OpenGadget, backend: Backend, *, connects: bool = False) -> None:
        self.board, self._backend = board, backend
        self._connections = Connections(board) if connects else None
        self._varied = sorted({abs(x) for x in board.filling.values()} - {TRUE})
        self.clauses = [*board.clauses, *board.parity()]
        if board.gadget.surroundings == EMPTY:
            self.clauses += [[literal] for literal in board.emptiness]
        self._variables = board.cnf.variables
        backend.add(self.clauses)

    def find(self, assumed: Sequence[int] = ()) -> Literals | None:
        while (model := self._backend.solve(assumed)) is not None:
            true = Literals(model)
            broken = [cut for graph in self.board.graphs for cut in cuts(graph, model)]
            if self._connections:
                broken += self._connections.cuts(true)
            if not true.has_all(assumed):
                raise WrongAnswer("the solver's answer breaks the rules that it was given")
            if not broken:
                return true
            self._backend.add(broken)
        return None

    def _switch(self) -> int:
        """Make a variable under which clauses hold for a while."""
        self._variables += 1
        return self._variables

    def feasible(self) -> Iterator[Found]:
        """List each combination of states and connections once."""
        is_new, seen = self._switch(), set[object]()
        while (true := self.find([is_new])) is not None:
            states = self.board.ports.states(true)
            partition = self._connections.partition(true) if self._connections else None
            literals = self.board.ports.literals(states)
            if partition is not None and self._connections:
                literals += self._connections.literals(partition)
            if (states, partition) in seen:
                raise WrongAnswer("the solver gave an answer that it was told to avoid")
            if len(seen) == _MOST_STATES:
                raise Undecided(f"over {_MOST_STATES:,} states are possible; name groups of them")
            seen.add((states, partition))
            self._backend.add([[-is_new, *(-literal for literal in literals)]])
            yield Found(states, partition, literals, true)

    def some(self, literals: Sequence[int], most: int) -> list[Literals]:
        """List different fillings with these literals, up to so many."""
        is_new = self._switch()

        def every() -> Iterator[Literals]:
            while (true := self.find([*literals, is_new])) is not None:
                yield true
                self._backend.add(
                    [[-is_new, *(-x if x in true.model else x for x in self._varied)]]
                )

        found = list(islice(every(), most))
        self._backend.add([[-is_new]])
        return found

    def alone(self, literals: Sequence[int]) -> Literals | None:
        """Find a filling that needs nothing outside."""
        return self.find([*literals, *self.board.emptiness])

    def plainest(self, literals: Sequence[int], true: Literals) -> Literals:
        """Change a filling so that it does without some of the things outside."""
        kept, wishes = list(literals), self.board.emptiness
        for _ in range(_MOST_WISHES):
            if not (unmet := [wish for wish in wishes if wish not in true]):
                break
            kept += [wish for wish in wishes if wish in true]
            if plainer := self.find([*kept, unmet[0]]):
                true = plainer
                kept.append(unmet[0])
            wishes = unmet[1:]
        return true

    def conflict(self, fixed: Sequence[int], suspects: Sequence[int]) -> list[int]:
        """Find a minimal set of the suspects that leaves no filling."""
        return minimal_conflict(lambda kept: self.find(kept) is None, fixed, suspects)


def minimal_conflict(
    is_conflict: Callable[[list[int]], bool], fixed: Sequence[int], suspects: Sequence[int]
) -> list[int]:
    """Find suspects that make a conflict with the fixed literals, by halving (Junker, 2004)."""

    def needed(kept: list[int], rest: Sequence[int], is_changed: bool) -> list[int]:
        if not rest or (is_changed and is_conflict(kept)):
            return []
        if len(rest) == 1:
            return list(rest)
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        late = needed([*kept, *first], second, is_changed=True)
        return needed([*kept, *late], first, bool(late)) + late

    return needed(list(fixed), suspects, is_changed=True)
