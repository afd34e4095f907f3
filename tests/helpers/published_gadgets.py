"""The corpus's published gadgets, rewritten as gadget files."""

import re


def _block(key, rows):
    width = max(map(len, rows))
    lines = (" ".join([*row, *"_" * (width - len(row))]) for row in rows)
    return f'{key} = """\n' + "\n".join(lines) + '\n"""\n'


def _file(puzzle, claim, grid, overlay=None, ports=""):
    head = f'format = 2\npuzzle = "{puzzle}"\n{claim}\n'
    return head + _block("grid", grid) + (_block("map", overlay) if overlay else "") + ports


def tatamibari(text, claim="", ports=""):
    """A cell is a clue, and then m if it must be covered, or else the letter of its port."""
    rows = [[cell.strip() for cell in line.split("\t")] for line in text.splitlines()]
    grid = [[cell[:-1] or "." if cell else "_" for cell in row] for row in rows]
    overlay = [[cell[-1].replace("m", ".") if cell else "_" for cell in row] for row in rows]
    return _file("tatamibari", claim, grid, overlay, ports)


def minesweeper(text, claim=""):
    """The inputs are a, b, and the outputs are y, z."""
    rows = re.findall(r'^- "(.*)"', text, re.MULTILINE)
    cells = {" ": "0", "#": "_"}
    grid = [["." if cell.isalpha() else cells.get(cell, cell) for cell in row] for row in rows]
    ports = "[ports]\n"
    for key, names in (("inputs", "ab"), ("outputs", "yz")):
        section = re.search(rf"^{key}:\n((?:[- ].*\n)*)", text, re.MULTILINE)[1]
        places = re.findall(r"x: (\d+).*\n\s+y: (\d+)", section)
        for name, (x, y) in zip(names, places, strict=False):
            ports += f"{name} = {{ cells = [[{int(y) + 1}, {int(x) + 1}]] }}\n"
    return _file("minesweeper", claim, grid, ports=ports)


def yin_yang_rows(text):
    """The cells, and for each arrow the row and column, from 1, of the cell that it starts from."""
    lines = text.splitlines()
    places = {(r, c): x for r, line in enumerate(lines) for c, x in enumerate(line) if x != " "}
    cells = {place: x for place, x in places.items() if x not in "^v<>"}
    top, left = min(cells)
    back = {"^": (1, 0), "v": (-1, 0), "<": (0, 1), ">": (0, -1)}
    arrows = [
        (r + back[x][0] - top + 1, c + back[x][1] - left + 1)
        for (r, c), x in places.items()
        if x in back
    ]
    rows = [[x for (r, _), x in cells.items() if r == row] for row in range(top, max(cells)[0] + 1)]
    return rows, arrows


def yin_yang(text, claim=""):
    """The ports are a, b and so on, in the order of their arrows."""
    rows, arrows = yin_yang_rows(text)
    ports = "".join(
        f"{n}.cells = [[{r}, {c}]]\n" for n, (r, c) in zip("abcd", arrows, strict=False)
    )
    grid = [[cell.lower() for cell in row] for row in rows]
    return _file("yin-yang", claim, grid, ports="[ports]\n" + ports)


# Each file's role and claim. A mine on the first cell of a wire stands for true, so each of the
# paper's gates is the other one here.
MINESWEEPER_SET = {
    "wire_we": ("wire", "y == a"),
    "bend_ne": ("bend", "y == a"),
    "ps": ("shift", "y == a"),
    "ps2": ("shift", "y == a"),
    "not": ("not", "y != a"),
    "split_nes": ("split", "y != a and z == a"),
    "cross": ("crossover", "y == a and z == b"),
    "or": ("or", "(not y) == (not a or not b)"),
    "and": ("and", "(not y) == (not a and not b)"),
}


def minesweeper_set(published, folder, *, repaired=True, claims=(), without=()):
    """Write the published folder as a drawn set, with some claims changed or files left out."""
    folder.mkdir()
    (folder / "set.toml").write_text('format = 2\npuzzle = "minesweeper"\nscheme = "drawn"\n')
    for name, (role, claim) in MINESWEEPER_SET.items():
        text = (published / f"{name}.yaml").read_text()
        head = f'role = "{role}"\nsymmetries = "all"\nsurroundings = "empty"\n'
        head += f'claim = "{dict(claims).get(name, claim)}"'
        if name not in without:
            drawing = text.replace("*313*", "*212*") if repaired else text
            (folder / f"{name}.toml").write_text(minesweeper(drawing, head))
    return folder
