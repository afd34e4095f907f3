"""Seeded sources as text, with a chosen answer if one is asked for."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice
from random import Random
from typing import NamedTuple

from gadgetry.boards.games.ncl import Ncl
from gadgetry.boards.pencil.formats import to_pzprv3
from gadgetry.encoders.export import dimacs_text
from gadgetry.reductions.generators.deep_graph import deep_answer, deep_graphs
from gadgetry.reductions.generators.exponential import exponential_level
from gadgetry.reductions.generators.hard_boards import chessboards, pigeonholes
from gadgetry.reductions.generators.parity import parity_formula
from gadgetry.reductions.generators.random_graph import random_graph
from gadgetry.reductions.sources.flips import decide_by_search
from gadgetry.reductions.sources.own_problems import (
    SourceProblem,
    own_problems,
    own_text,
    random_own,
)
from gadgetry.reductions.sources.problem import problem_of
from gadgetry.reductions.sources.reading import parse_source
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text

_CLAUSES_FOR_A_VARIABLE = 4.3  # where about half of large 3-CNF formulas are satisfiable
_GATES = ("AND", "AND", "NAND", "OR", "NOR", "NOR", "XOR", "XNOR", "NOT")
_MOST_TRIES = 2000
_STATES_FOR_A_TRY = 20_000


def _formulas(rng: Random, size: int) -> Iterator[str]:
    def clause() -> list[int]:
        return [x * rng.choice((1, -1)) for x in rng.sample(range(1, size + 1), min(size, 3))]

    while True:
        clauses = round(size * _CLAUSES_FOR_A_VARIABLE) if size > 1 else 2
        yield dimacs_text(size, [clause() for _ in range(clauses)])


def _parities(rng: Random, size: int) -> Iterator[str]:
    if size % 2:
        raise InputError("a graph with three edges at each vertex has an even number of vertices")
    formula = parity_formula(rng, size)
    yield dimacs_text(formula.variables, formula.clauses)


def _circuits(rng: Random, size: int) -> Iterator[str]:
    """The last gate joins what nothing else uses.

    After many tries it joins more, which favours "no".
    """
    for tries in count():
        names = [f"x{number}" for number in range(1, 2 + rng.randint(size // 3, size // 2))]
        lines = [*(f"INPUT({name})" for name in names), "OUTPUT(out)"]
        unused = list(names)
        for number in range(1, size):
            gate = rng.choice(_GATES)
            operands = [rng.choice(unused), rng.choice(names)][: 1 if gate == "NOT" else 2]
            unused = [*(name for name in unused if name not in operands), f"g{number}"]
            names.append(f"g{number}")
            lines.append(f"g{number} = {gate}({', '.join(operands)})")
        operands = unused + rng.choices(names, k=max(2 - len(unused), tries // 20))
        yield "\n".join([*lines, f"out = {rng.choice(_GATES[:-1])}({', '.join(operands)})", ""])


def _graphs(rng: Random, size: int) -> Iterator[str]:
    while True:
        yield random_graph(rng, _even(size)).source()


def _grid_graphs(rng: Random, size: int) -> Iterator[str]:
    from gadgetry.reductions.generators.random_grid_graph import random_grid_graph

    while True:
        yield random_grid_graph(rng, size).source()


def _deep_graphs(rng: Random, size: int) -> Iterator[str]:
    return map(Ncl.source, deep_graphs(rng, _even(size)))


def _even(size: int) -> int:
    if size % 2:
        raise InputError("an AND/OR graph has an even number of vertices")
    return size


class Family(NamedTuple):
    candidates: Callable[[Random, int], Iterator[str]]
    usual_size: int
    largest_size: int
    comment: str
    answer: str | None = None  # if all have the same


FAMILIES = {
    "formula": Family(_formulas, 5, 100_000, "c"),
    "parity": Family(_parities, 4, 10_000, "c", "no"),
    "circuit": Family(_circuits, 3, 10_000, "#"),
    "graph": Family(_graphs, 4, 2_000, "//"),
    "grid-graph": Family(_grid_graphs, 4, 200, "#"),
    "deep-graph": Family(_deep_graphs, 16, 200, "//"),
    "exponential": Family(
        lambda _, bars: iter([exponential_level(bars).source()]), 2, 1_000, "//", "yes"
    ),
    "chessboards": Family(lambda _, half: iter([to_pzprv3(chessboards(half))]), 3, 500, "", "no"),
    "pigeonholes": Family(lambda _, n: iter([to_pzprv3(pigeonholes(n))]), 5, 100, "", "no"),
}


def _own_texts(problem: type[SourceProblem], rng: Random, size: int) -> Iterator[str]:
    while True:
        yield own_text(random_own(problem, rng, size))


def _family(kind: str) -> Family:
    if kind in FAMILIES:
        return FAMILIES[kind]
    if kind not in (own := own_problems()):
        known = ", ".join([*FAMILIES, *own])
        raise InputError(f"there is no kind {quoted(kind)}; there are {known}")
    return Family(partial(_own_texts, own[kind]), 3, 100_000, "")


def _answer(kind: str, text: str) -> str | None:
    if answer := _family(kind).answer:
        return answer
    source = parse_source(Text(kind, text))
    if isinstance(source, Ncl) and kind == "deep-graph":
        return deep_answer(source)
    if isinstance(source, Ncl):
        outcome = decide_by_search(source, _STATES_FOR_A_TRY)
        return None if outcome is None else "no" if outcome.moves is None else "yes"
    return "no" if problem_of(source).witness(DEFAULT_SOLVER) is None else "yes"


def generate_text(kind: str, size: int | None, seed: int, answer: str | None) -> str:
    candidates, usual, largest, comment, _ = _family(kind)
    size = usual if size is None else size
    if not 1 <= size <= largest:
        raise InputError(f"the size must be from 1 to {largest:,}")
    if answer not in (None, "yes", "no"):
        raise InputError(f"the answer must be yes or no, not {quoted(str(answer))}")
    for text in islice(candidates(Random(seed), size), _MOST_TRIES):
        if answer is None or _answer(kind, text) == answer:
            if not comment:
                return text
            options = f"--size {size} --seed {seed}" + (f" --answer {answer}" if answer else "")
            return f"{comment} gadgetry generate {kind} {options}\n{text}"
    raise InputError(f"no {kind} of size {size} with the answer {answer} was found")
