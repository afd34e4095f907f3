"""The search for tiles with roles, which are found together, as they must fit each other."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from gadgetry.boards.grid import SIDES, SYMMETRIES, Grid, Side, components, moved
from gadgetry.encoders.cnf import FALSE, Clause, Cnf
from gadgetry.encoders.model.language import spot_at
from gadgetry.gadgets.pencil.check import open_gadget
from gadgetry.gadgets.pencil.fillings import Fillings
from gadgetry.gadgets.pencil.gadget import SOME, UNKNOWN, Claim, Gadget, Port, PortKind, Site
from gadgetry.gadgets.pencil.ports import JOINT, PAIR
from gadgetry.gadgets.synthesis.candidates import Candidates
from gadgetry.gadgets.synthesis.derived import DerivedTemplate, Fitting
from gadgetry.gadgets.synthesis.encoding import TemplateEncoding
from gadgetry.gadgets.synthesis.search import Search
from gadgetry.gadgets.tiles.composition import STRAIGHT, states_of
from gadgetry.gadgets.tiles.conditions import border_of
from gadgetry.gadgets.tiles.filler import corners_of
from gadgetry.gadgets.tiles.open_tile import largest_room
from gadgetry.gadgets.tiles.roles import all_needs, demands, five_tile_needs
from gadgetry.gadgets.tiles.tile_set import Need, TileSet
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.backends.catalogue import open_backend


class TileStyle(NamedTuple):
    """``opening`` is how many cells in the middle of a port's side need not be filler. With 0 there
    is no filler."""

    size: int
    limit: int
    turns: bool = True
    opening: int = 0
    straddles: bool = False
    has_bare_border: bool = False
    has_walls: bool = False
    mark: int = 1
    has_empty_filler: bool = False

    @property
    def kind(self) -> PortKind:
        return PAIR if self.turns else JOINT

    def __str__(self) -> str:
        words = [f"{self.size} x {self.size} tiles that {'turn' if self.turns else 'do not turn'}"]
        words += [f"rooms and numbers up to {self.limit}", *["filler"] * bool(self.opening)]
        words += ["wide openings"] * (self.opening > 1) + ["straddling rooms"] * self.straddles
        words += ["no clue on the border"] * self.has_bare_border
        words += ["a wall of one clue round each"] * self.has_walls
        return ", ".join([*words, f"the mark {self.mark} as the signal"])


def _template(
    puzzle: str, style: TileStyle, role: str, ports: Iterable[tuple[Side, str]]
) -> Gadget:
    """Only a variable's ports differ in their roles."""
    grid, listed = Grid(style.size, style.size), []
    for side, port_role in sorted(ports, key=lambda port: (port[1] != "positive", port[0])):
        site = Site(grid.position(grid.border(side)[style.size // 2]))
        own_role = port_role if role == "variable" else ""
        listed.append(Port(side.name, style.kind, (site,), side, own_role, style.mark))
    name = "-".join([role, "".join(port.name for port in listed).lower()]).rstrip("-")
    if style.turns:
        is_straight = {port.side for port in listed} in STRAIGHT
        name = role if role != "wire" else "straight" if is_straight else "bend"
    symmetries = SYMMETRIES["rotations" if style.turns else "none"]
    tile = Gadget(
        name, puzzle, grid, {}, tuple(listed), None, SOME, role=role, symmetries=symmetries
    )
    return replace(
        tile.with_tokens([UNKNOWN] * grid.size),
        has_empty_filler=style.has_empty_filler and bool(listed),
    )


def lacking_tiles(given: TileSet, style: TileStyle, crossover: bool) -> list[Gadget]:
    """Make a template for each tile that the set needs. Its claim is what its role asks."""
    wanted: Iterable[Need] = (five_tile_needs if given.scheme else all_needs)(crossover=crossover)
    templates: list[Gadget] = []
    for role, ports in wanted:
        if not replace(given, gadgets=(*given.gadgets, *templates)).find((role, ports)):
            tile = _template(given.puzzle, style, role, ports)
            must = frozenset(state.combination for state in states_of(tile, given.scheme))
            groups = [list(map(tile.ports.index, group)) for group in demands(tile, tile.ports)[0]]
            every = product((0, 1), repeat=len(ports))
            may = frozenset(x for x in every if all(any(x[i] for i in group) for group in groups))
            templates.append(replace(tile, claim=Claim(must, may)))
    return templates


class _Tile(DerivedTemplate):
    def __init__(
        self, template: Gadget, style: TileStyle, board: Candidates, fitting: Fitting, cnf: Cnf
    ) -> None:
        TemplateEncoding.__init__(self, template, style.limit, None, cnf)
        self.state_rules(board, fitting)
        for position, side in border_of(template) if style.opening else ():
            port = template.port_on(side)
            far = abs(sum(position) - sum(port.position)) if port else style.size
            if 2 * far >= style.opening or not port:
                self.require(self._is_filler(position))
        for position in template.cells if style.opening else ():
            if not template.ports or any(position == port.position for port in template.ports):
                self.require(self._is_filler(position) * (-1 if template.ports else 1))

    def _is_filler(self, position: tuple[int, int]) -> int:
        return self.choosing.name(self.board.filler_choices[spot_at(*position)])

    def share_straddling_rooms(self, shared: defaultdict[Hashable, int], turns: bool) -> None:
        """Every port has the same ones, with the same clues."""
        board, name = self.board, self.choosing.name
        for (side, place), room in board.straddling.items():
            is_chosen = name(board.room_choices[room])
            if not self.template.port_on(side):
                self.require(-is_chosen)
                continue
            key = abs(place) if turns else (side in (Side.E, Side.W), place)
            self.require(is_chosen, -shared[key])
            self.require(-is_chosen, shared[key])
            (inner,) = board.clue_choices.keys() & room
            for clue, has_clue in board.clue_choices[inner].items():
                is_shared = shared[key, clue] if self.template.board_class.has_room_clues else FALSE
                self.require(-is_chosen, -name(has_clue), is_shared)
                self.require(-is_chosen, name(has_clue), -is_shared)

    def share_walls(self, shared: defaultdict[Hashable, int]) -> None:
        """Every cell of the border but the ports has one clue, the same in all tiles."""
        ports = {port.position for port in self.template.ports}
        for position in sorted({at for at, _ in border_of(self.template)} - ports):
            choices = self.board.clue_choices[spot_at(*position)]
            self.require(*(shared[clue] for clue in choices))
            for clue, has_clue in choices.items():
                self.require(-shared[clue], self.choosing.name(has_clue))

    def objections(self, candidate: Gadget, model: Model) -> Iterator[Clause]:
        """All filler is joined to a corner."""
        yield from super().objections(candidate, model)
        corners = corners_of(candidate)
        for part in filter(corners.isdisjoint, components(candidate.filler)):
            fence = {moved(at, side.step) for at in part for side in SIDES} & candidate.cells.keys()
            yield from ([-self._is_filler(at), *map(self._is_filler, sorted(fence))] for at in part)

    def confirmed(self, candidate: Gadget, solver: str) -> Gadget | None:
        """Its set's check will find the fillings, so its claim only says what is impossible."""
        found = replace(candidate, claim=Claim(may=frozenset(self.allowed)))
        if not candidate.ports:
            return found
        with open_backend(solver) as backend:
            possible = {each.states for each in Fillings(open_gadget(found), backend).feasible()}
        return found if possible.issubset(self.allowed) else None


def tile_search(
    given: TileSet, style: TileStyle, templates: Sequence[Gadget], solver: str
) -> Search:
    every_port = _template(given.puzzle, style, "crossover", dict.fromkeys(SIDES, "").items())
    board = Candidates(
        every_port,
        style.limit,
        largest_room(given.gadgets),
        has_filler=bool(style.opening),
        straddles=style.straddles,
        has_bare_border=style.has_bare_border,
        renumbers=given.renumbers,
    )
    cnf = Cnf.with_constants()
    fitting, shared = (
        Fitting(board, given, cnf),
        defaultdict[Hashable, int](lambda: cnf.variable(("",))),
    )
    tiles = [_Tile(template, style, board, fitting, cnf) for template in templates]
    for tile in tiles:
        tile.share_straddling_rooms(shared, style.turns)
        if style.has_walls:
            tile.share_walls(shared)
    return Search(tiles, solver)
