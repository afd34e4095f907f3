"""Making one square tile: a core, a chain to it from each port, and background.

Two standard wires meet at each port, one inside the square and one in its margin.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from itertools import combinations, count, product, starmap

from gadgetry.boards.grid import SYMMETRIES, Grid, Position, Side, Symmetry, moved
from gadgetry.gadgets.assembly import pieces
from gadgetry.gadgets.assembly.cores import Core, Ports, matches, wanted_table
from gadgetry.gadgets.assembly.joining import Joinery, Part
from gadgetry.gadgets.assembly.pieces import between
from gadgetry.gadgets.assembly.routing import (
    Cluster,
    Placed,
    Pose,
    Router,
    cluster_of,
    gathered,
    joints_of,
    offsets_within,
)
from gadgetry.gadgets.pencil.gadget import SOME, Claim, Gadget, Port
from gadgetry.gadgets.pencil.grids import Cells
from gadgetry.gadgets.tiles import two_valued

_TURNS = {turn.side(Side.E): turn for turn in SYMMETRIES["rotations"]}
Lanes = dict[Side, Position]  # for each heading, the first anchor in a square
_Chain = tuple[int, Placed]  # a cluster's area and parts; all their bits would fill the memory


@dataclass(frozen=True, eq=False)
class AssembledTile(Gadget):
    """It knows its ``parts``, of which the first is its core, and its cells with the wires in its
    margin ``uncut``. Both are as they lie before it is turned."""

    parts: Placed = ()
    uncut: Cells = field(default_factory=dict, repr=False)

    def outlines(self) -> Iterator[tuple[Gadget, Position, Grid]]:
        """Yield each piece, with the first cell and the shape of the rectangle round it."""
        for part, offset in self.parts:
            cells = (self.orientation.position(self.grid, moved(at, offset)) for at in part.solid)
            rows, columns = zip(*cells, strict=True)
            shape = Grid(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)
            yield part.piece, (min(rows), min(columns)), shape


def turned_lanes(size: int, row: int) -> Lanes:
    """Give the lanes that turn with a square, when wires that run east enter in this row."""
    return {side: turn.position(Grid(size, size), (row, 0)) for side, turn in _TURNS.items()}


def lanes_in_phase(size: int, period: int, links: Sequence[Part]) -> Lanes:
    """Give lanes that the bends lead to from each other, for wires that only repeat by a period."""
    near = turned_lanes(size, size // 2)
    lanes = {Side.E: near[Side.E]}
    for link in [*links] * 3:
        if link.entry.heading in lanes and (heading := link.exit.heading) not in lanes:
            end = moved(lanes[link.entry.heading], between(link.entry.anchor, link.exit.anchor))
            inward = -1 if heading in (Side.N, Side.W) else 1
            down, right = (x * inward % period * inward for x in between(near[heading], end))
            lanes[heading] = moved(near[heading], (down, right))
    return near | lanes


class Square:
    """Tiles of one size, whose wires cross the borders in the same lanes."""

    def __init__(
        self, joinery: Joinery, router: Router, size: int, lanes: Lanes, is_flipped: bool
    ) -> None:
        self._joinery, self._router, self._is_flipped = joinery, router, is_flipped
        self._grid, self._lanes = Grid(size, size), lanes
        self._bounds = (1, 1, size - 2, size - 2)  # background parts the pieces of two tiles
        self._trees: dict[tuple[Side, str], dict[Pose, _Chain]] = {}

    def _wires_at(self, side: Side, kind: str) -> tuple[Part, Position, Position]:
        """Give a port's standard wire, and the offsets of its copies before and past the border."""
        heading = side if kind == "output" else side.opposite
        far, wire = self._grid.columns * (kind == "output"), self._joinery.wires[heading]
        anchor = moved(self._lanes[heading], (heading.step[0] * far, heading.step[1] * far))
        return wire, between(wire.exit.anchor, anchor), between(wire.entry.anchor, anchor)

    def _chains(self, side: Side, kind: str) -> dict[Pose, _Chain]:
        if (side, kind) not in self._trees:
            self._trees[side, kind] = self._find_chains(side, kind)
        return self._trees[side, kind]

    def _find_chains(self, side: Side, kind: str) -> dict[Pose, _Chain]:
        wire, before, after = self._wires_at(side, kind)
        end, offset = (wire.entry, before) if kind == "output" else (wire.exit, after)
        first = cluster_of(wire).moved(offset)
        start = (*moved(end.anchor, offset), end.heading, wire.negates)
        chains = self._router.chains(start, kind == "output", self._bounds, first)
        return {pose: (chain.area, chain.placed) for pose, chain in chains}

    def arrange(self, role: str, ports: Ports, cores: Sequence[Core]) -> Cluster | None:
        """Find the place of a core for which the chains to it are smallest."""
        cluster = lru_cache(maxsize=20_000)(gathered)  # many places share a chain
        for *_, core, offset, chains in sorted(self._places(role, ports, cores)):
            clusters = [core.cluster.moved(offset), *(cluster(placed) for _, placed in chains)]
            if not any(one.meets(other) for one, other in combinations(clusters, 2)):
                whole = reduce(Cluster.beside, clusters)
                if all(self._joinery.can_join(*joint) for joint in joints_of(whole)):
                    return whole
        return None

    def _places(
        self, role: str, ports: Ports, cores: Sequence[Core]
    ) -> Iterator[tuple[int, int, Core, Position, list[_Chain]]]:
        """Yield each place at which a chain from every port reaches a core, with their area."""
        wanted, order = wanted_table(role, ports, self._is_flipped), count()
        for core in cores:
            places = list(product(*offsets_within(core.cluster.box(), self._bounds)))
            for ends, signs in matches(core, ports, wanted):
                found: dict[Position, list[_Chain]] = {place: [] for place in places}
                for port, end, sign in zip(ports.items(), ends, signs, strict=True):
                    tree, (row, column) = self._chains(*port) if found else {}, end.anchor
                    found = {
                        (down, right): [*chains, chain]
                        for (down, right), chains in found.items()
                        if (chain := tree.get((row + down, column + right, end.heading, sign)))
                    }
                for offset, chains in found.items():
                    yield sum(area for area, _ in chains), next(order), core, offset, chains

    def symmetries(self, whole: Cluster) -> tuple[Symmetry, ...]:
        """A tile may turn if its lanes, its pieces, the standard wires and the background may."""
        background, wires = self._joinery.background, self._joinery.wires.values()
        turning = [part.piece for part in (*wires, *(part for part, _ in whole.placed))]
        turning += [background.pattern] * (background.period > 1)
        is_round = self._lanes == turned_lanes(self._grid.rows, self._lanes[Side.E][0])
        can_turn = whole.placed and is_round and all(map(pieces.can_turn, turning))
        return SYMMETRIES["rotations" if can_turn else "none"]

    def tile(self, name: str, role: str, ports: Ports, whole: Cluster) -> AssembledTile:
        laid = [pieces.shifted(part.piece, offset) for part, offset in whole.placed]
        kept = set(map(self._grid.position, range(self._grid.size)))
        own_ports, far_ends = [], list[Position]()
        for side, kind in ports.items():
            wire, before, after = self._wires_at(side, kind)
            offset, end = (after, wire.exit) if kind == "output" else (before, wire.entry)
            laid.append(pieces.shifted(wire.piece, offset))
            own_ports.append(self._port(side, kind, pieces.shifted(wire.piece, after), wire))
            kept.update(
                starmap(moved, product(wire.zone, (before, after))), own_ports[-1].positions
            )
            far_ends += laid[-1].ports[end.port].positions
        background = self._joinery.background
        # A board cannot give known marks, so the clues must force them.
        laid_over = background.overlay(laid, kept).items()
        cells = {position: cell._replace(is_marked=False) for position, cell in laid_over}
        held = two_valued.holdings(role, ports, allowed=True)
        states = frozenset(tuple(int(side in each) for side in ports) for each in held)
        tile = AssembledTile(
            name,
            background.pattern.puzzle,
            self._grid,
            cells,
            tuple(own_ports),
            Claim(states, states),
            SOME,
            role=role,
            symmetries=self.symmetries(whole),
            parts=whole.placed,
            uncut=cells,
        )
        return replace(tile, cells=_cut_to(tile, kept, far_ends))

    def _port(self, side: Side, kind: str, placed: Gadget, wire: Part) -> Port:
        """Make a tile's port from that of the wire past the border. An input holds the signal if
        the value is true, and an output if it is false."""
        is_negated = (kind == "output") != self._is_flipped
        port = pieces.truth_port(placed, wire.entry.port, is_negated=is_negated)
        return replace(port, name=side.name, side=side, role=kind)


def _cut_to(tile: Gadget, kept: set[Position], far_ends: Sequence[Position]) -> Cells:
    """Keep rooms whole. Those at the margin's far end go, as the neighbour may make them larger."""
    for room in tile.rooms:
        if any(tile.grid.cell_at(*at) is not None for at in room):
            kept = kept.union(room)
        elif not kept.issuperset(room) or any(at in far_ends for at in room):
            kept = kept.difference(room)
    return {at: cell for at, cell in tile.cells.items() if at in kept}
