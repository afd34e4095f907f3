"""Hanano's plain rules, noting which cells they read and write.

Play on a few pieces goes just as on the whole level if no other piece lies on a cell that is read,
and no blocked bloom elsewhere reads a cell that is written.
"""

from collections.abc import Iterable, Iterator

from gadgetry.boards.games.hanano_rules import Piece, Simulation, Terrain
from gadgetry.boards.grid import Position, Side


class _Owners(dict[Position, int]):
    """The piece on each cell. It notes each cell that the rules ask about."""

    read: dict[Position, None]

    def __contains__(self, cell: Position) -> bool:  # type: ignore[override]
        self.read[cell] = None
        return super().__contains__(cell)


class TracedSimulation(Simulation):
    def __init__(self, terrain: Terrain, pieces: Iterable[Piece]) -> None:
        super().__init__(terrain, pieces, landed=True)
        self._owner = self._traced = _Owners(self._owner)
        self._traced.read = {}
        self.written: set[Position] = set()

    @property
    def read(self) -> list[Position]:
        """The cells that were read, in the order of their first reading."""
        return list(self._traced.read)

    def blocked_blooms(self) -> Iterator[tuple[int, list[Position]]]:
        """Each stone that waits for room to bloom, with the cells that it reads when it tries."""
        for index in range(len(self.pieces)):
            if self._touches_flower(index):
                earlier, self._traced.read = self._traced.read, {}
                self._bloom(index)  # it fails again, as the position has settled
                cells, self._traced.read = self.read, earlier
                yield index, cells

    def _on(self, cells: frozenset[Position]) -> set[int]:
        owners = self._traced
        for cell in sorted(cells):
            owners.read[cell] = None
        return {owners[cell] for cell in owners.keys() & cells}

    def _shift(self, sides: dict[int, Side], far: int = 1) -> None:
        self.written.update(*(self.pieces[index].cells for index in sides))
        super()._shift(sides, far)
        self.written.update(*(self.pieces[index].cells for index in sides))

    def _bloom(self, index: int) -> bool:
        if has_bloomed := super()._bloom(index):
            self.written |= self.pieces[index].cells
        return has_bloomed
