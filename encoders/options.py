"""Choices that apply to every encoding made while they are in force, a plug-in's included."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from gadgetry.support.errors import InputError, quoted

AT_MOST_ONE = ("grouped", "pairwise", "sequential", "binary")


class Options(NamedTuple):
    at_most_one: str = AT_MOST_ONE[0]
    # Whether an encoder may draw conclusions of its own, which no proof would cover.
    infers: bool = True


OPTIONS: ContextVar[Options] = ContextVar("options", default=Options())  # noqa: B039


def at_most_one_named(name: str) -> str:
    if name.lower() not in AT_MOST_ONE:
        known = ", ".join(AT_MOST_ONE)
        raise InputError(f"there is no at-most-one encoding {quoted(name)}; there are {known}")
    return name.lower()


@contextmanager
def at_most_one_by(name: str | None) -> Iterator[None]:
    token = OPTIONS.set(
        OPTIONS.get()._replace(at_most_one=at_most_one_named(name or AT_MOST_ONE[0]))
    )
    try:
        yield
    finally:
        OPTIONS.reset(token)
