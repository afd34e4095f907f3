"""The built-in puzzles' entries in the registry. No other shared code names a puzzle."""

from collections.abc import Iterator
from typing import Any

from gadgetry._game_parts import searching_parts
from gadgetry._pencil_parts import module_parts, proving_parts, solving_parts
from gadgetry.boards.registry import Entry, Part, register, register_later


def _makaro() -> Iterator[Part]:
    from gadgetry.boards.pencil.makaro import Makaro
    from gadgetry.encoders.pencil.makaro import MakaroEncoding

    yield from solving_parts(Makaro, MakaroEncoding)
    from gadgetry.gadgets.pencil.makaro import KIT
    from gadgetry.gadgets.synthesis.makaro import SYNTHESIS

    yield SYNTHESIS
    yield from _modelled_parts(KIT)
    from gadgetry.boards.pencil.drafts import MAKARO

    yield MAKARO


def _dosun_fuwari() -> Iterator[Part]:
    from gadgetry.boards.pencil.dosun_fuwari import DosunFuwari
    from gadgetry.encoders.pencil.dosun_fuwari import DosunFuwariEncoding

    yield from solving_parts(DosunFuwari, DosunFuwariEncoding)
    from gadgetry.gadgets.pencil.dosun_fuwari import KIT
    from gadgetry.gadgets.synthesis.dosun_fuwari import SYNTHESIS

    yield SYNTHESIS
    yield from _modelled_parts(KIT)
    from gadgetry.boards.pencil.drafts import DOSUN_FUWARI

    yield DOSUN_FUWARI


def _herugolf() -> Iterator[Part]:
    from gadgetry.boards.pencil.herugolf import Herugolf
    from gadgetry.encoders.pencil.herugolf import HerugolfEncoding

    yield from solving_parts(Herugolf, HerugolfEncoding)
    from gadgetry.gadgets.pencil.herugolf import KIT
    from gadgetry.gadgets.synthesis.herugolf import SYNTHESIS

    yield SYNTHESIS
    yield from _modelled_parts(KIT)
    from gadgetry.boards.pencil.drafts import HERUGOLF

    yield HERUGOLF


def _modelled_parts(kit: Any) -> Iterator[Part]:
    from gadgetry.encoders.pencil.model_encoding import Modelled

    yield Modelled(kit.model)
    yield from proving_parts(kit)


def _akari() -> Iterator[Part]:
    from gadgetry.genres import akari

    yield from module_parts(akari, is_built_in=True)


def _cojun() -> Iterator[Part]:
    from gadgetry.genres import cojun

    yield from module_parts(cojun, is_built_in=True)


def _minesweeper() -> Iterator[Part]:
    from gadgetry.genres import minesweeper

    yield from module_parts(minesweeper, is_built_in=True)


def _norinori() -> Iterator[Part]:
    from gadgetry.genres import norinori

    yield from module_parts(norinori, is_built_in=True)


def _slitherlink() -> Iterator[Part]:
    from gadgetry.genres import slitherlink

    yield from module_parts(slitherlink, is_built_in=True)


def _tatamibari() -> Iterator[Part]:
    from gadgetry.genres import tatamibari

    yield from module_parts(tatamibari, is_built_in=True)


def _yin_yang() -> Iterator[Part]:
    from gadgetry.genres import yin_yang

    yield from module_parts(yin_yang, is_built_in=True)


def _hanano() -> Iterator[Part]:
    from gadgetry.boards.games.hanano import FORMAT

    yield FORMAT
    from gadgetry.checker.hanano import MOVES

    yield MOVES
    from gadgetry.encoders.games.hanano import ENCODER

    yield ENCODER
    from gadgetry.solvers.search.hanano import SEARCH

    yield from searching_parts(SEARCH)
    from gadgetry.solvers.invariants.hanano import BUILDER

    yield BUILDER
    from gadgetry.gadgets.games.hanano_roles import GADGETS

    yield GADGETS
    from gadgetry.reductions.games.hanano import CONSTRUCTION

    yield CONSTRUCTION


def _subway_shuffle() -> Iterator[Part]:
    from gadgetry.boards.games.subway_shuffle import FORMAT

    yield FORMAT
    from gadgetry.checker.subway_shuffle import MOVES

    yield MOVES
    from gadgetry.encoders.games.subway_shuffle import ENCODER

    yield ENCODER
    from gadgetry.solvers.search.subway_shuffle import SEARCH

    yield from searching_parts(SEARCH)
    from gadgetry.solvers.invariants.subway_shuffle import BUILDER

    yield BUILDER
    from gadgetry.gadgets.games.subway_roles import GADGETS

    yield GADGETS
    from gadgetry.reductions.games.ncl_subway import CONSTRUCTION

    yield CONSTRUCTION


def _ncl() -> Iterator[Part]:
    from gadgetry.boards.games.ncl import FORMAT

    yield FORMAT
    from gadgetry.checker.ncl import MOVES

    yield MOVES
    from gadgetry.encoders.games.ncl import ENCODER

    yield ENCODER
    from gadgetry.solvers.search.ncl import SEARCH

    yield from searching_parts(SEARCH)
    from gadgetry.solvers.invariants.ncl import BUILDER

    yield BUILDER
    from gadgetry.gadgets.games.ncl_roles import GADGETS

    yield GADGETS
    from gadgetry.reductions.games.ncl import CONSTRUCTION

    yield CONSTRUCTION


def _installed_plugins() -> None:
    from gadgetry._plugins import load_entry_points

    load_entry_points()


def register_all() -> None:
    register(Entry("makaro", _makaro, pzpr_name="makaro", is_reserved=True))
    register(Entry("dosun-fuwari", _dosun_fuwari, pzpr_name="dosufuwa", is_reserved=True))
    register(Entry("herugolf", _herugolf, pzpr_name="herugolf", is_reserved=True))
    register(Entry("akari", _akari, pzpr_name="lightup", link_name="akari"))
    register(Entry("cojun", _cojun, pzpr_name="cojun"))
    register(Entry("minesweeper", _minesweeper, pzpr_name="mines"))
    register(Entry("norinori", _norinori, pzpr_name="norinori"))
    register(Entry("slitherlink", _slitherlink, pzpr_name="slither"))
    register(Entry("tatamibari", _tatamibari, pzpr_name="tatamibari"))
    register(Entry("yin-yang", _yin_yang, pzpr_name="yinyang"))
    register(Entry("hanano", _hanano))
    register(Entry("subway-shuffle", _subway_shuffle))
    register(Entry("ncl", _ncl))
    register_later(_installed_plugins)
