"""How the checker objects, and how it reads JSON."""

import json
from collections.abc import Container
from math import inf
from typing import Any, TypeVar

T = TypeVar("T")
# An object in a JSON file. Nothing is known of it until it is checked.
Fields = dict[str, Any]
# What reading a file of the wrong shape can raise.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)


OTHER_CLAUSES = (
    "another release wrote its proof, which does not fit this one's clauses;"
    " recheck --renew NEW proves it anew"
)


class Rejected(Exception):
    """The evidence does not prove what it is said to prove."""


class Unjudged(Rejected):
    """The claim could not be checked, so it is neither confirmed nor at fault."""


class TooLarge(Unjudged):
    """The check would pass one of its limits."""


def demand(condition: object, objection: str) -> None:
    if not condition:
        raise Rejected(objection)


def typed(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    assert isinstance(value, kind)
    return value


def with_keys(value: object, keys: str, optional: Container[str] = ()) -> Fields:
    """An object that has all these keys, and no other that is not optional."""
    fields, wanted = typed(value, dict), keys.split()
    if missing := [key for key in wanted if key not in fields]:
        raise KeyError(missing[0])
    if unknown := [key for key in fields if key not in wanted and key not in optional]:
        raise ValueError(f"the key {unknown[0]!r} is no part of a proof")
    return fields


def distinct(values: list[T]) -> list[T]:
    if len(set(values)) < len(values):
        raise ValueError("something is listed twice")
    return values


def numbers(values: object, below: float = inf) -> tuple[int, ...]:
    """Different whole numbers, from 0."""
    found = tuple(typed(value, int) for value in typed(values, list))
    if len(set(found)) < len(found) or not all(0 <= number < below for number in found):
        raise ValueError("a number is repeated or out of range")
    return found


def _whole_number(text: str) -> int:
    if text == "-0" or len(text) > 15 or not text.removeprefix("-").isdigit():
        raise ValueError(f"{text[:20]} is not a whole number of up to 15 characters")
    return int(text)


def _object(pairs: list[tuple[str, Any]]) -> Fields:
    distinct([key for key, _ in pairs])
    return dict(pairs)


def read_json(text: str) -> Any:
    """Read JSON, without the repeated keys and odd numbers that programs take differently."""
    hooks: Fields = dict.fromkeys(("parse_int", "parse_float", "parse_constant"), _whole_number)
    return json.loads(text, object_pairs_hook=_object, **hooks)
