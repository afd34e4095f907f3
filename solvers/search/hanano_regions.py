"""Where a Hanano piece fits between the walls, compiled by Numba."""

from gadgetry.solvers.engines.rows import Matrix, Vector, compiled
from gadgetry.solvers.search import hanano_kernel as kernel
from gadgetry.solvers.search.hanano_kernel import EMPTY, FIRST_PART, OFFSET, OWNER, parts_end


@compiled
def fits(grid: Matrix, pieces: Matrix, parts: Matrix, piece: int, code: int) -> bool:
    plane = grid.shape[1]
    anchor = code - plane if code >= plane else code
    for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, code, plane)):
        if grid[OWNER, anchor + parts[part, OFFSET]] != EMPTY:
            return False
    return True


@compiled
def is_wedged(grid: Matrix, pieces: Matrix, parts: Matrix, piece: int, code: int) -> bool:
    if code == kernel.GONE or fits(grid, pieces, parts, piece, code - 1):
        return False
    return not fits(grid, pieces, parts, piece, code + 1)


@compiled
def stamp(row: Vector, pieces: Matrix, parts: Matrix, piece: int, code: int, value: int) -> None:
    anchor = code - len(row) if code >= len(row) else code
    for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, code, len(row))):
        row[anchor + parts[part, OFFSET]] = value


@compiled
def find_regions(
    grid: Matrix, pieces: Matrix, parts: Matrix, states: Matrix, found: Matrix
) -> None:
    """Slide each piece left up to a wall or a wedged piece, which does not change the outlook."""
    for row in range(len(states)):
        for piece in range(len(pieces)):
            found[row, piece] = is_wedged(grid, pieces, parts, piece, int(states[row, piece]))
        for piece in range(len(pieces)):
            if found[row, piece]:
                stamp(grid[OWNER], pieces, parts, piece, int(states[row, piece]), kernel.SOLID)
        for piece in range(len(pieces)):
            code = int(states[row, piece])
            if not found[row, piece]:
                while code != kernel.GONE and fits(grid, pieces, parts, piece, code - 1):
                    code -= 1
            found[row, piece] = -code if found[row, piece] else code
        for piece in range(len(pieces)):
            if found[row, piece] < 0:
                found[row, piece] = states[row, piece]
                stamp(grid[OWNER], pieces, parts, piece, int(states[row, piece]), EMPTY)
