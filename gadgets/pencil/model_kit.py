"""A kit whose gadgets' surroundings are derived from the puzzle's model."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar

from gadgetry.boards.grid import Grid
from gadgetry.boards.pencil.board import UNMARKED, Answer, Board
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.encoders.cnf import FALSE, TRUE, Clause
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import STEPS, Kind, spot_at, spots_of
from gadgetry.encoders.model.model import Model
from gadgetry.encoders.model.open_board import BeyondPiece, OpenBoard
from gadgetry.encoders.options import EncodingOptions
from gadgetry.gadgets.pencil.gadget import Gadget, Symmetry
from gadgetry.gadgets.pencil.kit import AnyKit, Cell, PortValues
from gadgetry.gadgets.pencil.setting import Adversary, Setting, insist_on, true_literals
from gadgetry.solvers.backends.backend import Model as SatModel
from gadgetry.solvers.verdict import Undecided

# For each of a gadget's fields, the literal that gives it each value.
FieldLiterals = list[Mapping[int, int]]


class ModelKit(AnyKit[Cell]):
    """A subclass says how a gadget is drawn and what its ports mean, and nothing of the rules."""

    model: ClassVar[Model]
    # Whether the set's conditions show that no clue outside a tile can help or hinder it.
    has_empty_ground: ClassVar[bool] = False

    @property
    @abstractmethod
    def blank_token(self) -> str:
        """A cell with no clue, which is in no room with a drawn cell."""

    @abstractmethod
    def board_with(self, grid: Grid, clues: Mapping[int, str], walls: Walls) -> Board:
        """The board in which the model reads these clues. The walls are those of its rooms."""

    @abstractmethod
    def clue_choices(self, largest: int) -> Sequence[str]:
        """The clues that could lie near a gadget, as the model reads them."""

    @property
    def has_hidden_clues(self) -> bool:
        """Whether ``?`` alone is a cell of a board, as it is not of a tile."""
        return False

    def turn_clue(self, clue: str, symmetry: Symmetry) -> str:
        return clue

    def text(
        self, board: Board, answer: Answer, bracketed: Collection[int], outside: Collection[int]
    ) -> str:
        """A board for a terminal, on which some cells are no part of the gadget."""
        return board.text(answer, bracketed)

    @abstractmethod
    def open_ports(self, gadget: Gadget, board: OpenBoard) -> FieldLiterals:
        """This comes before the rules are stamped, so it may say what lies across a port."""

    def scene(self, gadget: Gadget) -> Scene:
        return Scene.of(self.model, self.alone(gadget))

    def filler(self, gadget: Gadget) -> Collection[int]:
        """The cells of the rooms that ``fill_filler`` fills, which no claim depends on."""
        return ()

    def fill_filler(self, gadget: Gadget, filling: Answer) -> None:
        pass

    def spare_cells(self, gadget: Gadget) -> Collection[int]:
        """Cells that can be filled last, whatever surrounds them."""
        return ()

    def _setting(
        self,
        gadget: Gadget,
        values: PortValues,
        options: EncodingOptions,
        *,
        hostile: bool,
        relaxed: bool = True,
    ) -> Setting:
        left_out = frozenset(self.filler(gadget) if relaxed else ())
        if hostile and not left_out.issubset(self.spare_cells(gadget)):
            left_out = frozenset()
        opened = open_gadget(self, gadget, options.at_most_one, left_out)
        return opened.setting([value for port in gadget.ports for value in values[port]], hostile)


@dataclass(frozen=True)
class OpenGadget:
    """A gadget's clauses, which serve for all the values of its ports."""

    kit: ModelKit[Any]
    gadget: Gadget
    board: OpenBoard
    fields: FieldLiterals
    has_filler: bool

    def port_literals(self, combination: Sequence[int]) -> list[int]:
        return [field[value] for field, value in zip(self.fields, combination, strict=True)]

    def setting(self, combination: Sequence[int], hostile: bool) -> Setting:
        board, ports = self.board, self.port_literals(combination)
        clauses = [*(self.hostile_clauses if hostile else board.clauses), *([x] for x in ports)]
        conflicts = list(board.cnf.conflicts)
        if FALSE in ports:
            cells = (self.gadget.cell_of(port) for port in self.gadget.ports)
            conflicts.append([c for c, x in zip(cells, ports, strict=False) if x == FALSE])
        marks = [mark for mark in board.marks if mark[0] != TRUE]
        read = partial(self._read, clauses)
        adversary = self.adversary if hostile else Adversary()
        top = board.cnf.variables
        return Setting(clauses, top, marks, read, conflicts, self._piece_cells, adversary)

    def filling(self, true: Collection[int]) -> Answer:
        filling = [UNMARKED] * self.gadget.size
        for literal, cell, mark in self.board.marks:
            if literal in true:
                filling[cell] |= mark
        if self.has_filler:
            self.kit.fill_filler(self.gadget, filling)
        return filling

    def _read(self, clauses: Sequence[Clause], model: SatModel) -> Answer:
        """No real board is at hand for the plain rules, so the clauses stand in for them."""
        insist_on(clauses, true_literals(model, self.board.cnf.variables))
        return self.filling(model)

    @cached_property
    def _piece_cells(self) -> dict[int, list[int]]:
        cells, pieces = self.board.scene.cells, self.board.pieces.spots
        return {x: [cells[spot] for spot in spots if spot in cells] for x, spots in pieces.items()}

    @cached_property
    def adversary(self) -> Adversary:
        """It chooses all that is outside, but for the ports and what only spare cells can feel."""
        board, gadget = self.board, self.gadget
        friendly = {spot_at(*port.facing) for port in gadget.ports}
        friendly.update(board.room_of.keys() - board.scene.cells.keys())
        for cell in self.kit.spare_cells(gadget):
            friendly.update(spot_at(*gadget.position(cell)) + step for step in STEPS.values())
        friendly -= board.scene.cells.keys()
        ports = {abs(literal) for field in self.fields for literal in field.values()}
        facts = {
            variable: fact
            for variable, fact in board.outside.items()
            if variable not in ports and friendly.isdisjoint(spots_of(fact))
        }
        limits = [axiom for axiom in board.axioms if all(abs(x) in facts for x in axiom)]
        # Nothing at all, or the same mark all round, is what usually spoils a gadget.
        by_mark: defaultdict[object, set[int]] = defaultdict(set)
        for variable, fact in facts.items():
            if fact.kind in (Kind.EXISTS, Kind.MARK):
                by_mark[fact.detail].add(variable)
        present = by_mark.pop(None, set())
        guesses = [frozenset(), *(frozenset(present | marks) for marks in by_mark.values())]
        return Adversary(frozenset(facts), limits, guesses)

    @cached_property
    def hostile_clauses(self) -> list[Clause]:
        limits = set(self.adversary.limits)
        axioms = [axiom for axiom in self.board.axioms if axiom not in limits]
        return [*self.board.cnf.clauses, *self.board.clashes, *axioms]


@lru_cache(maxsize=64)
def open_gadget(
    kit: ModelKit[Any], gadget: Gadget, at_most_one: str, left_out: frozenset[int] = frozenset()
) -> OpenGadget:
    """The numbers outside go one higher than those inside, so as to exceed them all."""
    scene = kit.scene(gadget)
    rooms = [room for room in scene.rooms if scene.cells.get(room[0]) not in left_out]
    largest = max(map(len, rooms), default=0) + 1
    scene = scene._replace(rooms=rooms)
    board = OpenBoard(kit.model, scene, at_most_one, largest, kit.has_empty_ground)
    return OpenGadget(kit, gadget, board, compiled(kit, gadget, board), bool(left_out))


def compiled(kit: ModelKit[Any], gadget: Gadget, board: OpenBoard) -> FieldLiterals:
    fields = kit.open_ports(gadget, board)
    try:
        board.compile()
    except BeyondPiece as error:
        raise Undecided(str(error)) from None
    return fields
