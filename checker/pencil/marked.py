"""The rules of Akari, Minesweeper and Norinori, in which a cell has the mark 1 or none."""

from collections.abc import Iterator

from gadgetry.checker.pencil.constraints import (
    Cell,
    Constraint,
    Literal,
    at_most_one,
    exactly,
    has,
    no,
    some,
)
from gadgetry.checker.pencil.rules import STEPS, Rules, beside


class _Marked(Rules):
    def written(self) -> set[Literal]:
        return {has(cell, 1) for cell in self.answer}

    def next_to(self, cell: Cell) -> list[Literal]:
        return self.marked(beside(cell, side) for side in STEPS)


class Akari(_Marked):
    puzzle = "akari"
    port_kinds = ("cell", "joint", "lamp")

    def read(self) -> None:
        tokens = self.block("[-#0-4]")
        self.clues = {cell: token for cell, token in tokens.items() if token != "#"}
        self.answer = {cell: token for cell, token in tokens.items() if token == "#"}

    def at(self, cell: Cell) -> Iterator[Constraint]:
        if (clue := self.clues.get(cell)) is not None:
            yield some(no(has(cell, 1)))
            if clue != "-":
                yield exactly(int(clue), self.next_to(cell))
            return
        lamps, is_lit_from_outside = [], False
        for side in STEPS:
            other = beside(cell, side)
            while self.contains(other) and other not in self.clues:
                lamps.append(has(other, 1))
                other = beside(other, side)
            is_lit_from_outside |= self.is_piece and not self.contains(other)
        yield from (at_most_one(*sorted([has(cell, 1), lamp])) for lamp in lamps)
        if not is_lit_from_outside:
            yield some(has(cell, 1), *lamps)


class Minesweeper(_Marked):
    puzzle = "minesweeper"

    def read(self) -> None:
        self.clues, self.answer = self.block("[-0-8]"), self.block("#")

    def at(self, cell: Cell) -> Iterator[Constraint]:
        if cell in self.clues:
            yield some(no(has(cell, 1)))
        if self.clues.get(cell, "-") != "-":
            steps = ((down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right)
            around = ((cell[0] + down, cell[1] + right) for down, right in steps)
            yield exactly(int(self.clues[cell]), self.marked(around))


class Norinori(_Marked):
    puzzle = "norinori"
    proviso = "no room crosses a gadget's border"

    def read(self) -> None:
        self.read_labels()
        self.answer = self.block("#")

    def at(self, cell: Cell) -> Iterator[Constraint]:
        if (room := self.room(cell))[cell] == cell:
            yield exactly(2, self.marked(room))
        shaded, others = has(cell, 1), self.next_to(cell)
        yield some(no(shaded), *others)
        yield from (some(no(shaded), no(a), no(b)) for a in others for b in others if a < b)
