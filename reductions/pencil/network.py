"""A formula as a network of the parts that a two-valued set has.

Each signal comes from one element. The formula's variables determine all the others, so the network
has exactly one solution for each model. Every stand-in for a missing part is planar, with its
inputs and its output on the outside.
"""

import operator
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from gadgetry.gadgets.tiles.two_valued import GATES, Part
from gadgetry.reductions.layout.faces import embedding_of
from gadgetry.reductions.pencil.planarity import crossings_of, incidence_edges, is_planar
from gadgetry.reductions.sources.formula import Assignment, Formula, is_true

# The signs of a gate's inputs and of its output that make it an "and".
_AS_CONJUNCTION = {"and": (1, 1), "nand": (1, -1), "or": (-1, -1), "nor": (-1, 1)}


class Element(NamedTuple):
    """A node of the drawing. Its inputs are different signals."""

    role: str
    inputs: tuple[int, ...]
    output: int | None = None


class Network:
    """Signals count from 1, the formula's variables first. A literal is a signal with a sign."""

    def __init__(self, variables: int, parts: Collection[Part]) -> None:
        self._variables, self._roles = variables, {role for role, _ in parts}
        self._widths = sorted(ports for role, ports in parts if role == "clause")
        self._definitions: list[tuple[Callable[..., bool], Sequence[int]]] = []
        self.elements = [Element("variable", (), signal) for signal in range(1, variables + 1)]

    def __str__(self) -> str:
        return f"{len(self.elements):,} elements"

    def true_signals(self, model: Assignment) -> set[int]:
        true = set(model)
        for signal, (function, literals) in enumerate(self._definitions, self._variables + 1):
            if function(*(is_true(literal, true) for literal in literals)):
                true.add(signal)
        return true

    def incidence_edges(self) -> Iterator[tuple[int, int]]:
        """Pairs of a signal and an element. Element i is the node ~i, which is negative."""
        for index, (_, inputs, output) in enumerate(self.elements):
            yield from ((signal, ~index) for signal in (*inputs, output) if signal)

    def add_clause(self, literals: Iterable[int]) -> None:
        rest = deque(literals)
        while len(rest) > max(self._widths, default=1):
            rest.appendleft(-self._conjunction(-rest.popleft(), -rest.popleft()))
        if self._widths:
            width = next(width for width in self._widths if width >= len(rest))
            self._add("clause", [*rest, *[rest[-1]] * (width - len(rest))])
        else:
            false = self._helper(lambda: False)
            self._add("one-in-three", (rest[0], false, false))

    def copy_to_come(self, signal: int) -> int:
        """A signal that ``add_crossover`` will produce."""
        return self._define(bool, signal)

    def add_crossover(self, first: tuple[int, int], second: tuple[int, int]) -> None:
        """Each pair is a signal and its copy beyond the crossing. It takes three xors."""
        both = self._xor(first[0], second[0])
        self._add("wire", [self._xor(both, second[0])], first[1])
        self._add("wire", [self._xor(both, first[0])], second[1])

    def _define(self, function: Callable[..., bool], *literals: int) -> int:
        self._definitions.append((function, literals))
        return self._variables + len(self._definitions)

    def _helper(self, function: Callable[..., bool], *literals: int) -> int:
        """A variable tile, whose value the caller must force to be this one."""
        self._add("variable", (), signal := self._define(function, *literals))
        return signal

    def _gate(self, role: str, function: Callable[..., bool], *literals: int) -> int:
        self._add(role, literals, signal := self._define(function, *literals))
        return signal

    def _add(self, role: str, literals: Iterable[int], output: int | None = None) -> None:
        inputs: list[int] = []
        for literal in literals:
            if literal < 0:
                inputs.append(self._negation(-literal))
            else:  # a drawing has no double edges
                inputs.append(self._gate("wire", bool, literal) if literal in inputs else literal)
        self.elements.append(Element(role, tuple(inputs), output))

    def _negation(self, signal: int) -> int:
        if "not" in self._roles:
            return self._gate("not", operator.not_, signal)
        for role in ("nand", "nor"):
            if role in self._roles:
                return self._gate(role, GATES[role], signal, signal)
        false, opposite = self._helper(lambda: False), self._helper(operator.not_, signal)
        self._add("one-in-three", (self._helper(lambda: True), false, false))
        self._add("one-in-three", (signal, opposite, false))
        return opposite

    def _conjunction(self, first: int, second: int) -> int:
        def negations(role: str) -> int:
            return sum(literal * _AS_CONJUNCTION[role][0] < 0 for literal in (first, second))

        if roles := [role for role in _AS_CONJUNCTION if role in self._roles]:
            inward, outward = _AS_CONJUNCTION[role := min(roles, key=negations)]
            return outward * self._gate(role, GATES[role], inward * first, inward * second)
        both = self._helper(operator.and_, first, second)
        if 3 in self._widths:
            for clause in ((-both, first), (-both, second), (both, -first, -second)):
                self.add_clause(clause)
            return both
        # A true literal is true in company or alone, and the two cannot both be alone.
        alone = [self._helper(operator.and_, literal, -both) for literal in (first, second)]
        self._add("one-in-three", (both, alone[0], -first))
        self._add("one-in-three", (both, alone[1], -second))
        self._add("one-in-three", (*alone, self._helper(GATES["nor"], *alone)))
        return both

    def _xor(self, first: int, second: int) -> int:
        if "xor" in self._roles:
            sign = 1 if (first > 0) == (second > 0) else -1
            return sign * self._gate("xor", GATES["xor"], abs(first), abs(second))
        both = self._conjunction(first, second)
        alone = [self._conjunction(literal, -both) for literal in (first, second)]
        return -self._conjunction(-alone[0], -alone[1])


def network_of(formula: Formula, parts: Collection[Part], *, planar: bool) -> Network:
    """Every variable must occur, and no clause be empty."""
    network = Network(formula.variables, parts)
    clauses = [list(clause) for clause in formula.clauses]
    if planar and not is_planar(formula):
        _uncross(network, formula, clauses)
    if planar:
        _sort_clockwise(network, clauses)
    for clause in clauses:
        network.add_clause(clause)
    return network


def _uncross(network: Network, formula: Formula, clauses: list[list[int]]) -> None:
    passages = defaultdict(list)
    for (variable, node), crossed in crossings_of(incidence_edges(formula)).items():
        signal = variable
        for crossing in crossed:
            passages[crossing].append((signal, signal := network.copy_to_come(variable)))
        renamed = {variable: signal, -variable: -signal}
        clauses[~node] = [renamed.get(literal, literal) for literal in clauses[~node]]
    for first, second in passages.values():
        network.add_crossover(first, second)


def _sort_clockwise(network: Network, clauses: list[list[int]]) -> None:
    """A long clause stays planar if it merges literals that arrive side by side."""
    nodes = [~index for index, _ in enumerate(clauses, len(network.elements))]
    edges = [(abs(x), node) for node, clause in zip(nodes, clauses, strict=True) for x in clause]
    embedding = embedding_of([*network.incidence_edges(), *edges])
    for node, clause in zip(nodes, clauses, strict=True):
        own = set(clause)
        clause[:] = [x for y in embedding.neighbors_cw_order(node) for x in (y, -y) if x in own]
