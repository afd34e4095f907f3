"""Where Hanano's pieces could get to at best, compiled by Numba. It holds on any level.

A *fact* is a piece with a code, as in the kernel. A piece can go left, right and down wherever its
shape fits between the walls. A stone beside any fact's flower may bloom. A piece rises only by such
a bloom, which must touch it from below, or touch a piece that does. Each stone blooms once, so
there are no more rounds of rising than stones that can cause it.

Pieces pass through each other, with one exception. A piece that starts wedged between walls *holds*
the cells that all its facts cover. It lets go of them all if a held cell is in its own way, since
two pieces may move as one.

Whatever the player does, every piece stays among its facts. So a stone with no bloomed fact is
lost, and pieces whose facts never meet are independent.
"""

from typing import NamedTuple

from gadgetry.solvers.engines.rows import Matrix, Vector, compiled
from gadgetry.solvers.search import hanano_kernel as kernel
from gadgetry.solvers.search.hanano_kernel import (
    ARROW,
    EMPTY,
    FIRST_PART,
    GONE,
    OFFSET,
    OWNER,
    parts_end,
)

# Columns of the table of facts. A fact covers cells, and the covers of one cell form a chain.
PIECE, CODE, _SLOT, _TOUCHING, _HELD_UP, _RISEN_IN, _QUEUE = range(7)
FACT_COLUMNS = 7
_FACT, _NEXT, _CELL = range(3)
COVER_COLUMNS = 3
# Rows of the notes on cells: the last cover, a scratch mark, one more than its holder, and for each
# colour whose flower may be there: 0 for none, one more than the only stone that grows it, or
# _ANYONE.
_LAST, _MARK, _HOLDER, _GROWER = 0, 1, 2, 2
NOTE_ROWS = 6
_ANYONE = -1
# Columns of the findings on pieces. Pieces that may meet have one group, named by the first.
GROUP, CAN_BLOOM, _HOLDS_FROM = range(3)
FINDING_COLUMNS = 3
# Items of the tally.
FACTS, _COVERS, _GROUPS, _STAMP, _RELEASED, FULL = range(6)
TALLY_ITEMS = 6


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
    """Slide each piece left up to a wall or a wedged piece, which keeps the relaxation."""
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


class Relaxation(NamedTuple):
    """The level as the kernel has it, and the tables that its relaxation is worked out in."""

    grid: Matrix
    pieces: Matrix
    parts: Matrix
    width: int
    notes: Matrix
    covers: Matrix
    facts: Matrix
    slots: Vector  # a hash table of the facts
    findings: Matrix
    tally: Vector


@compiled
def _note(relaxed: Relaxation, piece: int, code: int) -> None:
    facts, slots, tally = relaxed.facts, relaxed.slots, relaxed.tally
    slot = (code * 31 + piece) * 0x5851F42D4C957F2D >> 24 & len(slots) - 1
    while slots[slot]:
        if facts[slots[slot] - 1, CODE] == code and facts[slots[slot] - 1, PIECE] == piece:
            return
        slot = slot + 1 & len(slots) - 1
    fact = tally[FACTS]
    if fact == len(facts):
        tally[FULL] = 1
        return
    facts[fact, PIECE], facts[fact, CODE], facts[fact, _SLOT] = piece, code, slot
    facts[fact, _TOUCHING] = facts[fact, _HELD_UP] = facts[fact, _RISEN_IN] = 0
    slots[slot] = tally[FACTS] = fact + 1


@compiled
def _group_of(findings: Matrix, piece: int) -> int:
    while findings[piece, GROUP] != piece:
        findings[piece, GROUP] = findings[findings[piece, GROUP], GROUP]
        piece = int(findings[piece, GROUP])
    return piece


@compiled
def _cover(relaxed: Relaxation, fact: int, cell: int) -> None:
    """Enter a fact on a cell, and join its piece with those on and beside it."""
    width, notes, covers = relaxed.width, relaxed.notes, relaxed.covers
    facts, findings, tally = relaxed.facts, relaxed.findings, relaxed.tally
    if tally[_COVERS] == len(covers):
        tally[FULL] = 1
        return
    for step in (0, -1, 1, -width, width):
        if tally[_GROUPS] > 1 and notes[_LAST, cell + step]:
            other = facts[covers[notes[_LAST, cell + step] - 1, _FACT], PIECE]
            mine, theirs = _group_of(findings, int(facts[fact, PIECE])), _group_of(findings, other)
            findings[max(mine, theirs), GROUP] = min(mine, theirs)
            tally[_GROUPS] -= mine != theirs
    cover = tally[_COVERS]
    covers[cover, _FACT], covers[cover, _NEXT] = fact, notes[_LAST, cell]
    covers[cover, _CELL] = cell
    notes[_LAST, cell] = tally[_COVERS] = cover + 1


@compiled
def _touches(relaxed: Relaxation, piece: int, cell: int, colour: int) -> bool:
    for step in (-1, 1, -relaxed.width, relaxed.width):
        grower = relaxed.notes[_GROWER + colour, cell + step]
        if relaxed.grid[kernel.FLOWER, cell + step] == colour or (grower and grower != piece + 1):
            return True
    return False


@compiled
def _lift_riders(relaxed: Relaxation, fact: int, lifting_round: int, queued: int) -> int:
    """Queue the facts that lie on this one without overlapping it, and have room to rise."""
    grid, pieces, parts, width = relaxed.grid, relaxed.pieces, relaxed.parts, relaxed.width
    notes, covers, facts, tally = relaxed.notes, relaxed.covers, relaxed.facts, relaxed.tally
    plane, piece, code = grid.shape[1], int(facts[fact, PIECE]), int(facts[fact, CODE])
    tally[_STAMP] += 1
    stamp(notes[_MARK], pieces, parts, piece, code, int(tally[_STAMP]))
    for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, code, plane)):
        cover = notes[_LAST, code % plane + parts[part, OFFSET] + width]
        while cover:
            rider, cover = covers[cover - 1, _FACT], covers[cover - 1, _NEXT]
            other, place = int(facts[rider, PIECE]), int(facts[rider, CODE])
            if other == piece or facts[rider, _RISEN_IN] == lifting_round:
                continue
            overlaps = False
            for theirs in range(pieces[other, FIRST_PART], parts_end(pieces, other, place, plane)):
                overlaps |= notes[_MARK, place % plane + parts[theirs, OFFSET]] == tally[_STAMP]
            if not overlaps and fits(grid, pieces, parts, other, place + width):
                facts[rider, _RISEN_IN], facts[queued, _QUEUE] = lifting_round, rider
                queued += 1
    return queued


@compiled
def _lift(relaxed: Relaxation, lifting_round: int) -> None:
    """Add all that one more bloom could raise: by pushing upward, or by recoil."""
    grid, pieces, parts = relaxed.grid, relaxed.pieces, relaxed.parts
    width, facts, tally = relaxed.width, relaxed.facts, relaxed.tally
    known, queued, done = int(tally[FACTS]), 0, 0
    for task in range(2 * known):
        if task < known:
            piece, code = int(facts[task, PIECE]), int(facts[task, CODE])
            if not facts[task, _TOUCHING] or abs(pieces[piece, ARROW]) != width:
                continue
            if pieces[piece, ARROW] < 0:
                if not fits(grid, pieces, parts, piece, code + width):
                    continue
                _note(relaxed, piece, code + width + grid.shape[1])
            fact = task
        elif done < queued:
            fact, done = int(facts[done, _QUEUE]), done + 1
            _note(relaxed, int(facts[fact, PIECE]), int(facts[fact, CODE]) + width)
        else:
            return
        queued = _lift_riders(relaxed, fact, lifting_round, queued)


@compiled
def _release(relaxed: Relaxation, piece: int, kept: int) -> None:
    """Let go of the held cells that the piece does not cover with this code."""
    pieces, parts, notes = relaxed.pieces, relaxed.parts, relaxed.notes
    findings, tally = relaxed.findings, relaxed.tally
    plane, start = notes.shape[1], int(findings[piece, _HOLDS_FROM])
    if start == GONE:
        return
    tally[_STAMP] += 1
    if kept != GONE:
        stamp(notes[_MARK], pieces, parts, piece, kept, int(tally[_STAMP]))
    for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, start, plane)):
        cell = start % plane + parts[part, OFFSET]
        if notes[_HOLDER, cell] and notes[_MARK, cell] != tally[_STAMP]:
            notes[_HOLDER, cell], tally[_RELEASED] = 0, 1


@compiled
def _is_held_up(pieces: Matrix, parts: Matrix, notes: Matrix, piece: int, code: int) -> bool:
    plane = notes.shape[1]
    anchor = code - plane if code >= plane else code
    for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, code, plane)):
        if notes[_HOLDER, anchor + parts[part, OFFSET]] not in (0, piece + 1):
            return True
    return False


@compiled
def _enter(relaxed: Relaxation, fact: int) -> None:
    pieces, parts, notes, facts = relaxed.pieces, relaxed.parts, relaxed.notes, relaxed.facts
    plane, piece, code = notes.shape[1], int(facts[fact, PIECE]), int(facts[fact, CODE])
    grown = pieces[piece, FIRST_PART] + pieces[piece, kernel.PARTS]
    for part in range(pieces[piece, FIRST_PART], parts_end(pieces, piece, code, plane)):
        cell = (code - plane if code >= plane else code) + int(parts[part, OFFSET])
        _cover(relaxed, fact, cell)
        colour = int(parts[part, kernel.FLOWER_COLOUR])
        if colour:
            row = _GROWER + colour
            alone = part == grown and notes[row, cell] in (0, piece + 1)
            notes[row, cell] = piece + 1 if alone else _ANYONE
    _release(relaxed, piece, code)


@compiled
def _spread(relaxed: Relaxation, entered: int) -> None:
    """Enter each fact from this one on, with all that sliding and falling make of it."""
    grid, pieces, parts, width = relaxed.grid, relaxed.pieces, relaxed.parts, relaxed.width
    notes, facts, tally = relaxed.notes, relaxed.facts, relaxed.tally
    fact = entered
    while fact < tally[FACTS] and not tally[FULL]:
        piece, code = int(facts[fact, PIECE]), int(facts[fact, CODE])
        if fact == entered:
            _enter(relaxed, fact)
            entered += 1
        elif not facts[fact, _HELD_UP]:
            piece = -1
        for step in (-1, 1, -width):
            if piece >= 0 and fits(grid, pieces, parts, piece, code + step):
                if _is_held_up(pieces, parts, notes, piece, code + step):
                    facts[fact, _HELD_UP] = 1
                    _release(relaxed, piece, GONE)
                else:
                    _note(relaxed, piece, code + step)
        fact += 1
        if fact == tally[FACTS] and tally[_RELEASED]:
            fact = tally[_RELEASED] = 0


@compiled
def _sprout(relaxed: Relaxation) -> None:
    """Add the blooms of stones that stay in place, or that recoil other than upward."""
    grid, pieces, parts, width = relaxed.grid, relaxed.pieces, relaxed.parts, relaxed.width
    facts, findings, tally = relaxed.facts, relaxed.findings, relaxed.tally
    plane = grid.shape[1]
    for fact in range(tally[FACTS]):
        piece, code = int(facts[fact, PIECE]), int(facts[fact, CODE])
        arrow = int(pieces[piece, ARROW])
        if not arrow or code >= plane or facts[fact, _TOUCHING]:
            continue
        if _touches(relaxed, piece, code, int(pieces[piece, kernel.COLOUR])):
            facts[fact, _TOUCHING] = 1
            for shift in (0, -arrow):
                if fits(grid, pieces, parts, piece, code + plane + shift):
                    findings[piece, CAN_BLOOM] = 1
                    if shift != width:
                        _note(relaxed, piece, code + plane + shift)


@compiled
def relax(relaxed: Relaxation, state: Vector, thorough: bool) -> None:
    """Fill in the findings. Unless thorough, stop when no stone is lost and no piece is apart.

    If the tables turn out too small, the tally says FULL, and the findings mean nothing.
    """
    grid, pieces, parts, width, notes, covers, facts, slots, findings, tally = relaxed
    for cover in range(tally[_COVERS]):
        for row in range(NOTE_ROWS):
            notes[row, covers[cover, _CELL]] = 0
    for fact in range(tally[FACTS]):
        slots[facts[fact, _SLOT]] = 0
    for item in range(TALLY_ITEMS):
        tally[item] = 0
    for piece in range(len(pieces)):
        findings[piece, GROUP], findings[piece, CAN_BLOOM] = piece, 0
        wedged = is_wedged(grid, pieces, parts, piece, int(state[piece]))
        findings[piece, _HOLDS_FROM] = state[piece] if wedged else GONE
        if wedged:
            stamp(notes[_HOLDER], pieces, parts, piece, int(state[piece]), piece + 1)
        if state[piece] != GONE:
            tally[_GROUPS] += 1
            _note(relaxed, piece, int(state[piece]))
    entered = rounds = 0
    while entered < tally[FACTS] and not tally[FULL]:
        _spread(relaxed, entered)
        entered = int(tally[FACTS])
        _sprout(relaxed)
        lifters = doubtful = 0
        for piece in range(len(pieces)):
            if pieces[piece, ARROW] and GONE < state[piece] < grid.shape[1]:
                doubtful += not findings[piece, CAN_BLOOM]
                lifters += findings[piece, CAN_BLOOM] and abs(pieces[piece, ARROW]) == width
        if not (thorough or doubtful or tally[_GROUPS] > 1):
            break
        if entered == tally[FACTS] and rounds < lifters and not tally[FULL]:
            rounds += 1
            _lift(relaxed, rounds)
    for piece in range(len(pieces)):
        findings[piece, GROUP] = _group_of(findings, piece)
