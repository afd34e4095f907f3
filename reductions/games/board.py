"""What every reduction to a game gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from gadgetry.boards.games.game import Game
from gadgetry.boards.painting import Tint
from gadgetry.gadgets.games.check import findings
from gadgetry.gadgets.games.exploration import Exploration
from gadgetry.gadgets.games.gadget import GameGadget
from gadgetry.reductions.report import StructureError

TINTS = {"variable": "#1f6fd6", "output": "#d9432b", "final": "#d9432b", "and": "#c2701a"}
OTHER_TINT = "#8b4fc7"
# An assignment, or a list of flips.
Witness = TypeVar("Witness")


class GameBoard(ABC, Generic[Witness]):
    level: Game[Any]
    gadget_count: int
    most_gadgets: ClassVar[int] = 600  # so that an invariant takes under about 3 GB

    @abstractmethod
    def lift(self, witness: Witness) -> list[str]:
        """Raises LiftError if a gadget cannot do its part."""

    @abstractmethod
    def read_back(self, moves: Sequence[str]) -> Witness: ...

    @abstractmethod
    def check_structure(self, level: Game[Any], solver: str) -> str:
        """Show that this level, read from a file, has no solution, given that the source has none.

        Raises StructureError unless it is just the placed gadgets, each correct, properly joined.
        """

    def is_past_limit(self) -> bool:
        """Whether it is too large for an invariant or an unrolling to be tried unasked."""
        return self.gadget_count > self.most_gadgets

    def hints(self) -> object:
        return None

    def tints(self) -> list[Tint]:
        return []


def check_placed(placed: Iterable[tuple[GameGadget, Exploration]]) -> int:
    """Check each gadget in the very form in which it was placed, and count the forms."""
    forms = dict.fromkeys(placed)
    for gadget, found in forms:
        if fault := next(findings(gadget, found), None):
            raise StructureError(f"{gadget.name} fails its check ({fault.kind}): {fault.message}")
    return len(forms)
