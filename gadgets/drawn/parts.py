"""A gadget that is built from others, each placed, turned and mirrored."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from networkx.utils import UnionFind

from gadgetry.boards.grid import Grid, Position, moved
from gadgetry.gadgets.drawn.gadget import DrawnCell, DrawnGadget, DrawnPort, Site
from gadgetry.gadgets.drawn.grids import Cells
from gadgetry.gadgets.pencil.gadget import Symmetry
from gadgetry.gadgets.pencil.gadget_file import MOST_CELLS
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

_KEYS = ("name", "gadget", "at", "turn", "mirror")
_MOST_PARTS = 1000
_FARTHEST = 1000


def assembled(
    table: TomlTable, own: Cells, read: Callable[[str], DrawnGadget]
) -> tuple[Cells, dict[str, DrawnPort]]:
    """The gadget's own cells with those of its parts, and the parts' ports as PART.PORT.

    Where parts overlap, their clues must agree, and their rooms become one.
    """
    cells = {position: _in_part(cell, None) for position, cell in own.items()}
    ports: dict[str, DrawnPort] = {}
    names: set[str] = set()
    rooms: UnionFind[Hashable] = UnionFind()
    parts = table.tables("parts")
    with table.blaming("parts"):
        refuse_above(_MOST_PARTS, len(parts), "parts")
    for index, part in enumerate(parts):
        part.allow_only(_KEYS)
        with part.blaming("gadget"):
            gadget = read(part.required("gadget", str))
        placed, its_ports = _placed(gadget, *_placement(part))
        with part.blaming("at"):
            for position, cell in placed.items():
                cell = _in_part(cell, index)
                if position in cells:
                    cell = _overlaid(cells[position], cell, position, rooms)
                cells[position] = cell
            refuse_above(MOST_CELLS, len(cells), "cells in a gadget")
        if (name := part.optional("name", str)) is not None:
            if name in names:
                raise part.error("name", f"two parts are named {quoted(name)}")
            names.add(name)
            ports |= {f"{name}.{port.name}": port for port in its_ports}
    merged = {p: c if c.room is None else c._replace(room=rooms[c.room]) for p, c in cells.items()}
    return merged, ports


def _in_part(cell: DrawnCell, part: int | None) -> DrawnCell:
    return cell if cell.room is None else cell._replace(room=(part, cell.room))


def _placement(part: TomlTable) -> tuple[Symmetry, Position]:
    turn = part.optional("turn", int) or 0
    if turn % 90:
        raise part.error("turn", "a turn is 0, 90, 180 or 270 degrees clockwise")
    mirror = part.optional("mirror", bool) or False
    match part.required("at", list):
        case [int(row), int(column)] if 1 <= min(row, column) <= max(row, column) <= _FARTHEST:
            return Symmetry(mirror, turn // 90 % 4), (row - 1, column - 1)
    raise part.error("at", f"a part is at [ROW, COLUMN], each from 1 to {_FARTHEST}")


def _placed(
    gadget: DrawnGadget, symmetry: Symmetry, corner: Position
) -> tuple[Cells, list[DrawnPort]]:
    """Once it is mirrored and turned, the first cell of its grid goes to the corner."""

    def to(position: Position) -> Position:
        return moved(symmetry.position(gadget.grid, position), corner)

    def site(old: Site) -> Site:
        return Site(to(old.position), old.side and symmetry.side(old.side))

    cells = {
        to(position): cell._replace(clue=cell.clue and gadget.kit.turn_clue(cell.clue, symmetry))
        for position, cell in gadget.cells.items()
    }
    return cells, [replace(port, sites=tuple(map(site, port.sites))) for port in gadget.ports]


def _overlaid(
    under: DrawnCell, over: DrawnCell, position: Position, rooms: "UnionFind[Hashable]"
) -> DrawnCell:
    """A port's empty cell takes what the other part has there. One of the two must cover it."""
    contents = {(cell.clue, cell.is_marked) for cell in (under, over)}
    if len(contents) > 1 and not any(cell.is_optional and cell.is_empty for cell in (under, over)):
        row, column = position
        shown = " and ".join(quoted(c.clue or ("*" if c.is_marked else ".")) for c in (under, over))
        raise InputError(f"parts overlap at row {row + 1}, column {column + 1} with {shown}")
    if under.room is not None and over.room is not None:
        rooms.union(under.room, over.room)
    kept = over if under.is_empty else under
    return kept._replace(is_optional=False)


def grid_round(cells: Cells, own: Grid) -> Grid:
    rows, columns = zip(*cells, strict=True)
    return Grid(max(own.rows, max(rows) + 1), max(own.columns, max(columns) + 1))
