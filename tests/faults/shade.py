"""Shade any cells, no two side by side."""

from dataclasses import dataclass
from typing import ClassVar

from gadgetry import plugin as api


@dataclass(frozen=True)
class Shade(api.Board):
    puzzle: ClassVar[str] = "shade"
    rules: ClassVar[dict] = {"touch": "shaded cells touch"}

    def faults(self, answer):
        for c in range(self.size):
            if answer[c] and any(answer[o] for o in self.neighbours(c)):
                yield self.fault("touch", c)

    @classmethod
    def from_file(cls, grid, body):
        return cls(grid.rows, grid.columns), body.block(grid, "board", {".": 0, "#": 1}.get)

    def file_lines(self, answer):
        return api.file_block([".#"[x] for x in answer], self.rows, self.columns)

    def paint(self, canvas, answer):
        pass

    def text(self, answer, bracketed=()):
        return api.plain_text(self, [".#"[x] for x in answer], bracketed)


class Enc(api.Encoding):
    def __init__(self, board, relaxed, options):
        super().__init__(board, relaxed, options)
        self.v = [self.cnf.variable(("c{}", c)) for c in range(board.size)]
        self.cnf.clauses += [
            (-self.v[c], -self.v[o])
            for c in range(board.size)
            for o in board.neighbours(c)
            if c < o
        ]

    def marks(self):
        return ((v, c, 1) for c, v in enumerate(self.v))


BOARD, ENCODING = Shade, Enc
