"""Reading a proof folder, and noting what it shows. docs/proofs.md describes the format.

The digests only reveal damage. No claim is believed because of them.
"""

import json
import re
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from gadgetry.checker.faults import Fields as Fields, Rejected, demand, read_json, typed, with_keys
from gadgetry.checker.lrat import Clause, check_stored_refutation
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.limits import MAX_FILE_BYTES, MAX_FOLDER_BYTES, MAX_FOLDER_FILES, refuse_above

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
_NAME = re.compile(r"[a-z0-9][a-z0-9.-]{0,199}")
# Other readers drop these, or take them for the end of a line or of the file.
_UNSEEN = "\r\0\x1a\u200b\ufeff"


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


class Folder:
    """``version`` is that of the release which wrote it, and None in format 1."""

    def __init__(self, path: Path) -> None:
        self._path = path
        manifest = typed(read_json(self._read(MANIFEST)), dict)
        if manifest.get("kind") != "proof folder":
            raise InputError(f"{MANIFEST} is not a proof folder's")
        if not 0 < (form := typed(manifest["format"], int)) <= FORMAT_VERSION:
            raise InputError(f"this release reads formats 1 to {FORMAT_VERSION}, not {form}")
        with_keys(manifest, "kind format claims unconfirmed files" + " version" * (form > 1))
        self.version = typed(manifest["version"], str) if form > 1 else None
        demand(form == 1 or re.fullmatch(r"[0-9][\w.+]{0,39}", manifest["version"]), "no version")
        self.files = {name: typed(x, str) for name, x in typed(manifest["files"], dict).items()}
        self.claims: list[Fields] = [typed(x, dict) for x in typed(manifest["claims"], list)]
        self.unconfirmed = [typed(x, str) for x in typed(manifest["unconfirmed"], list)]
        refuse_above(MAX_FOLDER_FILES, len(self.files), "files in a proof folder")
        refuse_above(MAX_FOLDER_FILES, len(self.claims), "claims in a proof folder")
        refuse_above(MAX_FOLDER_BYTES, sum(map(self._size, self.files)), "bytes in a proof folder")

    def _size(self, name: str) -> int:
        """Only a plain file of the folder itself is ever read."""
        demand(_NAME.fullmatch(name), f"{quoted(name)} is no name for a file of a proof folder")
        try:
            status = (self._path / name).lstat()
        except FileNotFoundError:
            raise Rejected(f"{name} is missing") from None
        demand(stat.S_ISREG(status.st_mode), f"{name} is not a plain file")
        refuse_above(MAX_FILE_BYTES, status.st_size, f"bytes in {name}")
        return status.st_size

    def _read(self, name: str) -> str:
        self._size(name)
        data = (self._path / name).read_bytes()
        return data.decode(json.detect_encoding(data), "backslashreplace").replace("\r\n", "\n")

    def changed_files(self) -> Iterator[str]:
        return (name for name, stated in self.files.items() if digest(self._read(name)) != stated)

    def text(self, name: str, ending: str = "") -> str:
        demand(typed(name, str) in self.files, f"{quoted(name)} is not listed in {MANIFEST}")
        demand(name.endswith(ending), f"{name} does not end in {ending}")
        text = self._read(name)
        demand(not any(x in text for x in _UNSEEN), f"{name} holds an invisible character")
        return text

    def fields(self, name: str, keys: str) -> Fields:
        return with_keys(read_json(self.text(name, ".json")), keys)

    def confirm_refuted(self, formula: Sequence[Clause], name: str) -> None:
        check_stored_refutation(formula, self.text(name, ".lrat"))


@dataclass
class Findings:
    """``answers`` says of a file whether its formula, board or level has a solution.

    ``unjudged`` says of a file why a claim about it could not be checked.
    """

    claims: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    answers: dict[str, bool] = field(default_factory=dict)
    unjudged: dict[str, str] = field(default_factory=dict)
