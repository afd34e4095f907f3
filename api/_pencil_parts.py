"""The parts of a pencil puzzle, built-in or plug-in, each imported when it is reached."""

from __future__ import annotations

from collections.abc import Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

from gadgetry.boards.registry import Part

if TYPE_CHECKING:
    from gadgetry.boards.pencil.board import Board
    from gadgetry.encoders.pencil.encoding import Encoding


def solving_parts(board: type[Board], encoding: type[Encoding]) -> Iterator[Part]:
    from gadgetry.boards.pencil.formats import PencilFormat
    from gadgetry.encoders.pencil.encoding import PencilEncoder

    yield from (PencilFormat(board), PencilEncoder(encoding))
    from gadgetry.solvers.pencil import PencilSolver

    yield PencilSolver()


def module_parts(module: ModuleType, *, is_built_in: bool = False) -> Iterator[Part]:
    """What the module does not bring itself is derived from its ``MODEL``."""
    from gadgetry.boards.pencil.clue_board import ClueBoard
    from gadgetry.encoders.model.model import Model
    from gadgetry.encoders.pencil.model_encoding import Modelled, encoding_of

    board, model, kit = module.BOARD, getattr(module, "MODEL", None), getattr(module, "KIT", None)
    yield from solving_parts(board, getattr(module, "ENCODING", None) or encoding_of(module.MODEL))
    if isinstance(model, Model):
        yield Modelled(model)
    if kit is None and isinstance(model, Model) and issubclass(board, ClueBoard):
        from gadgetry.gadgets.pencil.clue_kit import clue_kit

        yield from proving_parts(clue_kit(board, model, is_proved=is_built_in))
        from gadgetry.gadgets.synthesis.derived import SYNTHESIS

        yield SYNTHESIS
    else:
        yield from proving_parts(kit)


def proving_parts(kit: Any) -> Iterator[Part]:
    from gadgetry.gadgets.drawn.kind import TilesAndDrawings
    from gadgetry.gadgets.pencil.kit import AnyKit, TileKit

    if isinstance(kit, AnyKit):
        yield TileKit(kit)
    yield TilesAndDrawings()
    from gadgetry.reductions.pencil.construction import TileScheme

    yield TileScheme()
