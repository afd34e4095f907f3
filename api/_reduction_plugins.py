"""Checking the constructions and source problems that a plug-in lists."""

import re
from collections.abc import Iterable
from types import ModuleType

from gadgetry.boards.registry import ALL, loaded_plugins
from gadgetry.reductions.construction import Construction
from gadgetry.reductions.generators.by_name import FAMILIES
from gadgetry.reductions.sources.own_problems import SourceProblem
from gadgetry.support.errors import InputError, quoted


def check_reductions(module: ModuleType) -> None:
    constructions, sources = (getattr(module, name, ()) for name in ("CONSTRUCTIONS", "SOURCES"))
    if not _is_list(constructions) or not all(isinstance(x, Construction) for x in constructions):
        raise InputError("CONSTRUCTIONS must be a list of Construction objects, as in [Mine()]")
    for construction in constructions:
        _check_name(construction, "name", [ALL])
        _check_name(construction, "puzzle", [ALL])
    if not _is_list(sources) or not all(map(_is_problem, sources)):
        raise InputError("SOURCES must be a list of subclasses of SourceProblem")
    earlier = (x for plugin in loaded_plugins() for x in getattr(plugin.module, "SOURCES", ()))
    taken = [*FAMILIES, *(problem.kind for problem in earlier)]
    for problem in sources:
        if missing := sorted(problem.__abstractmethods__):
            raise InputError(f"{problem.__name__} lacks {', '.join(missing)}")
        _check_name(problem, "kind", taken)
        if not re.fullmatch(r"\.\w+", str(problem.ending)):
            raise InputError(f"the ending of {problem.__name__} must be like .txt")
        taken.append(problem.kind)


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def _is_problem(value: object) -> bool:
    return isinstance(value, type) and issubclass(value, SourceProblem)


def _check_name(owner: object, attribute: str, taken: Iterable[str]) -> None:
    if not isinstance(word := getattr(owner, attribute, None), str):
        raise InputError(f"{getattr(owner, '__name__', type(owner).__name__)} needs a {attribute}")
    if word in taken or not re.fullmatch(r"[a-z0-9][a-z0-9-]*", word):
        raise InputError(f"the {attribute} {quoted(word)} is taken, or not a lower-case word")
