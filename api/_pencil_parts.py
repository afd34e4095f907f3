"""The parts of a pencil puzzle, built-in or plug-in, each imported when it is reached."""

from collections.abc import Iterator
from types import ModuleType

from gadgetry.boards.registry import Part


def pencil_parts(module: ModuleType) -> Iterator[Part]:
    """A module's own ``parts`` come first. The rest follows from its ``BOARD`` and ``MODEL``."""
    if hasattr(module, "BOARD"):
        yield from _solving_parts(module)
    else:
        yield from module.parts()
    from gadgetry.gadgets.assembly.kind import DrawnGadgets
    from gadgetry.gadgets.pencil.ports import Conventions

    yield from (Conventions(), DrawnGadgets())
    from gadgetry.reductions.pencil.construction import TileScheme

    yield TileScheme()
    from gadgetry.gadgets.synthesis.derived import SYNTHESIS

    yield SYNTHESIS
    if hasattr(module, "FILLER"):
        from gadgetry.gadgets.synthesis.reservoirs import DeclaredFiller

        yield DeclaredFiller(module.FILLER)


def _solving_parts(module: ModuleType) -> Iterator[Part]:
    from gadgetry.boards.pencil.formats import PencilFormat

    yield PencilFormat(module.BOARD)
    from gadgetry.encoders.model.model import Model
    from gadgetry.encoders.pencil.encoding import PencilEncoder
    from gadgetry.encoders.pencil.model_encoding import Modelled, encoding_of

    yield PencilEncoder(getattr(module, "ENCODING", None) or encoding_of(module.MODEL))
    if isinstance(getattr(module, "MODEL", None), Model):
        yield Modelled(module.MODEL)
    from gadgetry.solvers.pencil import PencilSolver

    yield PencilSolver()
