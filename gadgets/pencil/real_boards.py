"""Real boards round a gadget, which the plain rules have judged.

The free facts outside a gadget allow more than any board does. So what they allow counts only once
a solver has chosen clues, rooms and marks for a frame round the gadget that do the same.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from gadgetry.boards.grid import SIDES, Grid, Position, Side, components, moved
from gadgetry.boards.pencil.clue_kinds import HIDDEN
from gadgetry.encoders.cnf import FALSE
from gadgetry.encoders.model.compiler import Feature
from gadgetry.encoders.model.connectivity import cuts
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import Cell, Fact, Kind, position_of, spot_at, spots_of
from gadgetry.encoders.model.model import Marks, Scope
from gadgetry.encoders.model.unknown_cells import Spots, UnknownCells, polyominoes
from gadgetry.gadgets.claims import States
from gadgetry.gadgets.pencil.fillings import Literals, marks_of
from gadgetry.gadgets.pencil.gadget import Gadget, Site
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.gadgets.pencil.placing import drawn_with, is_witness, window_round
from gadgetry.gadgets.pencil.ports import PortLiterals
from gadgetry.gadgets.views import View
from gadgetry.solvers.backends.backend import Backend, Model
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.backends.ledger import unrecorded
from gadgetry.solvers.verdict import OverBudget
from gadgetry.support.errors import InputError

_SOLVER = "cadical195"
_CONFLICTS = 20_000
_ROUNDS_OF_CUTS = 300
# Calls of the solver that found nothing, after which no more boards are sought: for a table, and
# for a verdict. A call that runs out of conflicts counts as a whole search.
_PATIENCE, _PATIENCE_FOR_A_VERDICT = 900, 4000
_LONGEST_ARM = 4  # of a rectangle in the frame


class Effort(NamedTuple):
    """A frame's width, and the most that its rooms' cells and its clues' numbers may be. With a
    ``largest`` of 0 it has no rooms to choose, and only clues that take a cell out of play."""

    width: int
    largest: int


EFFORTS = [Effort(*each) for each in ((0, 0), (1, 0), (1, 2), (2, 0), (2, 3), (3, 4), (6, 2))]
BRIEF = EFFORTS[:5]
Margins = tuple[int, ...]  # for each side


class _Frame(UnknownCells):
    """A whole board of the gadget and unknown cells. If it ``is_blank``, the gadget holds nothing
    and its own rules are off, so that the rest is surroundings that ask nothing of it."""

    def __init__(self, gadget: Gadget, margins: Margins, largest: int, is_blank: bool) -> None:
        known = {*gadget.cells, *(at for room in gadget.whole_rooms for at in room)}
        across = {p.facing: clue for p in gadget.ports if (clue := p.kind.clue_across(gadget, p))}
        sites = (at for port in gadget.ports for at in port.positions)
        inner, (down, right) = window_round([*known, *across, *sites])
        north, east, south, west = margins
        grid = Grid(inner.rows + north + south, inner.columns + west + east)
        self.gadget, self.window = gadget, (grid, (down + north, right + west))
        self.shift = shift = spot_at(*self.window[1])
        cells = {spot_at(*grid.position(cell)): cell for cell in range(grid.size)}
        clues = {spot + shift: clue for spot, clue in gadget.scene.clues.items()}
        rooms = [sorted(spot + shift for spot in room) for room in gadget.scene.rooms]
        self._own = {spot + shift for spot in gadget.scene.cells}
        self._is_blank = is_blank
        free = cells.keys() - {spot_at(*position) + shift for position in known}
        chosen = self._rooms_in(free, largest) if gadget.board_class.has_rooms else []
        most = max(map(len, chosen), default=0)
        super().__init__(
            gadget.model, Scene(grid, cells, clues, rooms, gadget.scene.parameters), largest=most
        )
        offered = dict.fromkeys(sorted(free), self._clues_up_to(largest))
        offered |= {spot_at(*at) + shift: [clue] for at, clue in across.items()}
        self.offer(chosen, offered, gadget.board_class)
        self.pieces.own_clues = self._own
        self.pieces.longest = lambda spot: None if spot in self._own else _LONGEST_ARM
        if is_blank:
            self.given |= {spot: dict.fromkeys(self.all_marks, False) for spot in self._own}
        self.compile()
        self._fix_own_cells()

    def _fix_own_cells(self) -> None:
        if self._is_blank:
            pieces = self.pieces.covering
            self.add([-x] for spot in sorted(self._own) for x in pieces.get(spot, ()))
            return
        empty = self.gadget.filler if self.gadget.has_empty_filler else ()
        self.add([-self.literal(Cell(spot_at(*at)).is_marked, self.shift)] for at in empty)
        marked = (at for at, cell in self.gadget.cells.items() if cell.is_marked)
        self.add([self.literal(Cell(spot_at(*at)).is_marked, self.shift)] for at in marked)

    def _rooms_in(self, free: set[int], largest: int) -> list[Spots]:
        """Small rooms of any shape, longer straight ones, and each whole stretch of the frame."""
        if not largest:
            return []
        found = set(polyominoes(free, largest))
        for spot, step, length in product(free, (1, spot_at(1, 0)), range(2, 2 * largest + 1)):
            if free.issuperset(bar := tuple(range(spot, spot + length * step, step))):
                found.add(bar)
        if self.gadget.model.kind is not Marks.NUMBERS:
            stretches = components(map(position_of, free))
            found.update(tuple(spot_at(*at) for at in stretch) for stretch in stretches)
        return sorted(found)

    def _clues_up_to(self, largest: int) -> Sequence[str]:
        board = self.gadget.board_class
        if not largest:
            return [clue for clue in board.clue_choices(0) if clue == "#"]
        is_any_piece = self.model.kind is Marks.PIECES and board.is_clue(HIDDEN)
        return [HIDDEN] if is_any_piece else board.clue_choices(largest)

    def features(self) -> Iterator[Feature]:
        for feature in super().features():
            is_own = feature.spot in self._own and feature.pattern.rule.scope is not Scope.BOARD
            if not (self._is_blank and is_own):
                yield feature

    def view(self, model: Model) -> View:
        def position(spot: int) -> Position:
            return position_of(spot - self.shift)

        marks: dict[Position, int] = {}
        for literal, cell, mark in self.marks:
            if literal in model:
                at = position(spot_at(*self.scene.grid.position(cell)))
                marks[at] = marks.get(at, 0) | mark
        rooms, clues = self.chosen(model)
        named = {position(spot): clue for spot, clue in clues.items()}
        return drawn_with(self.gadget, self.window, marks, named, [map(position, r) for r in rooms])


class _Search:
    """One frame, with a solver that is kept for all the questions about it."""

    def __init__(self, frame: _Frame, backend: Backend) -> None:
        self.frame, self._backend = frame, backend
        self.ports = PortLiterals(frame, frame.gadget, frame.window[1])
        self._given = self._structure = self.wasted = 0

    def find(self, literals: Sequence[int]) -> View | None:
        """Find a board with these literals, if that is easy."""
        frame = self.frame
        self._backend.add([*frame.cnf.clauses[self._given :], *frame.structure[self._structure :]])
        self._given, self._structure = len(frame.cnf.clauses), len(frame.structure)
        calls = 0
        try:
            while FALSE not in literals and (calls := calls + 1) < _ROUNDS_OF_CUTS:
                if (model := self._backend.solve(literals, _CONFLICTS)) is None:
                    break
                if not (broken := [cut for graph in frame.graphs for cut in cuts(graph, model)]):
                    return frame.view(model)
                self._backend.add(broken)
        except OverBudget:
            calls = _ROUNDS_OF_CUTS
        self.wasted += calls
        return None


class RealBoards(ExitStack):
    """Its solvers' failures are no verdicts, so they need no certificates."""

    def __init__(self, board: OpenGadget) -> None:
        super().__init__()
        self._board, self._gadget = board, board.gadget
        self._searches: dict[tuple[Margins, int, bool], _Search | None] = {}

    def _tries(
        self, efforts: Sequence[Effort], edges: Mapping[Side, int], is_blank: bool = False
    ) -> Iterator[_Search]:
        """``edges`` limits the frame's width on some sides."""
        patience = _PATIENCE_FOR_A_VERDICT if efforts is EFFORTS else _PATIENCE
        for width, largest in efforts:
            if sum(search.wasted for search in self._searches.values() if search) > patience:
                return
            key = (tuple(min(width, edges.get(side, width)) for side in SIDES), largest, is_blank)
            if key not in self._searches:
                self._searches[key] = None
                with suppress(InputError), unrecorded():  # the frame may pass a limit on size
                    frame = _Frame(self._gadget, *key)
                    self._searches[key] = _Search(frame, self.enter_context(open_backend(_SOLVER)))
            if search := self._searches[key]:
                yield search

    def _edges(self, facts: Mapping[Fact, bool]) -> dict[Side, int]:
        """How many rows or columns these facts leave on each side."""
        edges: dict[Side, int] = {}
        for fact in (x for x, holds in facts.items() if x.kind is Kind.EXISTS and not holds):
            for side, far in self._board.distances(fact.spot).items():
                if far > 0:
                    edges[side] = min(edges.get(side, far), far - 1)
        return edges

    def _judged(self, view: View | None, states: States) -> View | None:
        is_real = view is not None and is_witness(self._gadget, view, states)
        return replace(view, is_real=True) if view and is_real else None

    def as_it_stands(self, states: States, true: Literals) -> View | None:
        """Take a filling and the facts outside for a whole board, which needs no solver."""
        board, gadget = self._board, self._gadget
        facts = [fact for fact, literal in board.filling.items() if literal in true]
        facts += [fact for x, fact in board.outside.items() if x in true]
        marks = marks_of(facts)
        clues = {
            position_of(f.spot): str(f.detail) for f in facts if f.kind is Kind.CLUE and f.detail
        }
        for spot, offered in board.offered.items():
            clues |= {position_of(spot): clue for clue, x in offered.items() if x in true}
        outside = () if gadget.board_class.has_rooms else [*clues, *marks]
        window = window_round([*gadget.cells, *outside])
        if gadget.board_class.has_rooms and window[0].size > len(gadget.cells):
            return None
        view = drawn_with(gadget, window, marks, clues)
        if board.filler:
            board.conventions.complete(view.board, view.answer)
        return self._judged(view, states)

    def with_states(self, states: States, true: Literals, efforts: Sequence[Effort]) -> View | None:
        """Find a board on which the ports have these states, as they have in one filling."""
        return self._first(states, true, efforts, lambda search: [])

    def with_filling(
        self, states: States, true: Literals, efforts: Sequence[Effort]
    ) -> View | None:
        """Find a board that has just this filling of the gadget."""
        own = {fact: literal in true for fact, literal in self._board.filling.items()}
        for port in self._gadget.ports:
            lines = (site.line for site in port.sites if site.side)
            own |= {x: self._board.literal(x) in true for x in lines if isinstance(x, Fact)}
        if self._board.shared:  # between cells that it leaves free, the lines are the neighbours'
            owned = {fact.spot for fact, holds in own.items() if fact.kind is Kind.OWNED and holds}
            own = {f: x for f, x in own.items() if f.kind is Kind.OWNED or owned & spots_of(f)}
        return self._first(states, true, efforts, lambda search: _literals(search.frame, own))

    def _first(
        self,
        states: States,
        true: Literals,
        efforts: Sequence[Effort],
        more: Callable[[_Search], list[int]],
    ) -> View | None:
        if view := self.as_it_stands(states, true):
            return view
        edges = self._edges({fact: x in true for x, fact in self._board.outside.items()})
        for limits in [{}, edges] if edges else [{}]:
            for search in self._tries(efforts, limits):
                literals = [*search.ports.literals(states), *more(search)]
                if view := self._judged(search.find(literals), states):
                    return view
        return None

    def with_surroundings(self, facts: Mapping[Fact, bool]) -> View | None:
        """Find surroundings with these facts that break no rule while the gadget is blank."""
        gadget = self._gadget
        for search in self._tries(EFFORTS, self._edges(facts), is_blank=True):
            frame = search.frame
            there = [
                frame.literal(Site(p.facing).cell.exists, frame.shift)
                for p in gadget.ports
                if p.side
            ]
            taken = {f: x for f, x in facts.items() if f.kind is Kind.COVERED}
            others = {fact: holds for fact, holds in facts.items() if fact not in taken}
            literals = [*there, *_literals(frame, others)]
            for fact in (fact for fact, holds in taken.items() if holds):
                if frame.exists[spot := fact.spot + frame.shift] != FALSE:
                    literals.append(-frame.conjunction(-x for x in frame.pieces.covering[spot]))
            if view := search.find(literals):
                places = (fault.cell for fault in view.board.faults(view.answer))
                back = (-1 - view.corner[0], -1 - view.corner[1])
                if all(place and moved(place, back) in gadget.cells for place in places):
                    return replace(view, is_real=True)
        return None


def _literals(frame: _Frame, facts: Mapping[Fact, bool]) -> list[int]:
    return [
        frame.literal(fact, frame.shift) * (1 if holds else -1) for fact, holds in facts.items()
    ]
