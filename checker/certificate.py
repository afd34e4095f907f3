"""Reading the certificate of an invariant. docs/proofs.md describes the format."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from gadgetry.checker.faults import distinct, numbers, read_json, typed, with_keys
from gadgetry.support.errors import InputError, quoted

FORMAT_VERSION = 1
_KEYS = "format invariant facts updates tables visible cubes"
_FURTHER_KEYS = {"hanano": "mutexes blocked"}

# The facts that hold, and the values of the counters.
TableRow = tuple[frozenset[int], tuple[int, ...]]
# For each counter that a move changes: whether the number is added to it, or else replaces it.
CounterChanges = Mapping[int, tuple[bool, int]]


@dataclass(frozen=True, eq=False)
class StatedTable:
    """In the ``lost`` rows, the level is said to be past solving."""

    facts: frozenset[int]
    counters: tuple[int, ...]
    live: frozenset[TableRow]
    lost: frozenset[TableRow]

    @classmethod
    def parse(cls, fields: Any, fact_count: int) -> Self:
        with_keys(fields, "facts counters live lost")
        facts = frozenset(numbers(fields["facts"], fact_count))
        counters = numbers(fields["counters"])

        def rows(key: str) -> Iterator[TableRow]:
            for holding, values in typed(fields[key], list):
                row = frozenset(numbers(holding)), tuple(typed(x, int) for x in typed(values, list))
                if not row[0] <= facts or len(row[1]) != len(counters):
                    raise ValueError("a row does not fit its table's columns")
                yield row

        live, lost = list(rows("live")), list(rows("lost"))
        distinct(live + lost)
        return cls(facts, counters, frozenset(live), frozenset(lost))


@dataclass(frozen=True)
class Certificate:
    """``fields`` is the whole file, in which each game finds its own description of the facts."""

    fields: Mapping[str, Any]
    changes: Mapping[tuple[frozenset[int], frozenset[int]], CounterChanges]
    tables: Sequence[StatedTable]
    visible: frozenset[int]
    cubes: Sequence[Mapping[int, int]]


@contextmanager
def reading_fields() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"this is not valid JSON: {error.msg}", error.lineno) from None
    except KeyError as error:
        raise InputError(f"this is no certificate of an invariant: it lacks {error}") from None
    except (IndexError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"this is no certificate of an invariant: {error}") from None


def _is_addition(operation: object) -> bool:
    if operation not in ("add", "set"):
        raise ValueError(f"a counter's change is 'add' or 'set', not {quoted(str(operation))}")
    return operation == "add"


def _by_counter(entries: object) -> list[Any]:
    """Lists that each start with another counter."""
    numbers([entry[0] for entry in typed(entries, list)])
    return typed(entries, list)


def parse_certificate(content: str, puzzle: str) -> Certificate:
    with reading_fields():
        fields = typed(read_json(content), dict)
        named, version = typed(fields["invariant"], str), typed(fields["format"], int)
        if version != FORMAT_VERSION:
            raise InputError(f"this release reads format {FORMAT_VERSION}, not {version}")
        if named != puzzle:
            raise InputError(f"this invariant is for {quoted(named)}, and the level is {puzzle}")
        with_keys(fields, f"{_KEYS} {_FURTHER_KEYS.get(puzzle, '')}")
        count = len(typed(fields["facts"], list))
        changes = {
            (frozenset(numbers(removes, count)), frozenset(numbers(adds, count))): {
                counter: (_is_addition(operation), typed(value, int))
                for counter, operation, value in _by_counter(updates)
            }
            for removes, adds, updates in typed(fields["updates"], list)
        }
        if len(changes) < len(fields["updates"]):
            raise ValueError("a move has two updates")
        tables = [StatedTable.parse(table, count) for table in typed(fields["tables"], list)]
        cubes = [
            {counter: typed(value, int) for counter, value in _by_counter(cube)}
            for cube in typed(fields["cubes"], list)
        ]
        return Certificate(fields, changes, tables, frozenset(numbers(fields["visible"])), cubes)
