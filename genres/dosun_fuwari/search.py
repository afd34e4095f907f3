"""Dosun-Fuwari with unknown black cells and rooms."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, combinations
from string import ascii_lowercase

from gadgetry.boards.grid import SIDES, Side
from gadgetry.boards.pencil.dosun_fuwari import BLACK_CELL
from gadgetry.encoders.cnf import FALSE
from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
from gadgetry.gadgets.synthesis.encoding import Synthesis, TemplateEncoding
from gadgetry.gadgets.synthesis.rooms import OpenRooms, known_rooms, name_rooms, small_rooms
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.backends.backend import Model

_MIDDLE = 5


class DosunFuwariTemplate(TemplateEncoding):
    """Rooms that the template begins may grow to any size. The limit is on the size of others."""

    usual_limit = 4

    def __init__(self, template: Gadget, limit: int, tile_set: TileSet | None) -> None:
        super().__init__(template, limit, tile_set)
        tokens = template.tokens
        self._ports = ports = list(map(template.cell_of, template.ports))
        border = {cell for side in SIDES for cell in template.grid.border(side)}.difference(ports)
        known = known_rooms(template, [BLACK_CELL])
        anchors = ports + [room[0] for room in known if set(room).isdisjoint([*ports, *border])]
        cells = {cell for cell, token in enumerate(tokens) if token != BLACK_CELL} - border
        self._rooms = rooms = OpenRooms(self, len(anchors), cells, anchors)
        shapes = small_rooms(
            template.grid, {cell for cell in cells if tokens[cell] == UNKNOWN}, limit
        )
        self._small = {room: self.choice() for room in sorted(shapes, key=sorted) if len(room) > 1}
        self.busy = [
            self.choice() if cell in cells else FALSE for cell in range(template.grid.size)
        ]
        self._together = self._cover()
        for cell in chain(*known):
            self.require(rooms.inside[cell])
        if template.role not in ("", "wire"):
            for room, cell in zip(rooms.holds, ports, strict=False):
                self.require(room[cell])
        balloons, irons = self._pieces(0, Side.N), self._pieces(1, Side.S)
        for cell in rooms.cells:
            self.rule(-balloons[cell], -irons[cell])

    def _cover(self) -> dict[tuple[int, int], int]:
        """Put each white cell in one room, and say of near cells whether they share a small one."""
        covering, sharing = defaultdict(list), defaultdict(list)
        for room, chosen in self._small.items():
            for cell in room:
                covering[cell].append(chosen)
            for pair in combinations(sorted(room), 2):
                sharing[pair].append(chosen)
        for cell in self._rooms.cells:
            self.one_of([-self.busy[cell], self._rooms.inside[cell], *covering[cell]])
        together = {pair: self.choice() for pair in sharing}
        for pair, rooms in sharing.items():
            self.require(-together[pair], *rooms)
            self.cnf.clauses += [(-chosen, together[pair]) for chosen in rooms]
        return together

    def _pieces(self, field: int, drift: Side) -> dict[int, int]:
        lies = {cell: self.mark() for cell in self._rooms.cells}
        self._one_in_each_open_room(lies, [marks[0] for marks in self.values[field::2]])
        for room, chosen in self._small.items():
            self.rule(-chosen, *(lies[cell] for cell in sorted(room)))
        for (cell, other), together in self._together.items():
            self.rule(-together, -lies[cell], -lies[other])
        for cell, mark in lies.items():
            self.rule(-mark, self.busy[cell])
            if (support := self.template.grid.beside(cell, drift)) is None:
                self.rule(-mark)
            else:
                self.rule(-mark, -self.busy[support], lies.get(support, FALSE))
        return lies

    def _one_in_each_open_room(self, lies: dict[int, int], beyond: list[int]) -> None:
        # A piece's places are the cells, and the far side of each port.
        places = [(mark, cell, self.template.grid.position(cell)) for cell, mark in lies.items()]
        places += [(beyond[index], cell, (-1, index)) for index, cell in enumerate(self._ports)]
        for room, used in zip(self._rooms.holds, self._rooms.used, strict=True):
            puts = [self.mark() for _ in places]
            self.rule(-used, *puts)
            rows: defaultdict[int, int] = defaultdict(self.mark)
            columns: defaultdict[int, int] = defaultdict(self.mark)
            for put, (mark, cell, (row, column)) in zip(puts, places, strict=True):
                self.rule(put, -mark, -room[cell])
                for consequence in (mark, room[cell], rows[row], columns[column]):
                    self.rule(-put, consequence)
            self.exclusive(rows.values())
            self.exclusive(columns.values())

    @property
    def scope(self) -> str:
        return (
            f"new rooms of up to {self.limit} cells, and the others each within"
            f" {self._rooms.walk} steps of one cell"
        )

    def stages(self) -> list[list[int]]:
        """Flat new rooms in the middle, a ring of corridors, and straight ones out to the ports."""
        rooms, grid, switch = self._rooms, self.template.grid, self.choice()
        tokens, ports = self.template.tokens, self.template.ports
        middle, ring = self._central(_MIDDLE), self._central(_MIDDLE + 2)
        for room, chosen in self._small.items():
            if room - middle or min(room) // grid.columns != max(room) // grid.columns:
                self.require(-switch, -chosen)
        for (cell, below), joined in rooms.joined.items():
            if below == cell + grid.columns and not {cell, below} <= middle:
                self.require(-switch, -rooms.inside[cell], -rooms.inside[below], joined)
        for cell in (c for c in rooms.cells if c not in ring and tokens[c] == UNKNOWN):
            row, column = grid.position(cell)
            if all(row != port.position[0] and column != port.position[1] for port in ports):
                self.require(-switch, -self.busy[cell])
        return [[switch]]

    def _central(self, side: int) -> set[int | None]:
        grid = self.template.grid
        top, left = (grid.rows - side) // 2, (grid.columns - side) // 2
        return {grid.cell_at(top + r, left + c) for r in range(side) for c in range(side)}

    def grid_choices(self) -> Iterable[int]:
        return chain(self._rooms.choices(), self._small.values())

    def candidate(self, model: Model) -> Gadget:
        tokens = [BLACK_CELL] * self.template.grid.size
        small = ([*room] for room, chosen in self._small.items() if chosen in model)
        name_rooms(self.template, tokens, chain(self._rooms.members(model), small), ascii_lowercase)
        return self.template.with_tokens(tokens)


SYNTHESIS = Synthesis(DosunFuwariTemplate)
