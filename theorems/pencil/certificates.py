"""The generated Lean files: the tiles, and the data that the kernel checks about them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from gadgetry.boards.grid import Position, Side
from gadgetry.theorems.pencil import crossbar
from gadgetry.theorems.pencil.claims import Refutation, tight_views
from gadgetry.theorems.pencil.crossbar import BLANK, MIDDLE, OFF, PORTS, Piece
from gadgetry.theorems.pencil.fillings import Kept, covering, find_fillings, kept_views
from gadgetry.theorems.pencil.formalising import windows_of
from gadgetry.theorems.pencil.puzzles import Formalised
from gadgetry.theorems.pencil.resolution import Resolved, Step
from gadgetry.theorems.pencil.rules import Square, as_lean
from gadgetry.theorems.pencil.windows import Room, View, by_middle
from gadgetry.theorems.text import boolean, comment_text, listed

_CELL_BITS, _LINK_BITS, _SET_WIDTH = 14, 32, 128
_TILES = (OFF, *PORTS)
# One check at a time bounds the memory.
_OPTIONS = """set_option Elab.async false
set_option maxRecDepth 100000
set_option maxHeartbeats 0
noncomputable section"""
_CHECKED = "by decide +kernel"


def _cases(cases: Iterable[tuple[str, object]]) -> str:
    return "".join(f"\n  | .{name} => {value}" for name, value in cases)


def _packed(bits: int, digits: Sequence[int]) -> str:
    return hex(sum(digit << bits * place for place, digit in enumerate([*digits, 1])))


def _view(view: View) -> str:
    return listed(listed(f".{piece.name}" for piece in pieces) for pieces in view)


def _rooms(rooms: Iterable[Room]) -> str:
    return listed(f"\n  ⟨{x[0]}, {sorted(x[1:])}, {list(x[:0:-1])}⟩" for x in rooms)


def _kept(kept: Kept) -> str:
    cells = sum(2 << _SET_WIDTH * row + column for row, column in kept.cells)
    return f"⟨{_view(kept.view)},\n  {hex(cells)}, {_rooms(kept.rooms)}, {_CHECKED}⟩"


def _views_by_middle(views: Sequence[View], name: str, pieces: Iterable[str]) -> str:
    def among(piece: str) -> str:
        return listed(f"{name}{n}" for n, x in enumerate(views) if x[MIDDLE][0].name == piece)

    return _cases((piece, among(piece)) for piece in pieces)


def _file(imports: str, purpose: str, paragraphs: Iterable[str]) -> str:
    return "\n\n".join([f"import {imports}\n/-! {purpose} -/\n{_OPTIONS}", *paragraphs]) + "\n"


class Certificates:
    def __init__(self, puzzle: Formalised) -> None:
        self._puzzle, self._tiling, self._windows = puzzle, puzzle.tiling, windows_of(puzzle)
        self._cells = list(self._tiling.squares[BLANK])

    def _square(self, square: Square) -> str:
        clue = self._puzzle.clue_name(square.clue)
        return f"⟨{clue}, {boolean(square.joins_right)}, {boolean(square.joins_below)}⟩"

    def _number(self, tile: str, at: Position) -> int:
        square = self._tiling.square(tile, at)
        return -1 if square is None else self._tiling.symbols.index(square)

    def reduction(self) -> str:
        tiling, sides = self._tiling, range(self._tiling.side)
        squares = ",".join(f"\n    {self._square(square)}" for square in tiling.symbols)
        lines = [
            "import Crossbar",
            f"/-! The tiles of {comment_text(tiling.tile_set.name)}, and the reduction. -/\n",
            "def tiles : TileSet Clue where",
            f"  side := {tiling.side}",
            f"  squares := [{squares}]",
            f"  fallback := {self._square(tiling.symbols[0])}",
            "  cells",
            "    | .off => []",
        ]
        for tile in PORTS:
            rows = (listed(self._number(tile, (row, x)) for x in sides) for row in sides)
            lines.append(f"    | .{tile} => [  -- {comment_text(tiling.describe(Piece(tile)))}")
            lines.append(",\n".join(f"      {row}" for row in rows) + "]")
        lines.append("\ndef reduce (F : CNF) : Board Clue := tiles.board (crossbar F)\n")
        return "\n".join(lines)

    def _index(self, cell: Position) -> int:
        return 3 * self._tiling.side * cell[0] + cell[1]

    def _knowledge(self, value: Callable[[Position], int]) -> str:
        bits = self._windows.top + 1
        return hex(sum(1 << bits * self._index(at) + value(at) for at in self._cells))

    def tiling(self) -> str:
        def squares(tile: str) -> str:
            return self._knowledge(lambda at: self._number(tile, at) + 1)

        paragraphs = [
            "def squares : Tile → Nat" + _cases((tile, squares(tile)) for tile in _TILES),
            f"def tiling : Tiling Clue := ⟨tiles, {self._windows.top}, squares⟩",
            "theorem tiling_right : tiling.IsRight :=\n"
            "  ⟨by decide, fun tile => by cases tile <;> decide +kernel⟩",
        ]
        imports = "Reduction\nimport Proof.Hardness\nimport Proof.Model"
        return _file(imports, "What is known of each tile's squares.", paragraphs)

    def legality(self) -> str:
        return _file("Proof.Tiling", "Every board is legal.", self._legality())

    def _legality(self) -> Iterator[str]:
        def rooms_in(cells: Sequence[Position], view: View) -> list[Room]:
            return self._windows.of(view).rooms(cells) if self._puzzle.limits_rooms else []

        groups = by_middle(crossbar.neighbourhoods(solved=False)).values()
        views = [kept for group in groups for kept in covering(self._windows, group, rooms_in)]
        nothing = self._knowledge(lambda at: 0)
        yield f"def unmarked : Fillings Tile := ⟨.tiles, id, fun _ => {nothing}⟩"
        for n, kept in enumerate(views):
            yield f"def legal{n} : Kept tiling legality unmarked := {_kept(kept)}"
        cases = _views_by_middle([kept.view for kept in views], "legal", _TILES)
        yield f"def legalViews : Tile → List (Kept tiling legality unmarked){cases}"
        yield (
            "theorem legal (F : CNF) : ∃ mark, legality.Holds (reduce F) mark :=\n"
            f"  Fillings.solve (values := [false]) tiling_right {_RIGHT}\n"
            f"    legalViews ({_CHECKED}) (crossbar F).tiles_matched (by simp) (by simp)"
        )

    def fillings(self) -> str:
        purpose = "The board of a satisfiable formula is solvable."
        return _file("Proof.Tiling", purpose, self._fillings())

    def _fillings(self) -> Iterator[str]:
        fillings = {Piece(OFF): {}, **find_fillings(self._puzzle, self._windows)}
        names = [piece.name for piece in fillings]
        yield "inductive Piece\n  | " + " | ".join(names) + "\n  deriving DecidableEq"
        yield "instance : Numbered Piece := ⟨Piece.ctorIdx, Piece.ofNat, Piece.ofNat_ctorIdx⟩"
        yield "def Piece.tile : Piece → Tile" + _cases((x.name, f".{x.tile}") for x in fillings)

        def marks(piece: Piece) -> str:
            return self._knowledge(lambda at: fillings[piece].get(at, 0))

        yield "def Piece.marks : Piece → Nat" + _cases((x.name, marks(x)) for x in fillings)
        states = product(crossbar.BLOCKS, (False, True), (False, True))
        yield "def Block.pieces : Block → Bool → Bool → List (List Piece)" + _cases(
            (f"{block}, {boolean(column)}, {boolean(row)}", _inner_pieces(block, column, row))
            for block, column, row in states
        )
        upright, level = (
            f"(cond · .{crossbar.door(side, True).name} .{crossbar.door(side, False).name})"
            for side in (Side.S, Side.E)
        )
        yield (
            "def fillings : Fillings Piece :=\n"
            f"  ⟨⟨.off, .o, {upright}, {level}, Block.pieces⟩, Piece.tile, Piece.marks⟩"
        )
        views = list(kept_views(self._puzzle, self._windows, fillings))
        for n, kept in enumerate(views):
            yield f"def kept{n} : Kept tiling model fillings := {_kept(kept)}"
        cases = _views_by_middle([kept.view for kept in views], "kept", names)
        yield f"def keptViews : Piece → List (Kept tiling model fillings){cases}"
        yield (
            "theorem solvable (h : Satisfiable F) : ∃ mark, model.Holds (reduce F) mark :=\n"
            "  have ⟨_, _, run⟩ := run_of_satisfiable h\n"
            f"  Fillings.solve (values := [false, true]) tiling_right {_RIGHT}\n"
            f"    keptViews ({_CHECKED}) (run.matched _) (by simp) (by simp)"
        )

    def claims(self) -> str:
        purpose = "The formula of a solvable board is satisfiable."
        return _file("Proof.Tiling", purpose, self._claims())

    def _claims(self) -> Iterator[str]:
        puzzle = self._puzzle
        for name, side in (("east", Side.E), ("south", Side.S)):
            ports = ((tile, x[side]) for tile, x in puzzle.signals.items() if side in x)
            cases = _cases((tile, as_lean(rule, puzzle.clue_name)) for tile, rule in ports)
            yield f"open Rule in\ndef {name}Port : Tile → Rule Clue{cases}\n  | _ => any []"
        yield "def ports : Ports Clue := ⟨eastPort, southPort⟩"
        views = list(tight_views(puzzle, self._windows))
        for n, (view, proof) in enumerate(views):
            steps = [self._step(step, proof) for step in proof.steps]
            yield f"def steps{n} : Steps :=\n  {_table(list(enumerate(steps)))}"
            data = f"{_view(view)}, {_rooms(proof.rooms)}, steps{n}, {len(steps) - 1}"
            yield f"def tight{n} : Tight tiling model ports := ⟨{data}, {_CHECKED}⟩"
        cases = _views_by_middle([view for view, _ in views], "tight", _TILES)
        yield f"def tightViews : Tile → List (Tight tiling model ports){cases}"
        yield (
            "theorem satisfiable (h : model.Holds (reduce F) mark) : Satisfiable F :=\n"
            f"  Tiling.satisfiable tiling_right tightViews ({_CHECKED}) h"
        )

    def _step(self, step: Step, proof: Refutation) -> str:
        digits = [mask << _CELL_BITS | self._index(cell) for cell, mask in step.clause.items()]
        literals = _packed(self._windows.top + 1 + _CELL_BITS, digits)
        if isinstance(step.origin, Resolved):
            links = [n << _CELL_BITS | self._index(cell) for n, cell in step.origin.chain]
            return f"Step.resolved {literals} {step.origin.first} {_packed(_LINK_BITS, links)}"
        cell, room = proof.reasons[step.origin]
        if cell:
            return f"Step.given {literals} (Reason.cell {cell[0]} {cell[1]})"
        reason = f"(Reason.room {proof.rooms.index(room)})" if room else "Reason.claim"
        return f"Step.given {literals} {reason}"


_RIGHT = f"\n    ⟨fun x => by cases x <;> decide +kernel, {_CHECKED}, {_CHECKED}, {_CHECKED}⟩"


def _inner_pieces(block: str, column: bool, row: bool) -> str:
    pieces = crossbar.solved_block(block, column, row)
    return listed(
        listed(f".{pieces.get((i, j), Piece(BLANK)).name}" for j in range(1, len(line) + 1))
        for i, line in enumerate(crossbar.inner_tiles(block), 1)
    )


def _table(steps: Sequence[tuple[int, str]]) -> str:
    if len(steps) == 1:
        return f"(Steps.one {steps[0][0]} ({steps[0][1]}))\n  "
    return f"(Steps.two {_table(steps[::2])} {_table(steps[1::2])})"
