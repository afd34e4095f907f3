"""A plug-in whose clues are pairs: the sums of the two cells to the right, and of the two below."""

from typing import ClassVar

from gadgetry.plugin import ClueBoard, Model, Side, exactly

SIDES = (Side.E, Side.S)


class CrossSums(ClueBoard):
    puzzle, clue_kind, answer_kind = "cross-sums", "pairs", "numbers"
    clue_numbers = range(1, 7)
    rules: ClassVar = {
        "sum": "the sum is wrong",
        "range": "a cell holds 1 to 3, and a clue nothing",
    }

    def faults(self, answer):
        yield from self.malformed(answer)
        for cell, number in enumerate(answer):
            if number not in ([0] if cell in self.clues else [1, 2, 3]):
                yield self.fault("range", cell)
        for cell, clue in self.clues.items():
            for total, side in zip(clue.split(","), SIDES, strict=True):
                if total and int(total) != sum(answer[c] for c in self.ray(cell, side)[:2]):
                    yield self.fault("sum", cell)


BOARD = CrossSums
MODEL = Model(marks=range(1, 4))


@MODEL.each_cell
def a_cell_has_a_clue_or_a_number(cell):
    yield exactly(1, [cell.has_clue(), cell.is_marked])


@MODEL.each_clue
def a_clue_adds_up_two_cells(cell, clue):
    for total, side in zip(clue.split(","), SIDES, strict=True):
        if total:
            yield exactly(int(total), [cell.step(side, far).number for far in (1, 2)])
