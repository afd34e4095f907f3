"""Mistakes in a model, and boards that are too large for one."""

from pathlib import Path

import pytest

import gadgetry
from gadgetry import plugin
from gadgetry.boards.grid import Grid
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.pencil.rooms import Rooms, Walls
from gadgetry.encoders.options import EncodingOptions
from gadgetry.encoders.pencil.model_encoding import encoding_of
from gadgetry.genres import akari, cojun, norinori, tatamibari


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("if cell.has(1): yield cell.exists", "cannot know what is true"),
        ("yield cell.has(1) or cell.exists", "cannot know what is true"),
        ("yield cell.has(1) == cell.exists", "yields False"),
        ("return cell.has(1)", "must yield"),
        ("pass", "must yield"),
        ("yield cell.has('1')", "a mark is a number"),
        ("yield cell.has_clue(1)", "a clue is a string"),
        ("yield cell.has(1) & True", "True is no proposition"),
        ("yield exactly(1, [cell.exists & cell])", "is no proposition"),
        ("yield cell.sees(Side.E, lambda c: True, lambda c: c.exists)", "True is no proposition"),
        ("yield connected(lambda c: c.has(1))", "need a whole_board rule"),
        ("yield one_loop()", "need a whole_board rule"),
        ("yield forbid(lambda a: a / 0, cell)", "ZeroDivisionError"),
        ("yield one_piece(lambda may: [cell])", "AttributeError"),
        ("yield one_rectangle(cell, lambda height: True)", "TypeError"),
    ],
)
def test_a_mistake_names_its_rule(line, message):
    names = dict(vars(plugin))
    exec(compile(f"def my_rule(cell):\n    {line}", "mine.py", "exec"), names)
    model = plugin.Model()
    model.each_cell(names["my_rule"])
    with pytest.raises(gadgetry.InputError, match=r"^mine.py:\d: the rule 'my rule' .*" + message):
        encoding_of(model)(akari.BOARD(2, 2, {}), False, EncodingOptions())


@pytest.mark.parametrize(
    ("marks", "message"), [([1], "marks are lines"), (plugin.Marks.NUMBERS, "need rooms")]
)
def test_marks_that_do_not_suit(marks, message):
    model = plugin.Model(marks)
    model.whole_board(lambda rows: [plugin.one_loop()])
    with pytest.raises(gadgetry.InputError, match=message):
        encoding_of(model)(akari.BOARD(2, 2, {}), False, EncodingOptions())


def test_a_plug_ins_mistake_is_bad_input(cli, tmp_path):
    source = Path(akari.__file__).read_text().replace("| cell.has(LAMP) |", "or cell.has(LAMP) or")
    (tmp_path / "mine.py").write_text(source)
    line = source[: source.index("or cell.has(LAMP)")].count("\n") + 1
    done = cli("solve", "akari/2/2/j", "--plugin", "mine.py", "--timeout", 600, status=2)
    assert f"mine.py:{line}: the rule 'every white cell is lit' fails" in done.stderr


def in_bands(genre, rows, columns, height):
    grid = Grid(rows, columns)
    walls = Walls.between(grid, [cell // columns // height for cell in range(grid.size)])
    return genre.BOARD(rows, columns, {}, Rooms.within(grid, walls))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: akari.BOARD(1500, 1500, {}), "cells for the model"),
        (lambda: in_bands(cojun, 40, 40, 40), "cells in a room"),
        (lambda: in_bands(cojun, 200, 15, 20), "clauses in the encoding"),
        (lambda: tatamibari.BOARD(1, 2000, {0: "-"}), "rectangles"),
    ],
)
def test_too_large_a_board_is_refused(make, message):
    board = make()
    with pytest.raises(gadgetry.InputError, match=f"too large: .*{message}"):
        gadgetry.solve(Puzzle(board, board.blank_answer()))


def test_a_count_over_a_large_room_stays_small(tmp_path):
    board = in_bands(norinori, 40, 40, 40)
    sizes = gadgetry.encode(Puzzle(board, board.blank_answer()), tmp_path / "room.cnf")
    assert sizes["clauses"] < 30 * board.size
