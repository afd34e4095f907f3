"""The built-in puzzles' entries in the registry. No other shared code names a puzzle."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

from gadgetry._game_parts import searching_parts
from gadgetry._pencil_parts import module_parts, proving_parts, solving_parts
from gadgetry.boards.registry import Entry, Part, register, register_later

# The puzzles in genres/, with their names in pzprv3 files.
_GENRES = {
    "akari": "lightup",
    "chocona": "chocona",
    "cojun": "cojun",
    "hitori": "hitori",
    "kurodoko": "kurodoko",
    "masyu": "mashu",
    "minesweeper": "mines",
    "norinori": "norinori",
    "ripple-effect": "ripple",
    "shimaguni": "shimaguni",
    "slitherlink": "slither",
    "suguru": "suguru",
    "tatamibari": "tatamibari",
    "yajilin": "yajirin",
    "yin-yang": "yinyang",
}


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


def _genre(name: str) -> Iterator[Part]:
    module = import_module(f"gadgetry.genres.{name.replace('-', '_')}")
    yield from module_parts(module, is_built_in=True)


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
    for name, pzpr_name in _GENRES.items():
        link_name = name if name in ("akari", "yajilin") else ""
        register(Entry(name, partial(_genre, name), pzpr_name=pzpr_name, link_name=link_name))
    register(Entry("hanano", _hanano))
    register(Entry("subway-shuffle", _subway_shuffle))
    register(Entry("ncl", _ncl))
    register_later(_installed_plugins)
