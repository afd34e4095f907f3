"""Trying a set's tiles together on real boards, by the puzzle's own rules and encoder.

This trusts neither the surroundings that ``Kit.trial`` makes up nor ``Kit.conditions``.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, product

from gadgetry.boards.grid import Position, Side, moved
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil import sample_layouts as samples
from gadgetry.gadgets.pencil.filling import lifted_marks
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.kit import TileSet
from gadgetry.gadgets.pencil.laying import cells_under, lay_tiles, signal_source
from gadgetry.gadgets.pencil.roles import demands, needs
from gadgetry.gadgets.pencil.sample_layouts import ONWARD, POINTS, Layout, TileSide, across
from gadgetry.gadgets.pencil.signals import Lessons, Signal, SignalSearch
from gadgetry.gadgets.pencil.two_valued import holdings
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.backends.catalogue import open_backend

_NAME = "real boards"
_STATEMENT = (
    "with any two tiles side by side or corner to corner, and any on the edge, models lift to"
    " solutions, and no solution {}"
)
_FORGES = "forges a true literal"

# A tile's number, and the sides on which it holds the signal.
_State = tuple[int, frozenset[Side]]
_StatePair = tuple[_State, Position, _State]


def real_boards_condition(tile_set: TileSet, solver: str) -> Condition:
    """The set must have met its roles and its coverage."""
    number_of = {need: tile_set.tiles.index(tile_set.tile_for(need)) for need in needs(tile_set)}
    statement = _STATEMENT.format("changes a value" if tile_set.is_two_valued else _FORGES)
    lifted: set[_StatePair] = set()
    lessons: Lessons = defaultdict(list)
    for layout in samples.sample_layouts(number_of):
        sample = _Sample(tile_set, layout, {p: number_of[n] for p, n in layout.needs.items()})
        faults = chain(sample.lifting_faults(lifted), sample.solving_faults(solver, lessons))
        if fault := next(faults, None):
            return Condition(_NAME, statement, fault)
    return Condition(_NAME, statement)


@dataclass(frozen=True)
class _Sample:
    tile_set: TileSet
    layout: Layout
    numbers: Mapping[Position, int]

    @cached_property
    def tiles(self) -> dict[Position, Gadget]:
        return {point: self.tile_set.tiles[number] for point, number in self.numbers.items()}

    @cached_property
    def board(self) -> Board:
        return lay_tiles(self.tiles, self.tile_set)

    @cached_property
    def cells(self) -> dict[Position, list[int]]:
        return {point: cells_under(point, self.tile_set, self.board) for point in POINTS}

    def lifting_faults(self, lifted: set[_StatePair]) -> Iterator[Counterexample]:
        kit = self.tile_set.kit
        for model in self._models(lifted):
            answer = self.board.blank_answer()
            for point, tile in self.tiles.items():
                marks = lifted_marks(self.tile_set, tile, self._held(point, model))
                if marks is None:
                    yield self._fault(point, "it has no filling for signals that a model sends")
                for cell, mark in marks or ():
                    answer[self.cells[point][cell]] = mark
            kit.finish(self.board, answer)
            if fault := next(self.board.faults(answer), None):
                row, column = fault.cell or (1, 1)
                cell = (row - 1) * self.board.columns + column - 1
                point = next((p for p in POINTS if cell in self.cells[p]), POINTS[0])
                message = f"among other tiles, a lifted model breaks the rules at {fault}"
                yield self._fault(point, message, answer, [cell])
            for point, (tile, port, holds, cells) in self._readings(model):
                if bool(kit.holds(tile, port, [answer[cell] for cell in cells])) != holds:
                    yield self._fault(point, "a lifted model reads back as another one", answer)

    def _readings(self, model: Model) -> Iterator[tuple[Position, Signal]]:
        """The signals that must be seen where this model was lifted."""
        if not self.tile_set.is_two_valued:
            for point in self.layout.points("variable"):
                yield point, self._signal_of(point, is_true=POINTS.index(point) + 1 in model)
            return
        for point in self.layout.nodes():
            held = self._held(point, model)
            yield from (
                (point, self._signal((point, s), s in held)) for s in self.layout.ports(point)
            )

    def _held(self, point: Position, model: Collection[int]) -> frozenset[Side]:
        literals = {side: self.layout.holding[point, side] for side in self.layout.ports(point)}
        return frozenset(side for side, x in literals.items() if (abs(x) in model) == (x > 0))

    def _states(self, point: Position) -> Iterator[tuple[_State, list[int]]]:
        """Each state that a point may be in, with the literals that put it there."""
        variables = sorted({abs(self.layout.holding[point, s]) for s in self.layout.ports(point)})
        for literals in product(*((variable, -variable) for variable in variables)):
            yield (self.numbers[point], self._held(point, literals)), list(literals)

    def _models(self, lifted: set[_StatePair]) -> Iterator[Model]:
        """Enough to put touching tiles in every two states that were not lifted together before."""
        states = {point: list(self._states(point)) for point in POINTS}
        wanted = [
            ((first, step, second), frozenset(mine + theirs))
            for point, step in product(POINTS, ONWARD)
            for (first, mine), (second, theirs) in product(
                states[point], states.get(moved(point, step), ())
            )
            if (first, step, second) not in lifted
        ]
        variables = sorted(set(map(abs, self.layout.holding.values())))
        with open_backend(samples.PLANNING_SOLVER, recorded=False) as backend:
            backend.add(list(self.layout.constraints()))
            solve = cache(lambda literals: backend.solve(sorted(literals)))
            wanted = [(pair, literals) for pair, literals in wanted if solve(literals) is not None]
            while wanted:
                assumed = frozenset[int]()
                for _, literals in wanted:
                    is_consistent = not any(-x in assumed for x in literals)
                    if is_consistent and solve(assumed | literals) is not None:
                        assumed |= literals
                yield (model := solve(assumed) or frozenset())
                true = {variable if variable in model else -variable for variable in variables}
                lifted.update(pair for pair, literals in wanted if literals <= true)
                wanted = [(pair, literals) for pair, literals in wanted if pair not in lifted]

    def solving_faults(self, solver: str, lessons: Lessons) -> Iterator[Counterexample]:
        cases = list(self._slips() if self.tile_set.is_two_valued else self._forgeries())
        with open_backend(solver) as backend:
            search = SignalSearch(self.tile_set.kit, self.board, backend, lessons)
            if not search.is_solvable():
                message = "the encoding has no model for a board that the rules can solve"
                yield Counterexample(_NAME, self.tile_set.name, message, board=self.board)
            elif found := search.find([signals for _, _, signals in cases]):
                index, answer = found
                point, message, signals = cases[index]
                ports = [cells[tile.cell_of(port)] for tile, port, _, cells in signals]
                yield self._fault(point, f"among other tiles, {message}", answer, ports)

    def _forgeries(self) -> Iterator[tuple[Position, str, list[Signal]]]:
        """What no solution may do."""
        for point, clause in self.layout.clauses().items():
            signals = [self._signal_of(POINTS[abs(x) - 1], is_true=x < 0) for x in clause]
            yield point, "a solution reads back with all this clause's literals false", signals
        # A clause's other literals can hide a forgery, so it is also looked for where it begins.
        readable = {n for n in set(self.numbers.values()) if _is_readable(self.tile_set, n)}
        for point, tile in self.tiles.items():
            if self.numbers[point] not in readable:
                continue
            for group in demands(tile, tile.ports)[0]:
                signals = [self._signal((point, p.side), False) for p in tile.ports if p in group]
                yield point, "a solution lets none of the bracketed ports hold the signal", signals
            for port in tile.ports:
                other = across((point, port.side))
                if other[0] > point and self.numbers[other[0]] in readable:
                    signals = [self._signal((point, port.side), True), self._signal(other, True)]
                    yield point, "a solution lets two facing ports both hold the signal", signals

    def _slips(self) -> Iterator[tuple[Position, str, list[Signal]]]:
        """What no solution may do with a two-valued set."""
        for point in self.layout.nodes():
            ports = self.layout.ports(point)
            for held in holdings(self.layout.role(point), ports, allowed=False):
                signals = [self._signal((point, side), side in held) for side in ports]
                yield point, "a solution gives its ports values that its role forbids", signals
        for path, holds in product(self.layout.edges(), (True, False)):
            signals = [self._signal(end, holds) for end in (path[0], across(path[-1]))]
            yield path[0][0], "a solution changes the value between the bracketed ports", signals

    def _signal(self, end: TileSide, holds: bool) -> Signal:
        point, side = end
        port = self.tiles[point].port_on(side)
        assert port is not None
        source, read = signal_source(self.tiles.__getitem__, point, port)
        return Signal(self.tiles[source], read, holds == (source == point), self.cells[source])

    def _signal_of(self, variable: Position, is_true: bool) -> Signal:
        """A variable is true when its tile gives the positive literal away."""
        ports = self.layout.ports(variable)
        side = next(side for side, role in ports.items() if role == "positive")
        return self._signal((variable, side), not is_true)

    def _fault(
        self, point: Position, message: str, answer: Answer | None = None, cells: Sequence[int] = ()
    ) -> Counterexample:
        name, orientation = self.tiles[point].name, str(self.tiles[point].orientation)
        return Counterexample(_NAME, name, message, orientation, {}, self.board, answer, cells)


def _is_readable(tile_set: TileSet, number: int) -> bool:
    """Whether ``Kit.holds`` sees the signal in this tile. A wire may carry it with no mark."""
    tile = tile_set.tiles[number]
    ports = [port for port in tile.ports if not port.is_read_across]
    for held in demands(tile, tile.ports)[1]:
        marks = dict(lifted_marks(tile_set, tile, frozenset(port.side for port in held)) or ())
        filling = [marks.get(cell, 0) for cell in range(tile.size)]
        if any(bool(tile_set.kit.holds(tile, port, filling)) != (port in held) for port in ports):
            return False
    return True
