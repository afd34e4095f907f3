"""The clauses that cross from a tile into its neighbours, and how tiles keep them.

Every clause of a real board is stated by one tile. Where it also speaks of other tiles, its owner
may rely on a *guarantee*: that whichever tile lies there, its chosen filling satisfies its part of
the clause. A guarantee depends only on the direction and on the state of the joint between the two.
So if every chosen filling keeps its clauses and the guarantees, any layout of them is a solution.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from gadgetry.boards.grid import Position, Side
from gadgetry.encoders.cnf import Clause, Cnf
from gadgetry.encoders.model.language import Fact, is_false_off_the_board
from gadgetry.gadgets.tiles.open_tile import OpenTile


class _Share(NamedTuple):
    """Facts of the tile that lies this far away, of which one must have the value given."""

    offset: Position
    facts: tuple[tuple[Fact, bool], ...]

    @property
    def holds_off_the_board(self) -> bool:
        return any(not value and is_false_off_the_board(fact) for fact, value in self.facts)


class _Joint(NamedTuple):
    """What one tile's port does at a joint."""

    holds: bool
    is_input: bool = False


class _SplitClause(NamedTuple):
    """A tile's own literals, and its neighbours' shares. It may be there to keep a guarantee."""

    own: Clause
    relies_on: list[_Share]
    keeps: _Share | None = None


class Borders:
    """The tiles have one size, and are compiled with the same marks."""

    def __init__(self, tiles: Iterable[OpenTile], cnf: Cnf) -> None:
        self._cnf = cnf
        self._clauses: dict[OpenTile, list[_SplitClause]] = {tile: [] for tile in tiles}
        self._guarantees: dict[tuple[_Share, _Joint | None], int] = {}
        roles = {port.role for tile in self._clauses for port in tile.gadget.ports}
        self._is_directed = roles == {"input", "output"}  # and so an input always faces an output
        self._shares: dict[_Share, None] = {}
        # To keep a guarantee, a tile may need new clauses, such as those of a line of sight.
        done = dict.fromkeys(self._clauses, (0, 0))
        while stale := [t for t in done if done[t] != (len(self._shares), len(t.cnf.clauses))]:
            for tile in stale:
                shares, clauses = list(self._shares), self._clauses[tile]
                for share in shares[done[tile][0] :]:
                    literals = [tile.literal(f) * (1 if v else -1) for f, v in share.facts]
                    clauses.append(self._split(tile, literals)._replace(keeps=share))
                clauses += [self._split(tile, c) for c in tile.cnf.clauses[done[tile][1] :]]
                done[tile] = (len(shares), len(tile.cnf.clauses))

    def _split(self, tile: OpenTile, clause: Clause) -> _SplitClause:
        own, foreign = [], defaultdict(list)
        for literal in clause:
            if (fact := tile.outside.get(abs(literal))) is None:
                own.append(literal)
            else:
                offset, local = tile.owner(fact)
                foreign[offset].append((local, literal > 0))
        shares = [_Share(offset, tuple(facts)) for offset, facts in foreign.items()]
        self._shares.update(dict.fromkeys(shares))
        return _SplitClause(own, shares)

    def _guarantee(self, share: _Share, joint: _Joint | None) -> int:
        """The joint, if there is one, is as the tile there has it."""
        if (share, joint) not in self._guarantees:
            variable = self._guarantees[share, joint] = self._cnf.variable(("",))
            if joint is None and not share.holds_off_the_board:
                self._cnf.clauses.append([-variable])
        return self._guarantees[share, joint]

    def clauses(
        self,
        tile: OpenTile,
        holds: Mapping[Side, bool],
        rename: Callable[[int], int],
        *,
        crossing_only: bool = False,
    ) -> Iterator[list[int]]:
        """Yield what a chosen filling must satisfy. ``holds`` is for each side that has a port."""
        roles = {port.side: port.role for port in tile.gadget.ports if self._is_directed}
        across = {s.step: _Joint(not x, roles.get(s) == "output") for s, x in holds.items()}
        towards = {s.opposite.step: _Joint(x, roles.get(s) == "input") for s, x in holds.items()}
        for own, relies_on, keeps in self._clauses[tile]:
            if relies_on or keeps or not crossing_only:
                clause = list(map(rename, own))
                clause += [self._guarantee(share, across.get(share.offset)) for share in relies_on]
                if keeps:
                    clause.append(-self._guarantee(keeps, towards.get(keeps.offset)))
                yield clause
