"""Finding a whole tile set from a puzzle's model.

A few tiles, the *core*, are searched for together, since they settle how tiles meet. The others
follow one at a time, and must fit those found. A tile that does not joins the core.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import count, product

from gadgetry.boards.grid import SIDES, Grid, Side
from gadgetry.encoders.cnf import Cnf
from gadgetry.gadgets.pencil.check import open_gadget
from gadgetry.gadgets.pencil.fillings import Fillings
from gadgetry.gadgets.pencil.gadget import SOME, UNKNOWN, Claim, Gadget, Port, Site
from gadgetry.gadgets.pencil.ports import JOINT
from gadgetry.gadgets.synthesis.derived import DerivedTemplate, fit_together
from gadgetry.gadgets.synthesis.search import Search
from gadgetry.gadgets.tiles.composition import states_of
from gadgetry.gadgets.tiles.roles import all_needs, demands
from gadgetry.gadgets.tiles.tile_set import Need, TileSet
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.verdict import OverBudget

_TURNS_FOR_A_TILE = 4
_LAG = 2
_STRAIGHT = ({Side.W, Side.E}, {Side.N, Side.S})


@dataclass(frozen=True)
class SetProgress:
    """``scope`` is set once the search has shown that there is no set within it."""

    tiles: tuple[Gadget, ...] = ()
    needed: int = 0
    seeking: str = ""
    rounds: int = 0
    scope: str = ""


class _TileTemplate(DerivedTemplate):
    """Its claim is what its role needs. Whatever else forges no literal is allowed."""

    gives_all = True

    def __init__(self, template: Gadget, limit: int, tile_set: TileSet, cnf: Cnf) -> None:
        super().__init__(template, limit, tile_set, cnf)
        groups = demands(template, template.ports)[0]
        self.allowed = [
            values
            for values in product((0, 1), repeat=len(template.ports))
            if all(any(values[template.ports.index(port)] for port in group) for group in groups)
        ]

    def stages(self) -> list[list[int]]:
        """Where marks can be given, first give all on the border that are not next to a port."""
        template = self.template
        if not self.board.givens():
            return []
        ports = set(map(template.cell_of, template.ports))
        near = ports.union(*map(template.grid.neighbours, ports))
        border = {cell for side in SIDES for cell in template.grid.border(side)}
        return [[self.busy[cell] for cell in sorted(border - near)]]

    def confirmed(self, candidate: Gadget, solver: str) -> Gadget | None:
        """Its claim becomes its true relation."""
        with open_backend(solver) as backend:
            possible = {
                found.states for found in Fillings(open_gadget(candidate), backend).feasible()
            }
        is_right = set(self.wanted) <= possible <= set(self.allowed)
        return replace(candidate, claim=Claim(may=frozenset(possible))) if is_right else None


def _template(puzzle: str, size: int, wanted: Need) -> Gadget:
    """Only a variable's ports differ in their roles."""
    role, grid = wanted[0], Grid(size, size)
    ports = [
        Port(
            side.name, JOINT, (Site(grid.position(grid.border(side)[size // 2])),), side, port_role
        )
        for side, port_role in sorted(wanted[1], key=lambda port: (port[1] != "positive", port[0]))
    ]
    if role != "variable":
        ports = [replace(port, role="") for port in ports]
    name = "-".join([role, "".join(port.name for port in ports).lower()]).rstrip("-")
    tile = Gadget(name, puzzle, grid, {}, tuple(ports), role=role, surroundings=SOME)
    tile = tile.with_tokens([UNKNOWN] * grid.size)
    return replace(tile, claim=Claim(frozenset(state.combination for state in states_of(tile))))


def _first_core(templates: Sequence[Gadget]) -> list[Gadget]:
    """The blank, and what carries a signal both ways: the crossover, or else the straight tiles."""
    if any(each.role == "crossover" for each in templates):
        return [each for each in templates if each.role in ("blank", "crossover")]
    return [t for t in templates if t.role == "blank" or {p.side for p in t.ports} in _STRAIGHT]


class SetSearch:
    """``given`` are tiles that the set must keep. Each of the ``limits`` is tried in turn."""

    def __init__(
        self, given: TileSet, size: int, limits: range, crossover: bool, solver: str
    ) -> None:
        self._given, self._limits, self._solver = given, limits, solver
        lacking = [
            each
            for each in all_needs(crossover=crossover or given.has_crossover)
            if not given.find(each)
        ]
        templates = list(
            {t.name: t for t in (_template(given.puzzle, size, each) for each in lacking)}.values()
        )
        # A clause of two can do all that a wire must, so one search serves for both.
        clauses = {each.ports for each in templates if each.role == "clause"}
        self._twins = {t.ports: t for t in templates if t.role == "wire" and t.ports in clauses}
        searched = [each for each in templates if each not in self._twins.values()]
        self._templates = sorted(searched, key=lambda t: -len(t.ports) * len(states_of(t)))
        self.progress = SetProgress(needed=len(templates))

    def run(self) -> Iterator[SetProgress]:
        core = _first_core(self._templates)
        while (tiles := (yield from self._find(core, [], count(1)))) is not None:
            self._keep(tiles)
            for template in (each for each in self._templates if each not in core):
                found = yield from self._find([template], tiles, range(1, _TURNS_FOR_A_TILE + 1))
                if found is None:
                    core.append(template)
                    break
                self._keep(tiles := [*tiles, *found])
            else:
                break
        else:
            names = ", ".join(each.name for each in core)
            scope = f"these tiles cannot all be made from {self._scope}: {names}"
            self.progress = replace(self.progress, scope=scope)
        yield replace(self.progress, seeking="")

    def _keep(self, tiles: Sequence[Gadget]) -> None:
        wires = [
            replace(tile, name=twin.name, role=twin.role)
            for tile in tiles
            if tile.role == "clause" and (twin := self._twins.get(tile.ports))
        ]
        self.progress = replace(self.progress, tiles=(*tiles, *wires))

    def _find(
        self, templates: Sequence[Gadget], tiles: Sequence[Gadget], turns: Iterable[int]
    ) -> Generator[SetProgress, None, list[Gadget] | None]:
        """The limits take turns, as any may be the easiest. None if all fail, or the turns end."""
        if not templates:
            return []
        self.progress = replace(self.progress, seeking=", ".join(each.name for each in templates))
        yield self.progress
        limits, searches = list(self._limits), dict[int, Search]()
        with ExitStack() as stack:
            for turn in turns:
                for rank, limit in enumerate(list(limits)):
                    # A round at the third limit costs as much as the other two, and seldom pays.
                    if (own_turn := turn - _LAG * max(0, rank - 1)) < 1:
                        break
                    if limit not in searches:
                        searches[limit] = stack.enter_context(self._search(templates, tiles, limit))
                    with suppress(OverBudget):
                        yield from self._take_turn(searches[limit], own_turn)
                        if searches[limit].found:
                            return searches[limit].found
                        limits = [each for each in limits if each > limit]
                if not limits:
                    break
        return None

    def _search(self, templates: Sequence[Gadget], tiles: Sequence[Gadget], limit: int) -> Search:
        others = replace(self._given, gadgets=(*self._given.gadgets, *tiles))
        cnf = Cnf.with_constants()
        encodings = [_TileTemplate(each, limit, others, cnf) for each in templates]
        fit_together(encodings)
        self._scope = encodings[0].scope
        return Search(encodings, self._solver)

    def _take_turn(self, search: Search, turn: int) -> Iterator[SetProgress]:
        earlier = self.progress.rounds - search.rounds
        for _ in search.run(turns=[turn]):
            self.progress = replace(self.progress, rounds=earlier + search.rounds)
            yield self.progress
