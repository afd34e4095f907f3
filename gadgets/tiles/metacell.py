"""The conditions under which one loop through T-metacells is a Hamiltonian cycle."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import product

from gadgetry.boards.grid import SIDES, Grid, Position, Side, moved
from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.model.connectivity import cuts
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import STEPS, Cell, Fact, Kind, position_of, spot_at
from gadgetry.encoders.model.open_board import OpenBoard
from gadgetry.encoders.model.open_graphs import BEYOND
from gadgetry.encoders.model.unknown_cells import Spots, UnknownCells
from gadgetry.encoders.options import AT_MOST_ONE
from gadgetry.gadgets.findings import Condition, Counterexample
from gadgetry.gadgets.pencil.check import open_gadget
from gadgetry.gadgets.pencil.fillings import Fillings, marks_of
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.pencil.placing import drawn_with
from gadgetry.gadgets.sets import T_METACELL
from gadgetry.gadgets.tiles.composition import composition_condition, refuse_other_rules
from gadgetry.gadgets.tiles.conditions import condition_on_gadgets, named
from gadgetry.gadgets.tiles.open_tile import OpenTile, lines_across
from gadgetry.gadgets.tiles.roles import used_tiles
from gadgetry.gadgets.tiles.tile_set import TileSet, gap_of
from gadgetry.solvers.backends.catalogue import open_backend

_SOLVER = "cadical195"
_NO_LEAK = (
    "no line passes between two tiles, whichever lie round them, unless an exit meets an exit"
)
# Each end of a border lies between four tiles, or at the edge on one side of two.
_WINDOWS: list[tuple[Grid, list[Side | None]]] = [
    (Grid(2, 2), [None]),
    (Grid(1, 2), [Side.N, Side.S]),
    (Grid(2, 1), [Side.W, Side.E]),
]


class Window(UnknownCells, OpenBoard):
    """A few tiles side by side, each of which may have any of these rooms and clues."""

    def __init__(
        self, tile: Gadget, shape: Grid, rooms: Sequence[Spots], clues: Mapping[int, Sequence[str]]
    ) -> None:
        self.pitch, self.shape = tile.grid.rows + gap_of(tile), shape
        self.shifts = {
            at: spot_at(*at) * self.pitch for at in map(shape.position, range(shape.size))
        }
        grid = Grid(*(count * self.pitch - gap_of(tile) for count in (shape.rows, shape.columns)))
        cells = {spot_at(*grid.position(cell)): cell for cell in range(grid.size)}
        scene = Scene(grid, cells, {}, [], tile.scene.parameters)
        super().__init__(tile.model, scene, AT_MOST_ONE[0], max(map(len, rooms), default=0))
        shifts = self.shifts.values()
        placed = [tuple(spot + shift for spot in room) for shift in shifts for room in rooms]
        self.offer(
            placed, {s + shift: clues[s] for shift in shifts for s in clues}, tile.board_class
        )
        self.compile()

    def choices_at(self, place: Position) -> dict[Hashable, int]:
        """Give a tile's choices, by its own names: the spots of a room, or a spot and a clue."""
        shift, own = self.shifts[place], range(self.pitch)
        square = {spot_at(*at) + shift for at in product(own, own)}
        rooms = ((room, x) for room, x in self.room_choices.items() if room[0] in square)
        found: dict[Hashable, int] = {tuple(s - shift for s in room): x for room, x in rooms}
        clues = (
            (s, *each)
            for s in self.clue_choices
            if s in square
            for each in self.clue_choices[s].items()
        )
        return found | {(spot - shift, clue): x for spot, clue, x in clues}

    def borders(self, edge: Side | None) -> Iterator[tuple[Position, Side, list[Fact]]]:
        """Yield a tile, its east or south side, and the lines across that from the middle on:
        towards the edge, or else towards the centre of the window."""
        for (place, shift), side in product(self.shifts.items(), (Side.E, Side.S)):
            if moved(place, side.step) in self.shifts:
                lines = lines_across(self.model, self.pitch, side)
                is_forward = edge in (Side.S, Side.E) if edge else place == (0, 0)
                half = lines[self.pitch // 2 :: 1 if is_forward else -1]
                yield place, side, [Fact(x.spot + shift, x.kind, x.detail) for x in half]

    def at_edge(self, edge: Side | None) -> list[int]:
        """Give the literals which say that the board ends on this side."""
        if edge is None:
            return []
        grid = self.scene.grid
        return [-self.exists[spot_at(*grid.position(grid.border(edge)[0])) + STEPS[edge]]]


def features_of(tile: Gadget) -> set[Hashable]:
    """Name its rooms and clues as ``Window.choices_at`` does."""
    return {*map(tuple, tile.scene.rooms), *tile.scene.clues.items()}


def metacell_conditions(tile_set: TileSet) -> Iterator[Condition]:
    statement = "the tile is a plain square, whose ports are the middle lines across three sides"
    exits = condition_on_gadgets(tile_set, "exits", statement, _exit_objection)
    yield exits
    if exits.holds and (tiles := used_tiles(tile_set)):
        refuse_other_rules(OpenTile(tiles[0], 0), T_METACELL)
        statement = "the tile's rules fail if no line touches it"
        yield (visited := condition_on_gadgets(tile_set, "visited", statement, _unvisited))
        if visited.holds:  # the search for a leak counts on that
            yield (tight := Condition("no leak", _NO_LEAK, next(leaks(tiles), None)))
            yield from [composition_condition(tile_set)] if tight.holds else ()


def _exit_objection(tile: Gadget) -> str | None:
    pitch = tile.grid.rows + gap_of(tile)
    if tile.role != "metacell" or len(tile.ports) != 3 or len(tile.cells) != tile.grid.size:
        return "it must have the role metacell and three ports, and no margin or filler"
    if pitch % 2 == 0 or not tile.model.has_lines or (gap_of(tile) and tile.board_class.has_rooms):
        return "no line passes through the middle of its sides"
    for port in tile.ports:
        middle = [
            lines_across(tile.model, pitch, side)[pitch // 2] for side in SIDES if side is port.side
        ]
        if port.named or [site.side and site.line for site in port.sites] != middle:
            return f"the port {port.name} is not the middle line across its side"
    return None


def _unvisited(gadget: Gadget) -> str | None:
    for tile in gadget.orientations():
        board, pitch = open_gadget(tile), tile.grid.rows + gap_of(tile)
        lines = [Cell(spot).line(side) for spot in board.scene.cells for side in SIDES]
        lines += [line for side in SIDES for line in lines_across(tile.model, pitch, side)]
        absent = [-board.literal(line) for line in lines]
        with open_backend(_SOLVER) as backend:
            if Fillings(board, backend).find(absent):
                return f"the loop can pass it by ({tile.orientation})"
    return None


def leaks(tiles: Sequence[Gadget]) -> Iterator[Counterexample]:
    """The loop visits every tile, and a board has more than four, so it leaves each window."""
    rooms = sorted({tuple(room) for tile in tiles for room in tile.scene.rooms})
    clues: dict[int, list[str]] = {}
    for spot, clue in sorted({each for tile in tiles for each in tile.scene.clues.items()}):
        clues.setdefault(spot, []).append(clue)
    for shape, edges in _WINDOWS:
        window = Window(tiles[0], shape, rooms, clues)
        chosen = {place: {tile: window.choice() for tile in tiles} for place in window.shifts}
        leaking = {edge: dict(_leak_variables(window, edge, chosen)) for edge in edges}
        questions: dict[Side | None, list[int]] = {
            edge: [*window.at_edge(edge), window.choice()] for edge in edges
        }
        clauses = [*window.parity(), *_choice_clauses(window, chosen)]
        clauses += [[-questions[edge][-1], *leaking[edge]] for edge in edges]
        (graph,) = window.graphs
        with open_backend(_SOLVER) as backend:
            backend.add([*window.clauses, *window.structure, *clauses, [graph.present[BEYOND]]])
            for edge, assumed in questions.items():
                while (model := backend.solve(assumed)) and (broken := list(cuts(graph, model))):
                    backend.add(broken)
                if model:
                    line = next(line for x, line in leaking[edge].items() if x in model)
                    placed = {at: t for at in chosen for t, x in chosen[at].items() if x in model}
                    yield _leak(window, placed, line, model)


def _choice_clauses(
    window: Window, chosen: Mapping[Position, dict[Gadget, int]]
) -> Iterator[Clause]:
    for place, tiles in chosen.items():
        yield list(tiles.values())
        for tile, is_chosen in tiles.items():
            features = features_of(tile)
            choices = window.choices_at(place).items()
            yield from ((-is_chosen, x if name in features else -x) for name, x in choices)
            yield from ((-is_chosen, -other) for other in tiles.values() if other != is_chosen)


def _leak_variables(
    window: Window, edge: Side | None, chosen: Mapping[Position, dict[Gadget, int]]
) -> Iterable[tuple[int, Fact]]:
    for place, side, lines in window.borders(edge):
        ends = ((place, side), (moved(place, side.step), side.opposite))
        walls = [x for at, s in ends for tile, x in chosen[at].items() if not tile.port_on(s)]
        for line in lines:
            yield (is_leak := window.choice()), line
            window.add([[window.literal(line)], *[walls] * (line == lines[0])], (-is_leak,))


def _leak(
    window: Window, placed: Mapping[Position, Gadget], line: Fact, model: frozenset[int]
) -> Counterexample:
    rooms, clues = window.chosen(model)
    lines = (
        (s, side, x) for side in (Side.E, Side.S) for s, x in window.table(Kind.LINE, side).items()
    )
    marks = marks_of(Fact(spot, Kind.LINE, side) for spot, side, x in lines if x in model)
    first, named_clues = placed[0, 0], {position_of(spot): clue for spot, clue in clues.items()}
    shown = (window.scene.grid, (0, 0)), marks, named_clues, [map(position_of, x) for x in rooms]
    view = drawn_with(first, *shown).blaming([position_of(line.spot)])
    others = ", ".join(named(tile) for place, tile in placed.items() if place != (0, 0))
    message = f"beside {others}, no rule nearby keeps a line from crossing at the bracketed cell"
    return Counterexample("no leak", first.name, message, str(first.orientation), view=view)
