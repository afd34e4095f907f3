"""Making templates from gadgets, and writing what is found."""

from collections.abc import Container, Mapping
from dataclasses import replace

import tomlkit

from gadgetry.boards.grid import SYMMETRIES, Grid, moved
from gadgetry.gadgets.pencil.gadget import PASSIVE, UNKNOWN, Gadget, Port, Site
from gadgetry.gadgets.pencil.gadget_file import FORMAT
from gadgetry.gadgets.pencil.grids import OUTSIDE
from gadgetry.gadgets.pencil.ports import DRAWN, OwnCell
from gadgetry.gadgets.tiles.roles import demands
from gadgetry.gadgets.tiles.tile_set import TileSet


def reopened(gadget: Gadget, size: Grid, kept: Container[int] = ()) -> Gadget | None:
    """Make a template of this size, known at its ports and kept cells. None if the ports clash."""
    down, right = (gadget.grid.rows - size.rows) // 2, (gadget.grid.columns - size.columns) // 2
    tokens = [gadget.tokens[cell] if cell in kept else UNKNOWN for cell in range(size.size)]
    ports, taken = [], set[int | None]()
    for port in gadget.ports:
        row = min(max(port.position[0] - down, 0), size.rows - 1)
        column = min(max(port.position[1] - right, 0), size.columns - 1)
        by = (row - port.position[0], column - port.position[1])
        ports.append(replace(port, sites=tuple(Site(moved(at, by), s) for at, s in port.sites)))
        for cell in (size.cell_at(*position) for position in ports[-1].positions):
            if cell is None or cell in taken:
                return None
            taken.add(cell)
            tokens[cell] = gadget.tokens[gadget.cell_of(port)]
    return replace(gadget, grid=size, ports=tuple(ports)).with_tokens(tokens)


def _port_entries(gadget: Gadget, port: Port) -> dict[str, object]:
    entries: dict[str, object] = {}
    first = (gadget.margin + 1,) * 2
    if port.kind == DRAWN:
        entries["cells"] = [[*moved(at, first), *([s.name] if s else [])] for at, s in port.sites]
    else:
        entries["kind"] = port.kind.name
    if port.side and port.name.upper() != port.side.name:
        entries["side"] = port.side.name
    if port.side and port.kind != DRAWN:
        border = gadget.grid.border(port.side)
        if gadget.cell_of(port) != border[len(border) // 2]:
            entries["cell"] = list(moved(port.position, first))
        if port.sites[1:]:
            entries["reach"] = len(port.sites) // 2
    if isinstance(port.kind, OwnCell) and port.mark != min(gadget.model.marks, default=1):
        entries["mark"] = port.mark
    return entries | ({"role": port.role} if port.role else {})


def grid_lines(gadget: Gadget) -> list[str]:
    def word(row: int, column: int) -> str:
        is_own = (row, column) in gadget.cells or (row, column) in gadget.filler
        return gadget.word_at((row, column)) if is_own else OUTSIDE

    grid, margin = gadget.grid, gadget.margin
    columns = range(-margin, grid.columns + margin)
    rows = [[word(row, column) for column in columns] for row in range(-margin, grid.rows + margin)]
    width = max(len(each) for row in rows for each in row)
    return [" ".join(each.ljust(width) for each in row).rstrip() for row in rows]


def gadget_text(gadget: Gadget, claim: Mapping[str, object]) -> str:
    """Write a gadget's file, with these keys for its claim."""
    symmetries = next(name for name, known in SYMMETRIES.items() if known == gadget.symmetries)
    entries = {
        "format": FORMAT,
        "puzzle": gadget.puzzle,
        "description": gadget.description,
        "role": gadget.role,
        "symmetries": symmetries,
        "surroundings": "" if gadget.surroundings == PASSIVE else gadget.surroundings,
        "margin": gadget.margin,
        "filler": "empty" * gadget.has_empty_filler,
        **claim,
        "grid": "\n".join([*grid_lines(gadget), ""]),
    }
    document = tomlkit.document()
    for key, value in entries.items():
        if isinstance(value, str) and "\n" in value:
            document[key] = tomlkit.value(
                f'"""\n{tomlkit.string(value, multiline=True).as_string()[3:]}'
            )
        elif value:
            document[key] = value
    ports = tomlkit.table()
    for port in gadget.ports:
        ports[port.name] = line = tomlkit.inline_table()
        line.update(_port_entries(gadget, port))
    document["ports"] = ports
    return tomlkit.dumps(document)


def tile_text(tile: Gadget) -> str:
    """Its claim is what its role asks: that in each of some groups, a port holds the signal."""
    if tile.claim is None:
        return gadget_text(tile, {})
    groups = [[port.name for port in tile.ports if port in x] for x in demands(tile, tile.ports)[0]]
    either = [" or ".join(names) for names in groups]
    both = " and ".join(f"({each})" for each in either) if either[1:] else "".join(either)
    return gadget_text(tile, {"may": both or "true"})


def set_text(tile_set: TileSet) -> str:
    entries = {"format": FORMAT, "puzzle": tile_set.puzzle, "description": tile_set.description}
    entries |= {"scheme": tile_set.scheme}
    return tomlkit.dumps(entries | ({"renumber": True} if tile_set.renumbers else {}))
