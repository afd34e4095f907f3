"""Makaro with unknown arrows and rooms. A room is either small, or filler of any size."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, combinations
from string import ascii_uppercase

from gadgetry.boards.grid import SIDES, Side
from gadgetry.boards.pencil.makaro import ARROWS, ONE_CELL_ROOM
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
from gadgetry.gadgets.synthesis.encoding import Synthesis, TemplateEncoding
from gadgetry.gadgets.synthesis.rooms import OpenRooms, Room, known_rooms, name_rooms, small_rooms
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.backends.backend import Model

_NEW_FILLER_ROOMS = 4
_LETTERS = "abcdefghijkmnpqrstuwxyz"


class MakaroTemplate(TemplateEncoding):
    """The limit is on the size of a new room that is not filler."""

    usual_limit = 4

    def __init__(self, template: Gadget, limit: int, tile_set: TileSet | None) -> None:
        super().__init__(template, limit, tile_set)
        tokens = template.tokens
        self._ports = dict(zip(map(template.cell_of, template.ports), self.values, strict=True))
        self._border = {
            c for side in SIDES for c in template.grid.border(side)
        } - self._ports.keys()
        self._known = known_rooms(template, [*ARROWS, ONE_CELL_ROOM])
        loose = {c for c, token in enumerate(tokens) if token not in (*ARROWS, ONE_CELL_ROOM)}
        loose -= self._ports.keys()
        anchors = [min(edge) for room in self._known if (edge := self._border.intersection(room))]
        self._filler = filler = OpenRooms(self, len(anchors) + _NEW_FILLER_ROOMS, loose, anchors)
        self._meet_filler_lemma()
        self.busy = [-inside for inside in filler.inside.values()]
        self._rooms = {room: self.choice() for room in self._small_rooms()}
        self._arrows = [self._arrows_on(cell) for cell in range(template.grid.size)]
        self._covering: defaultdict[int, list[Room]] = defaultdict(list)
        for room in self._rooms:
            for cell in room:
                self._covering[cell].append(room)
        for cell, arrows in enumerate(self._arrows):
            rooms = map(self._rooms.__getitem__, self._covering[cell])
            self.one_of([filler.inside[cell], *arrows.values(), *rooms])
        self._numbers = [self._numbers_on(cell) for cell in range(template.grid.size)]
        self._state_rules()

    def _meet_filler_lemma(self) -> None:
        """It comes to three different cells with at least 4, 3 and 2 neighbours in the room."""
        filler = self._filler
        ranks = [{cell: self.choice() for cell in filler.cells} for _ in range(3)]
        for cell in filler.cells:
            links = [*filler.links(cell).values(), *[FALSE] * 4][:4]
            self.cnf.at_most_one([rank[cell] for rank in ranks])
            for spare, rank in enumerate(ranks, 1):
                for some in combinations(links, spare):
                    self.require(-rank[cell], *some)
        for room, used in zip(filler.holds, filler.used, strict=True):
            for rank in ranks:
                here = {cell: self.choice() for cell in filler.cells}
                self.require(-used, *here.values())
                for cell, chosen in here.items():
                    self.cnf.clauses += [(-chosen, room[cell]), (-chosen, rank[cell])]

    def _small_rooms(self) -> list[Room]:
        grid, tokens = self.template.grid, self.template.tokens
        inner = [cell for cell in range(grid.size) if cell not in self._border]
        free = {cell for cell in inner if tokens[cell] not in (*ARROWS, ONE_CELL_ROOM)}
        found = small_rooms(grid, free, self.limit)
        found |= {frozenset(room) for room in self._known if free.issuperset(room)}

        def suits(room: Room) -> bool:
            given = [cell for cell in room if tokens[cell] != UNKNOWN]
            pairs = ((c, x) for c in given for x in grid.neighbours(c) if tokens[x] != UNKNOWN)
            fits = all(len(room) <= len(self._ports[c]) for c in given if c in self._ports)
            return fits and all((tokens[c] == tokens[x]) == (x in room) for c, x in pairs)

        singles = [frozenset([cell]) for cell in inner if tokens[cell] == ONE_CELL_ROOM]
        return sorted(filter(suits, found), key=sorted) + singles

    def _arrows_on(self, cell: int) -> dict[str, int]:
        token = self.template.tokens[cell]
        if cell in self._border or token not in (UNKNOWN, *ARROWS):
            return {}
        return {token: TRUE} if token in ARROWS else {arrow: self.choice() for arrow in ARROWS}

    def _numbers_on(self, cell: int) -> list[int]:
        rooms = self._covering[cell]
        largest = max(map(len, rooms), default=0)
        numbers = [*self._ports.get(cell, {}).values()] or [self.mark() for _ in range(largest)]
        self.exclusive(numbers)
        for number, mark in enumerate(numbers, 1):
            is_large = self.choice()
            self.one_of([-is_large, *(self._rooms[r] for r in rooms if len(r) >= number)])
            self.rule(-mark, is_large)
        return numbers

    def _state_rules(self) -> None:
        grid, numbers = self.template.grid, self._numbers
        for room, chosen in self._rooms.items():
            for index in range(len(room)):
                self.rule(-chosen, *(numbers[cell][index] for cell in sorted(room)))
        for cell, arrows in enumerate(self._arrows):
            beside = grid.neighbours(cell)
            for other in (other for other in beside if other > cell):
                for mine, theirs in zip(numbers[cell], numbers[other], strict=False):
                    self.rule(-mine, -theirs)
            for token, arrow in arrows.items():
                target = grid.beside(cell, Side[ARROWS[token]]) or 0
                self.rule(-arrow, *numbers[target])
                for other in beside:
                    self.require(-arrow, -self._filler.inside[other])
                    if other == target:
                        continue
                    for number, mark in enumerate(numbers[other], 1):
                        self.rule(-arrow, -mark, *numbers[target][number:])

    @property
    def scope(self) -> str:
        return (
            f"new rooms of up to {self.limit} cells, and up to {_NEW_FILLER_ROOMS} of filler,"
            f" each within {self._filler.walk} steps of one cell"
        )

    def stages(self) -> list[list[int]]:
        tokens = self.template.tokens
        new = {room: x for room, x in self._rooms.items() if UNKNOWN in (tokens[c] for c in room)}
        return [[-x for room, x in new.items() if len(room) > n] for n in range(3, self.limit)]

    def grid_choices(self) -> Iterable[int]:
        arrows = (arrow for arrows in self._arrows for arrow in arrows.values())
        return chain(self._rooms.values(), arrows, self._filler.choices())

    def candidate(self, model: Model) -> Gadget:
        tokens = [
            next((token for token, arrow in arrows.items() if arrow in model), ONE_CELL_ROOM)
            for arrows in self._arrows
        ]
        rooms = [[*room] for room, x in self._rooms.items() if x in model and len(room) > 1]
        name_rooms(self.template, tokens, rooms, _LETTERS)
        name_rooms(self.template, tokens, self._filler.members(model), ascii_uppercase)
        return self.template.with_tokens(tokens)


SYNTHESIS = Synthesis(MakaroTemplate)
