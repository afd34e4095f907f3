"""Constraint logic to constraint logic: the target is the source's normal form."""

from collections.abc import Sequence
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.ncl import Ncl
from gadgetry.gadgets.games.roles import GameSet
from gadgetry.reductions.games.construction import GameBoard, GameScheme
from gadgetry.reductions.report import StructureError


class _NormalForm(GameBoard[Sequence[str]]):
    """The normal form itself, as a level of constraint logic."""

    def __init__(self, graph: Ncl, gadgets: GameSet) -> None:
        self.level, self.gadget_count = graph, 0

    def lift(self, witness: Sequence[str]) -> list[str]:
        return list(witness)

    def read_back(self, moves: Sequence[str]) -> Sequence[str]:
        return moves

    def check_structure(self, level: Game[Any], solver: str) -> str:
        if level != self.level:
            raise StructureError("the graph was changed by being written and read")
        return "the graph is the normal form"


CONSTRUCTION = GameScheme(_NormalForm)
