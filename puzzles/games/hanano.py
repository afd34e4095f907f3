"""Hanano levels: their files and moves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

from gadgetry.puzzles.canvas import Picture
from gadgetry.puzzles.errors import InputError, quoted
from gadgetry.puzzles.games.game import Game, Line
from gadgetry.puzzles.games.hanano_picture import hanano_picture
from gadgetry.puzzles.games.hanano_rules import Part, Piece, Table, Terrain, beside
from gadgetry.puzzles.grid import SIDES, Position, Side
from gadgetry.puzzles.limits import MAX_LEVEL_CELLS, refuse_above

Pieces = frozenset[Piece]

_ARROWS = {"^": Side.N, "V": Side.S, "<": Side.W, ">": Side.E}
_ARROW_OF = {None: "", Side.N: "^", Side.S: "v", Side.W: "<", Side.E: ">"}
_TOKEN = re.compile(r"[#.]|[0-9]{1,9}|[RBY](\*|\*?[\^V<>])")
_MOVE = re.compile(r"([0-9]{1,9}) ?, ?([0-9]{1,9}) (left|right)")


def move_text(position: Position, side: Side) -> str:
    return f"{position[0] + 1},{position[1] + 1} {'left' if side is Side.W else 'right'}"


@dataclass(frozen=True)
class Hanano(Game[Pieces]):
    puzzle: ClassVar[str] = "hanano"
    ending: ClassVar[str] = ".hanano"

    terrain: Terrain
    pieces: Pieces  # as in the file, before anything falls or blooms

    @classmethod
    def parse(cls, lines: Sequence[Line]) -> Self:
        tokens = _tokens(lines)
        anchor_of = _anchors(tokens)
        parts: dict[Position, set[tuple[Position, Part]]] = {}
        fixed = set()
        for position, token in tokens.items():
            if token in "#.":
                continue
            side = _ARROWS.get(token[-1])
            if "*" not in token:
                part = Part("gray") if token.isdigit() else Part("stone", token[0], side)
                parts.setdefault(anchor_of[position], set()).add((position, part))
                continue
            flower = (position, Part("flower", token[0], side))
            if side is None or tokens.get(beside(position, side), "#") == "#":
                fixed.add(flower)
            elif (holder := anchor_of.get(beside(position, side))) is not None:
                parts.setdefault(holder, set()).add(flower)
            else:
                cause = f"the flower in column {position[1] + 1} is attached to nothing"
                raise lines[position[0]].error(f"{cause}; it needs a stone, gray block or wall")
        free = {at for at, token in tokens.items() if token != "#"} - {at for at, _ in fixed}
        terrain = Terrain(len(lines), len(lines[0].words), frozenset(free), frozenset(fixed))
        return cls(terrain, frozenset(Piece(frozenset(found)) for found in parts.values()))

    @cached_property
    def start(self) -> Pieces:
        table = Table(self.terrain, self.pieces)
        table.settle()
        return frozenset(table.pieces)

    def check_notation(self, move: str) -> tuple[Position, Side]:
        found = _MOVE.fullmatch(move.lower())
        if not found:
            raise InputError(f"expected a move such as '3,2 right', found {quoted(move)}")
        return (int(found[1]) - 1, int(found[2]) - 1), Side.W if found[3] == "left" else Side.E

    def play(self, state: Pieces, move: str) -> Pieces:
        table = Table(self.terrain, state)
        table.move(*self.check_notation(move))
        return frozenset(table.pieces)

    def conceivable_moves(self, state: Pieces) -> list[str]:
        corners = sorted(min(piece.cells) for piece in state)
        return [move_text(corner, side) for corner in corners for side in (Side.W, Side.E)]

    def unsolved(self, state: Pieces) -> str | None:
        buds = sorted(bud[0] for piece in state if (bud := piece.bud))
        return f"the stone on {buds[0][0] + 1},{buds[0][1] + 1} has not bloomed" if buds else None

    def _rows(self, state: Pieces, wall: str, empty: str) -> Iterator[str]:
        terrain = self.terrain
        tokens = dict.fromkeys(terrain.open_cells, empty)
        grays = [piece for piece in state if any(part.kind == "gray" for _, part in piece.parts)]
        numbers = {piece: n for n, piece in enumerate(sorted(grays, key=lambda p: min(p.cells)), 1)}
        for piece in (*state, Piece(terrain.fixed_flowers)):
            for position, (kind, colour, side) in piece.parts:
                token = colour + "*" * (kind == "flower") + _ARROW_OF[side]
                tokens[position] = token or str(numbers[piece])
        width = max(2, *map(len, [wall, *tokens.values()]))
        for row in range(terrain.rows):
            cells = (tokens.get((row, column), wall) for column in range(terrain.columns))
            yield " ".join(cell.ljust(width) for cell in cells).rstrip()

    def file_lines(self) -> Iterator[str]:
        return self._rows(self.pieces, "#", ".")

    def text(self, state: Pieces) -> str:
        return "\n".join(self._rows(state, "██", "·"))

    def picture(self, state: Pieces) -> Picture:
        return hanano_picture(self.terrain, state)

    @property
    def sizes(self) -> dict[str, int]:
        return {"rows": self.terrain.rows, "columns": self.terrain.columns}


def _tokens(lines: Sequence[Line]) -> dict[Position, str]:
    if not lines:
        raise InputError("the level has no grid")
    columns = len(lines[0].words)
    refuse_above(MAX_LEVEL_CELLS, len(lines) * columns, "cells in a level")
    tokens = {}
    for row, line in enumerate(lines):
        if len(line.words) != columns:
            raise line.error(f"this row has {len(line.words)} cells, and the first has {columns}")
        for column, word in enumerate(line.words):
            if not _TOKEN.fullmatch(word.upper()):
                raise line.error(f"{quoted(word)} in column {column + 1} is not a Hanano cell")
            tokens[row, column] = str(int(word)) if word.isdigit() else word.upper()
    return tokens


def _anchors(tokens: dict[Position, str]) -> dict[Position, Position]:
    """For each cell of a stone or gray block, the first cell of the same."""
    anchor_of: dict[Position, Position] = {}
    for first, token in tokens.items():
        if token not in "#." and "*" not in token and first not in anchor_of:
            anchor_of[first] = first
            block = [first] if token.isdigit() else []
            for cell in block:
                for other in (beside(cell, side) for side in SIDES):
                    if tokens.get(other) == token and other not in anchor_of:
                        anchor_of[other] = first
                        block.append(other)
    return anchor_of


GAME = Hanano
