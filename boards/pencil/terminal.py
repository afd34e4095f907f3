"""Boards as lines of text, and the way back."""

from collections.abc import Callable, Collection, Sequence
from itertools import compress

from gadgetry.boards.grid import SIDES, Grid, Side
from gadgetry.boards.pencil.rooms import Rooms, Walls

# Indexed by a set of sides.
_JUNCTIONS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
PLAIN_ASCII = str.maketrans("╵╶└╷│┌├╴┘─┴┐┤┬┼█▲▼◀▶○●·≈░", "|-+||++-+-+++++#^v<>o@.~_")


def _cell(entry: str, width: int, bracketed: bool, left: str = " ", right: str = " ") -> str:
    middle = entry.rjust(width, left)
    return f"[{middle}]" if bracketed else left + middle + right


def rooms_text(grid: Grid, rooms: Rooms, entries: Sequence[str], bracketed: Collection[int]) -> str:
    return walls_text(grid, rooms.walls(grid), entries, bracketed)


def walls_text(
    grid: Grid,
    walls: Walls,
    entries: Sequence[str],
    bracketed: Collection[int],
    black: Collection[int] = (),
) -> str:
    def upright(row: int, column: int) -> bool:
        cell = row * grid.columns + column
        return 0 <= row < grid.rows and (column == 0 or bool(walls.right[cell - 1]))

    def level(row: int, column: int) -> bool:
        cell = (row - 1) * grid.columns + column
        return 0 <= column < grid.columns and (row == 0 or bool(walls.below[cell]))

    return "\n".join(_edge_lines(grid, upright, level, " ", entries, bracketed, black))


def loop_text(
    grid: Grid, sides: Sequence[int], entries: Sequence[str], bracketed: Collection[int]
) -> str:
    """Lines along the cells' sides. A frame keeps the rows in place, however empty they are."""

    def has(row: int, column: int, side: Side) -> bool:
        cell = grid.cell_at(row, column)
        return cell is not None and bool(sides[cell] & side)

    def upright(row: int, column: int) -> bool:
        return has(row, column, Side.W) or has(row, column - 1, Side.E)

    def level(row: int, column: int) -> bool:
        return has(row, column, Side.N) or has(row - 1, column, Side.S)

    lines = _edge_lines(grid, upright, level, "·", entries, bracketed, ())
    rule = "─" * (len(lines[0]) + 2)
    return "\n".join([f"┌{rule}┐", *(f"│ {line} │" for line in lines), f"└{rule}┘"])


def _edge_lines(
    grid: Grid,
    upright: Callable[[int, int], bool],
    level: Callable[[int, int], bool],
    dot: str,
    entries: Sequence[str],
    bracketed: Collection[int],
    black: Collection[int],
) -> list[str]:
    """``upright`` says whether a line runs left of a row and column, and ``level`` above it."""
    width = max(map(len, entries))
    junctions = dot + _JUNCTIONS[1:]
    lines = []
    for row in range(grid.rows + 1):
        above = beside = ""
        for column in range(grid.columns + 1):
            north, south = upright(row - 1, column), upright(row, column)
            west, east = level(row, column - 1), level(row, column)
            arms = sum(compress(SIDES, (north, east, south, west)))
            above += junctions[arms] + ("─" if east else " ") * (width + 2)
            beside += "│" if south else " "
            if (cell := grid.cell_at(row, column)) is not None:
                fill = "█" if entries[cell] == "█" or cell in black else " "
                beside += _cell(entries[cell], width, cell in bracketed, fill, fill)
        lines += [above.rstrip(), beside]
    return lines[:-1]


def lines_text(
    grid: Grid, entries: Sequence[str], lines: Sequence[int], bracketed: Collection[int]
) -> str:
    """Cells joined by lines, which show through all entries but letters and numbers."""
    width = max(map(len, entries))
    rule = "─" * (grid.columns * (width + 2))
    rows = []
    for row in range(grid.rows):
        middle = below = ""
        for cell in range(row * grid.columns, (row + 1) * grid.columns):
            sides = lines[cell]
            entry = _JUNCTIONS[sides] if sides and not entries[cell].isalnum() else entries[cell]
            left, right = ("─" if sides & side else " " for side in (Side.W, Side.E))
            middle += _cell(entry, width, cell in bracketed, left, right)
            below += _cell("│" if sides & Side.S else " ", width, bracketed=False)
        rows += [f"│{middle}│", f"│{below}│"]
    return "\n".join([f"┌{rule}┐", *rows[:-1], f"└{rule}┘"])


def paths_text(
    grid: Grid, entries: Sequence[str], lines: Sequence[int], bracketed: Collection[int]
) -> str:
    """Lines between the cells' centres, laid out so that ``drawn_sides`` finds each of them."""
    width = max(1, *map(len, entries))
    rows: list[str] = []
    for first in grid.border(Side.W):
        middle, below = list[str](), list[str]()
        for cell in range(first, first + grid.columns):
            sides = lines[cell] & sum(SIDES)
            left, right = ("─" if sides & side else " " for side in (Side.W, Side.E))
            entry = entries[cell] or (_JUNCTIONS[sides] if sides else "·")
            fills = ("█", "█") if entry == "█" else (left, right)
            middle += _cell(entry, width, cell in bracketed, *fills), right
            below += _cell("│" if sides & Side.S else " ", width, bracketed=False), " "
        rows += (f"│{''.join(parts[:-1])}│" for parts in (middle, below))
    rule = "─" * (len(rows[0]) - 2)
    return "\n".join([f"┌{rule}┐", *rows[:-1], f"└{rule}┘"])


def plain_text(grid: Grid, entries: Sequence[str], bracketed: Collection[int] = ()) -> str:
    """One entry for each cell, with brackets round some."""
    width = max(map(len, entries))
    cells = [_cell(entry, width, cell in bracketed) for cell, entry in enumerate(entries)]
    rows = (cells[first : first + grid.columns] for first in grid.border(Side.W))
    return "\n".join("".join(row).rstrip() for row in rows)


def plain_entries(text: str) -> list[str]:
    """The reverse of plain_text."""
    return text.replace("[", " ").replace("]", " ").split()


def _fields(line: str, columns: int, pitch: int, width: int) -> list[str]:
    return [line[start : start + width].ljust(1) for start in range(1, columns * pitch, pitch)]


def rooms_entries(grid: Grid, lines: Sequence[str]) -> list[str]:
    """The reverse of rooms_text."""
    pitch = max(2, (len(lines[0]) - 1) // grid.columns)
    rows = (_fields(line, grid.columns, pitch, pitch - 1) for line in lines[1::2])
    return [field.strip(" []") for row in rows for field in row]


def drawn_sides(grid: Grid, lines: Sequence[str], is_framed: bool) -> set[tuple[int, Side]]:
    """The reverse of walls_text, or with a frame of loop_text: each cell's sides with a line."""
    if is_framed:
        lines = [line[2:-2] for line in lines[1:-1]]
    pitch = max(2, (len(lines[0]) - 1) // grid.columns)
    found = set()
    for cell in range(grid.size):
        row, column = grid.position(cell)
        y, x = 2 * row + 1, column * pitch
        places = ((y - 1, x + pitch - 2), (y, x + pitch), (y + 1, x + pitch - 2), (y, x))
        for side, (line, at) in zip(SIDES, places, strict=True):
            if lines[line][at : at + 1].strip():
                found.add((cell, side))
    return found


def drawn_lines(grid: Grid, lines: Sequence[str]) -> list[int]:
    """The reverse of lines_text: the sides where a line leaves each cell."""
    pitch = max(3, (len(lines[0]) - 2) // grid.columns)
    rows = [_fields(line.translate(PLAIN_ASCII), grid.columns, pitch, pitch) for line in lines]
    fields = [field for row in rows[1::2] for field in row]
    below = [field for row in rows[2:-1:2] for field in row]
    sides = [0] * grid.size
    for cell, field in enumerate(fields):
        if cell < len(below) and "|" in below[cell]:
            sides[cell] |= Side.S
            sides[cell + grid.columns] |= Side.N
        if (cell + 1) % grid.columns == 0:
            continue
        gap = field[-1] + fields[cell + 1][0]
        # Brackets hide the gap. A line crosses it if the cell lacks one: a letter or number has
        # one line, and a piece of line has two ends.
        entry = field[1:-1].strip(" -") or field[-2:-1]
        wanted = 1 if entry.isalnum() else 2 if entry in ("-", "+") else 0
        if "-" in gap or (gap == "][" and sides[cell].bit_count() < wanted):
            sides[cell] |= Side.E
            sides[cell + 1] |= Side.W
    return list(map(int, sides))
