"""Proving what each tile does where it lies on the board, in the form that the checker reads."""

from collections.abc import Mapping

from gadgetry.boards.grid import Position
from gadgetry.checker.faults import Rejected
from gadgetry.checker.folder import Fields
from gadgetry.checker.pencil.constraints import Cell, Literal, no
from gadgetry.checker.pencil.herugolf import Herugolf
from gadgetry.checker.pencil.rules import Port as CheckersPort, Rules
from gadgetry.checker.pencil.tiling import Lemma, constraints_from, moved
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.ports import Conventions
from gadgetry.gadgets.tiles.roles import demands
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.reductions.pencil.tiling import PlacedTile, literal_of
from gadgetry.reductions.sources.formula import Formula
from gadgetry.solvers.proofs import Satisfiable, prove


def _side_of(port: Port) -> str:
    assert port.side is not None
    return port.side.name


class _Lemmas:
    """Tiles whose constraints and signals are the same share a lemma."""

    def __init__(self, rules: Rules, tile_set: TileSet) -> None:
        self._rules, self._conventions = rules, Conventions.of(tile_set.puzzle)
        self.proved: list[Lemma] = []
        self._numbers: dict[object, int] = {}
        self._cells: dict[Gadget, list[Cell]] = {}

    def _signal(self, tile: Gadget, port: Port, first: Cell) -> tuple[Literal, ...]:
        cell, back = (
            (port.position[0] + first[0], port.position[1] + first[1]),
            (-first[0], -first[1]),
        )
        placed = CheckersPort(port.kind.name, cell, _side_of(port), len(port.sites) // 2)
        if isinstance(self._rules, Herugolf) and port.kind.overlap:
            routes = moved(self._rules.routes_on(placed), *back)
            return tuple(route for route in routes if route[:2] in tile.cells)
        held = (int(port.kind.signal(tile, port, True)[0]),)  # a port's first value is its signal
        return moved(map(no, self._rules.differs(placed, held)), *back)

    def _needed_cells(self, tile: Gadget) -> list[Cell]:
        """Filler, which no claim depends on, would take most of the checker's time."""
        if tile not in self._cells:
            self._cells[tile] = sorted(tile.cells.keys() - self._conventions.filler(tile))
        return self._cells[tile]

    def number(self, tile: Gadget, first: Cell) -> int:
        ports = [port for port in tile.ports if port.role != "drain"]
        signals = {_side_of(port): self._signal(tile, port, first) for port in ports}
        cells = self._needed_cells(tile)
        constraints = constraints_from(self._rules, first, cells)
        if (key := (tile, *signals.values(), constraints)) not in self._numbers:
            groups = ["".join(sorted(_side_of(p) for p in x)) for x in demands(tile, ports)[0]]
            lemma = Lemma(cells, {_side_of(p): p.position for p in ports}, signals, groups, "")
            try:
                proof = prove(lemma.denial(constraints))
            except Satisfiable:
                place = f"row {first[0] + 1}, column {first[1] + 1}"
                raise Rejected(
                    f"the tile {tile.name} at {place} can forge a true literal"
                ) from None
            self._numbers[key] = len(self.proved)
            self.proved.append(lemma._replace(proof=proof))
        return self._numbers[key]


def tiling_fields(
    rules: Rules, tile_set: TileSet, placed: Mapping[Position, PlacedTile], formula: Formula
) -> Fields:
    """Raises Rejected if a tile does not do what its role needs."""
    lemmas, tiles = _Lemmas(rules, tile_set), []
    nodes: dict[str, dict[int, object]] = {"variable": {}, "clause": {}}
    for (row, column), (tile, joints, node) in placed.items():
        if all(edge[1].kind == "exit" for edge, _ in joints.values()):
            continue  # it carries no literal
        first = (row * tile_set.pitch, column * tile_set.pitch)
        tiles.append([first, lemmas.number(tile, first)])
        if node and node.kind == "clause":
            nodes["clause"][node.number] = first
        elif node and node.kind == "variable":
            for side, (edge, _) in joints.items():
                if edge[1].kind != "exit" and literal_of(formula, edge) > 0:
                    nodes["variable"][node.number] = [first, side.name]
    variables, clauses = ([found[x] for x in sorted(found)] for found in nodes.values())
    return {
        "pitch": tile_set.pitch,
        "variables": variables,
        "clauses": clauses,
        "tiles": tiles,
        "lemmas": [lemma._asdict() for lemma in lemmas.proved],
    }
