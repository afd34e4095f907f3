"""Random Herugolf boards, on which each ball comes with a hole that it can reach."""

from gadgetry.boards.pencil.drafts import Draft, Drafter
from gadgetry.boards.pencil.herugolf import Herugolf


def _board(draft: Draft) -> Herugolf:
    """A clue is water, a hole, or a ball with its hole at some steps down and right."""
    grid = draft.grid
    tokens = [""] * grid.size
    for cell, clue in draft.clues.items():
        tokens[cell], *steps = clue.split()
        row, column = grid.position(cell)
        hole = grid.cell_at(row + int(steps[0]), column + int(steps[1])) if steps else None
        if hole is not None:
            tokens[hole] = "h"
    return Herugolf.from_tokens(grid, tokens)


def _clues(largest: int) -> list[str]:
    """Few boards would have a solution if the balls and holes were put down apart."""
    ways = ["1 0 1", "2 0 2", "2 1 2", "2 0 3", "3 2 3", "3 1 3", "3 2 2", "4 3 4", "4 1 3"]
    balls = [
        f"{ball} {a * sign} {b * sign}"
        for ball, down, right in (map(int, way.split()) for way in ways)
        for a, b in ((down, right), (right, down))
        for sign in (1, -1)
        if ball <= largest
    ]
    return [*balls, "h", "0", *["i"] * (len(balls) // 2)]


DRAFTER = Drafter(_clues, _board)
