"""Comparing a puzzle's encodings with its plain rules, board by board."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from random import Random

from gadgetry.boards.fault import Fault
from gadgetry.boards.pencil.board import Answer, Board
from gadgetry.boards.pencil.clue_board import ClueBoard
from gadgetry.encoders.model.model import Rule
from gadgetry.encoders.options import EncodingOptions
from gadgetry.encoders.pencil.encoding import Encoding, PencilEncoder
from gadgetry.encoders.pencil.model_encoding import Modelled, encoding_of
from gadgetry.solvers.comparison import exhaustive, model_rules
from gadgetry.solvers.comparison.answers import Answers, answers_on
from gadgetry.solvers.comparison.difference import Differs
from gadgetry.solvers.comparison.judge import EncodingJudge

_FEW_ANSWERS = 1100
_FEW_SOLUTIONS = 150
_TRIES = 12
_CHANGES = 120
_RUN = 6  # changes in a row, before starting again from a solution
_WINDOWS = 3
# As a board is solved, and as it is exported or certified: with no cuts and no conclusions.
_WAYS = {"": EncodingOptions(takes_cuts=True), " in its exact form": EncodingOptions(infers=False)}


def _encode(
    kind: type[Encoding], options: EncodingOptions, board: Board, relaxed: bool
) -> Encoding:
    return kind(board, relaxed, options)


class Comparison:
    """Its methods raise Differs at the first difference, and keep count of what was tried."""

    def __init__(self, puzzle: str, rng: Random, *, with_files: bool = True) -> None:
        self._with_files = with_files
        modelled, own = Modelled.find(puzzle), PencilEncoder.of(puzzle).encoding
        self.model, self._rng = modelled.model if modelled else None, rng
        self.subjects: dict[str, type[Encoding]] = {}
        if self.model:
            self.subjects["the model"] = encoding_of(self.model)
        if not self.model or getattr(own, "model", None) is not self.model:
            self.subjects["the encoder"] = own
        self._encoders: dict[str, exhaustive.Encode] = {
            subject + way: partial(_encode, kind, options)
            for way, options in _WAYS.items()
            for subject, kind in self.subjects.items()
        }
        self.boards = self.solvable = self.answers = self.windows = 0
        self.unapplied: list[Rule] = list(self.model.rules) if self.model else []
        self.broken: set[str] = set()
        self._marks = set(self.model.marks if self.model else ())

    def _judges(self, stack: ExitStack, board: Board, *names: str) -> dict[str, EncodingJudge]:
        encodings = {name: self._encoders[name](board, False) for name in names}
        return {name: stack.enter_context(EncodingJudge(x)) for name, x in encodings.items()}

    def faults(self, board: Board, answer: Answer) -> list[Fault] | None:
        """None for a guess that is no answer at all, like a number on a black cell. Only a
        ClueBoard's rules are bound to notice that; for another, its file cannot hold it."""
        is_guess = not isinstance(board, ClueBoard)
        try:
            faults = list(board.faults(answer))
        except LookupError:
            if is_guess and not exhaustive.reads_back(board, answer):
                return None
            raise
        if is_guess and not faults and not exhaustive.reads_back(board, answer):
            return None
        self.answers += 1
        self.broken.update(fault.rule for fault in faults)
        return faults

    def _replayed(self, board: Board, name: str, judge: EncodingJudge, tries: int) -> list[Answer]:
        answers = list(judge.answers(self._rng, tries))
        for answer in answers:
            self.answers += 1
            if not exhaustive.is_solution(board, answer):
                raise Differs("too lax", board, answer, name)
        return answers

    def _put(
        self, board: Board, answer: Answer, valid: bool, judges: dict[str, EncodingJudge]
    ) -> None:
        for name, judge in judges.items():
            if judge.admits(answer) is (not valid):
                raise Differs("too strict" if valid else "too lax", board, answer, name)

    def one_answer(self, board: Board, answer: Answer, name: str) -> None:
        if (faults := self.faults(board, answer)) is not None:
            with ExitStack() as stack:
                self._put(board, answer, not faults, self._judges(stack, board, name))

    def solve(self, board: Board, tries: int = 0) -> Answer | None:
        """The last of some solutions by the first subject, if it finds any with ease."""
        with ExitStack() as stack:
            ((name, judge),) = self._judges(stack, board, next(iter(self.subjects))).items()
            return next(reversed(self._replayed(board, name, judge, tries)), None)

    def compare(self, board: Board, hints: Sequence[Answer] = ()) -> bool:
        """Whether it has a solution. ``hints`` are answers that are thought to be near one."""
        self.boards += 1
        with ExitStack() as stack:
            judges = self._judges(stack, board, *self._encoders)
            own = set().union(*(judge.marks for judge in judges.values()))
            self._marks |= own
            marks = own.union(sorted(self._marks)[: max(3, len(own) + 1)])
            space = answers_on(board, self.model, marks)
            if space.count <= _FEW_ANSWERS:
                solutions = self._try_all(space)
            else:
                solutions = self._try_some(space, judges, hints)
        if self._with_files:
            exhaustive.compare_file(board, solutions[-1] if solutions else board.blank_answer())
            exhaustive.compare_link(board)
        if not solutions:
            return False
        self.solvable += 1
        if self.model and self.unapplied:
            applied = model_rules.applied_rules(self.model, board)
            self.unapplied = [rule for rule in self.unapplied if rule not in applied]
        if self.model and model_rules.is_local(self.model, board):
            for solution in self._rng.choices(solutions, k=_WINDOWS):
                model_rules.compare_window(self.model, board, solution, self._rng)
            self.windows += _WINDOWS
        return True

    def _try_all(self, space: Answers) -> list[Answer]:
        board = space.board
        solutions = [answer for answer in space if self.faults(board, answer) == []]
        listed = set(map(tuple, solutions))
        # Listing many solutions is slow, so the exact forms are spared that.
        for name in self._encoders if len(listed) <= _FEW_SOLUTIONS else self.subjects:
            exhaustive.compare_in_full(board, listed, self._encoders[name], name, may_be_more=True)
        return solutions

    def _try_some(
        self, space: Answers, judges: dict[str, EncodingJudge], hints: Sequence[Answer]
    ) -> list[Answer]:
        board, rng = space.board, self._rng
        solutions = [
            x for name in judges for x in self._replayed(board, name, judges[name], _TRIES)
        ]
        for solution in solutions:
            self._put(board, solution, True, judges)
        for name in self.subjects if solutions else ():
            exhaustive.compare_relaxed(board, solutions[0], self._encoders[name], name)
        quick = {name: judges[name] for name in self.subjects}

        def judged(answer: Answer) -> list[Fault] | None:
            if (faults := self.faults(board, answer)) is not None:
                self._put(board, answer, not faults, judges if len(faults) < 2 else quick)
            if faults == []:
                solutions.append(answer)
            return faults

        starts = [*hints, *self._near_misses(board), board.blank_answer()]
        for answer in starts:
            judged(answer)
        # A walk that never adds to its faults, and so can reach solutions that a model lacks.
        answer, faults = starts[0], list[Fault]()
        for step in range(_CHANGES):
            if solutions and step % _RUN == 0:
                answer, faults = rng.choice(solutions), []
            elif step == _CHANGES // 2:  # the first start leads nowhere
                answer, faults = board.blank_answer(), []
            place = rng.choice(faults).cell if faults else None
            cell = board.cell_at(place[0] - 1, place[1] - 1) if place else None
            changed = space.changed(
                answer, rng.randrange(board.size) if cell is None else cell, rng
            )
            found = judged(changed)
            if found is not None and (not faults or len(found) <= len(faults)):
                answer, faults = changed, found
        return solutions

    def _near_misses(self, board: Board) -> Iterator[Answer]:
        """Solutions of the model without one of its rules, in case that one forbids too much."""
        if self.model and (rules := self.model.rules):
            dropped = rules[self.boards % len(rules)]
            kept = (rule for rule in rules if rule is not dropped)
            with model_rules.judge_by(self.model, kept, board) as judge:
                yield from judge.answers(self._rng, _TRIES)
