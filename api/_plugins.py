"""Loading plug-ins. They are Python, so only the user can name one, and never a data file."""

import os
import sys
import traceback
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from importlib.metadata import entry_points
from inspect import signature
from pathlib import Path
from types import ModuleType

from gadgetry._game_parts import game_entry
from gadgetry._pencil_parts import pencil_parts
from gadgetry.boards.pencil.board import Board
from gadgetry.boards.registry import Entry, LoadedPlugin, loaded_plugins, register, register_plugin
from gadgetry.encoders.model.model import Model
from gadgetry.encoders.pencil.model_encoding import ModelEncoding
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import StrPath, read_text

ENTRY_POINTS = "gadgetry.puzzles"
_PUZZLE_NAMES = ("BOARD", "MODEL", "ENCODING", "GAME")


def load_entry_points() -> None:
    for entry in entry_points(group=ENTRY_POINTS):
        _register(f"the plug-in {entry.name}", entry.load, "")


def load_file(path: StrPath) -> LoadedPlugin:
    place = os.path.realpath(path)
    if known := next((plugin for plugin in loaded_plugins() if plugin.file == place), None):
        return known

    def execute() -> ModuleType:
        # The name is the same in every process, so that its objects can pass between them.
        module = ModuleType(f"gadgetry_plugin_{sha256(os.fsencode(place)).hexdigest()[:16]}")
        module.__file__ = place
        sys.modules[module.__name__] = module  # for dataclasses and pickle
        exec(compile(read_text(Path(path)).content, place, "exec"), vars(module))
        return module

    return _register(os.fspath(path), execute, place)


def _register(name: str, load: Callable[[], ModuleType], place: str) -> LoadedPlugin:
    with blaming(name):
        try:
            module = load()
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == place]
            line = lines[-1] if lines else getattr(error, "lineno", None)
            raise InputError(f"cannot be loaded: {type(error).__name__}: {error}", line) from None
        has_reductions = hasattr(module, "CONSTRUCTIONS") or hasattr(module, "SOURCES")
        if has_reductions:
            from gadgetry._reduction_plugins import check_reductions

            check_reductions(module)
        if not has_reductions or any(hasattr(module, name) for name in _PUZZLE_NAMES):
            register(_entry(module, place))
    plugin = LoadedPlugin(name, module, place, partial(load_file, place) if place else None)
    register_plugin(plugin)
    return plugin


def _entry(module: ModuleType, place: str) -> Entry:
    if hasattr(module, "GAME"):
        return game_entry(module)._replace(file=place)
    board = _checked_board(module)
    pzpr_name, sets = board.pzpr_name or board.puzzle, getattr(module, "GADGETS", None)
    return Entry(board.puzzle, partial(pencil_parts, module), pzpr_name, sets, module, place)


def _checked_board(module: ModuleType) -> type[Board]:
    board = getattr(module, "BOARD", None)
    if not (isinstance(board, type) and issubclass(board, Board) and hasattr(board, "puzzle")):
        raise InputError("BOARD must be a subclass of Board that names its puzzle, or GAME a Game")
    if hasattr(module, "KIT"):
        raise InputError("gadgets follow from a ClueBoard and a MODEL, so there can be no KIT")
    encoding = getattr(module, "ENCODING", None)
    if encoding is None and isinstance(getattr(module, "MODEL", None), Model):
        encoding = ModelEncoding
    if not isinstance(encoding, type):
        raise InputError("MODEL must be a Model, or else ENCODING must be a subclass of Encoding")
    for part in (board, encoding):
        if missing := sorted(getattr(part, "__abstractmethods__", ())):
            raise InputError(f"{part.__name__} lacks {', '.join(missing)}")
    if len(signature(encoding).parameters) == 2:
        raise InputError(f"{encoding.__name__} must take a board, relaxed and options")
    return board
