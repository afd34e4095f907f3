"""A gadget on a real board that stands in for its surroundings."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.options import DEFAULT_ENCODING, EncodingOptions
from gadgetry.encoders.pencil.encoding import Encoding, encode_board
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.setting import Adversary, Setting
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.pencil import checked
from gadgetry.solvers.verdict import Undecided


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

    def _setting(self, relaxed: bool, options: EncodingOptions) -> Setting:
        encoding = self.encode(relaxed=relaxed and not self.exposed, _options=options)
        cells = self.gadget_cells()
        place = {cell: index for index, cell in enumerate(cells)}

        def read(model: Model) -> Answer:
            answer = encoding.decode(model)
            if not encoding.complete(answer):
                raise Undecided("a part that was left out of the encoding cannot be filled in")
            checked(self.board, answer)
            if any(answer[cell] and test(answer[cell]) for cell, test in self.barred.items()):
                raise Undecided("the solver's answer does not keep to the ports' values")
            return [answer[cell] for cell in cells]

        cnf, adversary = encoding.cnf, self._adversary(encoding)
        marks = [(x, place[cell], mark) for x, cell, mark in encoding.marks() if cell in place]
        conflicts = [[place[c] for c in blamed if c in place] for blamed in cnf.conflicts]
        return Setting(cnf.clauses, cnf.variables, marks, read, conflicts, adversary=adversary)

    def _adversary(self, encoding: Encoding) -> Adversary:
        """It has a variable for each mark that it may bar."""
        marks_on: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for variable, cell, mark in encoding.marks():
            marks_on[cell].append((variable, mark))
        bars_on_mark, limits = defaultdict(list), list[Clause]()
        for cell in self.exposed:
            bars = [encoding.cnf.variable(("",)) for _ in marks_on[cell]]
            limits += combinations([-bar for bar in bars], 2)
            for bar, (variable, mark) in zip(bars, marks_on[cell], strict=True):
                encoding.cnf.clauses.append((-bar, -variable))
                bars_on_mark[mark].append(bar)
        guesses = [frozenset(bars) for _, bars in sorted(bars_on_mark.items())]
        return Adversary(frozenset[int]().union(*guesses), limits, guesses)
