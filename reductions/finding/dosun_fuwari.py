"""Dosun-Fuwari with unknown black cells and rooms."""

from collections import defaultdict
from collections.abc import Iterable
from string import ascii_lowercase

from gadgetry.encoders.games.system import FALSE
from gadgetry.puzzles.grid import SIDES, Side
from gadgetry.reductions.dosun_fuwari import BLACK_TOKEN
from gadgetry.reductions.finding.rooms import OpenRooms, known_rooms, name_rooms
from gadgetry.reductions.finding.sketch import Sketch
from gadgetry.reductions.tiles.gadget import UNKNOWN, Gadget
from gadgetry.reductions.tiles.tile_set import TileSet
from gadgetry.solvers.backend import Model


class DosunFuwariSketch(Sketch):
    """The limit is on the number of new rooms."""

    usual_limit = 4

    def __init__(self, template: Gadget, limit: int, tile_set: TileSet | None) -> None:
        super().__init__(template, limit, tile_set)
        self._ports = ports = list(map(template.cell_of, template.ports))
        known = known_rooms(template, [BLACK_TOKEN])
        anchors = ports + [room[0] for room in known if set(room).isdisjoint(ports)]
        border = {cell for side in SIDES for cell in template.border(side)}.difference(ports)
        white = {cell for cell, token in enumerate(template.tokens) if token != BLACK_TOKEN}
        anchors = [cell for cell in anchors if cell not in border]
        self._rooms = rooms = OpenRooms(self, len(anchors) + limit, white - border, anchors)
        self.busy = list(rooms.inside.values())
        for cell in white:
            if template.tokens[cell] != UNKNOWN:
                self.require(rooms.inside[cell])
        if template.role not in ("", "wire"):
            for room, cell in zip(rooms.holds, ports, strict=False):
                self.require(room[cell])
        balloons, irons = self._pieces(0, Side.N), self._pieces(1, Side.S)
        for cell in rooms.cells:
            self.rule(-balloons[cell], -irons[cell])

    def _pieces(self, field: int, drift: Side) -> dict[int, int]:
        rooms, grid = self._rooms, self.template
        lies = {cell: self.mark() for cell in rooms.cells}
        beyond = [marks[0] for marks in self.values[field::2]]
        # A piece's places are the cells, and the far side of each port.
        places = [(mark, cell, grid.position(cell)) for cell, mark in lies.items()]
        places += [(beyond[i], cell, (-1, i)) for i, cell in enumerate(self._ports)]
        owners = defaultdict(list)
        for room, used in zip(rooms.holds, rooms.used, strict=True):
            puts = [self.mark() for _ in places]
            self.rule(-used, *puts)
            lines: list[defaultdict[int, int]] = [defaultdict(self.mark), defaultdict(self.mark)]
            for put, (mark, cell, position) in zip(puts, places, strict=True):
                owners[mark].append(put)
                for consequence in (
                    mark,
                    room[cell],
                    *map(defaultdict.__getitem__, lines, position),
                ):
                    self.rule(-put, consequence)
            for line in lines:
                self.exclusive(line.values())
        for mark, puts in owners.items():
            self.rule(-mark, *puts)
        for cell, mark in lies.items():
            if (support := grid.beside(cell, drift)) is None:
                self.rule(-mark)
            else:
                self.rule(-mark, -rooms.inside[support], lies.get(support, FALSE))
        return lies

    @property
    def scope(self) -> str:
        return f"up to {self.limit} new rooms, each within {self._rooms.walk} steps of one cell"

    def stages(self) -> list[list[int]]:
        used = self._rooms.used
        return [[-x for x in used[amount:]] for amount in range(1, len(used))]

    def grid_choices(self) -> Iterable[int]:
        return self._rooms.choices()

    def tokens(self, model: Model) -> list[str]:
        tokens = [BLACK_TOKEN] * self.template.size
        name_rooms(self.template, tokens, self._rooms.members(model), ascii_lowercase)
        return tokens


SKETCH = DosunFuwariSketch
