"""A gadget on a real board that stands in for its surroundings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from gadgetry.encoders.options import DEFAULT_ENCODING, EncodingOptions
from gadgetry.encoders.pencil.encoding import Encoding, encode_board
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.puzzles.pencil.board import Board


@dataclass(frozen=True)
class Trial:
    """A real board with a gadget in its middle, standing in for its ports and surroundings."""

    board: Board
    gadget: Gadget
    margin: int
    # For some cells, a test of the marks that must not be made there.
    barred: Mapping[int, Callable[[int], object]] = field(default_factory=dict)
    # The surroundings may bar any one mark from each of these cells, once for each entry.
    exposed: Sequence[int] = ()
    # Whether nothing is asked of the cells that a relaxed encoding leaves out.
    relaxed: bool = False

    def cell(self, row: int, column: int) -> int:
        """The board's cell at a position of the gadget, or just outside it."""
        return (row + self.margin) * self.board.columns + column + self.margin

    def gadget_cells(self) -> list[int]:
        starts = (self.cell(row, 0) for row in range(self.gadget.rows))
        return [cell for start in starts for cell in range(start, start + self.gadget.columns)]

    def encode(self, *, relaxed: bool, _options: EncodingOptions = DEFAULT_ENCODING) -> Encoding:
        encoding = encode_board(self.board, _options, relaxed=relaxed and self.relaxed)
        if self.barred:
            tested = (mark for mark in encoding.marks() if mark[1] in self.barred)
            false = {variable for variable, cell, mark in tested if self.barred[cell](mark)}
            encoding.cnf.clauses += [[-variable] for variable in sorted(false)]
        return encoding
