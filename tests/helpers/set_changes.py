"""Random changes to the files of a pencil tile set, for the search in mutation.py."""

import re
import tomllib
from contextlib import suppress

import gadgetry

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
TOKENS = {
    "makaro": ["new", *"o^v<>"],
    "dosun-fuwari": ["new", "#"],
    "herugolf": [*"..HH1123"],
    "akari": [*"...##012"],
    "cojun": ["new", "new1", "a", "a1", "b2", "c", "c3", "d"],
    "minesweeper": [*"...0012"],
    "slitherlink": [*"...0123"],
    "masyu": [*"...ox"],
    "yajilin": [*"....#", "0<", "0>", "0^", "0v", "1<", "1v"],
    "hitori": [*"1234567"],
    "kurodoko": [*"....2345"],
    "chocona": ["new", "new0", "new1", "new2"],
    "norinori": ["new", "~"],
    "suguru": ["new", "new1", "new2", "~", "~1"],
    "ripple-effect": ["new", "new1", "new2", "~", "~1"],
    "shimaguni": ["new", "new1", "new2", "~"],
}
WITHOUT_ROOMS = ("slitherlink", "masyu", "yajilin", "hitori", "kurodoko")
BACKGROUND = {"dosun-fuwari": "#", "herugolf": ".", "akari": "#", "minesweeper": "0"}


class Tile:
    def __init__(self, path):
        self.path, self.text = path, path.read_text()
        entries = tomllib.loads(self.text)
        self.puzzle = entries["puzzle"]
        rows = [line.split() for line in entries["grid"].strip().splitlines()]
        self.size = len(rows)
        self.cells = {(r, c): token for r, row in enumerate(rows) for c, token in enumerate(row)}

    def put(self, cells):
        self.cells |= {at: token for at, token in cells.items() if at in self.cells}

    def save(self):
        side = range(self.size)
        grid = "\n".join(" ".join(self.cells[row, column] for column in side) for row in side)
        self.path.write_text(re.sub(r'(?s)grid = """.*?"""', f'grid = """\n{grid}\n"""', self.text))


def beside(at, step, distance=1):
    return at[0] + step[0] * distance, at[1] + step[1] * distance


def patch(tile, rng, most):
    """Some cells that hang together."""
    cells = [rng.choice(list(tile.cells))]
    for _ in range(rng.randrange(most)):
        cells.append(beside(rng.choice(cells), rng.choice(STEPS)))
    return [at for at in cells if at in tile.cells]


def some_token(tile, rng, at):
    near = [tile.cells[x] for step in STEPS if (x := beside(at, step)) in tile.cells]
    return rng.choice(near if rng.random() < 0.5 else TOKENS[tile.puzzle])


def one_cell(tile, rng):
    at = rng.choice(list(tile.cells))
    tile.put({at: some_token(tile, rng, at)})


def several_cells(tile, rng):
    for at in patch(tile, rng, 6):
        tile.put({at: some_token(tile, rng, at)})


def ball_and_hole(rng, ball, start, steps=None):
    """A ball, and a hole at the end of a route of it."""
    at = start
    steps = steps or [rng.choice(STEPS) for _ in range(rng.randint(1, ball))]
    for length, step in zip(range(ball, 0, -1), steps, strict=False):
        at = beside(at, step, length)
    return {start: str(ball), at: "H"}


def added_part(tile, rng):
    """Something that may well be solvable by itself."""
    cells = patch(tile, rng, 9)
    if tile.puzzle == "herugolf":
        tile.put(ball_and_hole(rng, rng.randint(1, 4), cells[0]))
    elif tile.puzzle == "akari":
        step = rng.choice(STEPS)
        tile.put({beside(cells[0], step, far): "." for far in range(rng.randint(1, tile.size))})
    elif tile.puzzle == "minesweeper":
        tile.put({**dict.fromkeys(cells, "."), cells[0]: rng.choice("012")})
    elif tile.puzzle in WITHOUT_ROOMS:
        tile.put({at: rng.choice(TOKENS[tile.puzzle]) for at in cells})
    elif tile.puzzle == "cojun":
        tile.put(dict.fromkeys(cells, "new"))
    else:
        tile.put(dict.fromkeys(cells, f"new{rng.randrange(100)}"))


def moved_part(tile, rng):
    part = {at: tile.cells[at] for at in patch(tile, rng, 12)}
    step, far = rng.choice(STEPS), rng.randint(1, 2)
    for at in part:
        behind = tile.cells.get(beside(at, step, -1), TOKENS[tile.puzzle][0])
        tile.put({at: BACKGROUND.get(tile.puzzle, behind)})
    tile.put({beside(at, step, far): token for at, token in part.items()})


def parts_on_opposite_borders(tile, rng):
    """They meet where two copies of the tile lie side by side."""
    last, along, is_turned = tile.size - 1, rng.randrange(1, tile.size - 1), rng.random() < 0.5
    for border, inward in ((0, (1, 0)), (last, (-1, 0))):
        at = (border, along)
        if tile.puzzle == "herugolf":
            # A 3 goes out to the border, along it over this cell, and in again.
            sideways = (0, rng.choice((1, -1)))
            start = beside(beside(at, sideways, -rng.randrange(3)), inward, 3)
            part = ball_and_hole(rng, 3, start, [(-inward[0], 0), sideways, inward])
            # Another ball and its hole bar the way that stays inside.
            part |= ball_and_hole(rng, 1, beside(start, sideways), [inward])
        else:
            tokens = {"akari": ".", "minesweeper": rng.choice(".1"), "cojun": "new"}
            token = tokens.get(tile.puzzle, f"new{border}")
            if tile.puzzle in WITHOUT_ROOMS:
                token = rng.choice(TOKENS[tile.puzzle])
            part = {beside(at, inward, far): token for far in range(rng.randint(1, 3))}
        tile.put({at[::-1] if is_turned else at: token for at, token in part.items()})


def ports_or_symmetries(tile, rng):
    if "reach" in tile.text and rng.random() < 0.7:
        tile.text = re.sub(
            r"reach = \d+", lambda _: f"reach = {rng.randint(1, tile.size // 2)}", tile.text
        )
    else:
        symmetries = rng.choice(["none", "mirror", "rotations", "all"])
        tile.text = re.sub(r'symmetries = "\w+"', f'symmetries = "{symmetries}"', tile.text)


def change_terminator(path, rng):
    key = rng.choice(["neck", "pattern"])
    tokens = ["H", "1"] * rng.randint(1, 4 if key == "neck" else 30)
    for _ in range(rng.randint(0, 2)):
        at = rng.randrange(len(tokens))
        tokens[at : at + rng.randint(0, 1)] = rng.choices("H1", k=rng.randint(1, 2))
    path.write_text(re.sub(f"{key} = .*", f'{key} = "{" ".join(tokens)}"', path.read_text()))
    return key


CHANGES = [
    one_cell,
    several_cells,
    added_part,
    added_part,
    moved_part,
    parts_on_opposite_borders,
    parts_on_opposite_borders,
    ports_or_symmetries,
]


def reclaim(path):
    """Make a table the tile's true relation, so that only the set's conditions can object."""
    text = path.read_text()
    if 'surroundings = "some"' in text and 'table = """' in text:
        rows = gadgetry.gadget_check(path, cap=1).relation
        lines = [rows[0].ports, *(row.ports.values() for row in rows if row.possible)]
        table = "\n".join(" ".join(map(str, line)) for line in lines)
        path.write_text(re.sub(r'(?s)table = """.*?"""', f'table = """\n{table}\n"""', text))


def change_set(folder, rng, only=None):
    """Change the set in a folder. Return the kind of change, and the names of the changed files."""
    changes = [change for change in CHANGES if only in (None, change.__name__)]
    if not only and "[terminator]" in (folder / "set.toml").read_text() and rng.random() < 0.15:
        return change_terminator(folder / "set.toml", rng), ["set.toml"]
    paths = sorted(path for path in folder.glob("*.toml") if path.name != "set.toml")
    # The blank is everywhere on a board, and has the most room for a change.
    chosen = [folder / "blank.toml"] if rng.random() < 0.4 else []
    if not chosen or not chosen[0].exists():
        chosen = rng.sample(paths, min(len(paths), rng.randint(1, 2)))
    tiles = list(map(Tile, chosen))
    before = [(tile.text, dict(tile.cells)) for tile in tiles]
    # Some changes leave some tiles as they are, such as a move within an empty one.
    for _ in range(100):
        change = rng.choice(changes)
        for tile in tiles:
            change(tile, rng)
        if [(tile.text, tile.cells) for tile in tiles] != before:
            break
    for tile in tiles:
        tile.save()
        with suppress(gadgetry.InputError):
            reclaim(tile.path)
    return change.__name__.replace("_", " "), [path.name for path in chosen]
