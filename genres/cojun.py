"""Cojun: fill each room with 1 to its size. An answer holds each cell's number."""

from collections.abc import Iterator
from typing import ClassVar

from gadgetry.boards.fault import Fault
from gadgetry.boards.pencil.board import UNMARKED, Answer
from gadgetry.boards.pencil.clue_board import ClueBoard
from gadgetry.encoders.model.language import Cell, differ, greater, numbered
from gadgetry.encoders.model.model import Constraints, Marks, Model, Room


class Cojun(ClueBoard):
    puzzle = "cojun"
    clue_kind = "numbers"
    answer_kind = "numbers"
    has_rooms = True
    file_has_walls = True
    has_links = True
    rules: ClassVar[dict[str, str]] = {
        "empty-cell": "the cell has no number",
        "room-range": "the number is larger than its room",
        "room-repeat": "the number is in its room twice",
        "equal-neighbours": "the same number is next to it in another room",
        "smaller-above": "the number is smaller than the one below it in its room",
    }

    def faults(self, answer: Answer) -> Iterator[Fault]:
        yield from self.malformed(answer)
        for cells in self.room_cells():
            room, seen = set(cells), set()
            for cell in cells:
                number, below = answer[cell], cell + self.columns
                if number == UNMARKED:
                    yield self.fault("empty-cell", cell)
                    continue
                if number > len(room):
                    yield self.fault("room-range", cell)
                if number in seen:
                    yield self.fault("room-repeat", cell)
                seen.add(number)
                if number in [answer[c] for c in self.neighbours(cell) if c not in room]:
                    yield self.fault("equal-neighbours", cell)
                if below in room and number < answer[below]:
                    yield self.fault("smaller-above", cell)


BOARD = Cojun
MODEL = Model(marks=Marks.NUMBERS)


@MODEL.each_room
def a_room_has_each_number_once(room: Room) -> Constraints:
    yield numbered(room)


@MODEL.each_room
def the_upper_number_in_a_room_is_larger(room: Room) -> Constraints:
    for cell in room:
        if cell.at(1, 0) in room:
            yield greater(cell, cell.at(1, 0))


@MODEL.each_cell
def neighbours_differ(cell: Cell) -> Constraints:
    yield differ(cell, cell.at(0, 1))
    yield differ(cell, cell.at(1, 0))


@MODEL.each_clue
def a_given_number_stays(cell: Cell, clue: str) -> Constraints:
    yield cell.has(int(clue))
