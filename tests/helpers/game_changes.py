"""Random changes to the files of games' gadgets, from one cell up to a new part."""

import json
import tomllib

COLOURS = ["yellow", "blue", "green", "purple"]
# How many wires each circuit gadget takes, and gives.
WIRES = {"variable": (0, 1), "false": (0, 1), "not": (1, 1), "and": (2, 1), "xnor": (2, 1)}
WIRES |= {"nsplit": (1, 2), "sink": (1, 0), "output": (1, 0)}
BLOCKS = ("grid", "turned", "stretch", "graph", "parts")


def parse(text):
    """A gadget's keys, with each block of text as rows of words."""

    def split(table):
        for key in table.keys() & BLOCKS:
            table[key] = [line.split() for line in table[key].splitlines()]

    split(gadget := tomllib.loads(text))
    for port in gadget["ports"].values():
        split(port)
    return gadget


def written(gadget):
    def lines(table):
        for key, value in table.items():
            if key in BLOCKS:
                yield "\n".join([f'{key} = """', *map(" ".join, value), '"""'])
            elif key != "ports":
                yield f"{key} = {json.dumps(value)}"

    ports = [[f"[ports.{name}]", *lines(port)] for name, port in gadget["ports"].items()]
    return "\n".join([*lines(gadget), *(line for port in ports for line in port), ""])


def change(gadget, rng):
    if "parts" in gadget:
        add_parts(gadget, rng)
    elif "grid" in gadget:
        change_hanano(gadget, rng)
    elif gadget["puzzle"] == "ncl":
        change_ncl(gadget["graph"], rng)
    else:
        change_subway(gadget, rng)


def add_parts(gadget, rng):
    """One to four more parts, which leave as many wires as they find."""
    while True:
        names = rng.choices(list(WIRES), k=rng.randint(1, 4))
        if sum(WIRES[name][1] - WIRES[name][0] for name in names) == 0:
            break
    at, wire = rng.randint(0, len(gadget["parts"])), rng.randint(1, 3)
    gadget["parts"][at:at] = [[name, str(wire + rng.choice([0, 0, 1]))] for name in names]


def change_hanano(gadget, rng):
    grid, ports = gadget["grid"], list(gadget["ports"].values())
    bands = [port for port in ports if "band" in port]

    def mirror_image(port):
        return [row[::-1] for row in grid[port["band"][0] - 1 : port["band"][1]]]

    mirrored = [port for port in bands if port["turned"] == mirror_image(port)]
    blocks = [grid, *(port["turned"] for port in bands)]
    rows, stone = grid, "R^"
    if bands:
        blocks.append(gadget["stretch"])
        rows, stone = rng.choice([grid, grid, grid, gadget["stretch"], rng.choice(blocks)]), "Rv"
    kind = rng.choices(["cells", "part", "move", "row", "column"], [4, 4, 1, 1, 1])[0]
    if kind == "row":
        repeat_row(grid, bands, rng.randrange(1, len(grid)))
    elif kind == "column":
        repeat_column(blocks, ports, rng.randrange(1, len(grid[0])))
    else:
        tokens = {"cells": ["#", ".", ".", "R*", stone], "part": [".", "#"], "move": None}[kind]
        if bands and tokens:
            tokens += ["1"] if kind == "cells" else ["1", *[str(rng.randint(4, 9))] * 3]
        redraw(rows, kind, tokens, rng)
    if rows is grid:
        for port in mirrored:
            port["turned"] = mirror_image(port)


def repeat_row(grid, bands, row):
    grid.insert(row, list(grid[row - 1]))
    for port in bands:
        first, last = port["band"]
        port["band"] = [first + (first > row), last + (last >= row)]


def repeat_column(blocks, ports, column):
    for row in (row for block in blocks for row in block):
        row.insert(column, row[column - 1])
    for port in ports:
        if port.get("column", 0) > column:
            port["column"] += 1


def redraw(rows, kind, tokens, rng):
    """Near something that is no wall: scatter cells, draw a bar, or exchange two cells."""
    cells = {(r, c) for r, row in enumerate(rows) for c in range(1, len(row) - 1)}
    r, c = rng.choice(sorted(at for at in cells if rows[at[0]][at[1]] != "#") or sorted(cells))
    near = [(r + down, c + right) for down in (-1, 0, 1) for right in (-1, 0, 1)]
    near = [at for at in near if at in cells]
    if kind == "move":
        other_r, other_c = rng.choice(near)
        rows[r][c], rows[other_r][other_c] = rows[other_r][other_c], rows[r][c]
    elif kind == "cells":
        for r, c in rng.choices(near, k=rng.choice([1, 1, 2, 3, 4])):
            rows[r][c] = rng.choice(tokens)
    else:
        (r, c), token, (down, right) = rng.choice(near), rng.choice(tokens), rng.sample([0, 1], 2)
        for step in range(rng.choice([2, 2, 3, 4])):
            if (r + down * step, c + right * step) in cells:
                rows[r + down * step][c + right * step] = token


def change_subway(gadget, rng):
    lines = gadget["graph"]
    nodes = sorted({*gadget["ports"], *(line[1] for line in lines if line[0] == "token")})
    kind = rng.choices(["edge", "node", "entry", "colour", "move", "remove"], [2, 5, 1, 1, 1, 1])[0]
    line = rng.choice([line for line in lines if line[0] in ("edge", "token")])
    if kind == "edge":
        lines.append(["edge", *rng.sample(nodes, 2), rng.choice(COLOURS)])
    elif kind in ("node", "entry"):
        new, colour = f"n{len(lines)}", "purple" if kind == "entry" else rng.choice(COLOURS)
        lines.append(["token", new, colour])
        for other in rng.sample(nodes, min(len(nodes), rng.randint(1, 3))):
            lines.append(["edge", new, other, rng.choice([colour, *COLOURS])])
        if kind == "entry":
            gadget["ports"][new] = {"kind": "entry"}
    elif kind == "colour":
        line[-1] = rng.choice(COLOURS)
    elif kind == "move":
        line[1] = rng.choice(nodes)
    else:
        lines.remove(line)


def change_ncl(lines, rng):
    edge = rng.choice([line for line in lines if line[0] == "edge"])
    other = rng.choice([line for line in lines if line[0] == "edge"])
    new, kind = (
        f"n{len(lines)}",
        rng.choice(["bend", "branch", "apart", "reverse", "swap", "colour"]),
    )
    if kind == "bend":
        colour = rng.choice(["red", "blue"])
        lines.append(["edge", f"{new}e", new, edge[3], edge[4]])
        lines.append(["inflow", new, "1" if "red" in (colour, edge[4]) else "2"])
        edge[3], edge[4] = new, rng.choice([edge[4], colour])
    elif kind == "branch":
        lines.append(["edge", f"{new}e", new, edge[3], edge[4]])
        lines.append(["edge", f"{new}f", *rng.sample([new, f"{new}x"], 2), "blue"])
        loose = [["inflow", f"{new}x", "0"], ["edge", f"{new}l", f"{new}x", f"{new}x", "red"]]
        lines.append(rng.choice(loose))
        edge[3] = new
    elif kind == "apart":
        colours = rng.choice([("red", "blue"), ("red", "red"), ("blue", "blue")])
        lines.append(["edge", f"{new}e", new, f"{new}x", colours[0]])
        lines.append(["edge", f"{new}f", f"{new}x", new, colours[1]])
        lines += [["inflow", vertex, "1"] for vertex in (new, f"{new}x")]
    elif kind == "reverse":
        edge[2], edge[3] = edge[3], edge[2]
    elif kind == "swap":
        edge[3], other[3] = other[3], edge[3]
    else:
        edge[4] = {"red": "blue", "blue": "red"}[edge[4]]
