"""Searching a board's solutions for one in which some ports do, or do not, hold the signal.

``Kit.holds`` is code and not clauses. So each solution that the solver offers is put to it, and
the solver learns the answer for every filling that agrees on the cells that it read.
"""

from collections import UserList, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.gadgets.pencil.kit import AnyKit
from gadgetry.solvers.backends.backend import Backend
from gadgetry.solvers.pencil import checked
from gadgetry.solvers.verdict import Undecided, WrongAnswer

_MOST_ROUNDS = 1000


class Signal(NamedTuple):
    """That a port holds the signal, or that it does not. Its tile lies on these cells."""

    tile: Gadget
    port: Port
    holds: bool
    cells: Sequence[int]


# For a tile's port and an answer of Kit.holds, marks on some of the tile's cells that lead to it.
Lessons = defaultdict[tuple[Gadget, Port, bool], list[Mapping[int, int]]]


class _RecordingFilling(UserList[int]):
    """It notes which cells are read. Any use of the list as a whole reads them all."""

    def __init__(self, marks: Answer) -> None:
        self._marks = marks
        self.read: set[int] = set()

    @property
    def data(self) -> Answer:  # type: ignore[override]
        self.read.update(range(len(self)))
        return self._marks

    def __len__(self) -> int:
        return len(self._marks)

    def __getitem__(self, index: Any) -> Any:
        cells = range(len(self))[index]
        self.read.update(cells if isinstance(cells, range) else [cells])
        return self._marks[index]


class SignalSearch:
    """One board, in its puzzle's own exact encoding. The ``lessons`` carry over to other boards."""

    def __init__(self, kit: AnyKit[Any], board: Board, backend: Backend, lessons: Lessons) -> None:
        self._kit, self._board, self._backend, self._lessons = kit, board, backend, lessons
        self._encoding = encode_board(board)
        backend.add(self._encoding.cnf.clauses)
        self._marks: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for variable, cell, mark in self._encoding.marks():
            self._marks[cell].append((variable, mark))

    def is_solvable(self) -> bool:
        return self._backend.solve() is not None

    def find(self, cases: Sequence[Sequence[Signal]]) -> tuple[int, Answer] | None:
        """The index of a case, and a solution that has all its signals; None if there is none."""
        selectors = [self._variable() for _ in cases]
        self._backend.add([selectors])
        taught = [[0] * len(case) for case in cases]
        for _ in range(_MOST_ROUNDS):
            for case, selector, counts in zip(cases, selectors, taught, strict=True):
                for index, signal in enumerate(case):
                    counts[index] = self._teach(selector, signal, counts[index])
            if (model := self._backend.solve()) is None:
                return None
            answer = self._encoding.decode(model)
            known = sum(map(len, self._lessons.values()))
            for index, (case, selector) in enumerate(zip(cases, selectors, strict=True)):
                if selector in model and all(self._is_met(signal, answer) for signal in case):
                    return index, checked(self._board, answer)
            if known == sum(map(len, self._lessons.values())):
                raise WrongAnswer("the solver gave an answer that it was told to avoid")
        raise Undecided("the kit's holds() depends on too many cells to try all their fillings")

    def _is_met(self, signal: Signal, answer: Answer) -> bool:
        tile, port, wanted, cells = signal
        marks = [answer[cell] for cell in cells]
        filling: Any = _RecordingFilling(marks)
        holds = bool(self._kit.holds(tile, port, filling))
        lesson = {cell: marks[cell] for cell in sorted(filling.read)}
        if lesson not in (lessons := self._lessons[tile, port, holds]):
            lessons.append(lesson)
        return holds == wanted

    def _teach(self, selector: int, signal: Signal, taught: int) -> int:
        """Rule out the marks that are known to give the other signal, and count those lessons."""
        lessons = self._lessons[signal.tile, signal.port, not signal.holds]
        for lesson in lessons[taught:]:
            clause = [-selector]
            for cell, mark in lesson.items():
                clause += self._ways_to_differ(signal.cells[cell], mark)
            self._backend.add([clause])
        return len(lessons)

    def _ways_to_differ(self, cell: int, mark: int) -> list[int]:
        """A cell's mark is the bitwise or of its true variables', so a bit is extra or missing."""
        marks = self._marks[cell]
        ways = [variable for variable, bits in marks if bits & ~mark]
        for place in range(mark.bit_length()):
            if mark >> place & 1:
                ways.append(missing := self._variable())
                self._backend.add([[-missing, -x] for x, bits in marks if bits >> place & 1])
        return ways

    def _variable(self) -> int:
        return self._encoding.cnf.variable(("",))
