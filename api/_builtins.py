"""The built-in puzzles' entries in the registry. No other shared code names a puzzle."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module

from gadgetry._game_parts import searching_parts
from gadgetry._pencil_parts import pencil_parts
from gadgetry.boards.registry import Entry, Part, register, register_later

# Each pencil puzzle, with its name in puzz.link's files. Its home is the genre of the same name.
_OF_THE_PAPERS = {"makaro": "makaro", "dosun-fuwari": "dosufuwa", "herugolf": "herugolf"}
_GENRES = {
    "akari": "lightup",
    "chocona": "chocona",
    "cojun": "cojun",
    "heyawake": "heyawake",
    "hitori": "hitori",
    "kurodoko": "kurodoko",
    "lits": "lits",
    "masyu": "mashu",
    "minesweeper": "mines",
    "norinori": "norinori",
    "nurikabe": "nurikabe",
    "ripple-effect": "ripple",
    "shimaguni": "shimaguni",
    "slitherlink": "slither",
    "star-battle": "starbattle",
    "suguru": "suguru",
    "tatamibari": "tatamibari",
    "yajilin": "yajirin",
    "yin-yang": "yinyang",
}
_LINK_NAMES = {"akari": "akari", "yajilin": "yajilin"}


def _genre(name: str) -> Iterator[Part]:
    return pencil_parts(import_module(f"gadgetry.genres.{name.replace('-', '_')}"))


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
    from gadgetry.reductions.games.ncl_hanano import CONSTRUCTION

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
    for name, pzpr_name in (_OF_THE_PAPERS | _GENRES).items():
        entry = Entry(name, partial(_genre, name), pzpr_name, link_name=_LINK_NAMES.get(name, ""))
        register(entry._replace(is_reserved=name in _OF_THE_PAPERS))
    register(Entry("hanano", _hanano))
    register(Entry("subway-shuffle", _subway_shuffle))
    register(Entry("ncl", _ncl))
    register_later(_installed_plugins)
