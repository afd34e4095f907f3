"""The rules of Hanano, as plainly as they can be written."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from gadgetry.puzzles.games.game import IllegalMove
from gadgetry.puzzles.grid import SIDES, Grid, Position, Side


class Part(NamedTuple):
    """One cell of a piece. A stone's side is its arrow; a flower's is where it is attached."""

    kind: str  # "stone", "gray" or "flower"
    colour: str = ""
    side: Side | None = None


def beside(position: Position, side: Side) -> Position:
    return position[0] + side.step[0], position[1] + side.step[1]


@dataclass(frozen=True)
class Piece:
    parts: frozenset[tuple[Position, Part]]

    @property
    def cells(self) -> set[Position]:
        return {position for position, _ in self.parts}

    @property
    def is_narrow(self) -> bool:
        return len({column for _, column in self.cells}) == 1

    @property
    def bud(self) -> tuple[Position, str, Side] | None:
        """The place, colour and arrow of its stone, if that has not bloomed."""
        for position, (kind, colour, arrow) in self.parts:
            if kind == "stone" and arrow:
                flower = (beside(position, arrow), Part("flower", colour, arrow.opposite))
                return None if flower in self.parts else (position, colour, arrow)
        return None

    def shifted(self, side: Side) -> "Piece":
        return replace(self, parts=frozenset((beside(at, side), part) for at, part in self.parts))


@dataclass(frozen=True)
class Terrain(Grid):
    open_cells: frozenset[Position]
    fixed_flowers: frozenset[tuple[Position, Part]]


class Table:
    """A position that is being played on. It notes what happens, by the rules' names."""

    def __init__(self, terrain: Terrain, pieces: Iterable[Piece]) -> None:
        self.terrain = terrain
        self.pieces = list(pieces)
        self.events: list[str] = []
        self._owner = {cell: i for i, piece in enumerate(self.pieces) for cell in piece.cells}

    def move(self, position: Position, side: Side) -> None:
        if position not in self._owner:
            raise IllegalMove("no-piece", "there is no piece on that cell")
        mover = self._owner[position]
        blockers = self._ahead(mover, side)
        if blockers is None:
            raise IllegalMove("blocked", "a wall or a fixed flower is in the way")
        if len(blockers) > 1:
            raise IllegalMove("blocked", "more than one piece is in the way")
        if not all(self.pieces[index].is_narrow for index in (mover, *blockers)) and blockers:
            raise IllegalMove("blocked", "a piece is in the way, and only one-column pieces swap")
        if any(self._ahead(other, side.opposite) != {mover} for other in blockers):
            raise IllegalMove("blocked", "the piece in the way does not fit into this column")
        self.events += ["swap"] * len(blockers)
        self._shift({mover: side} | dict.fromkeys(blockers, side.opposite))
        self.settle()

    def settle(self) -> None:
        while True:
            while falling := self._unsupported():
                self._shift(dict.fromkeys(falling, Side.S))
            buds = [(bud[0], i) for i, piece in enumerate(self.pieces) if (bud := piece.bud)]
            buds.sort(key=lambda bud: (-bud[0][0], bud[0][1]))
            bloomed = [self._bloom(index) for _, index in buds]
            if not any(bloomed):
                return

    def _ahead(self, index: int, side: Side) -> set[int] | None:
        """The other pieces that a shift would run into, or None if something solid is there."""
        entered = self.pieces[index].shifted(side).cells
        if not entered <= self.terrain.open_cells:
            return None
        return {self._owner[cell] for cell in entered if cell in self._owner} - {index}

    def _shift(self, sides: dict[int, Side]) -> None:
        for index, side in sides.items():
            for cell in self.pieces[index].cells:
                del self._owner[cell]
            self.pieces[index] = self.pieces[index].shifted(side)
        self._owner.update((cell, index) for index in sides for cell in self.pieces[index].cells)

    def _unsupported(self) -> set[int]:
        below = [self._ahead(index, Side.S) for index in range(len(self.pieces))]
        loose = {index: under for index, under in enumerate(below) if under is not None}
        while held := [index for index, under in loose.items() if under - loose.keys()]:
            for index in held:
                del loose[index]
        if any(index in loose[other] for index, under in loose.items() for other in under):
            self.events.append("interlock")
        return set(loose)

    def _shoved(self, first: int, side: Side) -> set[int] | None:
        """The piece and all that it shoves in turn, or None if one of them cannot shift."""
        group = [first]
        for index in group:
            ahead = self._ahead(index, side)
            if ahead is None:
                return None
            group += ahead.difference(group)
        return set(group)

    def _touches_flower(self, position: Position, colour: str) -> bool:
        for cell in (beside(position, side) for side in SIDES):
            held = cell in self._owner
            parts = self.pieces[self._owner[cell]].parts if held else self.terrain.fixed_flowers
            if any((cell, Part("flower", colour, side)) in parts for side in (*SIDES, None)):
                return True
        return False

    def _bloom(self, index: int) -> bool:
        bud = self.pieces[index].bud
        if bud is None or not self._touches_flower(*bud[:2]):
            return False
        position, colour, arrow = bud
        spot = beside(position, arrow)
        if spot in self._owner or spot not in self.terrain.open_cells:
            pushed = self._shoved(self._owner[spot], arrow) if spot in self._owner else None
            recoiling = self._shoved(index, arrow.opposite)
            if pushed and index not in pushed:
                self.events.append("push")
                self._shift(dict.fromkeys(pushed, arrow))
            elif recoiling and self._owner.get(spot) not in recoiling:
                self.events.append("recoil")
                self._shift(dict.fromkeys(recoiling, arrow.opposite))
                spot = position
            else:
                self.events.append("blocked bloom")
                return False
        self.events.append("bloom")
        flower = (spot, Part("flower", colour, arrow.opposite))
        self.pieces[index] = Piece(self.pieces[index].parts | {flower})
        self._owner[spot] = index
        return True
