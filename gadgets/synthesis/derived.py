"""The search space of any puzzle that has a model: each room up to a size, and each clue."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from string import ascii_letters

from gadgetry.boards.pencil.cell_board import Token
from gadgetry.encoders.cnf import TRUE, Cnf
from gadgetry.encoders.model.language import Kind, spot_at
from gadgetry.encoders.model.unknown_cells import UnknownCells, polyominoes
from gadgetry.gadgets.claims import Combination
from gadgetry.gadgets.pencil.gadget import PASSIVE, Gadget
from gadgetry.gadgets.synthesis.encoding import Synthesis, TemplateEncoding, Witness
from gadgetry.gadgets.tiles.borders import Borders
from gadgetry.gadgets.tiles.composition import add_witness, states_of
from gadgetry.gadgets.tiles.open_tile import OpenTile, largest_room
from gadgetry.gadgets.tiles.roles import used_tiles
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.backends.backend import Model


class Candidates(UnknownCells, OpenTile):
    """A template's clauses. What is given of a room stays together, and may grow."""

    def __init__(self, template: Gadget, limit: int, largest: int) -> None:
        self._limit = limit
        super().__init__(template, max(limit, largest))

    def compile(self) -> None:
        template = self.gadget
        free = {spot_at(*position) for position, cell in template.cells.items() if cell.is_unknown}
        board, seeds = template.board_class, self.scene.rooms
        self.scene, self.room_of = self.scene._replace(rooms=[]), {}
        rooms = polyominoes(free, self._limit, seeds) if board.has_rooms else []
        self.offer(rooms, dict.fromkeys(sorted(free), board.clue_choices(self._limit)), board)
        super().compile()


class DerivedTemplate(TemplateEncoding):
    """The limit is on the size of a new room, and on the number in a new clue.

    With a shared ``cnf``, the caller must pass all its templates to ``fit_together``.
    """

    usual_limit = 4
    # Whether a mark that all the witnesses share must be given. That harms no witness, and leaves
    # far fewer wrong fillings to learn from, but a template's known cells may not allow it.
    gives_all = False

    def __init__(
        self, template: Gadget, limit: int, tile_set: TileSet | None, cnf: Cnf | None = None
    ) -> None:
        super().__init__(template, limit, tile_set, cnf)
        self.others = used_tiles(tile_set) if tile_set else []
        self.largest = max(limit, largest_room([template, *self.others]))
        self.board = Candidates(template, limit, self.largest)
        self._names = {TRUE: TRUE}
        self._borders: Borders | None = None
        self._renamings: list[Callable[[int], int]] = []
        self._holds = {state.combination: state.holds for state in states_of(template)}
        if cnf is None and tile_set:
            fit_together([self])
        elif cnf is None:
            self.state_rules(None)

    def _name(self, literal: int) -> int:
        """The proposer's literal for one of the board's."""
        if (variable := abs(literal)) not in self._names:
            self._names[variable] = self.choice() if variable in self.board.choices else self.mark()
        return self._names[variable] if literal > 0 else -self._names[variable]

    def state_rules(self, borders: Borders | None) -> None:
        board, self._borders = self.board, borders
        for clause in board.structure:
            self.require(*map(self._name, clause))
        for clause in board.clauses:
            self.rule(*map(self._name, clause))
        for index, marks in enumerate(self.values):
            for value, mark in marks.items():
                for literal in board.ports.of_reading(index, value):
                    self.rule(-mark, self._name(literal))
        self.busy = [self._name(board.table(Kind.CLUE)[spot]) for spot in board.scene.cells]
        if self.template.surroundings == PASSIVE:
            self.witnessed_at_once = self.wanted
        elif borders:
            self.witnessed_at_once = [each for each in self.wanted if each in self._holds]

    def constrain_witness(self, combination: Combination, witness: Witness) -> None:
        def rename(literal: int) -> int:
            return witness.get(name := self._name(literal), name)

        self._renamings.append(rename)
        if self.gives_all and len(self._renamings) == len(self.wanted):
            for mark, chosen in self.board.givens().items():
                self.require(self._name(chosen), *(-each(mark) for each in self._renamings))
        if self._borders and combination in self._holds:
            holds = self._holds[combination]
            for clause in self._borders.clauses(self.board, holds, rename, crossing_only=True):
                self.require(*clause)
        if self.template.surroundings == PASSIVE:
            board = self.board
            hostile = board.hostile.keys() - set(board.passivity)
            for literal in board.passivity:
                self.require(rename(literal))
            for index, shared in enumerate(board.clauses):
                own = [x for x in shared if abs(x) not in hostile]
                is_limit = not own and index >= len(board.cnf.clauses)
                if len(own) < len(shared) and not is_limit:
                    self.require(*map(rename, own))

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
        clues = (clues.values() for clues in self.board.clue_choices.values())
        return map(self._name, chain(self.board.room_choices.values(), *clues))

    def tokens(self, model: Model) -> list[str]:
        board, template = self.board, self.template
        letters = [""] * template.grid.size
        rooms = (room for room, chosen in board.room_choices.items() if self._name(chosen) in model)
        for index, room in enumerate(rooms):
            repeats, letter = divmod(index, len(ascii_letters))
            for spot in room:
                letters[board.scene.cells[spot]] = ascii_letters[letter] * (repeats + 1)
        clues = dict(board.scene.clues)
        for spot, offered in board.clue_choices.items():
            clues[spot] = next((clue for clue, x in offered.items() if self._name(x) in model), "")
        cells = board.scene.cells.items()
        tokens = (Token(letters[cell], clues.get(spot, "")) for spot, cell in cells)
        return list(map(template.board_class.write_token, tokens))


def fit_together(templates: Sequence[DerivedTemplate]) -> None:
    """Their witnesses must fit each other's, and those of the tiles of their set."""
    first = templates[0]
    opened = [OpenTile(tile, first.largest) for tile in first.others]
    borders = Borders([*(each.board for each in templates), *opened], first.cnf)
    for each in opened:
        for state in states_of(each.gadget):
            add_witness(first.cnf, borders, each, state)
    for template in templates:
        template.state_rules(borders)


SYNTHESIS = Synthesis(DerivedTemplate)
