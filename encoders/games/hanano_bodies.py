"""Hanano's pieces as latches, and circuits for how they lie against walls and each other."""

from collections.abc import Callable, Container, Iterable
from itertools import product
from typing import NamedTuple

from gadgetry.boards.games.hanano_rules import Piece, Terrain
from gadgetry.boards.grid import SIDES, Position, Side, moved
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.games.system import System

HERE = (0, 0)


class BodyCell(NamedTuple):
    offset: Position
    present: int = TRUE
    flower: str = ""  # its colour


class Body:
    """A piece, as a latch for each row and column of its anchor. A stone is its own anchor."""

    def __init__(self, system: System, terrain: Terrain, piece: Piece, can_rise: bool) -> None:
        self._system, self._terrain = system, terrain
        parts = dict(piece.parts)
        self.start = anchor = min(at for at, part in parts.items() if part.kind != "flower")
        self.cells = [
            BodyCell(
                (row - anchor[0], column - anchor[1]), TRUE, colour if kind == "flower" else ""
            )
            for (row, column), (kind, colour, _) in sorted(parts.items())
        ]
        places = self._places(can_rise)
        self.axes = []
        for axis in (0, 1):
            lines = sorted({place[axis] for place in places})
            self.axes.append({at: system.latch(at == anchor[axis]) for at in lines})
        _, self.colour, self.arrow = parts[anchor]
        self.bloomed = TRUE
        if self.arrow:
            spot = parts.get(moved(anchor, self.arrow.step))
            if spot is None:
                self.bloomed = system.latch(False)
                self.cells.append(BodyCell(self.arrow.step, self.bloomed, self.colour))
            elif spot.colour != self.colour:
                self.bloomed = FALSE  # a flower of another colour has the place for good
        # These follow from the rules, and spare the solver from finding them out.
        for latches in self.axes:
            system.exactly_one(latches.values())
        system.require(-self.hits_wall(HERE))

    def _places(self, can_rise: bool) -> set[Position]:
        found, queue, free = {self.start}, [self.start], self._terrain.open_cells
        sides = [side for side in SIDES if can_rise or side is not Side.N]
        for place in queue:
            for after in (moved(place, side.step) for side in sides):
                fits = all(moved(after, cell.offset) in free for cell in self.cells)
                if fits and after not in found:
                    found.add(after)
                    queue.append(after)
        return found

    def is_at(self, wanted: Callable[[Position], bool]) -> int:
        system, (rows, columns) = self._system, self.axes
        cases = []
        for row, in_row in rows.items():
            matching = [latch for column, latch in columns.items() if wanted((row, column))]
            in_column = TRUE if len(matching) == len(columns) else system.any(matching)
            cases.append(system.both(in_row, in_column))
        return system.any(cases)

    def has_on(self, cell: BodyCell, position: object) -> int:
        assert isinstance(position, tuple)
        (rows, columns), (down, right) = self.axes, cell.offset
        row, column = rows.get(position[0] - down, FALSE), columns.get(position[1] - right, FALSE)
        return self._system.both(row, column)

    def is_off(self, cells: Container[Position], offsets: Iterable[Position]) -> int:
        listed = list(offsets)
        return self.is_at(lambda place: any(moved(place, offset) not in cells for offset in listed))

    def hits_wall(self, shift: Position) -> int:
        groups: dict[int, list[Position]] = {}
        for cell in self.cells:
            groups.setdefault(cell.present, []).append(moved(cell.offset, shift))
        free, both = self._terrain.open_cells, self._system.both
        return self._system.any(
            both(present, self.is_off(free, group)) for present, group in groups.items()
        )

    def _apart(self, other: "Body", axis: int, distance: int) -> int:
        theirs, both = other.axes[axis], self._system.both
        pairs = ((mine, theirs.get(at + distance)) for at, mine in self.axes[axis].items())
        return self._system.any([both(mine, latch) for mine, latch in pairs if latch])

    def meets(
        self, mine: Iterable[BodyCell], shift: Position, other: "Body", theirs: Iterable[BodyCell]
    ) -> int:
        """Whether one of these cells, shifted, lies on one of the other's."""
        cases = set()
        for a, b in product(mine, theirs):
            down, right = moved(a.offset, shift)
            cases.add((down - b.offset[0], right - b.offset[1], a.present, b.present))
        system = self._system
        return system.any(
            system.both(self._apart(other, 0, down), self._apart(other, 1, right), *present)
            for down, right, *present in sorted(cases)
        )

    def runs_into(self, other: "Body", shift: Position) -> int:
        return self.meets(self.cells, shift, other, other.cells)

    def blooms_before(self, other: "Body") -> int:
        system = self._system

        def less(first: Body, second: Body, axis: int) -> int:
            later = second.axes[axis].items()
            return system.any(
                system.both(latch, system.any(x for there, x in later if there > here))
                for here, latch in first.axes[axis].items()
            )

        is_lower, in_same_row = less(other, self, 0), self._apart(other, 0, 0)
        return system.either(is_lower, system.both(in_same_row, less(self, other, 1)))

    @property
    def is_narrow(self) -> int:
        return -self._system.any(cell.present for cell in self.cells if cell.offset[1])

    def set_motion(self, going: dict[Side, int]) -> None:
        system = self._system
        directions = ((Side.N, Side.S), (Side.W, Side.E))
        for latches, (back, on) in zip(self.axes, directions, strict=True):
            for at, latch in latches.items():
                stays = system.both(latch, -going[back], -going[on])
                comes_back = system.both(latches.get(at + 1, FALSE), going[back])
                comes_on = system.both(latches.get(at - 1, FALSE), going[on])
                system.set_next(latch, system.either(stays, comes_back, comes_on))

    def position(self, holds: Callable[[int], bool]) -> Position:
        row, column = (next(at for at in latches if holds(latches[at])) for latches in self.axes)
        return row, column
