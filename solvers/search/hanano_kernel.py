"""Hanano's moves on arrays, compiled by Numba. The plain simulator is its reference.

A state has a code for each piece: its anchor's cell, plus the number of cells if its stone has
bloomed. Cells run along rows from the bottom up, so lower cells bloom first. Walls frame the grid.
A piece that no longer matters has the code GONE.
"""

from gadgetry.solvers.engines.rows import Matrix, compiled

EMPTY, SOLID = -1, -2
GONE = 0
# Rows of the grid: the piece on each cell; the colour of the flower there, or 0; and the ends of
# the contracted corridor that it is in, or 0.
OWNER, FLOWER, LEFT_END, RIGHT_END = range(4)
GRID_ROWS = 4
# Columns of the table of pieces. A bud's future flower is the part after its last.
FIRST_PART, PARTS, ARROW, COLOUR, NARROW, KIND = range(6)
# Columns of the table of parts.
OFFSET, FLOWER_COLOUR = 0, 1
# Rows of the working space.
_GROUP, _MARKED, _ORDER, _STATE = range(4)
WORK_ROWS = 4


@compiled
def parts_end(pieces: Matrix, piece: int, code: int, plane: int) -> int:
    """The end of the parts that a piece has with this code."""
    return int(pieces[piece, FIRST_PART] + pieces[piece, PARTS]) + (1 if code >= plane else 0)


@compiled
def paint(grid: Matrix, pieces: Matrix, parts: Matrix, piece: int, code: int, shown: int) -> None:
    if code == GONE:
        return
    plane = grid.shape[1]
    anchor = code - plane if code >= plane else code
    for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, code, plane)):
        grid[OWNER, anchor + parts[part, OFFSET]] = piece if shown else EMPTY
        grid[FLOWER, anchor + parts[part, OFFSET]] = parts[part, FLOWER_COLOUR] if shown else 0


@compiled
def _gather(
    grid: Matrix, pieces: Matrix, parts: Matrix, work: Matrix, first: int, step: int
) -> int:
    """List the piece and all that it would shove. Return how many, or 0 if a wall is in the way."""
    work[_GROUP, 0], work[_MARKED, first] = first, 1
    size, done, walled = 1, 0, False
    while done < size and not walled:
        piece = work[_GROUP, done]
        done += 1
        code, plane = int(work[_STATE, piece]), grid.shape[1]
        ahead = (code - plane if code >= plane else code) + step
        for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, code, plane)):
            other = grid[OWNER, ahead + parts[part, OFFSET]]
            walled |= other == SOLID
            if other >= 0 and not work[_MARKED, other]:
                work[_GROUP, size], work[_MARKED, other] = other, 1
                size += 1
    for member in range(size):
        work[_MARKED, work[_GROUP, member]] = 0
    return 0 if walled else size


@compiled
def _shift(grid: Matrix, pieces: Matrix, parts: Matrix, work: Matrix, size: int, step: int) -> None:
    for shown in range(2):
        for member in range(size):
            piece = int(work[_GROUP, member])
            if shown:
                work[_STATE, piece] += step
            paint(grid, pieces, parts, piece, int(work[_STATE, piece]), shown)


@compiled
def _is_listed(work: Matrix, size: int, piece: int) -> bool:
    found = False
    for member in range(size):
        found |= work[_GROUP, member] == piece
    return found


@compiled
def _bloom(grid: Matrix, pieces: Matrix, parts: Matrix, work: Matrix, bud: int) -> bool:
    arrow = int(pieces[bud, ARROW])
    on_spot = int(grid[OWNER, work[_STATE, bud] + arrow])
    if on_spot != EMPTY:
        size = 0 if on_spot == SOLID else _gather(grid, pieces, parts, work, on_spot, arrow)
        if not size or _is_listed(work, size, bud):
            arrow = -arrow
            size = _gather(grid, pieces, parts, work, bud, arrow)
            if not size or _is_listed(work, size, on_spot):
                return False
        _shift(grid, pieces, parts, work, size, arrow)
    work[_STATE, bud] += grid.shape[1]
    paint(grid, pieces, parts, bud, int(work[_STATE, bud]), 1)
    return True


@compiled
def _touches(grid: Matrix, width: int, cell: int, colour: int) -> bool:
    found = False
    for step in (-1, 1):
        found |= grid[FLOWER, cell + step] == colour or grid[FLOWER, cell + step * width] == colour
    return found


@compiled
def _settle(
    grid: Matrix, pieces: Matrix, parts: Matrix, work: Matrix, width: int, may_fall: bool
) -> None:
    """Let pieces fall and bloom. They drop group by group, which ends where all at once would."""
    bloomed = True
    while bloomed:
        while may_fall:
            may_fall = False
            for piece in range(len(pieces)):
                if work[_STATE, piece] == GONE:
                    continue
                size = _gather(grid, pieces, parts, work, piece, -width)
                if size:
                    _shift(grid, pieces, parts, work, size, -width)
                    may_fall = True
        buds, touching = 0, False
        for piece in range(len(pieces)):
            cell = int(work[_STATE, piece])
            if pieces[piece, ARROW] and GONE < cell < grid.shape[1]:
                touching |= _touches(grid, width, cell, int(pieces[piece, COLOUR]))
                place = buds
                while place and work[_STATE, work[_ORDER, place - 1]] > cell:
                    work[_ORDER, place] = work[_ORDER, place - 1]
                    place -= 1
                work[_ORDER, place] = piece
                buds += 1
        if not touching:
            return
        bloomed = False
        for place in range(buds):
            bud = int(work[_ORDER, place])
            if _touches(grid, width, int(work[_STATE, bud]), int(pieces[bud, COLOUR])):
                bloomed |= _bloom(grid, pieces, parts, work, bud)
        may_fall = bloomed


@compiled
def _neighbour(
    grid: Matrix, pieces: Matrix, parts: Matrix, work: Matrix, piece: int, step: int
) -> int:
    """The one piece against this one; EMPTY for none, and SOLID for a wall or several."""
    code, plane = int(work[_STATE, piece]), grid.shape[1]
    ahead = (code - plane if code >= plane else code) + step
    found = EMPTY
    for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, code, plane)):
        other = int(grid[OWNER, ahead + parts[part, OFFSET]])
        if other != EMPTY and other != piece and other != found:
            found = other if found == EMPTY else SOLID
    return found


@compiled
def _move(
    grid: Matrix, pieces: Matrix, parts: Matrix, work: Matrix, width: int, piece: int, step: int
) -> bool:
    other = _neighbour(grid, pieces, parts, work, piece, step)
    if other == SOLID:
        return False
    if other != EMPTY:
        for member in (piece, other):
            widened = work[_STATE, member] >= grid.shape[1] and abs(pieces[member, ARROW]) == 1
            if widened or not pieces[member, NARROW]:
                return False
        if _neighbour(grid, pieces, parts, work, other, -step) != piece:
            return False
    may_fall = other != EMPTY or _neighbour(grid, pieces, parts, work, piece, width) != EMPTY
    for shown in range(2):
        for member, offset in ((piece, step), (other, -step)):
            if member >= 0:
                if shown:
                    work[_STATE, member] += offset
                paint(grid, pieces, parts, member, int(work[_STATE, member]), shown)
    may_fall = may_fall or _neighbour(grid, pieces, parts, work, piece, -width) == EMPTY
    _settle(grid, pieces, parts, work, width, may_fall)
    return True


@compiled
def _glide(grid: Matrix, work: Matrix, piece: int, end: int) -> None:
    """Take a piece in a contracted corridor to one of its ends."""
    cell = work[_STATE, piece]
    if cell < grid.shape[1] and grid[end, cell]:
        grid[OWNER, cell] = EMPTY
        grid[OWNER, grid[end, cell]] = piece
        work[_STATE, piece] = grid[end, cell]


@compiled
def _record(pieces: Matrix, work: Matrix, after: Matrix, row: int) -> None:
    """Store the state, with the pieces of each kind sorted so that exchanges do not show."""
    for piece in range(len(pieces)):
        code, place, kind = work[_STATE, piece], piece, pieces[piece, KIND]
        while place and pieces[place - 1, KIND] == kind and after[row, place - 1] > code:
            after[row, place] = after[row, place - 1]
            place -= 1
        after[row, place] = code


@compiled
def expand(
    grid: Matrix,
    pieces: Matrix,
    parts: Matrix,
    work: Matrix,
    width: int,
    states: Matrix,
    movable: Matrix,
    after: Matrix,
    origins: Matrix,
) -> int:
    """Write each successor and its origin: the state's row, the piece, and whether it went right.

    Return how many there are.
    """
    count = 0
    for row in range(len(states)):
        for piece in range(len(pieces)):
            work[_STATE, piece] = states[row, piece]
            paint(grid, pieces, parts, piece, int(states[row, piece]), 1)
        for move in range(2 * len(pieces)):
            mover, rightward = move >> 1, move & 1
            if not movable[row, mover]:
                continue
            _glide(grid, work, mover, LEFT_END + rightward)
            if _move(grid, pieces, parts, work, width, mover, 2 * rightward - 1):
                _glide(grid, work, mover, LEFT_END)
                _record(pieces, work, after, count)
                origins[count, 0], origins[count, 1], origins[count, 2] = row, mover, rightward
                count += 1
            elif work[_STATE, mover] == states[row, mover]:
                continue
            for shown in range(2):
                for piece in range(len(pieces)):
                    if work[_STATE, piece] != states[row, piece]:
                        work[_STATE, piece] = states[row, piece] if shown else work[_STATE, piece]
                        paint(grid, pieces, parts, piece, int(work[_STATE, piece]), shown)
        for piece in range(len(pieces)):
            paint(grid, pieces, parts, piece, int(states[row, piece]), 0)
    return count
