"""What Hanano's gadgets share: a rectangle of cells, and blooms whose order must not matter."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import permutations

from gadgetry.puzzles.errors import InputError, blaming
from gadgetry.puzzles.games.game import IllegalMove, Line
from gadgetry.puzzles.games.hanano import Hanano, Pieces, move_text
from gadgetry.puzzles.games.hanano_rules import Piece, Table, Terrain
from gadgetry.puzzles.grid import SIDES, Position
from gadgetry.puzzles.limits import refuse_above
from gadgetry.reductions.machines.exploration import Exploration
from gadgetry.reductions.machines.gadget import Finding, listing
from gadgetry.reductions.tiles import document
from gadgetry.solvers.backend import Undecided

Rows = tuple[tuple[str, ...], ...]

_MOST_CELLS = 10_000
_MOST_RIVALS = 7


def level_of(rows: Sequence[Sequence[str]]) -> Hanano:
    return Hanano.parse([Line(number, list(row)) for number, row in enumerate(rows, 1)])


def parse_rows(table: document.Table, key: str) -> Rows:
    lines = listing(table, key)
    with blaming(table.text.name, table.line_of(key)):
        refuse_above(_MOST_CELLS, sum(len(line.words) for line in lines), "cells in a gadget")
        Hanano.parse(lines)
    return tuple(tuple(line.words) for line in lines)


def insist_on_walls(table: document.Table, level: Hanano, ports: Sequence[Position]) -> None:
    terrain = level.terrain
    border = {terrain.position(cell) for side in SIDES for cell in terrain.border(side)}
    tokens = level.tokens(level.pieces)
    for row, column in sorted(border):
        wanted = "." if (row, column) in ports else "#"
        if tokens.get((row, column), "#") != wanted:
            cause = f"row {row + 1}, column {column + 1} is on the border, so it must be {wanted}"
            raise InputError(cause, table.line_of("grid"), table.text.name)
    if level.start != level.pieces:
        raise table.error("grid", "something falls or blooms before any move is made")


def moved(position: Position, by: Position) -> Position:
    return position[0] + by[0], position[1] + by[1]


def moved_move(level: Hanano, move: str, by: Position) -> str:
    position, side = level.check_notation(move)
    return move_text(moved(position, by), side)


def bloom_order_faults(found: Exploration) -> Iterator[Finding]:
    level = found.harness.level
    assert isinstance(level, Hanano)
    for number in found.everything():
        state = found.states[number]
        buds = sum(piece.bud is not None for piece in state)
        for move, after in found.moves(number):
            result = found.states[after]
            bloomed = buds != sum(piece.bud is not None for piece in result)
            if bloomed and _outcomes(level, state, move) != {result}:
                moves = [step for step, _ in found.way(0, number.__eq__) or ()]
                message = "the result of the last move depends on which stone blooms first"
                yield Finding("bloom order", message, [*moves, move])


def _outcomes(level: Hanano, state: Pieces, move: str) -> set[Pieces]:
    """Where a move can end, if each pass may visit the stones in any order."""
    table = Table(level.terrain, state, landed=True)
    with suppress(IllegalMove):
        table.slide(*level.check_notation(move))
    slid = list(table.pieces)
    table.settle()
    # If another order lets one more stone bloom, the outcomes differ already.
    rivals = sorted(table.tempted)
    if len(rivals) > _MOST_RIVALS:
        raise Undecided(f"more than {_MOST_RIVALS} stones may bloom in one move")
    return _settlings(level.terrain, slid, rivals) if rivals[1:] else {frozenset(table.pieces)}


def _settlings(terrain: Terrain, pieces: list[Piece], rivals: Sequence[int]) -> set[Pieces]:
    fallen = Table(terrain, pieces)
    fallen.fall()
    results = set()
    for order in permutations(index for index in rivals if pieces[index].bud):
        table = Table(terrain, fallen.pieces, landed=True)
        if not table.bloom_pass(order):
            return {frozenset(table.pieces)}
        results.add(tuple(table.pieces))
    return {end for after in results for end in _settlings(terrain, list(after), rivals)}
