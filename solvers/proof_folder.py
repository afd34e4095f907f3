"""A proof folder that is being written. Each run adds to what the others have left."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from gadgetry.checker.faults import MALFORMED, Fields, Rejected, TooLarge
from gadgetry.checker.folder import FORMAT_VERSION, MANIFEST, Folder, digest
from gadgetry.checker.lrat import Clause
from gadgetry.support.errors import InputError, blaming, counted
from gadgetry.support.files import StrPath, reason_of
from gadgetry.support.limits import MAX_FILE_BYTES, MAX_FOLDER_BYTES, MAX_FOLDER_FILES, refuse_above
from gadgetry.support.local_paths import without_folders
from gadgetry.support.version import VERSION
from gadgetry.support.writing import write_atomically

_LONGEST_STEM = 60
_LOCK = "manifest.lock"
_LOCK_TRIES, _LOCK_PAUSE = 1200, 0.05
_WRITER_OF_FORMAT_1 = "0.1.0"


class ProofFolder:
    def __init__(self, path: StrPath, subject: str = "") -> None:
        """The subject labels this run's claims. Refuses a manifest that it could not add to."""
        self._path, self._subject = Path(path), subject
        self._added = self._left_open = 0
        self._files: dict[str, str] = {}
        self._claims: list[Fields] = []
        self._unconfirmed: list[str] = []
        # By a level's text: the name of its invariant's files, and the formula that is left.
        self.invariants: dict[str, tuple[str, Sequence[Clause]]] = {}
        self._numbers: dict[tuple[str, ...], count[int]] = {}
        self._saved()

    def _saved(self) -> Folder | None:
        if not (manifest := self._path / MANIFEST).exists():
            return None
        try:
            return Folder(self._path)
        except (Rejected, *MALFORMED) as error:
            cause = error.cause if isinstance(error, InputError) else "the folder is damaged"
            raise InputError(f"{cause}, so nothing can be added", source=str(manifest)) from None

    def _reserve(self, names: Iterable[str]) -> bool:
        """Create these files, unless one is there already. Another run may be trying them too."""
        made: list[Path] = []
        for path in (self._path / name for name in names):
            try:
                path.touch(exist_ok=False)
            except FileExistsError:
                for own in made:
                    own.unlink()
                return False
            except OSError as error:
                cause = f"cannot be written: {reason_of(error)}"
                raise InputError(cause, source=str(path)) from None
            made.append(path)
        return True

    def add_files(self, stem: str, contents: dict[str, str]) -> str:
        """Write files that differ only in their endings, and return their new name without one."""
        if any(len(content.encode()) > MAX_FILE_BYTES for content in contents.values()):
            raise TooLarge(f"a file would pass the limit of {MAX_FILE_BYTES >> 20} MiB")
        words = re.findall("[a-z0-9]+", without_folders(stem).lower()[-_LONGEST_STEM:])
        stem = "-".join(words) or "file"
        numbers = self._numbers.setdefault((stem, *contents), count(1))
        names = (f"{stem}-{number}" for number in numbers)
        name = next(x for x in names if self._reserve(x + ending for ending in contents))
        for ending, content in contents.items():
            self.write(name + ending, content)
        return name

    def write(self, name: str, content: str) -> None:
        """Write a file under a name that no other run can take."""
        write_atomically(self._path / name, content)
        self._files[name] = digest(content)

    def add(self, stem: str, ending: str, content: str) -> str:
        return self.add_files(stem, {ending: content}) + ending

    def add_fields(self, stem: str, fields: Fields) -> str:
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
        return self.add(stem, ".json", "{\n" + ",\n".join(lines) + "\n}\n")

    def add_refutation(self, stem: str, clauses: Sequence[Clause]) -> str:
        from gadgetry.solvers.proofs import prove

        return self.add(stem, ".lrat", prove(clauses))

    def relabel(self, subject: str) -> None:
        """Give the claims from now on another label."""
        self._subject = subject

    def claim(self, kind: str, file: str, **evidence: Any) -> None:
        self._claims.append({"kind": kind, "file": file, "from": self._subject, **evidence})
        self._added += 1

    def leave_open(self, statement: str) -> None:
        """Note something that the run found, and of which the folder holds no proof."""
        self.note(f"{statement} (found by the run, but not proved in this folder)")
        self._left_open += 1

    def note(self, sentence: str) -> None:
        self._unconfirmed.append(sentence)

    def summary(self) -> str:
        """What this run has added."""
        rest = f", and {counted(self._left_open, 'statement')} that it cannot prove"
        return f"the folder gets {counted(self._added, 'claim')}{rest if self._left_open else ''}"

    @contextmanager
    def _locked(self) -> Iterator[None]:
        for _ in range(_LOCK_TRIES):
            if self._reserve([_LOCK]):
                break
            time.sleep(_LOCK_PAUSE)
        else:
            cause = "nothing was added; if no other run is writing to the folder, delete this file"
            raise InputError(cause, source=str(self._path / _LOCK))
        try:
            yield
        finally:
            (self._path / _LOCK).unlink()

    def save(self) -> None:
        """Add this run's part to the manifest, as it is now."""
        version, claims, notes, files = VERSION, self._claims, self._unconfirmed, self._files
        with self._locked(), blaming(str(self._path)):
            if old := self._saved():
                version = old.version or _WRITER_OF_FORMAT_1  # its claims may need renewing
                claims, notes = old.claims + claims, old.unconfirmed + notes
                files = old.files | files
            size = sum((self._path / name).stat().st_size for name in files)
            refuse_above(MAX_FOLDER_BYTES, size, "bytes in a proof folder")
            refuse_above(MAX_FOLDER_FILES, max(len(files), len(claims)), "files in a proof folder")
            manifest = {
                "kind": "proof folder",
                "format": FORMAT_VERSION,
                "version": version,
                "claims": [x | {"from": without_folders(str(x.get("from", "")))} for x in claims],
                "unconfirmed": list(dict.fromkeys(map(without_folders, notes))),
                "files": files,
            }
            write_atomically(self._path / MANIFEST, json.dumps(manifest, indent=1) + "\n")
        self._claims, self._unconfirmed = [], []
