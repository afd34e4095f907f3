"""Adding what ball-flow tiles need: joins, and a drain from every node to the bottom edge."""

from collections import defaultdict
from itertools import accumulate

from gadgetry.boards.grid import SIDES, Side, heading
from gadgetry.reductions.layout.compaction import compacted
from gadgetry.reductions.layout.drawing import Drawing, Node, corners_only


def with_joins(drawing: Drawing) -> Drawing:
    """Split each clause of three inputs into a join of two, and a clause on the third's wire."""
    drawing = drawing.moved(lambda point: (3 * point[0], 3 * point[1]))
    inputs = defaultdict(list)
    for tail, head in drawing.paths:
        inputs[head].append(tail)
    for clause, (*joined, third) in inputs.items():
        if len(joined) == 2:
            join = Node("join", clause.number)
            for tail in joined:
                drawing.paths[tail, join] = drawing.paths.pop((tail, clause))
            path = drawing.paths[third, clause]
            centre = drawing.points[join] = path[-1]
            down, right = heading(centre, path[-2]).step
            path[-1] = drawing.points[clause] = (centre[0] + down, centre[1] + right)
            drawing.paths[join, clause] = [centre, path[-1]]
    return drawing


def with_drains(drawing: Drawing) -> Drawing:
    """Each drain ends in an exit node. The exits lie in the last row, in even columns."""
    nodes = sorted(drawing.points, key=drawing.points.__getitem__)
    # Each drain gets a column of its own beside its node, and each node rows to turn in.
    spread = 2 * len(nodes) + 1
    drawing = drawing.moved(lambda point: (3 * point[0], spread * point[1]))
    floor = drawing.extent.rows + 1
    used = defaultdict(set)
    for (tail, head), path in drawing.paths.items():
        used[tail].add(heading(path[0], path[1]))
        used[head].add(heading(path[-1], path[-2]))
    exits = []
    for index, node in enumerate(nodes):
        side = next(s for s in (Side.S, Side.E, Side.W, *SIDES) if s not in used[node])
        row, column = start = drawing.points[node]
        lane = column + (len(nodes) - index) * (-1 if side is Side.W else 1)
        turn = row + side.step[0]
        exits.append(Node("exit", index))
        drawing.points[exits[-1]] = (floor, lane)
        way = [start, (turn, column), (turn, lane), (floor, lane)]
        drawing.paths[node, exits[-1]] = corners_only(way)
    # A path through all exits holds them level during compaction.
    ends = (min(exits, key=drawing.points.__getitem__), max(exits, key=drawing.points.__getitem__))
    drawing.paths[ends] = [drawing.points[end] for end in ends]
    drawing = compacted(drawing)
    del drawing.paths[ends]
    return _on_even_columns(drawing, {drawing.points[node][1] for node in exits})


def _on_even_columns(drawing: Drawing, columns: set[int]) -> Drawing:
    def place(previous: int, column: int) -> int:
        return previous + 1 + (column in columns and previous % 2 == 0)

    moved = list(accumulate(range(drawing.extent.columns), place, initial=-1))[1:]
    return drawing.moved(lambda point: (point[0], moved[point[1]]))
