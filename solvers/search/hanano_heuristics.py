"""What orders Hanano's best-first search: the gaps that stones must cross, and novelty.

A stone reaches a flower only over other pieces, so its *gap cost* is the number of empty cells
under its cheapest way there. Novelty counts how often two pieces have stood so before, which
keeps search from trying every mix of unrelated moves.
"""

from gadgetry.solvers.engines.rows import Matrix, Vector, compiled
from gadgetry.solvers.search.hanano_kernel import ARROW, COLOUR, EMPTY, FLOWER, GONE, OWNER, paint

# Rows of the working space: the empty cells straight under a cell, and the gap cost from it.
_DEPTH, _COST = range(2)
WORK_ROWS = 2
_LIFT = 4  # the cost of rising by one row, which takes a bloom
_NO_WAY = 40
_MOST_PARTNERS = 20  # for a piece, so that counting pairs does not outweigh making moves


@compiled
def _find_costs(grid: Matrix, cells: Vector, width: int, colour: int, work: Matrix) -> None:
    """Work out the gap cost to a flower of this colour, for ways that turn only a few times."""
    depth, cost = work[_DEPTH], work[_COST]
    for cell in range(len(cost)):
        cost[cell] = _NO_WAY
    for flower in range(len(cost)):
        if grid[FLOWER, flower] == colour:
            for cell in (flower - 1, flower + 1, flower - width, flower + width):
                cost[cell] = depth[cell]
    for turn in range(3):
        for cell in cells:
            cost[cell] = min(cost[cell], cost[cell - width], depth[cell] + cost[cell - 1])
        has_changed = False
        for index in range(len(cells) if turn < 2 else 0):
            cell = cells[-1 - index]
            onward = depth[cell] + min(cost[cell + 1], _LIFT + cost[cell + width])
            has_changed |= onward < cost[cell]
            cost[cell] = min(cost[cell], onward)
        if not has_changed:
            return


@compiled
def gap_costs(
    grid: Matrix,
    pieces: Matrix,
    parts: Matrix,
    width: int,
    cells: Vector,
    work: Matrix,
    states: Matrix,
    totals: Vector,
) -> None:
    """For each state, add up the gap costs of the stones left. ``cells`` are the open ones."""
    for cell in range(grid.shape[1]):
        work[_DEPTH, cell] = _NO_WAY
    for row in range(len(states)):
        state, totals[row] = states[row], 0
        for piece in range(len(pieces)):
            paint(grid, pieces, parts, piece, int(state[piece]), 1)
        for cell in cells:
            is_held = grid[OWNER, cell - width] != EMPTY
            work[_DEPTH, cell] = 0 if is_held else work[_DEPTH, cell - width] + 1
        for colour in range(1, 4):
            is_known = False
            for piece in range(len(pieces)):
                is_bud = pieces[piece, ARROW] != 0 and GONE < state[piece] < grid.shape[1]
                if is_bud and pieces[piece, COLOUR] == colour:
                    if not is_known:
                        _find_costs(grid, cells, width, colour, work)
                        is_known = True
                    totals[row] += work[_COST, state[piece]]
        for piece in range(len(pieces)):
            paint(grid, pieces, parts, piece, int(state[piece]), 0)


@compiled
def count_pairs(
    seen: Vector, kinds: Vector, groups: Vector, states: Matrix, fewest: Vector
) -> None:
    """For each state, find how often its rarest pair of pieces stood so before in its group."""
    for row in range(len(states)):
        least = 1 << 30
        for piece in range(states.shape[1]):
            mixed = int(groups[row]) * 1_000_003 + int(kinds[piece])
            mixed = (mixed * 1_000_003 + int(states[row, piece])) * 0x5851F42D4C957F2D
            mixed ^= mixed >> 29
            for other in range(max(0, piece - _MOST_PARTNERS), piece):
                pair = mixed + int(kinds[other]) * 1_000_003 + int(states[row, other])
                slot = pair * 0x5851F42D4C957F2D >> 24 & len(seen) - 1
                least = min(least, seen[slot])
                seen[slot] += 1
        fewest[row] = least
