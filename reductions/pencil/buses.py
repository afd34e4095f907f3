"""Drawing any formula, with crossings: variables are flat rings, and clauses hang between them.

For n variables and m clauses this takes about 2.5n rows, and a few columns for each clause at most.
"""

from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import islice, pairwise

import networkx as nx

from gadgetry.boards.grid import Position
from gadgetry.reductions.layout.compaction import compacted
from gadgetry.reductions.layout.drawing import Drawing, Edge, Node, corners_only
from gadgetry.reductions.pencil.planarity import incidence_edges
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.normal_form import Occurrence

_AVERAGING_ROUNDS = 20
_SIFTING_ROUNDS = 4
_SIFTING_BUDGET = 20_000
_ROWS_PER_RING = 3  # its upper track, its lower track, and the clauses below it
_COLUMNS_PER_CLAUSE = 6  # taps have even columns, and the ends of rings odd ones


@dataclass(frozen=True)
class BusPlan:
    """Where each clause and each occurrence goes. Rings list their occurrences clockwise."""

    clauses: dict[int, Position]
    taps: dict[Occurrence, Position]
    rings: dict[int, list[Occurrence]]

    @property
    def least_area(self) -> int:
        """A cheap estimate from below: one tile for each track that a tap's wire crosses."""
        spans = (abs(row - self.clauses[o.clause][0]) for o, (row, _) in self.taps.items())
        return sum(spans) * 2 // _ROWS_PER_RING


def plan_buses(formula: Formula) -> BusPlan:
    """Clauses must have two or three literals, and three only of different variables."""
    level = _levels(formula)
    clauses, taps = {}, {}
    for slot, (lane, index) in enumerate(_lanes(formula, level)):
        levels = [level[abs(literal)] for literal in formula.clauses[index]]
        places = sorted(range(len(levels)), key=levels.__getitem__)
        host = levels[places[-2]] // 2 * 2  # two rings share the row between them
        column = slot * _COLUMNS_PER_CLAUSE
        clauses[index] = (host * _ROWS_PER_RING + 2, column)
        for place in places:
            above = levels[place] <= host
            # The farthest tap on each side comes straight. Two lanes share a column for the others.
            aside = 0 if place == places[0 if above else -1] else -2 if lane % 2 else 2
            row = levels[place] * _ROWS_PER_RING + above
            taps[Occurrence(index, place)] = (row, column + aside)
    rings: dict[int, list[Occurrence]] = {variable: [] for variable in sorted(level)}
    for occurrence in sorted(taps, key=lambda occurrence: _clockwise(taps[occurrence])):
        rings[abs(formula.clauses[occurrence.clause][occurrence.place])].append(occurrence)
    return BusPlan(clauses, taps, rings)


def _clockwise(tap: Position) -> Position:
    return tap[0], tap[1] * _travel(tap)


def _travel(tap: Position) -> int:
    """A ring runs right on its upper track and left on its lower one."""
    return -1 if tap[0] % _ROWS_PER_RING else 1


def _levels(formula: Formula) -> dict[int, int]:
    """Order the variables from top to bottom so that clauses span few of them."""
    graph: nx.Graph[int] = nx.Graph(incidence_edges(formula))
    members = {node: list(graph[node]) for node in graph}
    order = [node for node in nx.dfs_preorder_nodes(graph) if node > 0]
    for _ in range(_AVERAGING_ROUNDS):
        level = {variable: index for index, variable in enumerate(order)}
        centre = {c: sum(level[v] for v in vs) / len(vs) for c, vs in members.items() if c < 0}
        order.sort(key=lambda v: sum(centre[c] for c in members[v]) / len(members[v]))
    level = {variable: index for index, variable in enumerate(order)}

    def span(clauses: list[int]) -> int:
        return sum(max(at := [level[v] for v in members[c]]) - min(at) for c in clauses)

    def move(variable: int, step: int) -> int:
        """Swap with a neighbour, and return the growth of the total span."""
        here = level[variable]
        other = order[here + step]
        touched = list({*members[variable], *members[other]})
        before = span(touched)
        order[here], order[here + step] = other, variable
        level[other], level[variable] = here, here + step
        return span(touched) - before

    reach = _SIFTING_BUDGET // formula.occurrences
    for variable in sorted(level) * _SIFTING_ROUNDS:
        cost, best = 0, (0, level[variable])
        for end in (max(0, best[1] - reach), min(len(order) - 1, best[1] + reach)):
            while level[variable] != end:
                cost += move(variable, 1 if end > level[variable] else -1)
                best = min(best, (cost, level[variable]))
        while level[variable] != best[1]:
            move(variable, -1)
    return level


def _lanes(formula: Formula, level: dict[int, int]) -> list[tuple[int, int]]:
    """Give each clause's lane and index, by the left-edge rule of channel routing."""
    levels = [[level[abs(literal)] for literal in clause] for clause in formula.clauses]
    busy: list[tuple[int, int]] = []
    free: list[int] = []
    lanes = []
    for top, bottom, index in sorted((min(at), max(at), i) for i, at in enumerate(levels)):
        while busy and busy[0][0] <= top:
            heappush(free, heappop(busy)[1])
        lane = heappop(free) if free else len(busy)
        heappush(busy, (bottom, lane))
        lanes.append((lane, top, index))
    return [(lane, index) for lane, _, index in sorted(lanes)]


def draw_buses(plan: BusPlan, formula: Formula) -> Drawing:
    """Draw the formula that make_rings gives for the plan's rings."""
    drawing = Drawing({Node("clause", index): point for index, point in plan.clauses.items()})
    links: list[Edge] = []
    for ring in plan.rings.values():
        copies = [Node("variable", abs(formula.clauses[index][place])) for index, place in ring]
        taps = [plan.taps[occurrence] for occurrence in ring]
        left, right = min(c for _, c in taps), max(c for _, c in taps)
        top = taps[0][0] - taps[0][0] % _ROWS_PER_RING
        for turn, (copy, tap, occurrence) in enumerate(zip(copies, taps, ring, strict=True)):
            home, following = plan.clauses[occurrence.clause], (turn + 1) % len(ring)
            drawing.points[copy] = tap
            stub = corners_only([tap, (home[0], tap[1]), home])
            drawing.paths[copy, Node("clause", occurrence.clause)] = stub
            links.append((copy, copies[following]))
            drawing.paths[links[-1]] = _along_ring(tap, taps[following], top, left - 1, right + 1)
    return _with_implications(compacted(drawing), links, first=len(plan.clauses))


def _with_implications(drawing: Drawing, links: list[Edge], first: int) -> Drawing:
    """Put a clause on each link of a ring, at a corner or wherever no wire crosses it."""
    crowded = [link for link, place in _places(drawing, links).items() if place is None]
    drawing = drawing.widened({(1, min(c for _, c in drawing.paths[link])) for link in crowded})
    for number, (link, place) in enumerate(_places(drawing, links).items(), first):
        assert place is not None
        (start, *between, end), clause = drawing.paths.pop(link), Node("clause", number)
        drawing.points[clause] = place
        drawing.paths[link[0], clause] = [start, place]
        drawing.paths[link[1], clause] = [end, *reversed(between[1:]), place]
    return drawing


def _places(drawing: Drawing, links: list[Edge]) -> dict[Edge, Position | None]:
    spans = (sorted(pair) for path in drawing.paths.values() for pair in pairwise(path))
    crossed = {(row, a[1]) for a, b in spans for row in range(a[0] + 1, b[0])}

    def place(link: Edge) -> Position | None:
        if len(path := drawing.paths[link]) > 2:
            return path[1]
        return next(
            (at for at, _ in islice(drawing.walk(link), 1, None) if at not in crossed), None
        )

    return {link: place(link) for link in links}


def _along_ring(start: Position, end: Position, top: int, left: int, right: int) -> list[Position]:
    if start[0] == end[0] and _clockwise(start) < _clockwise(end):
        return [start, end]
    turns = [[(top, right), (top + 1, right)], [(top + 1, left), (top, left)]]
    first = start[0] - top
    return [start, *turns[first], *(turns[1 - first] if start[0] == end[0] else ()), end]
