"""Choosing the piece at the heart of each tile, by what the pieces claim."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

from gadgetry.boards.grid import Side, moved
from gadgetry.gadgets.assembly.joining import End, Joinery, Part
from gadgetry.gadgets.assembly.pieces import Table, Values, short_name
from gadgetry.gadgets.assembly.routing import Cluster, Router, bits_of, cluster_of, joints_of
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.tiles import two_valued

_ROOM_FOR_A_LOOP = 60  # the most on each side of a piece

Ports = Mapping[Side, str]  # a tile's, each "input" or "output"


class Core(NamedTuple):
    """A part, perhaps with a wire from an output to an input, and the ends that are left.

    The tables have their values: those that it claims, and those that it assumes never to come.
    """

    cluster: Cluster
    ends: tuple[End, ...]
    claimed: Table
    excluded: Table

    @property
    def piece(self) -> Gadget:
        return self.cluster.placed[0][0].piece

    def __str__(self) -> str:
        return short_name(self.piece) + " in a loop" * bool(self.cluster.placed[1:])


def core_of(part: Part) -> Core:
    return Core(cluster_of(part), part.ends, part.table(), part.table(excluded=True))


def wanted_table(role: str, ports: Ports, is_flipped: bool) -> Table:
    """Give the values at a tile's anchors. If it ``is_flipped``, false there stands for true."""
    return frozenset(
        tuple(((side in held) == (kind == "input")) != is_flipped for side, kind in ports.items())
        for held in two_valued.holdings(role, ports, allowed=True)
    )


def matches(core: Core, ports: Ports, wanted: Table) -> Iterator[tuple[tuple[End, ...], Values]]:
    """Yield each way to give the tile's ports an end of the core, and a wire that negates or not,
    so that the tile has the wanted table."""
    if len(core.ends) != len(ports):
        return
    outputs = [kind == "output" for kind in ports.values()]
    for order in permutations(range(len(ports))):
        if [core.ends[index].is_output for index in order] != outputs:
            continue
        for signs in product((False, True), repeat=len(ports)):
            claimed, excluded = (
                {
                    tuple(row[i] != sign for i, sign in zip(order, signs, strict=True))
                    for row in rows
                }
                for rows in (core.claimed, core.excluded)
            )
            if claimed == wanted - excluded:
                yield tuple(core.ends[index] for index in order), signs


class Cores:
    """The pieces come smallest first."""

    def __init__(self, fit: Sequence[Gadget], joinery: Joinery, router: Router, reach: int) -> None:
        self._pieces, self._joinery, self._router = fit, joinery, router
        self._reach = min(reach, _ROOM_FOR_A_LOOP)
        self._loop = cache(self._find_loop)

    def plain(self, ports: Ports, wanted: Table) -> list[Core]:
        """List the orientations of the smallest piece that can have this table."""
        for piece in (piece for piece in self._pieces if len(piece.ports) == len(ports)):
            cores = map(core_of, self._joinery.parts_of(piece))
            if found := [core for core in cores if any(matches(core, ports, wanted))]:
                return found
        return []

    def looped(self, ports: Ports, wanted: Table) -> list[Core]:
        """Make a core of one end from a piece of three, by wiring an output to an input.

        A split that feeds itself is a variable. With y = x or not y, a gate insists on x.
        """
        ((side, kind),) = ports.items()
        heading = side if kind == "output" else side.opposite
        found: list[tuple[tuple[bool, bool, int], int, Core, tuple[Part, int, int, bool]]] = []
        for piece in (piece for piece in self._pieces if len(piece.ports) == 3):
            for part, (out, into, free), negates in product(
                self._joinery.parts_of(piece), permutations(range(3)), (False, True)
            ):
                ends = part.ends
                if not ends[out].is_output or ends[into].is_output:
                    continue
                rows = (row for row in part.table() if (row[out] != row[into]) == negates)
                claimed = frozenset((row[free],) for row in rows)
                bare = Core(Cluster(), (ends[free],), claimed, frozenset())
                for _, (is_negated,) in matches(bare, ports, wanted):
                    rank = (ends[free].heading is not heading, is_negated, len(piece.cells))
                    found.append((rank, len(found), bare, (part, out, into, negates)))
        for _, _, bare, how in sorted(found):
            if cluster := self._loop(*how):
                (end,), (_, offset) = bare.ends, cluster.placed[0]
                ends = (end._replace(anchor=moved(end.anchor, offset)),)
                return [bare._replace(cluster=cluster, ends=ends)]
        return []

    def _find_loop(self, part: Part, out: int, into: int, negates: bool) -> Cluster | None:
        offset, (free,) = (self._reach, self._reach), {0, 1, 2} - {out, into}
        middle, end = cluster_of(part).moved(offset), part.ends[free]
        start = (*moved(part.ends[out].anchor, offset), part.ends[out].heading, False)
        goal = (*moved(part.ends[into].anchor, offset), part.ends[into].heading, negates)
        # The loop must leave a way out for the wire of the third end.
        (row, column), (down, right) = moved(end.anchor, offset), end.heading.step
        far = range(3 * self._reach) if end.is_output else range(-3 * self._reach, 0)
        lane = ((row + down * x, column + right * x) for x in far)
        way = bits_of(at for at in lane if min(at) >= 0)
        _, _, bottom, last = middle.box()
        bounds = (0, 0, bottom + self._reach, last + self._reach)
        taken = middle.beside(Cluster(solid=way, zone=way))
        chains = self._router.chains(start, False, bounds, taken)
        if (chain := next((chain for pose, chain in chains if pose == goal), None)) is None:
            return None
        if all(self._joinery.can_join(*joint) for joint in joints_of(chain)):
            return chain._replace(
                solid=chain.solid & ~way | middle.solid, zone=chain.zone & ~way | middle.zone
            )
        # The router now avoids two links that failed together, but not a link and this part.
        links = (joint for joint in joints_of(chain) if part not in joint)
        is_wiser = not all(self._joinery.can_join(*joint) for joint in links)
        return self._find_loop(part, out, into, negates) if is_wiser else None
