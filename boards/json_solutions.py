"""The solutions in what a command printed with --json."""

import json
import re
from collections.abc import Iterator

from gadgetry.support.errors import InputError, blaming
from gadgetry.support.files import Text

# A pzprv3 file's text, or moves.
JsonSolution = str | list[str]

_OPENING = re.compile(r'\s*+(\{\s*"|\[\s*["\]]|"pzprv3)')
_SPACE = re.compile(r"\s*")
_FIELDS = ("solution", "second_solution", "flips", "moves")


def is_json(text: Text) -> bool:
    return bool(_OPENING.match(text.content))


def json_solutions(text: Text) -> list[JsonSolution]:
    """From whole results, or from one field that was cut out of a result."""
    with blaming(text.name):
        solutions = [solution for value in _values(text.content) for solution in _within(value)]
        if not solutions:
            raise InputError("this result holds no solution")
    return solutions


def _values(content: str) -> Iterator[object]:
    decoder = json.JSONDecoder()
    content = content.rstrip()
    at = 0
    while at < len(content):
        space = _SPACE.match(content, at)
        assert space
        try:
            value, at = decoder.raw_decode(content, space.end())
        except json.JSONDecodeError as error:
            raise InputError(f"this is not valid JSON: {error.msg}", error.lineno) from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"this JSON cannot be read: {error}") from None
        yield value


def _within(value: object) -> list[JsonSolution]:
    if not isinstance(value, dict):
        return [_solution(value)]
    traces = value.get("counterexamples")
    holders = [value, *traces] if isinstance(traces, list) else [value]
    fields = [holder.get(key) for holder in holders if isinstance(holder, dict) for key in _FIELDS]
    return [_solution(field) for field in fields if field is not None]


def _solution(value: object) -> JsonSolution:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(move, str) for move in value):
        return value
    raise InputError("a solution must be a pzprv3 file's text or a list of moves")
