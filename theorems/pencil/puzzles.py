"""A puzzle as Lean has it: its statement, and the same rules as a model for the search."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from gadgetry.boards.grid import Side
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.ports import holding
from gadgetry.theorems.library import library_text
from gadgetry.theorems.pencil.rules import Rule
from gadgetry.theorems.pencil.tiling import Tiling
from gadgetry.theorems.pencil.translation import Shape, Translation


class Formalised(ABC):
    """``largest`` is the largest mark that a solution of its tiles can have."""

    is_printed: ClassVar[bool] = False  # from its model, and not written by hand

    def __init__(self, tiling: Tiling, largest: int) -> None:
        self.tiling, self.largest = tiling, largest
        self.name = tiling.tile_set.puzzle
        self.has_rooms = tiling.board_class.has_rooms
        self.limits_rooms = False  # whether not every room is legal

    @abstractmethod
    def clue_name(self, clue: str) -> str:
        """Give a clue as a Lean term."""

    @abstractmethod
    def clue_rules(self, clue: str) -> Sequence[Rule]:
        """Give what is asked at a cell with this clue. Lean's model must decide no less."""

    @abstractmethod
    def signal(self, gadget: Gadget, port: Port) -> Rule:
        """Say when the port holds, as a rule at the tile's first cell."""

    def in_room(self, shape: Shape, clues: Sequence[str]) -> Sequence[Rule]:
        """``clues`` are those that the room's first cell may have."""
        return ()

    def describe(self, rule: Rule) -> str:
        return "a rule"

    def at_cell(self, clue: str, *others: str) -> Sequence[Rule]:
        """Give what is asked at a cell, whichever of the clues it has."""
        return [x for x in self.clue_rules(clue) if all(x in self.clue_rules(y) for y in others)]

    @cached_property
    def signals(self) -> dict[str, dict[Side, Rule]]:
        """For each tile, those of its east and south ports."""
        return {
            tile: {
                s: self.signal(gadget, port)
                for s in (Side.E, Side.S)
                if (port := gadget.port_on(s))
            }
            for tile, gadget in self.tiling.gadgets.items()
        }

    def rules_text(self) -> str:
        """Give the Lean that defines Clue, Legal and Solves."""
        return library_text(f"puzzles/{self.name}/Rules.lean")

    def model_text(self) -> str:
        """Give the Lean that defines the models of those, and proves them to agree."""
        return library_text(f"puzzles/{self.name}/Model.lean")

    def answer(self, board: CellBoard, marks: list[int]) -> Answer:
        return marks


class Modelled(Formalised, ABC):
    """Lean's model has the form of the puzzle's own."""

    def __init__(self, tiling: Tiling, translation: Translation) -> None:
        super().__init__(tiling, translation.largest)
        self.translation = translation

    def clue_rules(self, clue: str) -> Sequence[Rule]:
        return self.translation.at_cell(clue)

    def in_room(self, shape: Shape, clues: Sequence[str]) -> Sequence[Rule]:
        return self.translation.in_room(shape)

    def describe(self, rule: Rule) -> str:
        name = self.translation.name_of(rule)
        return f"the rule '{name}'" if name else super().describe(rule)

    def signal(self, gadget: Gadget, port: Port) -> Rule:
        return self.translation.of_port(port.name, holding(gadget, port))
