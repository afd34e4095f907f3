"""Seeded boards for a comparison. Random clues would seldom leave a solution, so they are added
one at a time, while there still is one."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from gadgetry.boards.grid import Grid
from gadgetry.boards.pencil.board import UNMARKED, Answer, Board
from gadgetry.boards.pencil.drafts import Draft, Drafter
from gadgetry.solvers.comparison.comparison import Comparison
from gadgetry.solvers.comparison.difference import Differs

DEFAULT_BOARDS = 63
_TINY = [(1, 1), (1, 2), (1, 3), (2, 2), (1, 4), (2, 2), (2, 3), (2, 3), (3, 3), (3, 3)]
_SMALL = [(3, 4), (4, 4), (4, 4), (4, 5), (2, 9), (5, 5), (5, 5), (5, 6), (6, 6), (3, 12), (7, 7)]
_STARTS = 12
_ADDITIONS = 6
_PLANTINGS = 10
_LONE_CLUES = 10
_LARGEST_CLUE = 12


def grids(amount: int, rng: Random) -> Iterator[Grid]:
    """The smallest come first, so that the first difference is easy to read."""
    shapes = _TINY + _SMALL
    for index in range(amount):
        yield Grid(*rng.sample(shapes[((index + 1) * len(shapes) - 1) // amount], 2))


def _random_rooms(grid: Grid, rng: Random) -> list[int]:
    labels, usual = [-1] * grid.size, rng.choice([2, 3, 4, 4, 5, 6, 8, 12])
    for first in range(grid.size):
        if labels[first] >= 0:
            continue
        room, labels[first] = [first], first
        for _ in range(rng.randint(usual // 2, usual + usual // 2) - 1):
            if free := [c for cell in room for c in grid.neighbours(cell) if labels[c] < 0]:
                room.append(rng.choice(free))
                labels[room[-1]] = first
        if len(room) == 1 and first and rng.random() < 0.8:  # most puzzles cannot use so many
            labels[first] = labels[min(grid.neighbours(first))]
    return labels


class Boards:
    def __init__(self, drafter: Drafter, comparison: Comparison, rng: Random) -> None:
        self._drafter, self._comparison, self._rng = drafter, comparison, rng
        self._uses: Counter[str] = Counter()
        self._draft = Draft(Grid(1, 1), [0], {})  # of the board that was built last

    def _build(self, draft: Draft) -> Board | None:
        self._draft = draft
        try:
            return self._drafter.build(draft)
        except ValueError:  # the puzzle has no such board
            return None

    def _solve(self, draft: Draft, tries: int = 0) -> Answer | None:
        board = self._build(draft)
        return self._comparison.solve(board, tries) if board else None

    def _compare(self, draft: Draft, answer: Answer | None) -> None:
        board = self._build(draft)
        if board and self._comparison.compare(board, [answer] if answer else []):
            self._uses.update(draft.clues.values())

    def _with_more(self, draft: Draft, amount: int) -> Draft:
        """Small numbers fit more often than large ones, and clues often belong together."""
        rng, grid = self._rng, draft.grid
        clues = self._drafter.clues(rng.choice([2, 3, 4, _LARGEST_CLUE]))
        cells = rng.sample(range(grid.size), min(amount, grid.size) if clues else 0)
        return draft._replace(clues=draft.clues | {cell: rng.choice(clues) for cell in cells})

    def _plant(self, draft: Draft, answer: Answer) -> tuple[Draft, Answer]:
        """Add a clue that the plain rules accept with this answer, and rather a rare one. No
        encoding has a say, so none can keep away the clues that it gets wrong."""
        is_replacing = draft.clues and self._rng.random() < 0.3
        cell = self._rng.choice(list(draft.clues) if is_replacing else range(draft.grid.size))
        cleared = [UNMARKED if each == cell else entry for each, entry in enumerate(answer)]
        clues = self._drafter.clues(_LARGEST_CLUE)
        for clue in sorted(dict.fromkeys(clues), key=lambda x: self._uses[x] / clues.count(x)):
            more = draft._replace(clues=draft.clues | {cell: clue})
            board = self._build(more)
            for trial in [answer] if cleared == answer else [answer, cleared]:
                if board and self._comparison.faults(board, trial) == []:
                    return more, trial
        return draft, answer

    def _try(self, grid: Grid) -> None:
        rng = self._rng
        for _ in range(_STARTS):
            rooms = _random_rooms(grid, rng) if self._drafter.has_rooms else [0] * grid.size
            draft = self._with_more(Draft(grid, rooms, {}), rng.randint(0, 1 + grid.size // 5))
            if answer := self._solve(draft):
                break
            if rng.random() < 1 / _STARTS:  # a "no" can be wrong too
                self._compare(draft, None)
        else:
            return self._compare(draft, None)
        refused = None
        for _ in range(rng.randint(0, _ADDITIONS) if self._drafter.clues(_LARGEST_CLUE) else 0):
            more = self._with_more(draft, rng.randint(1, 2))
            if solution := self._solve(more):
                draft, answer = more, solution
            else:
                refused = more
        if refused and rng.random() < 0.3:
            self._compare(refused, answer)
        answer = self._solve(draft, tries=12) or answer
        for _ in range(rng.randint(0, min(_PLANTINGS, grid.size))):
            draft, answer = self._plant(draft, answer)
        return self._compare(draft, answer)

    def _try_lone_clues(self) -> None:
        """A clue that seldom fits, like an 8 among mines, and clues that have a board to
        themselves, so that what they ask for can grow large."""
        rng, clues = self._rng, list(dict.fromkeys(self._drafter.clues(_LARGEST_CLUE)))
        rare = [clue for clue in clues if not self._uses[clue]]
        for some, sides in ((rare, [3]), (clues, [4, 5, 6])):
            for clue in rng.sample(some, min(len(some), _LONE_CLUES)):
                grid = Grid(side := rng.choice(sides), side)
                rooms = _random_rooms(grid, rng) if side > 3 else [0] * grid.size
                self._compare(Draft(grid, rooms, {(side + 1) * (side // 2): clue}), None)

    def compare(self, amount: int) -> Iterator[None]:
        """Try so many boards, and yield after each."""
        try:
            for grid in grids(amount, self._rng):
                self._try(grid)
                yield
            if amount >= len(_TINY + _SMALL):
                self._try_lone_clues()
        except Differs as difference:
            raise self._shrunk(difference) from None

    def _shrunk(self, difference: Differs) -> Differs:
        """Without the clues that the difference does not need."""
        draft = self._draft
        for cell in list(draft.clues) if difference.kind in ("too lax", "too strict") else ():
            fewer = draft._replace(clues={c: x for c, x in draft.clues.items() if c != cell})
            try:
                if board := self._build(fewer):
                    self._comparison.one_answer(board, difference.answer, difference.subject)
            except Differs as smaller:
                if smaller.kind == difference.kind:
                    draft, difference = fewer, smaller
        return difference
