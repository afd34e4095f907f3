"""The clauses that cross from a tile into its neighbours, and how tiles keep them.

Every clause of a real board is stamped by one tile. Where it also speaks of other tiles, its owner
may rely on a *promise*: that whichever tile lies there, its chosen filling satisfies its part of
the clause. A promise depends only on the direction and on the state of the joint between the two.
So if every chosen filling keeps its clauses and the promises, any layout of them is a solution.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from gadgetry.boards.grid import Position, Side
from gadgetry.encoders.cnf import Clause, Cnf
from gadgetry.encoders.model.language import Fact, position_of, spot_at
from gadgetry.encoders.model.open_board import OpenBoard


class Part(NamedTuple):
    """Facts of the tile that lies this far away, of which one must have the value given."""

    offset: Position
    facts: tuple[tuple[Fact, bool], ...]


class _Duty(NamedTuple):
    """A tile's own literals, or else a promise of some part. It may itself keep a promise."""

    own: Clause
    relies_on: list[Part]
    keeps: Part | None = None


class Seams:
    """The boards are tiles of one size, compiled with the same marks."""

    def __init__(self, boards: Iterable[OpenBoard], size: int, cnf: Cnf) -> None:
        self._size, self._cnf = size, cnf
        self._duties: dict[OpenBoard, list[_Duty]] = {board: [] for board in boards}
        self._promises: dict[tuple[Part, bool | None], int] = {}
        self._parts: dict[Part, None] = {}
        # To keep a promise, a tile may need new clauses, such as those of a line of sight.
        done = dict.fromkeys(self._duties, (0, 0))
        while stale := [b for b in done if done[b] != (len(self._parts), len(b.cnf.clauses))]:
            for board in stale:
                parts, duties = list(self._parts), self._duties[board]
                for part in parts[done[board][0] :]:
                    literals = [board.literal(f) * (1 if v else -1) for f, v in part.facts]
                    duties.append(self._split(board, literals)._replace(keeps=part))
                duties += [self._split(board, c) for c in board.cnf.clauses[done[board][1] :]]
                done[board] = (len(parts), len(board.cnf.clauses))

    def _split(self, board: OpenBoard, clause: Clause) -> _Duty:
        own, foreign = [], defaultdict(list)
        for literal in clause:
            if (fact := board.outside.get(abs(literal))) is None:
                own.append(literal)
                continue
            (down, row), (right, column) = (divmod(x, self._size) for x in position_of(fact.spot))
            local = Fact(spot_at(row, column), fact.kind, fact.detail)
            foreign[down, right].append((local, literal > 0))
        parts = [Part(offset, tuple(facts)) for offset, facts in foreign.items()]
        self._parts.update(dict.fromkeys(parts))
        return _Duty(own, parts)

    def _promise(self, part: Part, holds: bool | None) -> int:
        """``holds`` is whether the tile there holds the joint's signal, or None with no joint."""
        if (part, holds) not in self._promises:
            promise = self._promises[part, holds] = self._cnf.variable(("",))
            # Beyond the board's edge every fact is false.
            if holds is None and all(value for _, value in part.facts):
                self._cnf.clauses.append([-promise])
        return self._promises[part, holds]

    def clauses(
        self,
        board: OpenBoard,
        holds: Mapping[Side, bool],
        rename: Callable[[int], int],
        *,
        crossing_only: bool = False,
    ) -> Iterator[list[int]]:
        """What a chosen filling must satisfy. ``holds`` is for each side that has a port."""
        across = {side.step: not is_held for side, is_held in holds.items()}
        towards = {side.opposite.step: is_held for side, is_held in holds.items()}
        for own, relies_on, keeps in self._duties[board]:
            if relies_on or keeps or not crossing_only:
                clause = list(map(rename, own))
                clause += [self._promise(part, across.get(part.offset)) for part in relies_on]
                if keeps:
                    clause.append(-self._promise(keeps, towards.get(keeps.offset)))
                yield clause
