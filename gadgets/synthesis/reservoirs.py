"""Making a reservoir for a puzzle's filler: the one that the puzzle declares, or a plain one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product

from gadgetry.boards.grid import Grid, Position
from gadgetry.boards.registry import Part
from gadgetry.encoders.model.model import Marks
from gadgetry.gadgets.pencil.gadget import FILLER, SOME, Claim, Gadget, read_token
from gadgetry.gadgets.sets import FIVE_TILES
from gadgetry.gadgets.tiles.composition import compose
from gadgetry.gadgets.tiles.filler import filler_conditions
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError


@dataclass(frozen=True)
class DeclaredFiller(Part):
    """The middle of a reservoir, drawn as a gadget's grid is."""

    drawing: str


def _middles(blank: Gadget, limit: int) -> Iterator[dict[Position, str]]:
    """Yield words for the cells round the centre. The filler must outgrow rooms of the limit."""
    if declared := DeclaredFiller.find(blank.puzzle):
        rows = [line.split() for line in str(declared.drawing).strip().splitlines()]
        if not rows or any(read_token(blank.board_class, x) is None for row in rows for x in row):
            raise InputError(f"FILLER must be rows of ~, or of {blank.board_class.legend()}")
        cells = ((r, c, word) for r, row in enumerate(rows) for c, word in enumerate(row))
        yield {(r - len(rows) // 2, c - len(rows[0]) // 2): word for r, c, word in cells}
    elif blank.model.kind is Marks.NUMBERS:
        places = [(0, 0), *product((-1, 1), (-1, 1)), *product((-2, 2), (-2, 2))]
        yield {
            at: f"{FILLER}{number}" for at, number in zip(places, range(limit, 0, -1), strict=False)
        }
    else:
        if blank.board_class.has_room_clues and blank.board_class.is_clue(str(limit + 1)):
            yield {(0, 0): f"{FILLER}{limit + 1}"}
        yield {}


def reservoir_for(puzzle: str, size: int, limit: int) -> Gadget | None:
    """Give the first that passes the conditions on filler among blanks."""
    grid, claim = Grid(size, size), Claim(may=frozenset([()]))
    blank = Gadget("blank", puzzle, grid, {}, (), claim, SOME, role="blank")
    blank = blank.with_tokens([FILLER] * grid.size)
    for middle in _middles(blank, limit):
        places = ((r - size // 2, c - size // 2) for r, c in map(grid.position, range(grid.size)))
        tile = blank.with_tokens([middle.get(place, FILLER) for place in places])
        tile = replace(tile, name="reservoir", role="reservoir")
        pair = TileSet("", puzzle, "", (blank, tile), scheme=FIVE_TILES)
        with suppress(Undecided):
            if not compose(pair).clash and all(each.holds for each in filler_conditions(pair)):
                return tile
    return None
