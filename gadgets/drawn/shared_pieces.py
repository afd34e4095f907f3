"""The pieces of a gadget among those of its neighbours."""

from collections.abc import Container

from gadgetry.boards.grid import Side
from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.model.facts import Facts, label
from gadgetry.encoders.model.language import STEPS, Fact, Kind, spot_at
from gadgetry.encoders.model.pieces import Pieces
from gadgetry.gadgets.drawn.gadget import DrawnGadget


class SharedPieces(Pieces):
    """A neighbour's piece may cover a port's cell or any cell outside, and no other. Between two
    cells that the gadget leaves free, the neighbours may draw a line."""

    def __init__(self, facts: Facts, gadget: DrawnGadget) -> None:
        super().__init__(facts)
        self.taken: dict[int, Fact] = {}  # the variables that keep the gadget off a cell outside
        self._is_own: dict[int, int] = {}
        self._foreign_lines: dict[int, int] = {}
        self._lent: dict[int, int] = {}
        for position, cell in gadget.cells.items():
            if cell.is_optional:
                spot = spot_at(*position)
                self._lent[spot] = facts.cnf.variable((label, spot, "is a neighbour's"))
                self.spots[self._lent[spot]] = [spot]

    def _bar_stray_lines(self) -> None:
        """This waits for ``tie_to_neighbours``, when the rules outside have named their lines."""

    def is_own(self, spot: int) -> int:
        if spot not in self._is_own:
            pieces = (x for x in self.covering.get(spot, ()) if x != self._lent.get(spot))
            self._is_own[spot] = -self._facts.conjunction(-piece for piece in pieces)
        return self._is_own[spot]

    def own_line(self, line: int) -> int:
        return self._facts.both(line, -self._foreign_lines.get(line, FALSE))

    def is_foreign(self, line: int, true: Container[int]) -> bool:
        return self._foreign_lines.get(line, FALSE) in true

    def tie_to_neighbours(self) -> dict[int, Fact]:
        """Returns the variables that the neighbours choose."""
        facts, cells = self._facts, self._facts.scene.cells
        chosen = {}
        for spot in sorted(self.covering.keys() - cells.keys()):
            if (is_own := self.is_own(spot)) != FALSE:
                taken = facts.cnf.variable((label, spot, "is a neighbour's"))
                facts.add([(-taken, -is_own)])
                self.taken[taken] = Fact(spot, Kind.COVERED)
        for side in (Side.E, Side.S):
            for spot, line in list(facts.table(Kind.LINE, side).items()):
                if line == FALSE:
                    continue
                ends = (spot, spot + STEPS[side])
                foreign = FALSE
                if all(end not in cells or end in self._lent for end in ends):
                    wanted = facts.cnf.variable(
                        (label, spot, "has a neighbour's line on", side.name)
                    )
                    chosen[wanted] = Fact(spot, Kind.LINE, side)
                    foreign = facts.conjunction([wanted, *(-self.is_own(end) for end in ends)])
                    self._foreign_lines[line] = foreign
                drawing = [*self._drawing[line], *self._drawing_if[line]]
                facts.add([(-foreign, line), (-line, foreign, *drawing)])
        return chosen | self.taken
