"""Subway Shuffle: slide tokens along edges of their own colour."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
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
from gadgetry.support.canvas import PAPER, Picture, Point
from gadgetry.support.errors import InputError, printable, quoted

FORMS = ("edge NODE NODE COLOUR", "token NODE COLOUR", "special NODE", "target NODE")
_PAINTS = {
    "red": "#d93a32",
    "blue": "#2f6fd6",
    "green": "#2e8b3d",
    "yellow": "#e0a800",
    "purple": "#8b4fc7",
    "orange": "#e8791b",
    "brown": "#8a5a2b",
    "pink": "#e06aa8",
    "gray": "#777777",
    "black": "#222222",
}
_FARTHEST = 1e12
# No colour has a space in it.
EMPTY, SPECIAL = " empty", " special"


class Tokens(NamedTuple):
    colours: frozenset[tuple[str, str]]  # node and colour
    special: str


@dataclass(frozen=True)
class SubwayShuffle(NamedGame[Tokens]):
    puzzle: ClassVar[str] = "subway-shuffle"
    ending: ClassVar[str] = ".subway"

    edges: tuple[tuple[str, str, str], ...]
    tokens: Tokens
    target: str
    positions: Mapping[str, Point]

    @classmethod
    def parse(cls, lines: Sequence[Line]) -> Self:
        groups = by_keyword(lines, (*FORMS, "at NODE X Y"))
        edges = dict.fromkeys((a, b, colour.lower()) for _, (a, b, colour) in groups["edge"])
        colours: dict[str, str] = {}
        for line in groups["token"]:
            if line.words[0] in colours:
                raise line.error(f"the node {quoted(line.words[0])} has a token already")
            colours[line.words[0]] = line.words[1].lower()
        special, target = (only(groups[keyword], keyword) for keyword in ("special", "target"))
        if special.words[0] not in colours:
            cause = f"the special token is missing: {quoted(special.words[0])} has none"
            raise special.error(cause)
        positions = {line.words[0]: _position(line) for line in groups["at"]}
        if target.words[0] not in {*colours, *positions, *(n for edge in edges for n in edge[:2])}:
            raise target.error(f"the target {quoted(target.words[0])} is named nowhere else")
        tokens = Tokens(frozenset(colours.items()), special.words[0])
        return cls(tuple(edges), tokens, target.words[0], positions)

    @property
    def start(self) -> Tokens:
        return self.tokens

    @cached_property
    def nodes(self) -> list[str]:
        ends = [node for edge in self.edges for node in edge[:2]]
        return list(dict.fromkeys([*ends, *sorted(dict(self.tokens.colours)), *self.positions]))

    @cached_property
    def tracks(self) -> frozenset[tuple[str, str, str]]:
        """The edges in both directions."""
        return frozenset(self.edges).union((b, a, colour) for a, b, colour in self.edges)

    def check_notation(self, move: str) -> list[str]:
        if len(move.split()) != 2:
            raise InputError(f"expected a move of the form 'FROM TO', found {quoted(move)}")
        return move.split()

    def play(self, state: Tokens, move: str) -> Tokens:
        colours = dict(state.colours)
        special = self._slide(colours, state.special, move)
        return Tokens(frozenset(colours.items()), special)

    def _slide(self, colours: dict[str, str], special: str, move: str) -> str:
        """Make the move in place, and return where the special token is then."""
        source, goal = self.check_notation(move)
        if source not in colours:
            raise IllegalMove("no-token", f"there is no token on {source}")
        if goal in colours:
            raise IllegalMove("occupied", f"{goal} is not empty")
        if (source, goal, colours[source]) not in self.tracks:
            raise IllegalMove("no-edge", f"no {colours[source]} edge joins {source} and {goal}")
        colours[goal] = colours.pop(source)
        return goal if special == source else special

    def _session(self) -> tuple[Callable[[str], object], Callable[[], Tokens]]:
        colours, special = dict(self.start.colours), self.start.special

        def advance(move: str) -> None:
            nonlocal special
            special = self._slide(colours, special, move)

        return advance, lambda: Tokens(frozenset(colours.items()), special)

    @cached_property
    def _neighbours(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {node: [] for node in self.nodes}
        for node, other in sorted({track[:2] for track in self.tracks}):
            found[node].append(other)
        return found

    def _empty(self, state: Tokens) -> list[str]:
        return sorted(self._neighbours.keys() - dict(state.colours).keys())

    def conceivable_moves(self, state: Tokens) -> list[str]:
        empty = self._empty(state)
        return [f"{other} {node}" for node in empty for other in self._neighbours[node]]

    def facts(self, state: Tokens) -> set[Fact]:
        """List each node's colour of token, or EMPTY, and the node of the SPECIAL token."""
        empty = ((node, EMPTY) for node in self._empty(state))
        return {*state.colours, *empty, (state.special, SPECIAL)}

    def unsolved(self, state: Tokens) -> str | None:
        there = state.special == self.target
        return None if there else f"the special token is on {state.special}, not {self.target}"

    def file_lines(self) -> Iterator[str]:
        state = self.tokens
        yield from (f"edge {a} {b} {colour}" for a, b, colour in self.edges)
        yield from (f"token {node} {colour}" for node, colour in sorted(state.colours))
        yield from (f"special {state.special}", f"target {self.target}")
        yield from (f"at {node} {x:.15g} {y:.15g}" for node, (x, y) in self.positions.items())

    def text(self, state: Tokens) -> str:
        colours = dict(state.colours)
        ways: dict[str, list[str]] = {node: [] for node in self.nodes}
        for source, goal, colour in sorted(self.tracks):
            ways[source].append(f"{goal} ({colour})")
        notes = {state.special: " special"}
        notes[self.target] = notes.get(self.target, "") + " target"
        heads = {n: f"{n}: {colours.get(n, 'empty')}{notes.get(n, '')}" for n in ways}
        width = max(map(len, heads.values()))
        return "\n".join(printable(f"{heads[n]:{width}}  to {', '.join(ways[n])}") for n in ways)

    @cached_property
    def points(self) -> dict[str, Point]:
        return lay_out(self.nodes, [edge[:2] for edge in self.edges], self.positions)

    def picture(self, state: Tokens) -> Picture:
        names = sorted({edge[2] for edge in self.edges}.union(dict(state.colours).values()))
        spare = [_PAINTS[name] for name in _PAINTS if name not in names] or [*_PAINTS.values()]
        paints = {name: _PAINTS.get(name, spare[i % len(spare)]) for i, name in enumerate(names)}
        fills = {node: paints[colour] for node, colour in state.colours}
        marks = {state.special: "S"}
        spots = {
            n: Spot(fills.get(n, PAPER), marks.get(n, ""), n == self.target) for n in self.nodes
        }
        return graph_picture(self.points, [Link(a, b, paints[c]) for a, b, c in self.edges], spots)

    @property
    def sizes(self) -> dict[str, int]:
        return {"nodes": len(self.nodes), "edges": len(self.edges)}


def _position(line: Line) -> Point:
    try:
        x, y = map(float, line.words[1:])
    except ValueError:
        x = y = _FARTHEST
    if not (abs(x) < _FARTHEST and abs(y) < _FARTHEST):
        raise line.error(f"expected two coordinates, found {quoted(' '.join(line.words[1:]))}")
    return x, y


FORMAT = LevelFormat(SubwayShuffle)
