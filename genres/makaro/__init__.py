"""Makaro: where all that is particular to it is found."""

from collections.abc import Iterator

from gadgetry.boards.registry import Part


def parts() -> Iterator[Part]:
    """Yield the cheapest first, and import each only when it is reached."""
    from gadgetry.boards.pencil.formats import PencilFormat
    from gadgetry.boards.pencil.makaro import Makaro

    yield PencilFormat(Makaro)
    from gadgetry.encoders.pencil.encoding import PencilEncoder
    from gadgetry.encoders.pencil.makaro import MakaroEncoding
    from gadgetry.solvers.pencil import PencilSolver

    yield from (PencilEncoder(MakaroEncoding), PencilSolver())
    from gadgetry.encoders.pencil.model_encoding import Modelled
    from gadgetry.genres.makaro.model import MODEL

    yield Modelled(MODEL)
    from gadgetry.genres.makaro.tiles import MakaroTiles

    yield MakaroTiles()
    from gadgetry.genres.makaro.search import SYNTHESIS

    yield SYNTHESIS
