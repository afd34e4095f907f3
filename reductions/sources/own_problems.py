"""The source problems that plug-ins add."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Set
from contextlib import suppress
from random import Random
from typing import Any, ClassVar, Self

from gadgetry.boards.registry import entries, loaded_plugins
from gadgetry.support.errors import InputError
from gadgetry.support.files import Text
from gadgetry.support.plugin_errors import calling

BUILT_IN_KINDS = ("formula", "circuit", "graph", "grid-graph")


class SourceProblem(ABC):
    """An instance of a problem to reduce from. ``kind`` is its name, and ``ending`` its files'.

    A witness, or solution, is any value that can be hashed, such as a tuple or a frozenset.
    """

    kind: ClassVar[str]
    ending: ClassVar[str] = ".txt"

    @classmethod
    @abstractmethod
    def read(cls, text: str) -> Self | None:
        """None for another kind of file. Raises InputError for a faulty one of this kind."""

    @abstractmethod
    def write(self) -> str: ...

    @abstractmethod
    def candidates(self) -> Iterable[Any]:
        """Witnesses to try. Every solution must be among them, since a "no" rests on that."""

    @abstractmethod
    def objection(self, witness: Any) -> str | None:
        """None for a solution; otherwise what it is, as in "a choice that leaves out 3"."""

    @classmethod
    @abstractmethod
    def random(cls, rng: Random, size: int) -> Self:
        """An audit asks for the sizes 1 to 5, and needs both answers to be likely."""

    def smaller(self) -> Iterable[Self]:
        """The instances that are one step smaller, for shrinking."""
        return ()

    def words(self, witness: Any) -> Iterable[str]:
        """A witness as a report shows it."""
        if isinstance(witness, Set):
            return sorted(map(str, witness), key=lambda word: (len(word), word))
        return map(str, witness) if isinstance(witness, tuple) else [str(witness)]


def own_problems() -> dict[str, type[SourceProblem]]:
    """By their kinds."""
    entries()  # it loads the installed plug-ins
    listed = (getattr(plugin.module, "SOURCES", ()) for plugin in loaded_plugins())
    return {problem.kind: problem for problems in listed for problem in problems}


def read_own(text: Text) -> SourceProblem | None:
    """The first plug-in that knows the text reads it."""
    return next(
        (x for x in (read_as(p, text) for p in own_problems().values()) if x is not None), None
    )


def read_as(problem: type[SourceProblem], text: Text) -> SourceProblem | None:
    with calling(problem.read):
        try:
            source = problem.read(text.content)
        except InputError as error:
            refusal = InputError(error.cause, error.line, text.name)
        else:
            if source is None or isinstance(source, problem):
                return source
            raise TypeError(f"it must return a {problem.__name__}, or None")
    raise refusal


def own_text(source: SourceProblem) -> str:
    with calling(source.write):
        text = source.write().removesuffix("\n") + "\n"
        with suppress(InputError):  # whoever reads it next is told of that
            if source.read(text) is None:
                raise ValueError("read does not recognise what was written")
    return text


def random_own(problem: type[SourceProblem], rng: Random, size: int) -> SourceProblem:
    with calling(problem.random):
        if not isinstance(source := problem.random(rng, size), problem):
            raise TypeError(f"it must return a {problem.__name__}")
    return source


def smaller_own(source: SourceProblem) -> Iterable[SourceProblem]:
    with calling(source.smaller):
        return list(source.smaller())
