"""Drawing any formula, with crossings: variables are flat rings, and clauses hang between them.

For n variables and m clauses this takes at most 3n rows and 4m + 2 columns before compaction.
"""

from dataclasses import dataclass
from heapq import heappop, heappush

import networkx as nx

from gadgetry.boards.grid import Position
from gadgetry.reductions.layout.compaction import compacted
from gadgetry.reductions.layout.drawing import Drawing, Node, corners_only
from gadgetry.reductions.pencil.planarity import incidence_edges
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.normal_form import Occurrence

_AVERAGING_ROUNDS = 20
_SIFTING_ROUNDS = 4
_SIFTING_BUDGET = 20_000
_ROWS_PER_RING = 3  # its upper track, its lower track, and the clauses below it
_COLUMNS_PER_CLAUSE = 4  # two taps, each with room for an implication beside it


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
    for slot, index in enumerate(_clause_order(formula, level)):
        levels = [level[abs(literal)] for literal in formula.clauses[index]]
        places = sorted(range(len(levels)), key=levels.__getitem__)
        host = levels[places[-2]]
        column = slot * _COLUMNS_PER_CLAUSE
        clauses[index] = (host * _ROWS_PER_RING + 2, column)
        for rank, place in enumerate(places):
            above = levels[place] <= host
            row = levels[place] * _ROWS_PER_RING + above
            offset = 2 if above and rank > 0 else 0
            taps[Occurrence(index, place)] = (row, column + offset)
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


def _clause_order(formula: Formula, level: dict[int, int]) -> list[int]:
    """Clauses that span different rings share a lane, by the left-edge rule of channel routing."""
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
    return [index for _, _, index in sorted(lanes)]


def draw_buses(plan: BusPlan, formula: Formula) -> Drawing:
    """Draw the formula that make_rings gives for the plan's rings."""
    drawing = Drawing({Node("clause", index): point for index, point in plan.clauses.items()})
    implication = len(plan.clauses)
    for ring in plan.rings.values():
        copies = [Node("variable", abs(formula.clauses[index][place])) for index, place in ring]
        taps = [plan.taps[occurrence] for occurrence in ring]
        left, right = min(c for _, c in taps) - 1, max(c for _, c in taps) + 1
        top = taps[0][0] - taps[0][0] % _ROWS_PER_RING
        for turn, (copy, tap, occurrence) in enumerate(zip(copies, taps, ring, strict=True)):
            home = plan.clauses[occurrence.clause]
            drawing.points[copy] = tap
            stub = corners_only([tap, (home[0], tap[1]), home])
            drawing.paths[copy, Node("clause", occurrence.clause)] = stub

            link, following = Node("clause", implication), (turn + 1) % len(ring)
            implication += 1
            way = _along_ring(tap, taps[following], top, left, right)
            # The implication sits in the corner that follows the tap, or else right beside the tap.
            at = way[1] if len(way) > 2 else (tap[0], tap[1] + _travel(tap))
            drawing.points[link] = at
            drawing.paths[copy, link] = [tap, at]
            drawing.paths[copies[following], link] = corners_only([*way[:0:-1], at])
    return compacted(drawing)


def _along_ring(start: Position, end: Position, top: int, left: int, right: int) -> list[Position]:
    if start[0] == end[0] and _clockwise(start) < _clockwise(end):
        return [start, end]
    turns = [[(top, right), (top + 1, right)], [(top + 1, left), (top, left)]]
    first = start[0] - top
    return [start, *turns[first], *(turns[1 - first] if start[0] == end[0] else ()), end]
