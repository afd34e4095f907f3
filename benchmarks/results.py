"""Result files: one JSON object a line, each complete in itself."""

import codecs
import json
import os
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from math import inf
from pathlib import Path
from types import UnionType
from typing import Any, NamedTuple, Self, get_origin

from gadgetry.benchmarks.jobs import job_key
from gadgetry.solvers.options import Setup
from gadgetry.support.errors import InputError, blaming, warn_about
from gadgetry.support.files import StrPath, Text, read_text, reason_of
from gadgetry.support.limits import MAX_FILE_BYTES

FORMAT_VERSION = 3
_READABLE = (1, 2, 3)
# Whose evidence confirms a "no" that has no proof of its own.
PROVER, PLAIN_RULES = "cadical195", "the plain rules"
OUTCOMES = ("correct", "wrong", "unknown", "out of time", "out of memory", "crashed")
_FIRST_FIELDS = [f'{{"format": {version}, "job": "' for version in _READABLE]
# Before a record, and round a run of null bytes.
_BOUNDARY = re.compile(r'(?=\{"format": )|(\x00+)')


class Conditions(NamedTuple):
    """In words, what must be the same for two times to be compared."""

    limits: str
    machine: str
    certifying: str


@dataclass(frozen=True, kw_only=True)
class BenchRecord:
    """One job. ``verdict`` is what was answered, and ``outcome`` how that is judged.

    ``solver_cpu_seconds`` is the back end's own, or the engine's if the setup names no back end.
    ``certified`` is None unless it is a "no" that was to be checked, and then says whether the
    solver's own proof was. ``confirmed_by`` says whose evidence was checked instead. ``exported``
    says whether the back end was timed on the formula that is exported.
    """

    format: int = FORMAT_VERSION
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
    sweeps: int | None = None
    repeat: int = 0
    solver: str | None = None
    engine: str | None = None
    at_most_one: str | None = None
    theory: str | None = None
    build: str | None = None
    exported: bool | None = None
    certify: bool = False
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
    solver_cpu_seconds: float | None = None
    conflicts: int | None = None
    decisions: int | None = None
    certified: bool | None = None
    confirmed_by: str | None = None
    proof_bytes: int | None = None
    proving_seconds: float | None = None
    checking_seconds: float | None = None
    peak_mib: float | None = None
    sizes: Mapping[str, int] = field(default_factory=dict)
    started: str = ""
    versions: Mapping[str, str] = field(default_factory=dict)
    machine: Mapping[str, object] = field(default_factory=dict)
    # Not stored: a report sets it if it has several builds of this solver.
    shows_build: bool = field(default=False, compare=False, repr=False)

    @property
    def choices(self) -> Setup:
        return Setup(self.solver, self.engine, self.at_most_one, self.theory)

    @property
    def setup(self) -> str:
        """The engine, the back end and the encoding, in a few words."""
        build = f" [{self.build or 'build unknown'}]" if self.shows_build else ""
        return f"{self.choices}{build}"

    @property
    def conditions(self) -> Conditions:
        machine = f"{self.machine.get('processor')}, {self.machine.get('cores')} cores"
        certifying = "with --certify" if self.certify else "without --certify"
        return Conditions(f"{self.timeout:g} s, {self.memory:,} MiB", machine, certifying)

    @property
    def is_correct_no(self) -> bool:
        return (self.outcome, self.verdict) == ("correct", "unsolvable")

    @property
    def has_own_proof(self) -> bool:
        """Whether its own proof was checked. In format 2, ``certified`` was about another's."""
        return bool(self.certified) and not (self.format == 2 and self.solver)

    @property
    def confirmer(self) -> str | None:
        """Whose evidence confirms its "no", if it has none of its own."""
        if self.certified and not self.has_own_proof:
            return PROVER if self.proof_bytes else PLAIN_RULES
        return self.confirmed_by

    @property
    def unconfirmed(self) -> bool:
        """Whether it counts as correct only because nothing contradicts its "no"."""
        has_source = self.construction and self.sweeps is None
        is_known = self.certified or self.confirmed_by or self.expected or has_source
        return self.is_correct_no and not is_known

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if name != "shows_build"}


def _fits(value: object, kind: Any) -> bool:
    options = kind.__args__ if isinstance(kind, UnionType) else (get_origin(kind) or kind,)
    if float in options and isinstance(value, int | float):
        return 0 <= value < inf and value < sys.float_info.max
    return isinstance(value, options)


def _record(entries: object) -> BenchRecord:
    if not isinstance(entries, dict) or not isinstance(version := entries.get("format"), int):
        raise ValueError
    if version not in _READABLE:
        raise InputError(f"this release reads results up to format {FORMAT_VERSION}, not {version}")
    known = {f.name: entries[f.name] for f in fields(BenchRecord) if f.name in entries}
    record = BenchRecord(**known)
    fitting = (_fits(getattr(record, f.name), f.type) for f in fields(BenchRecord))
    if not all(fitting) or record.outcome not in OUTCOMES:
        raise ValueError
    if version == 2:  # only its key tells whether it was run with --certify
        instance, limits = (
            (record.instance, record.digest, record.expected),
            (record.timeout, record.memory),
        )
        key = job_key(instance, record.choices, limits, record.repeat, certify=True)
        return replace(record, certify=record.job == key)
    return record


def _whole_record(text: str) -> BenchRecord | None:
    try:
        return _record(json.loads(text))
    except InputError:
        raise
    except (ValueError, TypeError, RecursionError):
        return None


def _records_in(line: str) -> list[BenchRecord | None]:
    """Read a line's records, with None for damage. The next record may follow a torn one."""
    if record := _whole_record(line):
        return [record]
    return [_whole_record(part) for part in _BOUNDARY.split(line) if part]


def parse_results(text: Text) -> list[BenchRecord]:
    """Warn of damaged records, and keep the others. Refuse a file of another kind."""
    records: list[BenchRecord] = []
    damaged: dict[int, str] = {}
    for number, line in text.lines():
        with blaming(text.name, number):
            found = _records_in(line)
        records += filter(None, found)
        if None in found:
            damaged[number] = line.strip("\0")
    if not records:
        for number, line in damaged.items():
            if not any(start.startswith(line[: len(start)]) for start in _FIRST_FIELDS):
                raise InputError("this is not a line of benchmark results", number, text.name)
    if damaged:
        first, *others = damaged
        cause = "a damaged record is left out"
        if others:
            cause += f", and so are those on {len(others):,} more of the lines"
        warn_about(cause, first, text.name)
    return records


def read_results(path: StrPath) -> list[BenchRecord]:
    # A crash may leave null bytes, which would be taken for a sign of UTF-16 or of binary data.
    if os.path.isfile(path) and os.path.getsize(path) <= MAX_FILE_BYTES:
        with suppress(OSError):
            if _is_plain(data := Path(path).read_bytes()):
                return parse_results(Text(os.fspath(path), data.decode("utf-8-sig", "replace")))
    return parse_results(read_text(path))


def _is_plain(data: bytes) -> bool:
    """Whether results, whole or torn, are stored as UTF-8 and not compressed."""
    key = b'"format"'
    return key in data or (b"{" + key).startswith(data.strip(b"\0\r\n "))


class Journal:
    """A result file that is being added to. Only one run can have it at a time."""

    def __init__(self, path: StrPath) -> None:
        self._path = Path(path)

    def __enter__(self) -> Self:
        try:
            self._file = self._path.open("a+b")
        except OSError as error:
            raise self._error(f"cannot be written: {reason_of(error)}") from None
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
        self.records = read_results(self._path)
        self._file.seek(0)
        data = self._file.read()
        if data.strip() and not _is_plain(data.removeprefix(codecs.BOM_UTF8)):
            raise self._error("results can only be added to plain UTF-8")
        last = data.rpartition(b"\n")[2]
        if any(_records_in(last.decode("utf-8-sig", "replace"))):
            self._write(b"\n")
        elif last:
            self._file.truncate(len(data) - len(last))

    def _write(self, data: bytes) -> None:
        try:
            self._file.write(data)
            self._file.flush()
            os.fsync(self._file.fileno())
        except OSError as error:
            raise self._error(f"cannot be written: {reason_of(error)}") from None

    def append(self, record: BenchRecord) -> None:
        self._write(json.dumps(record.to_json()).encode() + b"\n")
        self.records.append(record)

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # a write that failed has been reported
            self._file.close()
