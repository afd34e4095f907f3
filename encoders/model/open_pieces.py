"""The pieces of a part of a board, among those of its neighbours."""

from collections.abc import Callable, Collection, Sequence
from itertools import permutations

from gadgetry.boards.grid import Side
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.model.connectivity import Graph
from gadgetry.encoders.model.facts import Facts, label
from gadgetry.encoders.model.language import STEPS, Fact, Kind, position_of
from gadgetry.encoders.model.open_graphs import BEYOND
from gadgetry.encoders.model.pieces import Pieces


class OpenPieces(Pieces):
    """A neighbour's piece may cover any cell outside, and those that are ``lent``. Unless the part
    ``is_sealed``, it may also *intrude* on any other that it can reach. Between two cells that the
    part leaves free, the neighbours may draw a line."""

    def __init__(self, facts: Facts, lent: Collection[int], is_sealed: bool) -> None:
        super().__init__(facts)
        cells = self.own_clues = facts.scene.cells
        rows, columns = zip(*map(position_of, cells), strict=True)
        # A longer rectangle could be cut down, and keep its shape.
        self.farthest = max(max(rows) - min(rows), max(columns) - min(columns)) + 3
        self.longest = lambda spot: self.farthest
        self.taken: dict[int, Fact] = {}  # the variables that keep the part off a cell outside
        self._lent = {spot: self._foreign(spot) for spot in sorted(lent)}
        others = () if is_sealed else (spot for spot in cells if spot not in lent)
        self.intruded = {spot: self._foreign(spot) for spot in others}
        self._foreign_lines: dict[int, int] = {}

    def _foreign(self, spot: int) -> int:
        variable = self._facts.cnf.variable((label, spot, "is a neighbour's"))
        self.spots[variable] = [spot]
        return variable

    @property
    def has_rectangles(self) -> bool:
        return bool(self._extents)

    def is_foreign(self, spot: int) -> int:
        return self._lent.get(spot) or self.intruded.get(spot, FALSE)

    def finish(self) -> None:
        """The rest waits for ``tie_to_neighbours``, when the rules outside have their facts."""
        self._lay()

    def own_line(self, line: int) -> int:
        return self._facts.both(line, -self._foreign_lines.get(line, FALSE))

    def tie_to_neighbours(self) -> dict[int, Fact]:
        """Return the variables that the neighbours choose."""
        facts, cells = self._facts, self._facts.scene.cells
        chosen, owned = {}, facts.table(Kind.OWNED)
        for spot in sorted({*self.covering, *facts.table(Kind.COVERED)} - cells.keys()):
            taken = facts.cnf.variable((label, spot, "is a neighbour's"))
            facts.add([(-taken, -owned[spot])])
            self.covering[spot].append(taken)
            self.taken[taken] = Fact(spot, Kind.COVERED)
        self._tie_covered()
        for side in (Side.E, Side.S):
            for spot, line in list(facts.table(Kind.LINE, side).items()):
                if line == FALSE:
                    continue
                ends = (spot, spot + STEPS[side])
                inner = [end for end in ends if end in cells and end not in self._lent]
                foreign = FALSE
                if not inner or self.intruded:
                    wanted = facts.cnf.variable((label, spot, "has a neighbour's line", side.name))
                    if inner:
                        facts.add([(-wanted, *(self.intruded[end] for end in inner))])
                    else:
                        chosen[wanted] = Fact(spot, Kind.LINE, side)
                    free = (x for end in ends for x in (-owned[end], facts.exists[end]))
                    foreign = self._foreign_lines[line] = facts.conjunction([wanted, *free])
                drawing = [*self._drawing[line], *self._drawing_if[line]]
                facts.add([(-foreign, line), (-line, foreign, *drawing)])
        return chosen | self.taken

    def keep_intrusions_rectangular(self) -> None:
        """From a cell of a rectangle, its clue is reached by a row and then a column, and also the
        other way round. A neighbour's clue lies outside."""
        facts, cells = self._facts, self._facts.scene.cells

        def runs(side: Side, ends: Callable[[int], Sequence[int]]) -> dict[int, int]:
            """Say that neighbours have the cells this way, up to the outside or to an end."""
            run = {spot: facts.cnf.variable(("a neighbour's run",)) for spot in cells}
            for spot, x in run.items():
                facts.add([(-x, self.is_foreign(spot))])
                facts.add([(-x, run.get(spot + STEPS[side], TRUE), *ends(spot))])
            return run

        for first, then in permutations([(Side.W, Side.E), (Side.N, Side.S)]):
            straight = [runs(side, lambda spot: ()) for side in then]
            ends = {spot: [run[spot] for run in straight] for spot in cells}
            bent = [runs(side, ends.__getitem__) for side in first]
            facts.add((-x, *(run[spot] for run in bent)) for spot, x in self.intruded.items())

    def intrusions(self) -> list[Graph]:
        """The graph in which each cell that is intruded on must be joined to the outside."""
        if not self.intruded:
            return []
        present = self.intruded | self._lent
        beside = {s: [s + step for step in STEPS.values()] for s in present}
        rim = [s for s in present if s in self._lent or not all(x in present for x in beside[s])]
        neighbours = {s: [x for x in beside[s] if x in present] for s in present}
        for spot in rim:
            neighbours[spot].append(BEYOND)
        return [Graph(present | {BEYOND: TRUE}, neighbours | {BEYOND: rim})]
