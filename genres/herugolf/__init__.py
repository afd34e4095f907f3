"""Herugolf: where all that is particular to it is found."""

from collections.abc import Iterator

from gadgetry.boards.registry import Part


def parts() -> Iterator[Part]:
    """Yield the cheapest first, and import each only when it is reached."""
    from gadgetry.boards.pencil.formats import PencilFormat
    from gadgetry.boards.pencil.herugolf import Herugolf

    yield PencilFormat(Herugolf)
    from gadgetry.encoders.pencil.encoding import PencilEncoder
    from gadgetry.encoders.pencil.herugolf import HerugolfEncoding
    from gadgetry.solvers.pencil import PencilSolver

    yield from (PencilEncoder(HerugolfEncoding), PencilSolver())
    from gadgetry.encoders.pencil.model_encoding import Modelled
    from gadgetry.genres.herugolf.model import MODEL

    yield Modelled(MODEL)
    from gadgetry.genres.herugolf.random_boards import DRAFTER

    yield DRAFTER
    from gadgetry.genres.herugolf.tiles import HerugolfTiles

    yield HerugolfTiles()
    from gadgetry.genres.herugolf.search import SYNTHESIS

    yield SYNTHESIS
