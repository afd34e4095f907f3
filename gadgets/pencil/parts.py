"""A gadget that is built from others, each placed, turned and mirrored."""

from collections.abc import Callable, Hashable

from gadgetry.boards.grid import Grid, Position, Symmetry, moved
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.grids import Cells
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.limits import MAX_GADGET_CELLS, refuse_above
from gadgetry.support.toml_files import TomlTable

_KEYS = ("name", "gadget", "at", "turn", "mirror")
_MOST_PARTS = 1000
_FARTHEST = 1000


class Assembly:
    """Cells that are laid over each other. Their clues must agree, and their rooms become one."""

    def __init__(self) -> None:
        self._cells: Cells = {}
        self._open: set[Position] = set()  # the empty cells of ports, which yield to any other
        self._merged: dict[Hashable, Hashable] = {}  # rooms, each with one that it became part of
        self._layers = 0

    def add(self, gadget: Gadget) -> None:
        self._layers += 1
        ports = {site.position for port in gadget.ports for site in port.sites if not site.side}
        rooms = {at: (self._layers, room[0]) for room in gadget.rooms for at in room}
        for position, cell in gadget.cells.items():
            cell, is_open = (
                cell._replace(room=rooms.get(position)),
                position in ports and cell.is_empty,
            )
            if (under := self._cells.get(position)) is None:
                self._cells[position] = cell
                self._open.update([position] * is_open)
                continue
            is_same = (under.clue, under.is_marked) == (cell.clue, cell.is_marked)
            if not (is_same or is_open or position in self._open):
                shown = (quoted(c.clue or ("*" if c.is_marked else ".")) for c in (under, cell))
                place = f"row {position[0] + 1}, column {position[1] + 1}"
                raise InputError(f"parts overlap at {place} with {' and '.join(shown)}")
            if under.room is not None and cell.room is not None:
                self._merge(under.room, cell.room)
            self._cells[position] = cell if under.is_empty else under
            self._open.discard(position)
        refuse_above(MAX_GADGET_CELLS, len(self._cells), "cells in a gadget")

    def _room(self, room: Hashable) -> Hashable:
        while room in self._merged:
            room = self._merged[room]
        return room

    def _merge(self, old: Hashable, new: Hashable) -> None:
        if (old := self._room(old)) != (new := self._room(new)):
            self._merged[new] = old

    def cells(self) -> Cells:
        return {
            position: cell if cell.room is None else cell._replace(room=self._room(cell.room))
            for position, cell in self._cells.items()
        }


def assembled(
    table: TomlTable, own: Gadget, read: Callable[[str], Gadget]
) -> tuple[Cells, dict[str, Port]]:
    """Give the gadget's own cells with those of its parts, and the parts' ports as PART.PORT."""
    assembly, ports, names = Assembly(), dict[str, Port](), set[str]()
    assembly.add(own)
    parts = table.tables("parts")
    with table.blaming("parts"):
        refuse_above(_MOST_PARTS, len(parts), "parts")
    for part in parts:
        part.allow_only(_KEYS)
        with part.blaming("gadget"):
            gadget = read(part.required("gadget", str))
        symmetry, corner = _placement(part)
        gadget = gadget.placed(symmetry, moved(corner, (gadget.margin - own.margin,) * 2))
        with part.blaming("at"):
            assembly.add(gadget)
        if (name := part.optional("name", str)) is not None:
            if name in names:
                raise part.error("name", f"two parts are named {quoted(name)}")
            names.add(name)
            ports |= {f"{name}.{port.name}": port for port in gadget.ports}
    return assembly.cells(), ports


def _placement(part: TomlTable) -> tuple[Symmetry, Position]:
    turn = part.optional("turn", int) or 0
    if turn % 90:
        raise part.error("turn", "a turn is 0, 90, 180 or 270 degrees clockwise")
    mirror = part.optional("mirror", bool) or False
    match part.required("at", list):
        case [int(row), int(column)] if 1 <= min(row, column) <= max(row, column) <= _FARTHEST:
            return Symmetry(mirror, turn // 90 % 4), (row - 1, column - 1)
    raise part.error("at", f"a part is at [ROW, COLUMN], each from 1 to {_FARTHEST}")


def grid_round(cells: Cells, own: Grid) -> Grid:
    rows, columns = zip(*cells, strict=True)
    return Grid(max(own.rows, max(rows) + 1), max(own.columns, max(columns) + 1))
