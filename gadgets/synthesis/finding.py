"""Finding a gadget, and shrinking one."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace

from gadgetry.boards.grid import Grid
from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
from gadgetry.gadgets.synthesis.encoding import Synthesis, TemplateEncoding
from gadgetry.gadgets.synthesis.search import Search
from gadgetry.gadgets.synthesis.templates import reopened
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.verdict import OverBudget
from gadgetry.support.errors import InputError
from gadgetry.support.limits import refuse_above

_MOST_CELLS = 625
_LARGEST_LIMIT = 9
_SMALLEST_SIDE = 3
_TURNS_FOR_A_SIZE = range(1, 4)


@dataclass(frozen=True)
class Progress:
    """``is_complete`` once nothing in the scope is left to try."""

    best: Gadget | None = None
    busy_cells: int | None = None
    rounds: int = 0
    scope: str = ""
    is_complete: bool = False


def _at_least(encoding: TemplateEncoding, most: int) -> list[int]:
    """For each amount up to this, a literal that is true if so many cells are busy."""
    counts = [TRUE, *[FALSE] * most]
    for busy in (literal for literal in encoding.busy if literal != FALSE):
        before, counts = counts, [TRUE, *(encoding.choice() for _ in range(most))]
        for amount in range(1, most + 1):
            encoding.require(-before[amount], counts[amount])
            encoding.require(-before[amount - 1], -busy, counts[amount])
    return counts


def check_limit(limit: int) -> None:
    if not 1 <= limit <= _LARGEST_LIMIT:
        raise InputError(f"the largest room or ball must be from 1 to {_LARGEST_LIMIT}")


class Synthesizer:
    def __init__(self, limit: int | None, tile_set: TileSet | None, solver: str) -> None:
        if limit is not None:
            check_limit(limit)
        self._limit, self._tile_set, self._solver = limit, tile_set, solver
        self.progress = Progress()
        self._background: set[int] = set()

    def _search(self, template: Gadget) -> Search:
        if (synthesis := Synthesis.find(puzzle := template.puzzle)) is None:
            raise InputError(f"a search needs a MODEL and a ClueBoard, and {puzzle} lacks them")
        refuse_above(_MOST_CELLS, template.grid.size, "cells in a template")
        kind = synthesis.encoding
        encoding = kind(template, self._limit or kind.usual_limit, self._tile_set)
        self.progress = replace(self.progress, scope=encoding.scope)
        return Search([encoding], self._solver)

    def _pursue(
        self, search: Search, assumptions: Sequence[int] = (), turns: range | None = None
    ) -> Generator[Progress, None, bool | None]:
        """Return whether there is a gadget, or None if the turns run out."""
        earlier = self.progress.rounds - search.rounds
        try:
            for _ in search.run(assumptions, turns):
                self.progress = replace(self.progress, rounds=earlier + search.rounds)
                yield self.progress
        except OverBudget:
            return None
        self.progress = replace(self.progress, rounds=earlier + search.rounds)
        if search.found:
            self._background = set(range(search.found[0].grid.size)) - search.busy_cells
            busy = len(search.busy_cells)
            self.progress = replace(self.progress, best=search.found[0], busy_cells=busy)
            yield self.progress
        return bool(search.found)

    def find(self, template: Gadget) -> Iterator[Progress]:
        with self._search(template) as search:
            yield from self._pursue(search)
        yield replace(self.progress, is_complete=True)

    def minimize(self, template: Gadget) -> Iterator[Progress]:
        """First the grid, unless it must fit a set; then the number of busy cells."""
        with self._search(template) as search:
            exists = yield from self._pursue(search)
        if not exists and UNKNOWN not in template.tokens:
            raise InputError("only a gadget that works, and keeps to itself, can be minimized")
        is_complete = True
        if exists and self._tile_set is None:
            is_complete = yield from self._shrink()
        if exists:
            yield from self._thin(is_local=True)
            yield from self._thin(is_local=False)
        yield replace(self.progress, is_complete=is_complete)

    def _shrink(self) -> Generator[Progress, None, bool]:
        """A tile stays a square, and its ports in the middle."""
        assert self.progress.best is not None
        is_complete = True
        for down, right in [(2, 2)] if self.progress.best.role else [(2, 2), (2, 0), (0, 2)]:
            exists: bool | None = True
            while exists:
                best = self.progress.best
                size = Grid(best.grid.rows - down, best.grid.columns - right)
                smaller = min(size.rows, size.columns) >= _SMALLEST_SIDE and reopened(best, size)
                if not smaller:
                    break
                with self._search(smaller) as search:
                    exists = yield from self._pursue(search, turns=_TURNS_FOR_A_SIZE)
            is_complete &= exists is not None
        return is_complete

    def _thin(self, is_local: bool) -> Iterator[Progress]:
        """Locally, the background stays as it is, which is far quicker."""
        best, busy = self.progress.best, self.progress.busy_cells
        assert best is not None
        template = reopened(best, best.grid, self._background if is_local else ())
        assert template is not None
        with self._search(template) as search:
            at_least = _at_least(search.encodings[0], busy or 0)
            while (yield from self._pursue(search, [-at_least[self.progress.busy_cells or 0]])):
                pass
