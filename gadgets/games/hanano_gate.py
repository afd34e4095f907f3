"""Hanano gates: stones fall in by entrances at the top, and leave by exits at the bottom."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, permutations, product

from gadgetry.boards.games.hanano import Hanano, Pieces, move_text
from gadgetry.boards.grid import Position, Side
from gadgetry.gadgets.claims import Field, combinations_of, parse_claim
from gadgetry.gadgets.games.exploration import Exploration, Way
from gadgetry.gadgets.games.gadget import Finding, GadgetFile, GameGadget
from gadgetry.gadgets.games.hanano_cascade import cascade_faults
from gadgetry.gadgets.games.hanano_tile import Rows, insist_on_walls, level_of, parse_rows
from gadgetry.gadgets.games.harness import Harness, Leak, holding
from gadgetry.gadgets.games.machine import PortMachine, Reading
from gadgetry.support.toml_files import TomlTable

STONE = "R^"
_ANYTHING = ("bud", "flower", "other")
_DROP = 3
_PIT = 4


@dataclass(frozen=True, eq=False)
class GateTile(GameGadget):
    """A gate on a grid. Its fields are the entrances and then the exits, from left to right.

    In the surroundings, a stone waits on a ledge above each entrance, and each exit has a pit.
    """

    rows: Rows
    entrances: tuple[int, ...]  # columns
    exits: tuple[int, ...]
    arriving: tuple[str, ...]  # the stone above each entrance
    claims_ends = True

    @property
    def inputs(self) -> int:
        return len(self.entrances)

    @cached_property
    def tile(self) -> Hanano:
        return level_of(self.rows)

    @property
    def origin(self) -> Position:
        """Where the tile lies in its surroundings. Each ledge is above the one before it."""
        return _DROP + 2 * len(self.entrances) - 1, 1

    @property
    def _ledges(self) -> list[Position]:
        lowest = self.origin[0] - _DROP
        return [(lowest - 2 * index, column) for index, column in enumerate(self.entrances)]

    def arrival(self, found: Exploration, state: int, entrance: int) -> int:
        move = move_text(self._ledges[entrance], Side.E)
        return dict(found.moves(state)).get(move, state)

    def harnesses(self) -> Iterator[Harness]:
        top, width = self.origin[0], len(self.rows[0]) + 2
        bottom = top + len(self.rows)
        grid = [["#"] * width for _ in range(bottom + _PIT + 1)]
        grid[top:bottom] = [["#", *row, "#"] for row in self.rows]
        shafts = [(r, column + 1) for row, column in self._ledges for r in range(row, top)]
        pits = [[(r, column + 1) for r in range(bottom, bottom + _PIT)] for column in self.exits]
        outside = [*shafts, *(cell for pit in pits for cell in pit)]
        for row, column in outside:
            grid[row][column] = "."
        for (row, column), stone in zip(self._ledges, self.arriving, strict=True):
            grid[row][column] = stone
        rims = list(product((top, bottom - 1), range(width)))
        leaks = (
            Leak("a piece rests above the tile", holding(shafts, *_ANYTHING)),
            Leak("a flower or a gray block leaves the tile", holding(outside, "flower", "other")),
            Leak("a flower touches a wire", holding(rims, "flower")),
            Leak("two stones leave by one exit", holding([pit[-2] for pit in pits], *_ANYTHING)),
        )
        empty = [holding([ledge], "bud") for ledge in self._ledges]
        empty += [holding([pit[-1]], *_ANYTHING).negated() for pit in pits]
        finished = holding(product(range(top, bottom), range(width)), "bud").negated()
        ports = tuple((zero, zero.negated()) for zero in empty)
        stones = zip(self.fields, self.arriving, strict=False)
        others = [f"{stone} arriving at {port.name}" for port, stone in stones if stone != STONE]
        orientation = f"with {' and '.join(others)}" if others else "as drawn"
        yield Harness(orientation, level_of(grid), ports, leaks, finished=finished, losable=True)

    def leaving(self) -> list[set[str]]:
        """For each exit, the kinds of stone that can leave by it."""
        level = self.drawn.harness.level
        assert isinstance(level, Hanano)
        kinds = _stones(level, level.pieces, level.terrain.open_cells)
        if len(kinds) < 2:
            return [kinds for _ in self.exits]
        states = [self.drawn.states[state] for state in self.drawn.everything()]
        floor = level.terrain.rows - 2
        return [
            {kind for state in states for kind in _stones(level, state, {(floor, column + 1)})}
            for column in self.exits
        ]

    def way_to_end(self, found: Exploration, state: int, end: Reading) -> Way | None:
        """Finish with these outputs, once the inputs are there."""
        count, views = len(self.entrances), found.views
        return found.way(
            state,
            lambda after: views[after].finished and views[after].reading == end,
            lambda after: (views[after].reading or ())[:count] == end[:count],
        )

    def shortfalls(self, found: Exploration, machine: PortMachine) -> Iterator[Finding]:
        for end in sorted(machine.ends):
            arriving = [index for index in range(len(self.entrances)) if end[index]]
            for order in permutations(arriving):
                state = 0
                for entrance in order:
                    state = self.arrival(found, state, entrance)
                if self.way_to_end(found, state, end) is None:
                    moves = [move_text(self._ledges[entrance], Side.E) for entrance in order]
                    message = f"from here it cannot be finished with {self.said(end)}"
                    yield Finding("too strict", message, moves, end)

    def other_faults(self, found: Exploration) -> Iterator[Finding]:
        yield from cascade_faults(found)
        # Even in a play that is lost: the gates below are only checked for one stone at a time.
        for state in found.everything():
            for move, after in found.moves(state):
                if self._sent(found, after) > self._sent(found, state) + 1:
                    moves = [*found.moves_to(state), move]
                    yield Finding("leak", "two stones leave in one move", moves)

    def _sent(self, found: Exploration, state: int) -> int:
        return sum((found.views[state].reading or ())[len(self.entrances) :])


def _stones(level: Hanano, state: Pieces, cells: Set[Position]) -> set[str]:
    """How the stones on these cells are written, if they have not bloomed."""
    places = [piece.bud[0] for piece in state if piece.bud and piece.bud[0] in cells]
    tokens = level.tokens(state) if places else {}
    return {tokens[place] for place in places}


def gate_machine(fields: Sequence[Field], inputs: int, ends: frozenset[Reading]) -> PortMachine:
    """Make a gate's claim: any reading may pass, and a move brings or sends at most one stone."""
    states = frozenset(combinations_of(fields))

    def is_step(before: Reading, after: Reading) -> bool:
        gains = [then - now for now, then in zip(before, after, strict=True)]
        return min(gains) >= 0 and max(sum(gains[:inputs]), sum(gains[inputs:])) == 1

    return PortMachine(states, frozenset(s for s in product(states, states) if is_step(*s)), ends)


def ports_by_kind(ports: dict[str, TomlTable]) -> tuple[list[str], list[str]]:
    kinds = {name: port.choice("kind", ("entrance", "exit")) for name, port in ports.items()}
    return [n for n in kinds if kinds[n] == "entrance"], [n for n in kinds if kinds[n] == "exit"]


def parse_gate(file: GadgetFile) -> GateTile:
    file.allow_only("grid", "claim", "table")
    table, rows = file.table, parse_rows(file.table, "grid")
    ports = file.ports("kind", "column")
    column_of = {name: port.required("column", int) - 1 for name, port in ports.items()}
    groups = [sorted(names, key=column_of.__getitem__) for names in ports_by_kind(ports)]
    entrances, exits = (tuple(column_of[name] for name in names) for names in groups)
    for columns in (entrances, exits):
        if any(b - a < 2 for a, b in pairwise((-1, *columns, len(rows[0])))):
            raise table.error("ports", "a port needs a wall on each side of it")
    openings = [(0, c) for c in entrances] + [(len(rows) - 1, c) for c in exits]
    insist_on_walls(table, level_of(rows), openings)
    fields = file.fields(dict.fromkeys(groups[0] + groups[1], 2))
    ends = parse_claim(table, fields)
    machine = None if ends is None else gate_machine(fields, len(entrances), ends)
    arriving = (STONE,) * len(entrances)
    return GateTile(*file.heading, fields, machine, rows, entrances, exits, arriving)
