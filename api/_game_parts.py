"""The parts of a game, built-in or plug-in, each imported when it is reached."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING

from gadgetry.boards.registry import Entry, Part
from gadgetry.support.errors import InputError

if TYPE_CHECKING:
    from gadgetry.solvers.playing import GameSearch

_OUTPUT_ENDINGS = (".html", ".moves", ".svg", ".png")


def searching_parts(search: GameSearch) -> Iterator[Part]:
    from gadgetry.solvers.games import GameSolver

    yield from (search, GameSolver(search))


def game_entry(module: ModuleType) -> Entry:
    """Validate a plug-in that defines ``GAME``, and make its entry for the registry."""
    from gadgetry.boards.games.game import Game

    game = module.GAME
    if hasattr(module, "BOARD"):
        raise InputError("a plug-in defines either BOARD or GAME, not both")
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise InputError("GAME must be a subclass of Game")
    unnamed = [x for x in ("puzzle", "ending") if not isinstance(getattr(game, x, None), str)]
    if missing := [*unnamed, *sorted(game.__abstractmethods__)]:
        raise InputError(f"{game.__name__} lacks {', '.join(missing)}")
    for ending in (game.ending, *game.other_endings):
        if ending in _OUTPUT_ENDINGS or not re.fullmatch(r"\.[a-z0-9]+", str(ending)):
            taken = ", ".join(_OUTPUT_ENDINGS)
            raise InputError(f"an ending is a dot and a lower-case word, and none of {taken}")
    for name in ("ACTIONS", "SURROUNDINGS"):
        if hasattr(module, name) and not callable(getattr(module, name)):
            raise InputError(f"{name} must be a function")
    return Entry(game.puzzle, partial(_module_parts, module), plugin=module)


def _module_parts(module: ModuleType) -> Iterator[Part]:
    from gadgetry.boards.games.game import LevelFormat

    yield LevelFormat(module.GAME)
    from gadgetry.encoders.games.local_actions import encoder_of
    from gadgetry.solvers.search.plain import SEARCH

    yield encoder_of(getattr(module, "ACTIONS", None))
    yield from searching_parts(SEARCH)
    from gadgetry.gadgets.games.loading import GameGadgets
    from gadgetry.gadgets.games.own_gadget import parse_own_gadget

    surround = getattr(module, "SURROUNDINGS", None)
    yield GameGadgets(partial(parse_own_gadget, module.GAME, surround), schemes=())
