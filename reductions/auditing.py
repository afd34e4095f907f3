"""Looking for a source on which a reduction goes wrong, and shrinking it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, count, product
from random import Random

from gadgetry.boards.games.ncl import Arc, Ncl
from gadgetry.encoders.export import dimacs_text
from gadgetry.reductions.generators.random_formulas import untidy_cnf
from gadgetry.reductions.generators.random_graph import random_graph
from gadgetry.reductions.generators.random_grid_graph import random_grid_graph
from gadgetry.reductions.sources.bench import bench_text
from gadgetry.reductions.sources.circuit import Circuit, Gate
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.grid_graph import GridGraph
from gadgetry.reductions.sources.own_problems import (
    SourceProblem,
    own_problems,
    own_text,
    random_own,
    smaller_own,
)
from gadgetry.reductions.sources.problem import problem_of
from gadgetry.reductions.sources.reading import Source
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.support.errors import InputError

_ENDINGS = {"formula": ".cnf", "circuit": ".bench", "graph": ".ncl", "grid-graph": ".grid"}


def ending_of(kind: str) -> str:
    return _ENDINGS.get(kind) or own_problems()[kind].ending


def source_text(source: Source) -> str:
    if isinstance(source, SourceProblem):
        return own_text(source)
    if isinstance(source, Formula):
        return dimacs_text(source.variables, source.clauses)
    return bench_text(source) if isinstance(source, Circuit) else source.source()


def _formula(rng: Random, size: int) -> Formula:
    """Unit clauses pin the others down, so that a single wrong tile decides the answer."""
    if size > 3 and rng.random() < 0.3:
        return untidy_cnf(rng.getrandbits(32))
    literals = [x * rng.choice((1, -1)) for x in range(1, min(size, 4) + 1)]
    pinned = [(x,) for x in literals if rng.random() < 0.8]
    chosen = [rng.sample(literals, rng.randint(1, min(3, len(literals)))) for _ in range(size)]
    others = [tuple(x * rng.choice((1, -1, -1)) for x in c) for c in chosen[: rng.randint(1, size)]]
    return Formula(len(literals), (*pinned, *others))


def _circuit(rng: Random, size: int) -> Circuit:
    inputs, gates = rng.randint(1, min(size, 3)), list[Gate]()

    def literals(amount: int) -> tuple[int, ...]:
        signals = inputs + len(gates)
        return tuple(rng.randint(1, signals) * rng.choice((1, -1)) for _ in range(amount))

    for _ in range(rng.randint(1, size)):
        gates.append(Gate(rng.choice(("and", "xor")), literals(rng.choice((0, 2, 2, 2, 2, 2)))))
    last = inputs + len(gates)
    gates.append(Gate("and", (last * rng.choice((1, -1)), *literals(rng.randint(0, 2)))))
    return Circuit(tuple(f"x{n}" for n in range(1, inputs + 1)), tuple(gates), last + 1)


_MAKERS: dict[str, Callable[[Random, int], Source]] = {
    "formula": _formula,
    "circuit": _circuit,
    "graph": lambda rng, size: random_graph(rng, 2 if size < 2 else 4 if size < 5 else 6),
    "grid-graph": lambda rng, size: random_grid_graph(rng, size + 1),
}
_LARGEST_SIZE = 5
_TRIALS_FOR_A_SIZE = 6
_DRAWS = 200


def trial_sources(kind: str, seed: int) -> Iterator[Source]:
    """Different sources, the small ones first, and "yes" and "no" in turn while there are any."""
    rng, seen = Random(seed), set[str]()
    make = _MAKERS.get(kind) or partial(random_own, own_problems()[kind])
    for number in count():
        size = min(_LARGEST_SIZE, 1 + number // _TRIALS_FOR_A_SIZE)
        for _ in range(_DRAWS):
            text = source_text(source := make(rng, size))
            if text in seen:
                continue
            if (problem_of(source).witness(DEFAULT_SOLVER) is None) == bool(number % 2):
                seen.add(text)
                yield source
                break
        else:
            if size == _LARGEST_SIZE:
                return


def _one_fewer(literals: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    if literals:
        yield from combinations(literals, len(literals) - 1)


def _smaller_formulas(formula: Formula) -> Iterator[Formula]:
    clauses = formula.clauses
    for variable in range(1, formula.variables + 1):
        for true in (variable, -variable):
            left = ([x for x in clause if x != -true] for clause in clauses if true not in clause)
            renamed = (tuple(x - (x > variable) + (x < -variable) for x in c) for c in left)
            yield Formula(formula.variables - 1, tuple(renamed))
    for index in range(len(clauses)):
        yield replace(formula, clauses=clauses[:index] + clauses[index + 1 :])
    for index, clause in enumerate(clauses):
        for shorter in _one_fewer(clause):
            yield replace(formula, clauses=(*clauses[:index], shorter, *clauses[index + 1 :]))


def _without(circuit: Circuit, signal: int, stand_in: int) -> Circuit:
    def moved(literal: int) -> int:
        number = stand_in if abs(literal) == signal else abs(literal)
        return (number - (number > signal)) * (1 if literal > 0 else -1)

    inputs = tuple(name for number, name in enumerate(circuit.inputs, 1) if number != signal)
    kept = (gate for number, gate in circuit.numbered_gates() if number != signal)
    gates = tuple(Gate(operation, tuple(map(moved, operands))) for operation, operands in kept)
    return Circuit(inputs, gates, moved(circuit.output))


def _smaller_circuits(circuit: Circuit) -> Iterator[Circuit]:
    for signal in range(len(circuit.inputs) + len(circuit.gates), 1, -1):
        for earlier in range(1, signal):
            yield from (_without(circuit, signal, sign * earlier) for sign in (1, -1))
    for index, (operation, operands) in enumerate(gates := circuit.gates):
        for fewer in _one_fewer(operands):
            smaller = Gate(operation, fewer)
            yield replace(circuit, gates=(*gates[:index], smaller, *gates[index + 1 :]))


def _smaller_graphs(graph: Ncl) -> Iterator[Ncl]:
    """Two vertices go, and the edges that they leave loose are joined in pairs."""
    for gone in combinations(graph.minimum, 2):
        if set(gone) & set(graph.edges[graph.target][:2]):
            continue
        edges = {name: arc for name, arc in graph.edges.items() if not set(gone) & set(arc[:2])}
        cut = [(name, arc) for name, arc in graph.edges.items() if name not in edges]
        ends = [(name, arc.tail, arc.weight) for name, arc in cut if arc.tail not in gone]
        ends += [(name, arc.head, arc.weight) for name, arc in cut if arc.head not in gone]
        needs = {vertex: need for vertex, need in graph.minimum.items() if vertex not in gone}
        for pairs in _pairings(ends):
            for flips in product((1, -1), repeat=len(pairs)):
                turned = (pair[::flip] for pair, flip in zip(pairs, flips, strict=True))
                joined = {name: Arc(a, b, weight) for (name, a, weight), (_, b, _) in turned}
                yield Ncl(edges | joined, needs, graph.target)


_End = tuple[str, str, int]  # an edge, its remaining vertex, and its weight


def _pairings(ends: list[_End]) -> Iterator[list[tuple[_End, ...]]]:
    if not ends:
        yield []
    for other in (end for end in ends[1:] if end[2] == ends[0][2]):
        for rest in _pairings([end for end in ends[1:] if end != other]):
            yield [(ends[0], other), *rest]


def smaller_sources(source: Source) -> Iterator[Source]:
    """Those that are one step smaller. A graph among them may break its rules at the start."""
    if isinstance(source, SourceProblem):
        return iter(smaller_own(source))
    if isinstance(source, GridGraph):
        return iter(source.smaller())
    if isinstance(source, Formula):
        return _smaller_formulas(source)
    return _smaller_circuits(source) if isinstance(source, Circuit) else _smaller_graphs(source)


def shrunk(source: Source, fails: Callable[[str], object]) -> Iterator[Source]:
    """Ever smaller sources that still fail. No single step makes the last one smaller."""
    tried = {source_text(source)}

    def still_fails(candidate: Source) -> bool:
        if (text := source_text(candidate)) not in tried:
            tried.add(text)
            with suppress(InputError):
                return bool(fails(text))
        return False

    while (smaller := next(filter(still_fails, smaller_sources(source)), None)) is not None:
        yield (source := smaller)
