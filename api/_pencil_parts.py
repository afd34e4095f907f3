"""The parts of a pencil puzzle, built-in or plug-in, each imported when it is reached."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gadgetry.puzzles.registry import Part

if TYPE_CHECKING:
    from gadgetry.encoders.pencil.encoding import Encoding
    from gadgetry.puzzles.pencil.board import Board


def solving_parts(board: type[Board], encoding: type[Encoding]) -> Iterator[Part]:
    from gadgetry.encoders.pencil.encoding import PencilEncoder
    from gadgetry.puzzles.pencil.formats import PencilFormat

    yield from (PencilFormat(board), PencilEncoder(encoding))
    from gadgetry.solvers.pencil import PencilSolver

    yield PencilSolver()


def proving_parts(kit: Any) -> Iterator[Part]:
    from gadgetry.gadgets.pencil.kind import PencilGadgets
    from gadgetry.gadgets.pencil.kit import Kit, TileKit

    if isinstance(kit, Kit):
        yield TileKit(kit)
    yield PencilGadgets()
    from gadgetry.reductions.pencil.construction import TileConstruction

    yield TileConstruction()
