"""The search space of any puzzle that has a model: each room up to a size, and each clue."""

from collections.abc import Iterable
from functools import cache

from gadgetry.encoders.cnf import TRUE, Clause, Cnf
from gadgetry.encoders.model.language import Kind
from gadgetry.gadgets.claims import Combination
from gadgetry.gadgets.pencil.gadget import PASSIVE, Gadget
from gadgetry.gadgets.synthesis.candidates import Candidates, Choosing
from gadgetry.gadgets.synthesis.encoding import Synthesis, TemplateEncoding, Witness
from gadgetry.gadgets.tiles.borders import Borders, Holds, Rename
from gadgetry.gadgets.tiles.composition import add_witness, is_at_edge, states_of
from gadgetry.gadgets.tiles.open_tile import OpenTile, largest_room
from gadgetry.gadgets.tiles.roles import used_tiles
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.backends.backend import Model


class Fitting:
    """Asks that new tiles' fillings fit each other's, and those of the tiles that a set has."""

    def __init__(self, board: Candidates, tile_set: TileSet, cnf: Cnf) -> None:
        self._board, self.scheme = board, tile_set.scheme
        _ = board.rules  # before the facts that neighbours ask for
        largest, renumbers = board.largest_room - 1, tile_set.renumbers
        opened = [OpenTile(tile, largest, renumbers=renumbers) for tile in used_tiles(tile_set)]
        self.borders = Borders([board, *opened], cnf)
        for tile in opened:
            for state in states_of(tile.gadget, self.scheme):
                add_witness(cnf, self.borders, tile, state, self.scheme)
        # What the rules imply need not be said again, however the tile is turned.
        plain = board.choices.union(board.stated_facts())
        self._clauses = [
            clause
            for clause in self.borders.clauses[board]
            if clause.relies_on
            or clause.keeps is not None
            or not plain.issuperset(map(abs, clause.own))
        ]

    def require(self, tile: Gadget, choosing: Choosing, holds: Holds, fact: Rename) -> None:
        """``fact`` names the stated facts of the filling."""
        for symmetry in tile.symmetries:
            rename = choosing.renaming(fact, symmetry)
            turned = {symmetry.side(side): is_held for side, is_held in holds.items()}
            edge = is_at_edge(tile, self.scheme)
            self.borders.require(
                self._board, turned, rename, is_at_edge=edge, clauses=self._clauses
            )
            if not any(symmetry):
                self.borders.require_connected(self._board, rename)


class DerivedTemplate(TemplateEncoding):
    """The limit is on the size of a new room, and on the number in a new clue."""

    usual_limit = 4

    def __init__(self, template: Gadget, limit: int, tile_set: TileSet | None) -> None:
        super().__init__(template, limit, tile_set)
        largest = largest_room([template, *(tile_set.gadgets if tile_set else ())])
        board = Candidates(
            template, limit, largest, renumbers=bool(tile_set and tile_set.renumbers)
        )
        self.state_rules(board, Fitting(board, tile_set, self.cnf) if tile_set else None)

    def state_rules(self, board: Candidates, fitting: Fitting | None) -> None:
        self.board, self._fitting = board, fitting
        self.choosing = Choosing(board, self.choice, self.cnf.clauses)
        self._mark = cache(lambda _: self.mark())
        for clause in board.rules:
            self.rule(*map(self._name, clause))
        for port, marks in zip(self.template.ports, self.values, strict=True):
            for value, mark in marks.items():
                for clause in board.signal(port.side, bool(value)) if port.side else ():
                    self.rule(-mark, *map(self._name, clause))
        for variable in board.stated_facts():
            self._mark(variable)
        self.busy = [self._name(board.table(Kind.CLUE)[spot]) for spot in board.square]
        states = states_of(self.template, fitting.scheme) if fitting else []
        self._holds = {state.combination: state.holds for state in states}
        is_passive = self.template.surroundings == PASSIVE
        self.witnessed_at_once = [each for each in self.wanted if is_passive or each in self._holds]

    def _name(self, literal: int) -> int:
        """Give the proposer's literal for one of the board's."""
        if abs(literal) in self.board.choices or abs(literal) == TRUE:
            return self.choosing.name(literal)
        return self._mark(literal) if literal > 0 else -self._mark(-literal)

    def constrain_witness(self, combination: Combination, witness: Witness) -> None:
        def rename(literal: int) -> int:
            return witness.get(name := self._name(literal), name)

        for clause in self.board.empty_filler():
            self.require(*map(rename, clause))
        if self._fitting and combination in self._holds:
            self._fitting.require(self.template, self.choosing, self._holds[combination], rename)
        if self.template.surroundings == PASSIVE:
            hostile = self.board.hostile.keys() - set(self.board.passivity)
            for shared in self.board.rules:
                own = [x for x in shared if abs(x) not in hostile]
                if 0 < len(own) < len(shared):
                    self.require(*(rename(x) for x in own if -x not in self.board.passivity))

    @property
    def scope(self) -> str:
        parts = [f"new rooms of up to {self.limit} cells"] if self.board.room_choices else []
        if clues := self.template.board_class.clue_choices(self.limit):
            parts.append(f"the clues {' '.join(clues)}")
        scope = " and ".join(parts) or "an empty grid"
        if self.template.surroundings == PASSIVE:
            scope += ", with fillings that ask nothing of the surroundings"
        return scope

    def grid_choices(self) -> Iterable[int]:
        return map(self.choosing.name, self.board.named_choices.values())

    def candidate(self, model: Model) -> Gadget:
        return self.board.gadget_with(self.template, lambda x: self.choosing.name(x) in model)

    def objections(self, candidate: Gadget, model: Model) -> Iterable[Clause]:
        return self._fitting.borders.cuts(model) if self._fitting else ()


SYNTHESIS = Synthesis(DerivedTemplate)
