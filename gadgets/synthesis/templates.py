"""Making templates from gadgets, and writing what is found."""

import json
from collections.abc import Container, Mapping
from dataclasses import replace

from gadgetry.boards.grid import Grid
from gadgetry.gadgets.claims import without_comment
from gadgetry.gadgets.pencil.gadget import SURROUNDINGS, SYMMETRIES, UNKNOWN, Gadget, Port
from gadgetry.support.toml_files import FORMAT_VERSION


def reopened(gadget: Gadget, size: Grid, kept: Container[int] = ()) -> Gadget | None:
    """A template of this size, known at its ports and its kept cells. None if the ports clash."""
    down, right = (gadget.rows - size.rows) // 2, (gadget.columns - size.columns) // 2
    tokens = [gadget.tokens[cell] if cell in kept else UNKNOWN for cell in range(size.size)]
    ports, taken = [], set[int | None]()
    for port in gadget.ports:
        row = min(max(port.position[0] - down, 0), size.rows - 1)
        column = min(max(port.position[1] - right, 0), size.columns - 1)
        ports.append(replace(port, position=(row, column)))
        for cell in (size.cell_at(*position) for position in ports[-1].positions()):
            if cell is None or cell in taken:
                return None
            taken.add(cell)
            tokens[cell] = gadget.tokens[gadget.cell_of(port)]
    return replace(gadget, rows=size.rows, columns=size.columns, tokens=(*tokens,), ports=(*ports,))


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def _port_line(gadget: Gadget, port: Port) -> str:
    entries = [f'kind = "{port.kind}"']
    border = gadget.border(port.side)
    if port.name.upper() != port.side.name:
        entries.append(f'side = "{port.side.name}"')
    if gadget.cell_of(port) != border[len(border) // 2]:
        entries.append("cell = [{}, {}]".format(*gadget.place(gadget.cell_of(port))))
    if port.reach:
        entries.append(f"reach = {port.reach}")
    if port.role:
        entries.append(f'role = "{port.role}"')
    return f"{port.name} = {{ {', '.join(entries)} }}"


def grid_lines(gadget: Gadget) -> list[str]:
    tokens = [token.ljust(max(map(len, gadget.tokens))) for token in gadget.tokens]
    starts = range(0, gadget.size, gadget.columns)
    return [" ".join(tokens[start : start + gadget.columns]).rstrip() for start in starts]


def tile_text(tile: Gadget) -> str:
    """Its claim is written as a table."""
    rows = [[port.name for port in tile.ports], *sorted(tile.claim or ())]
    table = "\n".join(" ".join(map(str, row)) for row in rows)
    return gadget_text(tile, {"table": table} if tile.ports else {"claim": "true"})


def gadget_text(gadget: Gadget, original: Mapping[str, object]) -> str:
    """The claim is worded as in the original file."""
    symmetries = next(name for name, known in SYMMETRIES.items() if known == gadget.symmetries)
    plain = {
        "puzzle": gadget.puzzle,
        "description": gadget.description,
        "role": gadget.role,
        "symmetries": symmetries,
        "surroundings": "" if gadget.surroundings == SURROUNDINGS[0] else gadget.surroundings,
        "claim": str(original.get("claim", "")),
    }
    lines = [f"format = {FORMAT_VERSION}", *(f"{k} = {_string(v)}" for k, v in plain.items() if v)]
    if "table" in original:
        rows = (without_comment(row).split() for row in str(original["table"]).split("\n"))
        lines += ['table = """', *(" ".join(row) for row in rows if row), '"""']
    lines += ["", 'grid = """', *grid_lines(gadget), '"""', "", "[ports]"]
    return "\n".join([*lines, *(_port_line(gadget, port) for port in gadget.ports), ""])
