"""The clauses that cross from a tile into its neighbours, and how tiles keep them.

Every clause of a real board is stated by one tile. Where it also speaks of other tiles, its owner
may rely on a *guarantee*: that whichever tile lies there, its chosen filling satisfies its part of
the clause. A guarantee depends only on the direction and on the state of the joint between the two.
So if every chosen filling keeps its clauses and the guarantees, any layout of them is a solution.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from gadgetry.boards.grid import SIDES, Position, Side
from gadgetry.encoders.cnf import FALSE, Clause, Cnf, folded
from gadgetry.encoders.model.connectivity import Graph, cuts
from gadgetry.encoders.model.language import Fact, is_false_off_the_board
from gadgetry.gadgets.tiles.open_tile import OpenTile

Rename = Callable[[int], int]
# For each side with a joint, whether the tile holds the signal. The exits that a loop uses hold it.
Holds = Mapping[Side, bool]


class _Share(NamedTuple):
    """Facts of the tile that lies this far away, of which one must have the value given."""

    offset: Position
    facts: tuple[tuple[Fact, bool], ...]


class _Joint(NamedTuple):
    """What one tile's port does at a joint."""

    holds: bool
    is_input: bool


class SplitClause(NamedTuple):
    """A tile's own literals, and the numbers of its neighbours' shares. It may be there to keep
    the guarantee of a share."""

    own: Clause
    relies_on: Sequence[int]
    keeps: int | None = None


class Borders:
    """The tiles have one size, and are compiled with the same marks."""

    def __init__(self, tiles: Sequence[OpenTile], cnf: Cnf) -> None:
        self._cnf, self._has_lines = cnf, tiles[0].model.has_lines
        self._numbers: dict[_Share, int] = {}
        self._shares: list[tuple[_Share, bool]] = []  # and whether it holds off the board
        self._guarantees: defaultdict[tuple[int, _Joint | None], int] = defaultdict(self._variable)
        roles = {port.role for tile in tiles for port in tile.gadget.ports}
        self._is_directed = roles == {"input", "output"}  # and so an input always faces an output
        self._meetings: dict[tuple[Side, bool | None], list[int]] = {}
        self._graphs: list[tuple[Graph, int]] = []
        sides = {tile: [port.side for port in tile.gadget.ports if port.side] for tile in tiles}
        signals = {
            tile: {each: tile.signal(*each) for each in product(sides[tile], (True, False))}
            for tile in tiles
        }
        for tile in tiles:
            tile.answer_literals()
        facts = _facts_spoken_of(tiles)
        self._foreign = {tile: tile.foreign() for tile in tiles}
        self._signals = {
            tile: {key: [self._split(tile, c) for c in each] for key, each in signals[tile].items()}
            for tile in tiles
        }
        self.clauses: dict[OpenTile, list[SplitClause]] = {}
        for tile in tiles:
            kept = [
                *map(tile.literal, facts),
                *(x for s in signals[tile].values() for c in s for x in c),
            ]
            self.clauses[tile] = [self._split(tile, c) for c in tile.simplified(kept)]
        for number, (share, _) in enumerate(self._shares):  # the list grows meanwhile
            for tile in tiles:
                literals = [tile.literal(fact) * (1 if x else -1) for fact, x in share.facts]
                self.clauses[tile].append(self._split(tile, literals)._replace(keeps=number))

    def _variable(self) -> int:
        return self._cnf.variable(("",))

    def _split(self, tile: OpenTile, clause: Clause) -> SplitClause:
        own, foreign, numbers = [], defaultdict(list), []
        for literal in clause:
            if owner := self._foreign[tile].get(abs(literal)):
                foreign[owner[0]].append((owner[1], literal > 0))
            elif abs(literal) not in tile.unknown:
                own.append(literal)
        for offset, facts in foreign.items():
            if (share := _Share(offset, tuple(facts))) not in self._numbers:
                self._numbers[share] = len(self._shares)
                holds_off = any(not x and is_false_off_the_board(fact) for fact, x in facts)
                self._shares.append((share, holds_off))
            numbers.append(self._numbers[share])
        return SplitClause(own, numbers)

    def require(
        self,
        tile: OpenTile,
        holds: Holds,
        rename: Rename,
        *,
        is_at_edge: bool,
        unless: int = FALSE,
        clauses: Iterable[SplitClause] | None = None,
    ) -> None:
        """Ask for a filling of the tile in this state. ``clauses`` may leave out some of the
        tile's. One that is not at the edge has tiles all round it."""
        roles = {port.side: port.role for port in tile.gadget.ports if self._is_directed}
        across, towards = {}, {}
        for side, is_held in holds.items():
            across[side.step] = _Joint(is_held == self._has_lines, roles.get(side) == "output")
            towards[side.opposite.step] = _Joint(is_held, roles.get(side) == "input")
        ports = () if self._has_lines else holds.items()
        signals = (clause for each in ports for clause in self._signals[tile][each])
        stated: list[Clause] = []
        for own, relies_on, keeps in (
            *(self.clauses[tile] if clauses is None else clauses),
            *signals,
        ):
            stated.append(clause := list(map(rename, own)))
            for number in relies_on:
                (offset, _), holds_off_the_board = self._shares[number]
                is_there = offset in across or (not is_at_edge and max(map(abs, offset)) == 1)
                if is_there or holds_off_the_board:
                    clause.append(self._guarantees[number, across.get(offset)])
            if keeps is not None:
                clause.append(-self._guarantees[keeps, towards.get(self._shares[keeps][0].offset)])
        for side, lines in tile.crossings.items():
            used = lines[len(lines) // 2] if side in holds else None
            stated += [[rename(x if x == used else -x)] for x in lines]
        for backbone in tile.backbones:
            stated += self._meeting_clauses(tile, backbone, holds, rename)
        self._cnf.clauses += [kept for clause in stated for kept in folded([*clause, unless])]

    def _meeting_clauses(
        self, tile: OpenTile, backbone: Graph, holds: Holds, rename: Rename
    ) -> Iterable[Clause]:
        """Across every side, two members face each other."""
        for side in SIDES:
            state, is_first = holds.get(side), side in (Side.E, Side.S)
            key = (
                (side, state) if is_first else (side.opposite, None if state is None else not state)
            )
            border = [tile.square[cell] for cell in tile.gadget.grid.border(side)]
            if key not in self._meetings:
                self._meetings[key] = [self._variable() for _ in border]
                self._cnf.clauses.append(self._meetings[key])
            for is_here, spot in zip(self._meetings[key], border, strict=True):
                yield [-is_here, rename(backbone.present.get(spot, FALSE))]

    def require_connected(self, tile: OpenTile, rename: Rename, unless: int = FALSE) -> None:
        """Ask that a filling's members, or its lines, hang together inside the tile."""
        for graph in tile.graphs if self._has_lines else tile.backbones:
            present = {node: rename(literal) for node, literal in graph.present.items()}
            self._graphs.append((graph._replace(present=present), unless))

    def cuts(self, model: frozenset[int]) -> list[Clause]:
        """Give clauses that this model breaks, where a filling does not hang together."""
        graphs = ((g, x) for g, x in self._graphs if (abs(x) in model) != (x > 0))
        return [c for graph, x in graphs for cut in cuts(graph, model) for c in folded([*cut, x])]


def _facts_spoken_of(tiles: Sequence[OpenTile]) -> list[Fact]:
    """To answer for one, a tile may speak of more, as it does along a line of sight."""
    facts: dict[Fact, None] = {}
    while new := [f for tile in tiles for _, f in tile.foreign().values() if f not in facts]:
        for fact, tile in product(dict.fromkeys(new), tiles):
            tile.literal(fact)
        facts |= dict.fromkeys(new)
    return list(facts)
