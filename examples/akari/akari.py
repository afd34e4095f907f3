"""Akari (Light Up) as a plug-in that brings a set of tiles, in the folder sets.

Lamps light their row and column up to a black cell. Every white cell must be lit, no lamp may light
another, and a number counts the lamps beside it.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from gadgetry import plugin as api

LAMP, BLACK = 1, "#"


class Akari(api.ClueBoard):
    puzzle = "akari"
    pzpr_name = "lightup"
    clue_kind = "black-cells"
    answer_kind = "lamps"
    file_has_one_block = True
    has_links = True
    rules: ClassVar[dict[str, str]] = {
        "dark": "no lamp lights the cell",
        "glare": "the lamp lights another",
        "count": "the number is not that of the lamps beside it",
        "black-cell": "a lamp is on a black cell",
    }

    def faults(self, answer: api.Answer) -> Iterator[api.Fault]:
        yield from self.malformed(answer)
        for cell in range(self.size):
            clue = self.clues.get(cell)
            if clue is None:
                is_lit = any(answer[other] for other in self._seen_from(cell))
                if is_lit == bool(answer[cell]):
                    yield self.fault("glare" if is_lit else "dark", cell)
            elif answer[cell]:
                yield self.fault("black-cell", cell)
            elif clue != BLACK and int(clue) != sum(answer[c] for c in self.neighbours(cell)):
                yield self.fault("count", cell)

    def _seen_from(self, cell: int) -> Iterator[int]:
        for side in api.SIDES:
            other = self.beside(cell, side)
            while other is not None and other not in self.clues:
                yield other
                other = self.beside(other, side)


BOARD = Akari
MODEL = api.Model(marks={LAMP: "a lamp"})
GADGETS = Path(__file__).parent / "sets"


@MODEL.each_cell
def a_white_cell_has_a_lamp_or_sees_one_but_not_both(cell: api.Cell) -> api.Constraints:
    ways = (cell.sees(side, lambda c: c.has(LAMP), lambda c: ~c.has_clue()) for side in api.SIDES)
    sees_a_lamp = api.any_of(ways)
    yield cell.has_clue() | cell.has(LAMP) | sees_a_lamp
    yield ~(cell.has(LAMP) & sees_a_lamp)


@MODEL.each_clue
def a_black_cell_counts_the_lamps_beside_it(cell: api.Cell, clue: str) -> api.Constraints:
    yield ~cell.has(LAMP)
    if clue != BLACK:
        yield api.exactly(int(clue), (other.has(LAMP) for other in cell.beside))
