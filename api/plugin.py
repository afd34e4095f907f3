"""All that a plug-in needs to add a puzzle or a game. The names in ``__all__`` are public.

A plug-in is a module that meets the protocol ``Plugin``; docs/plugins.md walks through one.
For a reduction it lists ``CONSTRUCTIONS``, and perhaps ``SOURCES``; see docs/own-reductions.md.
For a game it defines ``GAME``, and perhaps ``ACTIONS`` and ``SURROUNDINGS``; see docs/own-games.md.
"""

from collections.abc import Callable, Iterable
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, Protocol, cast

from gadgetry._plugins import load_file
from gadgetry.boards.fault import Fault
from gadgetry.boards.games.game import Fact, Game, IllegalMove
from gadgetry.boards.grid import SIDES, Grid, Side
from gadgetry.boards.painting import Tint, paint_cells, paint_frame, paint_grid
from gadgetry.boards.pencil.board import UNMARKED, Answer, Board
from gadgetry.boards.pencil.clue_board import ClueBoard
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.pencil.pzpr import FileBody, LinkBody, file_block
from gadgetry.boards.pencil.terminal import plain_text
from gadgetry.boards.registry import pencil_named
from gadgetry.encoders.cnf import Cnf, Mark
from gadgetry.encoders.games.local_actions import LocalAction, LocalActions
from gadgetry.encoders.model.language import (
    Cell,
    Constraint,
    Piece,
    Proposition,
    all_different,
    all_of,
    any_of,
    at_least,
    at_most,
    connected,
    differ,
    exactly,
    forbid,
    greater,
    numbered,
    one_loop,
    one_piece,
    one_rectangle,
)
from gadgetry.encoders.model.model import Constraints, Marks, Model, Room, Rows
from gadgetry.encoders.pencil.encoding import Encoding
from gadgetry.gadgets.claims import Combination, Field
from gadgetry.gadgets.findings import Condition
from gadgetry.gadgets.games.own_gadget import Surroundings
from gadgetry.gadgets.pencil.conditions import condition_on_cells
from gadgetry.gadgets.pencil.gadget import Gadget, Port, Symmetry
from gadgetry.gadgets.pencil.gadget_file import token_board
from gadgetry.gadgets.pencil.kit import Kit, PortValues, TileSet
from gadgetry.gadgets.pencil.trial import Trial
from gadgetry.reductions.construction import Construction, Reduced
from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.formula import Formula
from gadgetry.reductions.sources.own_problems import SourceProblem
from gadgetry.solvers.comparison.difference import Differs
from gadgetry.solvers.comparison.exhaustive import compare_file, compare_in_full, is_solution
from gadgetry.support.canvas import ANSWER_INK, INK, PAPER, Canvas, Picture
from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath
from gadgetry.support.limits import refuse_above

__all__ = [
    "ANSWER_INK",
    "INK",
    "PAPER",
    "SIDES",
    "UNMARKED",
    "Answer",
    "Board",
    "Canvas",
    "Cell",
    "Circuit",
    "ClueBoard",
    "Cnf",
    "Combination",
    "Condition",
    "Constraint",
    "Constraints",
    "Construction",
    "Encoding",
    "Fact",
    "Fault",
    "Field",
    "FileBody",
    "Formula",
    "Gadget",
    "Game",
    "Grid",
    "IllegalMove",
    "InputError",
    "Kit",
    "LinkBody",
    "LocalAction",
    "LocalActions",
    "Mark",
    "Marks",
    "Model",
    "Picture",
    "Piece",
    "Plugin",
    "Port",
    "PortValues",
    "Proposition",
    "Reduced",
    "Room",
    "Rows",
    "Side",
    "SourceProblem",
    "Surroundings",
    "Symmetry",
    "TileSet",
    "Tint",
    "Trial",
    "all_different",
    "all_of",
    "any_of",
    "at_least",
    "at_most",
    "check_encoder",
    "condition_on_cells",
    "connected",
    "differ",
    "draw",
    "exactly",
    "file_block",
    "forbid",
    "greater",
    "load",
    "numbered",
    "one_loop",
    "one_piece",
    "one_rectangle",
    "paint_cells",
    "paint_frame",
    "paint_grid",
    "plain_text",
]

_MOST_ANSWERS = 1_000_000


class Plugin(Protocol):
    """The names of a plug-in's module that brings its own encoder and kit.

    Most need only ``BOARD``, a ``ClueBoard``, and ``MODEL``, a ``Model``: the rest is derived.
    """

    @property
    def BOARD(self) -> type[Board]:
        """The board, its rules, its file format and its pictures."""

    @property
    def ENCODING(self) -> Callable[[Any, bool], Encoding]:
        """Takes a board, and whether it may leave out what is cheaper to fill in afterwards."""

    @property
    def KIT(self) -> Kit[Any]:
        """The cells and ports of gadgets."""

    @property
    def GADGETS(self) -> Path:
        """A folder that has a folder for each tile set."""


def load(path: StrPath) -> Plugin:
    """Run a plug-in's file, as ``--plugin`` does, and return its module."""
    return cast(Plugin, load_file(path).module)


def draw(puzzle: str, rows: Iterable[Iterable[str]]) -> Puzzle:
    """A pencil puzzle from its cells, each written as in the grid of a gadget file."""
    board = token_board(pencil_named(puzzle).name, [list(row) for row in rows])
    return Puzzle(board, board.blank_answer())


def check_encoder(
    encoder: Callable[[Any, bool], Encoding],
    boards: Iterable[Board],
    marks: Callable[[Any, int], Iterable[int]],
) -> int:
    """Compare an encoder with the rules by brute force, and return how many solutions were met.

    ``marks`` gives all that an answer may hold in a cell of a board. Raises AssertionError, with
    the board and the answer, at the first difference, or if a board's file does not read back.
    """
    met = 0
    for board in boards:
        options = [list(marks(board, cell)) for cell in range(board.size)]
        refuse_above(_MOST_ANSWERS, prod(map(len, options)), "answers to try")
        solutions = {x for x in product(*options) if is_solution(board, list(x))}
        try:
            compare_in_full(board, solutions, encoder)
            if solutions:
                compare_file(board, list(min(solutions)))
        except Differs as difference:
            raise AssertionError(f"{difference}:\n{board.text(difference.answer)}") from None
        met += len(solutions)
    return met
