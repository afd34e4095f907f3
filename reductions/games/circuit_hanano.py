"""Circuit-SAT to Hanano: a stone that falls down a wire is "true", and no stone is "false"."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.hanano import Hanano, move_text
from gadgetry.boards.grid import Grid, Position, Side
from gadgetry.boards.painting import Tint
from gadgetry.gadgets.claims import combinations_of
from gadgetry.gadgets.games.hanano_gate import GateTile
from gadgetry.gadgets.games.hanano_tile import moved_move
from gadgetry.gadgets.games.hanano_wiring import CompositeGate, parts_of, plans_of
from gadgetry.gadgets.games.machine import Reading
from gadgetry.gadgets.games.roles import GameSet
from gadgetry.reductions.games import hanano_cells
from gadgetry.reductions.games.construction import OTHER_TINT, TINTS, GameBoard, check_placed
from gadgetry.reductions.games.hanano_cells import Passage, Tile, assemble, passages_of
from gadgetry.reductions.games.netlist import netlist
from gadgetry.reductions.layout.bands import Block, Wire, lay_bands
from gadgetry.reductions.layout.drawing import unit_steps
from gadgetry.reductions.report import LiftError, StructureError
from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.formula import Assignment
from gadgetry.solvers.backends.catalogue import open_backend


def _steps(wire: Wire) -> Iterator[tuple[Position, Side]]:
    yield from unit_steps(wire.corners)
    yield wire.corners[-1], Side.S


class CircuitHanano(GameBoard[Assignment]):
    def __init__(self, circuit: Circuit, gadgets: GameSet) -> None:
        self._circuit, self._gadgets, self._operations = circuit, gadgets, netlist(circuit)
        self._gates: list[GateTile] = []
        self._variables: dict[int, int] = {}  # the input that each variable's tile stands for
        blocks: list[Block] = []
        for role, first, variable in self._operations:
            if variable:
                self._variables[len(blocks)] = variable
            for gate, offset in parts_of(gadgets.by_role[role]):
                self._gates.append(gate)
                blocks.append(Block(gate.tile.terrain, gate.entrances, gate.exits, first + offset))
        for bands in lay_bands(blocks):
            hanano_cells.refuse_too_large(bands.size)
        margin = min(column for _, column in bands.corners)
        margin = min([margin, *(c - 1 for wire in bands.wires for _, c in wire.corners)])
        for wire in bands.wires:
            wire.corners = [(row, column - margin) for row, column in wire.corners]
        self._wires = {wire.source: wire for wire in bands.wires}
        self._tiles = [
            Tile(gate.tile.terrain, gate.tile.pieces, (row, column - margin))
            for gate, (row, column) in zip(self._gates, bands.corners, strict=True)
        ]
        self.gadget_count = len(blocks)
        size = Grid(bands.size.rows, bands.size.columns - margin)
        self.level = assemble(size, self._tiles, (c for w in bands.wires for c, _ in _steps(w)))

    def lift(self, witness: Assignment) -> list[str]:
        """Finish the gates from the top. Each stone that leaves is walked to the next at once."""
        states, moves = [0] * len(self._gates), list[str]()

        def advance(index: int, state: int) -> None:
            changes = deque([(index, state)])
            while changes:
                index, state = changes.popleft()
                before, after = self._outputs(index, states[index]), self._outputs(index, state)
                states[index] = state
                for port in (i for i, value in enumerate(after) if value > before[i]):
                    wire = self._wires[index, port]
                    moves.extend(move_text(*step) for step in _steps(wire) if step[1] is not Side.S)
                    goal, entrance = wire.goal
                    gate = self._gates[goal]
                    changes.append((goal, gate.arrival(gate.drawn, states[goal], entrance)))

        ends = self._planned_ends(witness)
        for index, (gate, tile, end) in enumerate(zip(self._gates, self._tiles, ends, strict=True)):
            way = gate.way_to_end(gate.drawn, states[index], end)
            if way is None:
                raise LiftError(f"{gate.name} at row {tile.corner[0] + 1} cannot be finished")
            shift = (tile.corner[0] - gate.origin[0], tile.corner[1] - gate.origin[1])
            for move, state in way:
                moves.append(moved_move(gate.tile, move, shift))
                advance(index, state)
        return moves

    def _planned_ends(self, witness: Assignment) -> Iterator[Reading]:
        """How each tile is to end. A part with a choice makes the one that suits its whole gate."""
        wires: list[int] = []
        plans = cache(plans_of)
        for role, first, variable in self._operations:
            gadget = self._gadgets.by_role[role]
            assert isinstance(gadget, GateTile | CompositeGate)
            count = gadget.inputs
            given = (int(variable in witness),) if variable else tuple(wires[first : first + count])
            fitting = [reading for reading in plans(gadget) if reading[: len(given)] == given]
            if not fitting:
                raise LiftError(f"the claims in {gadget.name} allow no end with the inputs {given}")
            yield from plans(gadget)[min(fitting)]
            wires[first : first + count] = min(fitting)[count:]

    def _outputs(self, index: int, state: int) -> Reading:
        gate = self._gates[index]
        return (gate.drawn.views[state].reading or ())[len(gate.entrances) :]

    def read_back(self, moves: Sequence[str]) -> Assignment:
        """Read an assignment from moves: an input is true if its tile has lost a stone."""
        left = [min(piece.cells) for piece in self.level.replay(moves)[0]]
        tiles = ((self._tiles[index], variable) for index, variable in self._variables.items())
        return frozenset(x for tile, x in tiles if sum(map(tile.has, left)) < len(tile.pieces))

    def check_structure(self, level: Game[Any], solver: str) -> str:
        """Read the wiring off the board, and put it to the solver with the gadgets' claims."""
        assert isinstance(level, Hanano)
        signal: dict[tuple[int, Position], int] = {}
        for number, passage in enumerate(passages_of(level, self._tiles), 1):
            _check_wire(passage)
            signal.update(dict.fromkeys(passage.ports, number))
        clauses = []
        for index, gate in enumerate(self._gates):
            cells = [(0, c) for c in gate.entrances] + [(len(gate.rows) - 1, c) for c in gate.exits]
            for reading in combinations_of(gate.fields):
                if gate.machine and reading not in gate.machine.ends:
                    values = zip((signal[index, cell] for cell in cells), reading, strict=True)
                    clauses.append([-wire if value else wire for wire, value in values])
        kinds = check_placed((gate, gate.drawn) for gate in self._gates)
        with open_backend(solver) as backend:
            backend.add(clauses)
            if backend.solve() is not None:
                raise StructureError("as the gates are wired, their claims can all be met")
        gates = len(self._gates)
        return f"{gates:,} gadgets of {kinds} kinds, all correct; as wired, not all can end"

    def tints(self) -> list[Tint]:
        names = {i: self._circuit.inputs[variable - 1] for i, variable in self._variables.items()}
        tints = []
        for index, (gate, tile) in enumerate(zip(self._gates, self._tiles, strict=True)):
            colour, label = TINTS.get(gate.role, OTHER_TINT), names.get(index, gate.role)
            tints.append(Tint(tile.corner, tile.terrain, colour, label, gate.role))
        return tints


def _check_wire(passage: Passage) -> None:
    """Check that a wire joins one exit to one entrance, and only runs downward between them."""
    ports = sorted(passage.ports)
    if [cell[0] == 0 for _, cell in ports] != [False, True] or ports[0][0] == ports[1][0]:
        row = passage.cells[0][0] + 1
        raise StructureError(f"the wire at row {row} does not join just two ports")
