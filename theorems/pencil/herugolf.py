"""Herugolf's model, as in puzzles/herugolf/Model.lean.

A ball's mark is the number of its shot, and each cell of its course has a mark that names the step
from the ball.
"""

from collections.abc import Iterator, Sequence
from functools import cache

from gadgetry.boards.grid import SIDES, Position, Side, moved
from gadgetry.boards.pencil.board import Answer
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.boards.pencil.herugolf import HOLE, POND, Herugolf
from gadgetry.gadgets.pencil.gadget import Gadget, Port
from gadgetry.theorems.errors import Beyond
from gadgetry.theorems.pencil.puzzles import Formalised
from gadgetry.theorems.pencil.rules import (
    HERE,
    Between,
    HasClue,
    Rule,
    all_of,
    any_of,
    has,
    implies,
)
from gadgetry.theorems.pencil.tiling import Tiling

LARGEST_BALL, _REACH = 3, 6
_SPAN = 2 * _REACH + 1
_PASSES, _STOPS, _SINKS = ("", POND), ("",), (HOLE,)
Shot = tuple[Side, ...]


def _words(length: int) -> Iterator[Shot]:
    yield ()
    if length:
        yield from ((side, *rest) for side in SIDES for rest in _words(length - 1))


def _course(ball: int, shot: Shot) -> list[tuple[Position, tuple[str, ...]]]:
    """Give the cells that the ball enters, each with the clues that it may have."""
    course, at = [], HERE
    for done, side in enumerate(shot):
        last = _SINKS if done + 1 == len(shot) else _STOPS
        for ground in [*[_PASSES] * (ball - done - 1), last]:
            course.append((at := moved(at, side.step), ground))
    return course


@cache
def shots(ball: int) -> dict[int, Shot]:
    """By their marks."""
    simple = (x for x in _words(ball) if x and len(dict(_course(ball, x))) == len(_course(ball, x)))
    return dict(enumerate(simple, 1))


def _owner(step: Position) -> int:
    return _SPAN * (step[0] + _REACH) + step[1] + _REACH + 1


@cache
def _ball_rules(ball: int) -> list[Rule]:
    courses = {mark: _course(ball, shot) for mark, shot in shots(ball).items()}
    is_playable = any_of(
        all_of([*(HasClue(at, ground) for at, ground in course), has(HERE, mark)])
        for mark, course in courses.items()
    )
    owns = (
        implies(
            all_of([*(HasClue(at, ground) for at, ground in course), has(HERE, mark)]),
            all_of(has(at, _owner(at)) for at, _ in course),
        )
        for mark, course in courses.items()
    )
    return [is_playable, *owns]


@cache
def _hole_rule() -> Rule:
    ways = []
    for ball in range(1, LARGEST_BALL + 1):
        for mark, shot in shots(ball).items():
            down, right = _course(ball, shot)[-1][0]
            ways.append(
                all_of([HasClue((-down, -right), (str(ball),)), has((-down, -right), mark)])
            )
    return any_of(ways)


class WrittenHerugolf(Formalised):
    def __init__(self, tiling: Tiling) -> None:
        super().__init__(tiling, _owner((_REACH, _REACH)))
        if any(x.clue.isdigit() and int(x.clue) > LARGEST_BALL for x in tiling.symbols):
            raise Beyond(f"it has a ball above {LARGEST_BALL}")
        if not tiling.tile_set.overlap:
            raise Beyond("its ports are not shared cells")

    def clue_name(self, clue: str) -> str:
        return {"": ".green", POND: ".water", HOLE: ".hole"}.get(clue) or f".ball {int(clue)}"

    def clue_rules(self, clue: str) -> Sequence[Rule]:
        if clue.isdigit():
            return _ball_rules(int(clue))
        return [_hole_rule()] if clue == HOLE else []

    def signal(self, gadget: Gadget, port: Port) -> Rule:
        """The middle cell of the shared line belongs to a ball on this side of it."""
        if port.side is Side.S:
            return Between(port.position, _owner((1, -_REACH)), self.largest)
        rows = range(-_REACH, _REACH + 1)
        return any_of(Between(port.position, _owner((x, 1)), _owner((x, _REACH))) for x in rows)

    def answer(self, board: CellBoard, marks: list[int]) -> Answer:
        assert isinstance(board, Herugolf)
        lines = board.blank_answer()
        for cell, ball in board.balls.items():
            for done, side in enumerate(shots(ball)[marks[cell]]):
                board.draw_stroke(lines, cell, side, ball - done)
                cell += (ball - done) * (side.step[0] * board.columns + side.step[1])
        return lines
