"""A set of gadgets as a paper draws them, and the two-valued set of tiles that is made of them.

Nothing here is trusted. The tiles are checked as wholes, like any that a person drew.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, count, product
from math import gcd
from typing import ClassVar, NamedTuple

from gadgetry.boards.grid import SIDES, Side
from gadgetry.gadgets.assembly import pieces
from gadgetry.gadgets.assembly.cores import Core, Cores, Ports, core_of, matches, wanted_table
from gadgetry.gadgets.assembly.joining import Joinery, Part
from gadgetry.gadgets.assembly.pieces import Lack, is_link, short_name
from gadgetry.gadgets.assembly.routing import Cluster, Router
from gadgetry.gadgets.assembly.squares import AssembledTile, Square, lanes_in_phase, turned_lanes
from gadgetry.gadgets.pencil.check import open_gadget
from gadgetry.gadgets.pencil.gadget import Gadget
from gadgetry.gadgets.sets import GadgetSet
from gadgetry.gadgets.tiles import two_valued
from gadgetry.gadgets.tiles.roles import placed_needs
from gadgetry.gadgets.tiles.tile_set import Need, TileSet, describe

_LARGEST_SIDE = 180
_MOST_EFFORT = 1_000_000  # poses that the router may reach before the search is given up
# What can make a clause, the best first, each with the number of its ports.
_LOGIC = (("clause", 3), ("or", 3), ("nor", 3), ("nand", 3), ("and", 3), ("one-in-three", 3))


class Assembled(NamedTuple):
    """The tiles, and in words what they were made of."""

    tiles: TileSet
    account: str


@dataclass(frozen=True, eq=False)
class DrawnSet(GadgetSet):
    gadgets: tuple[Gadget, ...]
    claims_parsimony: bool = False

    source: ClassVar[str] = "formula"

    @cached_property
    def assembled(self) -> Assembled:
        """Raises Lack, naming what cannot be made."""
        signalling = [piece for piece in self.gadgets if piece.role != "blank"]
        unfit = list(filter(None, map(pieces.unfitness, signalling)))
        fit = sorted((x for x in signalling if not pieces.unfitness(x)), key=lambda x: len(x.cells))
        obstacles, lacks = [*_obstacles_of_the_puzzle(self.gadgets[0])], [*_lacking_links(fit)]
        if obstacles or lacks:
            others = [f"{'of the rest, ' * bool(unfit)}{lack}" for lack in lacks]
            raise Lack("; ".join([*obstacles, *unfit, *others]))
        try:
            joinery = _joinery(self.gadgets, fit)
            unfit += [
                f"the port {port} of {short_name(piece)} can be joined to no wire"
                for piece in fit
                for port in joinery.loose_ports(piece)
            ]
            return _Assembler(self, fit, joinery).assemble()
        except Lack as lack:
            raise Lack("; ".join([str(lack), *unfit])) from None


def _lacking_links(fit: Sequence[Gadget]) -> Iterator[str]:
    sides = [[port.side for port in piece.ports] for piece in filter(is_link, fit)]
    is_straight = {first is (second and second.opposite) for first, second in sides}
    if True not in is_straight:
        yield "no piece is a straight wire"
    if False not in is_straight:
        yield "no piece turns a wire"


def _obstacles_of_the_puzzle(piece: Gadget) -> Iterator[str]:
    if piece.model.has_lines:
        yield f"assembly needs an answer whose marks lie in cells, and {piece.puzzle} has none"
    elif rules := open_gadget(piece).whole_board_rules:
        yield f"no assembly can keep the rule '{rules[0]}', which is about the whole board"


def _joinery(every: Sequence[Gadget], fit: Sequence[Gadget]) -> Joinery:
    lacks = []
    for background in pieces.backgrounds(every):
        try:
            return Joinery(fit, background)
        except Lack as lack:
            lacks.append(lack)
    raise lacks[0]


def _some_ports(role: str, amount: int) -> Ports:
    shape = next(shape for shape in two_valued.SHAPES[role] if len(shape) == amount)
    return _ports_of(next(placed_needs(role, shape)))


def _ports_of(need: Need) -> dict[Side, str]:
    return dict(sorted(need[1]))


class _Assembler:
    def __init__(self, drawn: DrawnSet, fit: Sequence[Gadget], joinery: Joinery) -> None:
        self._set, self._joinery = drawn, joinery
        parts = (part for piece in filter(is_link, fit) for part in joinery.parts_of(piece))
        either = [part for part in parts if part.ends[0].is_output != part.ends[1].is_output]
        self._links = [*joinery.wires.values(), *either]
        if all(link.entry.heading is link.exit.heading for link in self._links):
            raise Lack("no piece turns a wire")
        self._can_negate = any(link.negates for link in self._links)
        self._router = Router(joinery, self._links)
        longest = max(max(link.piece.grid.rows, link.piece.grid.columns) for link in self._links)
        self._cores = Cores(fit, joinery, self._router, 2 * longest + 4)
        self._logic, self._is_flipped = self._best_logic()
        self._chosen: dict[Need, list[Core]] = {}

    def _best_logic(self) -> tuple[two_valued.Part, bool]:
        """Choose the role of the smallest gate or clause, and which value is true, so that its
        wires need the fewest negations."""
        found = []
        for (rank, (role, amount)), is_flipped in product(enumerate(_LOGIC), (False, True)):
            ports = _some_ports(role, amount)
            wanted = wanted_table(role, ports, is_flipped)
            for core in self._cores.plain(ports, wanted):
                negations = min(sum(signs) for _, signs in matches(core, ports, wanted))
                is_gate = role in two_valued.GATES
                doubts = (bool(core.excluded), is_gate != (core.piece.role in two_valued.GATES))
                found.append((doubts, len(core.piece.cells), negations, rank, is_flipped))
        if not found:
            raise Lack("no piece is an and, or, nand or nor, or a clause or one-in-three of three")
        *_, rank, is_flipped = min(found)
        return _LOGIC[rank], is_flipped

    def _cores_for(self, need: Need) -> list[Core]:
        if need not in self._chosen:
            role, ports = need[0], _ports_of(need)
            wanted = wanted_table(role, ports, self._is_flipped)
            if role in ("wire", "not"):
                found = list(map(core_of, self._joinery.wires.values()))
            else:
                found = self._cores.plain(ports, wanted)
            if not found and len(ports) == 1:
                found = self._cores.looped(ports, wanted)
            self._chosen[need] = found
        return self._chosen[need]

    def _kinds(self) -> list[two_valued.Part]:
        """List the kinds of tile to make, by their roles and numbers of ports."""

        def has_piece(role: str, amount: int) -> bool:
            ports = _some_ports(role, amount)
            return bool(self._cores.plain(ports, wanted_table(role, ports, self._is_flipped)))

        if not has_piece("split", 3):
            raise Lack("no piece splits a wire in two")
        kinds = [("wire", 2), *[("not", 2)] * self._can_negate, self._logic, ("split", 3)]
        kinds += [("variable", 1), ("blank", 0)]
        if self._logic[0] in two_valued.GATES or has_piece("clause", 1):
            kinds.append(("clause", 1))
        extras = [("clause", 2)] * (self._logic[0] == "clause")
        extras.append(("crossover", 4) if has_piece("crossover", 4) else ("xor", 3))
        kinds += [kind for kind in extras if has_piece(*kind)]
        if two_valued.lack(kinds):
            raise Lack("no piece negates a wire")
        return kinds

    def _straight_lengths(self) -> int:
        """Give the number that divides the length of each straight run that keeps its value."""
        straight = [link for link in self._links if link.entry.heading is link.exit.heading]
        lengths = [(_length(link), link.negates) for link in straight]
        pairs = combinations_with_replacement([x for x, negates in lengths if negates], 2)
        return gcd(*(x for x, negates in lengths if not negates), *map(sum, pairs))

    def _sizes(self, period: int) -> Iterator[int]:
        """Large squares take long to try, so some are left out, but no phase of the wires is."""
        longest = max(max(piece.grid.rows, piece.grid.columns) for piece in self._set.gadgets)
        step = self._joinery.background.period
        size = step * (1 + 2 // step)
        while size <= min(_LARGEST_SIDE, 8 * longest + 4 * period):
            yield size
            size += step * next(
                x for x in count(max(1, size // (16 * step))) if gcd(x, period) == 1
            )

    def assemble(self) -> Assembled:
        """Try larger and larger squares, until every tile fits one."""
        shapes = [
            (role, shape)
            for role, amount in self._kinds()
            for shape in two_valued.SHAPES[role]
            if len(shape) == amount
        ]
        needs = list(dict.fromkeys(need for shape in shapes for need in placed_needs(*shape)))
        hardest, period, size = list[Need](), self._straight_lengths(), 0
        for size in self._sizes(period):
            choices = [turned_lanes(size, size // 2 + row) for row in range(min(period, size // 2))]
            if period > 1 and size % period == 0:
                choices.append(lanes_in_phase(size, period, self._links))
            for lanes in choices:
                square = Square(self._joinery, self._router, size, lanes, self._is_flipped)
                if isinstance(made := self._tiles(square, [*hardest, *needs]), TileSet):
                    return Assembled(made, self._account(made))
                hardest = [made, *(need for need in hardest if need != made)]
            if self._router.effort > _MOST_EFFORT:
                break
        cause = f"no {describe(hardest[0])} could be made in a square of up to {size} cells a side"
        if period > 1:
            cause = f"no piece changes a wire's phase by 1, of {period}, and {cause}"
        elif not self._can_negate:
            cause = f"no piece negates a wire, and {cause}"
        raise Lack(cause)

    def _tiles(self, square: Square, needs: Sequence[Need]) -> TileSet | Need:
        """Make a tile for each need that no turned tile meets, or give the first that fails."""
        drawn, met, found = self._set, set[Need](), list[tuple[Need, Cluster]]()
        for need in (need for need in needs if need not in met):
            role, ports = need[0], _ports_of(need)
            if ports and not self._cores_for(need):
                raise Lack(f"no piece is a {describe(need)}, and none could be made by a loop")
            whole = square.arrange(role, ports, self._cores_for(need)) if ports else Cluster()
            if whole is None:
                return need
            found.append((need, whole))
            for turn in square.symmetries(whole):
                met.add((role, frozenset((turn.side(side), kind) for side, kind in need[1])))
        tiles = tuple(
            square.tile(f"{drawn.name}/{_tile_name(need)}", need[0], _ports_of(need), whole)
            for need, whole in found
        )
        return TileSet(
            drawn.name, drawn.puzzle, drawn.description, tiles, None, drawn.claims_parsimony
        )

    def _account(self, made: TileSet) -> str:
        tiles = [tile for tile in made.gadgets if isinstance(tile, AssembledTile)]
        said = [f"the pieces make {len(tiles)} tiles of {made.size} x {made.size} cells"]
        cores = {need[0]: cores[0] for need, cores in self._chosen.items() if len(need[1]) == 1}
        for role, what in (("variable", "a variable"), ("clause", "an end that insists on true")):
            if role in cores and cores[role].cluster.placed[1:]:
                said.append(f"{what} is made of {cores[role]}")
        if not made.has_crossover:
            said.append("a crossing is made of gates or clauses")
        if not (pattern := self._joinery.background.pattern).name:
            said.append(f"the background is taken to be '{pattern.cells[0, 0].clue or '.'}'")
        used = {pattern.name, *(part.piece.name for tile in tiles for part, _ in tile.parts)}
        if unused := [short_name(x) for x in self._set.gadgets if x.name not in used]:
            said.append(f"not needed: {', '.join(unused)}")
        return "; ".join(said)


def _length(link: Part) -> int:
    return pieces.along(pieces.between(link.entry.anchor, link.exit.anchor), link.exit.heading)


def _tile_name(need: Need) -> str:
    """Name a tile as in "assembled or, NW to E"."""
    inputs, outputs = (
        "".join(side.name for side in SIDES if (side, kind) in need[1])
        for kind in ("input", "output")
    )
    return (
        f"assembled {need[0]}{f' from {inputs}' * bool(inputs)}{f' to {outputs}' * bool(outputs)}"
    )
