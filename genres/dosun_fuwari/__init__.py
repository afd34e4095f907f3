"""Dosun-Fuwari: where all that is particular to it is found."""

from collections.abc import Iterator

from gadgetry.boards.registry import Part


def parts() -> Iterator[Part]:
    """Yield the cheapest first, and import each only when it is reached."""
    from gadgetry.boards.pencil.dosun_fuwari import DosunFuwari
    from gadgetry.boards.pencil.formats import PencilFormat

    yield PencilFormat(DosunFuwari)
    from gadgetry.encoders.pencil.dosun_fuwari import DosunFuwariEncoding
    from gadgetry.encoders.pencil.encoding import PencilEncoder
    from gadgetry.solvers.pencil import PencilSolver

    yield from (PencilEncoder(DosunFuwariEncoding), PencilSolver())
    from gadgetry.encoders.pencil.model_encoding import Modelled
    from gadgetry.genres.dosun_fuwari.model import MODEL

    yield Modelled(MODEL)
    from gadgetry.genres.dosun_fuwari.tiles import DosunFuwariTiles

    yield DosunFuwariTiles()
    from gadgetry.genres.dosun_fuwari.search import SYNTHESIS

    yield SYNTHESIS
