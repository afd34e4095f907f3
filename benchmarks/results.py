"""Result files: one JSON object a line, each complete in itself."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from math import inf
from pathlib import Path
from types import UnionType
from typing import Any, Self, get_origin

from gadgetry.benchmarks.jobs import Setup
from gadgetry.puzzles.errors import InputError
from gadgetry.puzzles.files import StrPath, Text, read_text

FORMAT_VERSION = 1
OUTCOMES = ("correct", "wrong", "unknown", "out of time", "out of memory", "crashed")
_OPENING = f'{{"format": {FORMAT_VERSION}, '


@dataclass(frozen=True, kw_only=True)
class BenchRecord:
    """One job. ``verdict`` is what was answered, and ``outcome`` how that is judged."""

    job: str
    suite: str
    instance: str
    digest: str
    puzzle: str
    origin: str
    construction: str | None = None
    family: str | None = None
    size: int | None = None
    seed: int | None = None
    solver: str | None = None
    engine: str | None = None
    at_most_one: str | None = None
    timeout: float
    memory: int
    expected: str | None = None
    verdict: str = "unknown"
    outcome: str
    reason: str | None = None
    seconds: float
    reducing_seconds: float | None = None
    reading_seconds: float | None = None
    encoding_seconds: float | None = None
    solving_seconds: float | None = None
    peak_mib: float | None = None
    sizes: Mapping[str, int] = field(default_factory=dict)
    started: str = ""
    versions: Mapping[str, str] = field(default_factory=dict)
    machine: Mapping[str, object] = field(default_factory=dict)

    @property
    def setup(self) -> str:
        """The engine, the back end and the encoding, in a few words."""
        return str(Setup(self.solver, self.engine, self.at_most_one))

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT_VERSION, **asdict(self)}


def _fits(value: object, kind: Any) -> bool:
    options = kind.__args__ if isinstance(kind, UnionType) else (get_origin(kind) or kind,)
    if float in options and isinstance(value, int | float):
        return 0 <= value < inf and value < sys.float_info.max
    return isinstance(value, options)


def _record(line: str) -> BenchRecord:
    entries = json.loads(line)
    if not isinstance(entries, dict) or not isinstance(version := entries.get("format"), int):
        raise ValueError
    if version != FORMAT_VERSION:
        raise InputError(f"this release reads results of format {FORMAT_VERSION}, not {version}")
    known = {f.name: entries[f.name] for f in fields(BenchRecord) if f.name in entries}
    record = BenchRecord(**known)
    fitting = (_fits(getattr(record, f.name), f.type) for f in fields(BenchRecord))
    if not all(fitting) or record.outcome not in OUTCOMES:
        raise ValueError
    return record


def parse_results(text: Text) -> tuple[list[BenchRecord], bool]:
    """The records, and whether a last line was torn off in the middle."""
    records, lines = [], text.lines()
    for number, line in lines:
        try:
            records.append(_record(line))
        except InputError as error:
            raise InputError(error.cause, number, text.name) from None
        except (ValueError, TypeError, RecursionError) as error:
            is_begun = line.startswith(_OPENING) or _OPENING.startswith(line)
            is_ended = line.endswith("}") and text.content.endswith("\n")
            is_torn = isinstance(error, json.JSONDecodeError) and is_begun and not is_ended
            if is_torn and number == lines[-1][0]:
                return records, True
            raise InputError("this is not a line of benchmark results", number, text.name) from None
    return records, False


def read_results(path: StrPath) -> list[BenchRecord]:
    return parse_results(read_text(path))[0]


class Journal:
    """A result file that is being added to. Only one run can have it at a time."""

    def __init__(self, path: StrPath) -> None:
        self._path = Path(path)

    def __enter__(self) -> Self:
        try:
            self._file = self._path.open("a+b")
        except OSError as error:
            raise self._error(f"cannot be written: {str(error.strerror).lower()}") from None
        try:
            self._lock()
            self._mend()
        except BaseException:
            self._file.close()
            raise
        return self

    def _error(self, cause: str) -> InputError:
        return InputError(cause, source=str(self._path))

    def _lock(self) -> None:
        with suppress(ImportError):
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise self._error("another run is writing to it") from None

    def _mend(self) -> None:
        self.records, is_torn = parse_results(read_text(self._path))
        self._file.seek(0)
        data = self._file.read()
        if data.strip() and (b"\0" in data or _OPENING.encode()[:1] not in data[:100]):
            raise self._error("results can only be added to plain UTF-8")
        if is_torn:
            self._file.truncate(data.rstrip().rfind(b"\n") + 1)
        elif data and not data.endswith(b"\n"):
            self._file.write(b"\n")

    def append(self, record: BenchRecord) -> None:
        self._file.write(json.dumps(record.to_json()).encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())
        self.records.append(record)

    def __exit__(self, *_: object) -> None:
        self._file.close()
