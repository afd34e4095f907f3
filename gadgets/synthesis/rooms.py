"""Rooms of unknown shape."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, pairwise, zip_longest

from gadgetry.boards.grid import Grid
from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.model.language import spot_at
from gadgetry.encoders.model.unknown_cells import polyominoes
from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
from gadgetry.gadgets.synthesis.encoding import TemplateEncoding
from gadgetry.solvers.backends.backend import Model

Room = frozenset[int]


def known_rooms(template: Gadget, others: Collection[str]) -> list[list[int]]:
    """What is given of each room. The other tokens are no letters."""
    rooms = ([template.grid.cell_at(*at) or 0 for at in room] for room in template.rooms)
    return [room for room in rooms if template.tokens[room[0]] not in others]


def small_rooms(grid: Grid, free: set[int], largest: int) -> set[Room]:
    cells = {spot_at(*grid.position(cell)): cell for cell in free}
    return {frozenset(map(cells.__getitem__, room)) for room in polyominoes(set(cells), largest)}


class OpenRooms:
    """Up to so many connected rooms, each within a bounded walk of one of its cells.

    Known letters that touch stay one room if they are equal, and two if not. Room i grows from the
    cell ``anchors[i]``, unless an earlier room has that cell.
    """

    def __init__(
        self, encoding: TemplateEncoding, amount: int, cells: Iterable[int], anchors: Sequence[int]
    ) -> None:
        self._encoding, grid = encoding, encoding.template.grid
        self.cells = cells = sorted(cells)
        self.walk = grid.rows + grid.columns
        self.holds = [{cell: encoding.choice() for cell in cells} for _ in range(amount)]
        self.used = [encoding.choice() for _ in range(amount)]
        self.inside = dict.fromkeys(range(grid.size), FALSE) | {c: encoding.choice() for c in cells}
        self.joined: dict[tuple[int, int], int] = {}
        for cell in cells:
            encoding.one_of([-self.inside[cell], *(room[cell] for room in self.holds)])
            for other in grid.neighbours(cell):
                if other > cell and self.inside[other] != FALSE:
                    self._join(cell, other)
        for room, used, anchor in zip_longest(self.holds, self.used, anchors):
            self._connect(room, used, anchor)
        for index, cell in enumerate(anchors):
            for room in self.holds[index + 1 :]:
                encoding.require(-room[cell])
        for earlier, later in pairwise(self.used[len(anchors) :]):
            encoding.require(earlier, -later)

    def _join(self, cell: int, other: int) -> None:
        encoding, tokens = self._encoding, self._encoding.template.tokens
        joined = self.joined[cell, other] = self.joined[other, cell] = encoding.choice()
        encoding.require(-joined, self.inside[cell])
        for room in self.holds:
            encoding.require(-joined, -room[cell], room[other])
            encoding.require(-joined, room[cell], -room[other])
            encoding.require(joined, -room[cell], -room[other])
        if UNKNOWN not in (tokens[cell], tokens[other]):
            same = tokens[cell] == tokens[other]
            for end in (cell, other):
                encoding.require(-self.inside[end], joined if same else -joined)

    def links(self, cell: int) -> dict[int, int]:
        """For each neighbour, whether it is in the cell's room."""
        beside = self._encoding.template.grid.neighbours(cell)
        return {other: self.joined[cell, other] for other in beside if (cell, other) in self.joined}

    def _connect(self, room: dict[int, int], used: int, anchor: int | None) -> None:
        """The room grows a step at a time, so that a part which is cut off shows at once."""
        encoding, grid = self._encoding, self._encoding.template.grid
        near = {cell: encoding.choice() for cell in (self.cells if anchor is None else [anchor])}
        encoding.one_of([-used, *near.values()])
        for step in range(self.walk + 1):
            encoding.cnf.clauses += [(-is_near, room[cell]) for cell, is_near in near.items()]
            if step < self.walk:
                ways = {
                    cell: [near[x] for x in (cell, *grid.neighbours(cell)) if x in near]
                    for cell in self.cells
                }
                near = {cell: encoding.choice() for cell in self.cells if ways[cell]}
                encoding.cnf.clauses += [(-is_near, *ways[cell]) for cell, is_near in near.items()]
        for cell in self.cells:
            encoding.require(-room[cell], near.get(cell, FALSE))
            encoding.require(-room[cell], used)

    def choices(self) -> Iterator[int]:
        return chain(self.joined.values(), (self.inside[cell] for cell in self.cells))

    def members(self, model: Model) -> list[list[int]]:
        rooms = ([cell for cell, held in room.items() if held in model] for room in self.holds)
        return list(filter(None, rooms))


def name_rooms(template: Gadget, tokens: list[str], rooms: Iterable[list[int]], pool: str) -> None:
    """Write each room's letter on its cells: the template's if it can, or else a new one."""
    words = chain(pool, (f"{letter}{number}" for number in count(2) for letter in pool))
    fresh = (word for word in words if word not in template.tokens)
    for room in rooms:
        beside = {tokens[other] for cell in room for other in template.grid.neighbours(cell)}
        given = {template.tokens[cell] for cell in room} - {UNKNOWN} - beside
        name = min(given) if given else next(fresh)
        for cell in room:
            tokens[cell] = name
