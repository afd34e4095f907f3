"""Small layouts that between them put each of a set's tiles next to each other, and on the edge.

Each is a drawing of a satisfiable formula in normal form, or for a two-valued set of any network of
its tiles that has a solution. No port is left open.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import cycle, islice, product, starmap

from gadgetry.boards.grid import SIDES, Grid, Position, Side, moved
from gadgetry.encoders.cnf import Cnf
from gadgetry.gadgets.pencil.kit import Need
from gadgetry.gadgets.pencil.two_valued import holdings
from gadgetry.solvers.backends.backend import Backend
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.verdict import OverBudget

GRID = Grid(8, 8)
POINTS = [GRID.position(cell) for cell in range(GRID.size)]
# From a point to those that touch it, by a side or a corner, and come later in reading order.
ONWARD = ((0, 1), (1, -1), (1, 0), (1, 1))
PLANNING_SOLVER = "minisat22"  # its calls are many and tiny
_CONFLICTS_FOR_A_TILE = 100
_TRIES_FOR_A_POINT = 3
_PAIRS_FOR_A_POINT = 20
_OUTSIDE = -1
_PASSAGES = ("wire", "crossover")

# A point, and one of its sides.
TileSide = tuple[Position, Side]
# A tile's number, a step, and the number of the tile there. One of them may be the outside.
_Pair = tuple[int, Position, int]
_Place = Mapping[Position, Need]
_PlacesOfPairs = dict[_Pair, list[_Place]]


@cache
def _ports_of(need: Need) -> Mapping[Side, str]:
    return dict(sorted(need[1]))


@cache
def across(end: TileSide) -> TileSide:
    point, side = end
    return moved(point, side.step), side.opposite


@dataclass(frozen=True)
class Layout:
    """A variable's number is that of its point, counted from 1 in reading order.

    In a two-valued set, each output of a node has a number of its own instead, beyond those.
    """

    needs: Mapping[Position, Need]

    def role(self, point: Position) -> str:
        return self.needs[point][0]

    def ports(self, point: Position) -> Mapping[Side, str]:
        return _ports_of(self.needs[point])

    def points(self, *roles: str) -> list[Position]:
        return [point for point in self.needs if self.role(point) in roles]

    def nodes(self) -> list[Position]:
        """The points at which edges begin and end."""
        return [point for point in self.needs if self.role(point) not in _PASSAGES]

    def edges(self) -> Iterator[list[TileSide]]:
        for point in self.nodes():
            ports = self.ports(point).items()
            yield from (self.path((point, side)) for side, role in ports if role != "input")

    def path(self, start: TileSide) -> list[TileSide]:
        """The ends by which an edge leaves each point, up to a node or back to the start."""
        ends = [start]
        while True:
            point, entrance = across(ends[-1])
            if self.role(point) not in _PASSAGES:
                return ends
            others = [side for side in self.ports(point) if side is not entrance]
            onward = (point, others[0] if self.role(point) == "wire" else entrance.opposite)
            if onward == start:
                return ends
            ends.append(onward)

    @cached_property
    def holding(self) -> dict[TileSide, int]:
        """For each port, the literal under which a lifted model lets it hold the signal."""
        literals = {}
        for path in self.edges():
            point, side = path[0]
            number, role = POINTS.index(point) + 1, self.ports(point)[side]
            if role == "output":
                number += len(POINTS) * (SIDES.index(side) + 1)
            literal = -number if role == "negative" else number
            for end in path:
                literals[end], literals[across(end)] = -literal, literal
        return literals

    def clauses(self) -> dict[Position, list[int]]:
        return {
            point: [self.holding[point, side] for side in self.ports(point)]
            for point in self.points("clause")
        }

    def constraints(self) -> Iterator[list[int]]:
        """Clauses that keep each node to its role."""
        for point in self.nodes():
            ports = self.ports(point)
            holds = {side: self.holding[point, side] for side in ports}
            yield from _role_clauses(self.role(point), ports, holds)

    def unreal_part(self) -> set[Position]:
        """The points of a ring of wires, or of two edges between one variable and one clause."""
        for point in self.points(*_PASSAGES):
            for side, role in self.ports(point).items():
                if role == "output" and (point, side) not in self.holding:
                    return {at for at, _ in self.path((point, side))}
        for point in self.points("variable"):
            paths: dict[Position, list[TileSide]] = {}
            for side in self.ports(point):
                path = self.path((point, side))
                clause, _ = across(path[-1])
                if clause in paths:
                    return {clause, *(at for at, _ in path + paths[clause])}
                paths[clause] = path
        return set()


def _role_clauses(
    role: str, ports: Mapping[Side, str], holds: Mapping[Side, int]
) -> list[list[int]]:
    forbidden = holdings(role, ports, allowed=False)
    return [[-x if side in held else x for side, x in holds.items()] for held in forbidden]


class _Planner:
    """A SAT solver chooses a need for each point, and a truth value for each joint."""

    def __init__(self, backend: Backend, needs: Sequence[Need]) -> None:
        self._backend, self._cnf = backend, Cnf()
        ends = list(product(POINTS, SIDES))
        self._leaves = {end: self._cnf.variable(("",)) for end in ends if across(end)[0] in POINTS}
        self._truth: dict[TileSide, int] = {}
        for end in self._leaves:
            self._truth[end] = self._truth.get(across(end)) or self._cnf.variable(("",))
        self.choices: dict[Position, dict[Need, int]] = {}
        for point in POINTS:
            fitting = [n for n in needs if all((point, side) in self._leaves for side, _ in n[1])]
            self.choices[point] = {need: self._choice(point, need) for need in fitting}
            self._cnf.exactly_one(list(self.choices[point].values()), ())
        backend.add(self._cnf.clauses)

    def _choice(self, point: Position, need: Need) -> int:
        role, ports = need[0], _ports_of(need)
        rules: list[list[int]] = []
        for end in ((point, side) for side in SIDES if (point, side) in self._leaves):
            leaves, enters = self._leaves[end], self._leaves[across(end)]
            rules.append([enters if ports.get(end[1]) == "input" else -enters])
            rules.append([-leaves if ports.get(end[1]) in (None, "input") else leaves])
        truth = {side: self._truth[point, side] for side in ports}
        if role not in ("variable", *_PASSAGES):
            holds = {side: x if ports[side] == "input" else -x for side, x in truth.items()}
            rules += _role_clauses(role, ports, holds)
        elif role == "crossover":
            rules += ([-truth[side], truth[side.opposite]] for side in ports)
        else:
            equal = [-truth[side] if ports[side] == "negative" else truth[side] for side in ports]
            rules += ([-one, other] for one, other in product(equal, equal) if one != other)
        chosen = self._cnf.variable(("",))
        self._cnf.clauses += ([-chosen, *rule] for rule in rules)
        return chosen

    def layout(self, fixed: Mapping[Position, Need], conflicts: int | None = None) -> Layout | None:
        """One that has these needs at these points, if it is found within so many conflicts."""
        assumptions = [self.choices[point][need] for point, need in fixed.items()]
        while True:
            try:
                model = self._backend.solve(assumptions, conflicts)
            except OverBudget:
                return None
            if model is None:
                return None
            taken = ((p, need) for p in POINTS for need, x in self.choices[p].items() if x in model)
            layout = Layout(dict(taken))
            if not (unreal := sorted(layout.unreal_part())):
                return layout
            self._backend.add([[-self.choices[point][layout.needs[point]] for point in unreal]])


def _fit(first: Need, step: Position, second: Need) -> bool:
    if all(step):
        return True
    side = Side.along(step)
    mine, theirs = _ports_of(first).get(side), _ports_of(second).get(side.opposite)
    if mine is None or theirs is None:
        return mine is theirs
    return (mine == "input") != (theirs == "input")


def _wanted_pairs(tile_of: Mapping[Need, int]) -> _PlacesOfPairs:
    """Each pair whose ports fit, with the needs that make it, where there is room round them."""
    pairs: _PlacesOfPairs = {}
    middle = (GRID.rows // 2 - 1, GRID.columns // 2)
    for first, step, second in product(tile_of, ONWARD, tile_of):
        if _fit(first, step, second):
            place = {middle: first, moved(middle, step): second}
            pairs.setdefault((tile_of[first], step, tile_of[second]), []).append(place)
    for need, side in product(tile_of, SIDES):
        if side not in _ports_of(need):
            border = GRID.border(side)
            point = GRID.position(border[len(border) // 2])
            pairs.setdefault((tile_of[need], side.step, _OUTSIDE), []).append({point: need})
    return pairs


def _pairs_at(point: Position, tile: int, tiles: Mapping[Position, int]) -> Iterator[_Pair]:
    for step in ONWARD:
        if (later := moved(point, step)) in tiles:
            yield tile, step, tiles[later]
        if (earlier := moved(point, (-step[0], -step[1]))) in tiles:
            yield tiles[earlier], step, tile
    for side in SIDES:
        if GRID.cell_at(*moved(point, side.step)) is None:
            yield tile, side.step, _OUTSIDE


def sample_layouts(tile_of: Mapping[Need, int]) -> Iterator[Layout]:
    """``tile_of`` gives the number of the tile that meets each need."""
    wanted = _wanted_pairs(tile_of)
    # Its "no" only steers the search, so nothing rests on it.
    with open_backend(PLANNING_SOLVER, recorded=False) as backend:
        planner = _Planner(backend, list(tile_of))
        while wanted:
            first = next(iter(wanted))
            # Without a crossover, two bends can force a double edge, which no layout has.
            place = next((place for place in wanted.pop(first) if planner.layout(place)), None)
            if place is None:
                continue
            layout = _rich_layout(planner, tile_of, wanted, place)
            tiles = {point: tile_of[need] for point, need in layout.needs.items()}
            for point, tile in tiles.items():
                for pair in _pairs_at(point, tile, tiles):
                    wanted.pop(pair, None)
            yield layout


def _rich_layout(
    planner: _Planner, tile_of: Mapping[Need, int], wanted: _PlacesOfPairs, start: _Place
) -> Layout:
    """It has the start, and as many wanted pairs as a few tries at each point can add."""
    places = cycle(each[-1] for each in wanted.values())
    fixed = dict(start)
    layout = planner.layout(fixed)
    assert layout is not None

    def additions(point: Position) -> Iterator[_Place]:
        """One tile that makes new pairs with those beside it; or else two that are a new pair."""
        tiles = {at: tile_of[need] for at, need in fixed.items()}
        made = {pair for at, tile in tiles.items() for pair in _pairs_at(at, tile, tiles)}
        gains = Counter(
            need
            for need in planner.choices[point]
            for pair in _pairs_at(point, tile_of[need], tiles)
            if pair in wanted and pair not in made
        )
        yield from ({point: need} for need, _ in gains.most_common())
        for place in islice(places, min(len(wanted), _PAIRS_FOR_A_POINT)):
            row, column = min(place)
            yield {moved(at, (point[0] - row, point[1] - column)): n for at, n in place.items()}

    def fits(point: Position, need: Need) -> bool:
        near = ((s.step, fixed[at]) for s in SIDES if (at := moved(point, s.step)) in fixed)
        is_free = point not in fixed and need in planner.choices.get(point, ())
        return is_free and all(_fit(need, step, other) for step, other in near)

    for point in POINTS:
        if point in fixed:
            continue
        fitting = (more for more in additions(point) if all(starmap(fits, more.items())))
        for more in islice(fitting, _TRIES_FOR_A_POINT):
            if better := planner.layout({**fixed, **more}, _CONFLICTS_FOR_A_TILE):
                layout = better
                fixed.update(more)
                break
    return layout
