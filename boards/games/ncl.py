"""Nondeterministic Constraint Logic: reverse edges, keeping every vertex's minimum inflow."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import ClassVar, NamedTuple, Self

from gadgetry.boards.games.game import (
    Fact,
    IllegalMove,
    LevelFormat,
    Line,
    NamedGame,
    by_keyword,
    only,
)
from gadgetry.boards.games.graph_picture import Link, Spot, graph_picture, lay_out
from gadgetry.support.canvas import Picture, Point
from gadgetry.support.errors import InputError, printable, quoted

# The names of the edges that point the other way than in the file.
Reversed = frozenset[str]

_FORMS = ("edge NAME TAIL HEAD WEIGHT", "inflow VERTEX AMOUNT", "target EDGE")
_WEIGHTS = {"red": 1, "blue": 2}
_PAINTS = {1: "#d93a32", 2: "#2f6fd6"}
_DEFAULT_INFLOW = 2


class Arc(NamedTuple):
    tail: str
    head: str
    weight: int


@dataclass(frozen=True)
class Ncl(NamedGame[Reversed]):
    puzzle: ClassVar[str] = "ncl"
    ending: ClassVar[str] = ".ncl"

    edges: Mapping[str, Arc]
    minimum: Mapping[str, int]
    target: str

    @classmethod
    def parse(cls, lines: Sequence[Line]) -> Self:
        groups = by_keyword(lines, _FORMS)
        edges: dict[str, Arc] = {}
        line_of: dict[str, Line] = {}
        for line in groups["edge"]:
            name, tail, head, word = line.words
            if name in edges:
                raise line.error(f"there is an edge {quoted(name)} already")
            expected = "a weight: red, blue or a number"
            weight = _WEIGHTS.get(word.lower()) or line.amount(word, expected)
            edges[name] = Arc(tail, head, weight)
            line_of.setdefault(tail, line)
            line_of.setdefault(head, line)
        stated: dict[str, int] = {}
        for line in groups["inflow"]:
            vertex, word = line.words
            if vertex in stated or vertex not in line_of:
                problem = "has an inflow line already" if vertex in stated else "is on no edge"
                raise line.error(f"the vertex {quoted(vertex)} {problem}")
            stated[vertex], line_of[vertex] = line.amount(word, "an inflow"), line
        target = only(groups["target"], "target")
        if target.words[0] not in edges:
            raise target.error(f"the target {quoted(target.words[0])} is not an edge")
        level = cls(edges, dict.fromkeys(line_of, _DEFAULT_INFLOW) | stated, target.words[0])
        for vertex, line in line_of.items():
            if shortfall := level._shortfall(level.start, vertex):
                raise line.error(f"the start is illegal: {shortfall}")
        return level

    @property
    def start(self) -> Reversed:
        return frozenset()

    @cached_property
    def incident(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {vertex: [] for vertex in self.minimum}
        for name, (tail, head, _) in self.edges.items():
            for vertex in {tail, head}:
                found[vertex].append(name)
        return found

    def connected_edges(self) -> list[str]:
        """List the edges that are connected to the target, nearest first."""
        names, seen = [self.target], {self.target}
        for name in names:
            for vertex in self.edges[name][:2]:
                fresh = [other for other in self.incident[vertex] if other not in seen]
                seen.update(fresh)
                names += fresh
        return names

    def arc(self, state: Container[str], name: str) -> Arc:
        tail, head, weight = arc = self.edges[name]
        return Arc(head, tail, weight) if name in state else arc

    def _shortfall(self, state: Container[str], vertex: str) -> str | None:
        arcs = (self.arc(state, name) for name in self.incident[vertex])
        inflow, needed = sum(arc.weight for arc in arcs if arc.head == vertex), self.minimum[vertex]
        if inflow >= needed:
            return None
        return f"{vertex} gets an inflow of {inflow}, and needs {needed}"

    def check_notation(self, move: str) -> str:
        if len(move.split()) != 1:
            raise InputError(f"expected the name of one edge, found {quoted(move)}")
        return move.strip()

    def play(self, state: Reversed, move: str) -> Reversed:
        flipped = set(state)
        self._flip(flipped, move)
        return frozenset(flipped)

    def _flip(self, flipped: set[str], move: str) -> None:
        """Make the move in place, if it is legal."""
        name = self.check_notation(move)
        if name not in self.edges:
            raise IllegalMove("no-edge", "there is no such edge")
        head = self.arc(flipped, name).head
        flipped ^= {name}
        if shortfall := self._shortfall(flipped, head):
            flipped ^= {name}
            raise IllegalMove("inflow", shortfall)

    def _session(self) -> tuple[Callable[[str], object], Callable[[], Reversed]]:
        flipped: set[str] = set()
        return partial(self._flip, flipped), lambda: frozenset(flipped)

    def conceivable_moves(self, state: Reversed) -> list[str]:
        return list(self.edges)

    def unsolved(self, state: Reversed) -> str | None:
        return None if self.target in state else f"the target edge {self.target} is not reversed"

    def facts(self, state: Reversed) -> set[Fact]:
        return {(name, "reversed") for name in state}

    def file_lines(self) -> Iterator[str]:
        yield from ("edge {} {} {} {}".format(name, *arc) for name, arc in self.edges.items())
        yield from (f"inflow {v} {n}" for v, n in self.minimum.items() if n != _DEFAULT_INFLOW)
        yield f"target {self.target}"

    def text(self, state: Reversed) -> str:
        lines = []
        for name in self.edges:
            tail, head, weight = self.arc(state, name)
            notes = ", target" if name == self.target else ""
            if name in state:
                notes += ", reversed"
            lines.append(printable(f"{name}: {tail} -> {head} (weight {weight}{notes})"))
        return "\n".join(lines)

    @cached_property
    def _points(self) -> dict[str, Point]:
        return lay_out(list(self.minimum), [arc[:2] for arc in self.edges.values()], {})

    def picture(self, state: Reversed) -> Picture:
        links = []
        for name in self.edges:
            tail, head, weight = self.arc(state, name)
            label = name if weight in _PAINTS else f"{name} [{weight}]"
            if name == self.target:
                label += " (target)"
            width = 0.07 if weight < 2 else 0.15
            links.append(Link(tail, head, _PAINTS.get(weight, "#555555"), width, True, label))
        spots = {vertex: Spot(mark=str(needed)) for vertex, needed in self.minimum.items()}
        return graph_picture(self._points, links, spots)

    @property
    def sizes(self) -> dict[str, int]:
        return {"nodes": len(self.minimum), "edges": len(self.edges)}


FORMAT = LevelFormat(Ncl)
