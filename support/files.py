"""Reading text as people really save it."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from gadgetry.support.binary_aiger import ascii_aiger, is_binary_aiger
from gadgetry.support.compression import decompressed
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.limits import MAX_FILE_BYTES

StrPath = str | os.PathLike[str]

_INVISIBLE = "\ufeff\u200b\x1a"


@dataclass(frozen=True)
class Text:
    """An input's content, with the name that messages call it by."""

    name: str
    content: str
    _first_statements: dict[str | None, str] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def lines(self) -> list[tuple[int, str]]:
        """The stripped lines that are not blank, with their numbers."""
        return list(self.statements())

    def statements(self, comment: str | None = None) -> Iterator[tuple[int, str]]:
        """The same, one at a time, and each cut off at the mark that starts a comment."""
        # The pattern passes over blank lines and comments, which is far quicker than a loop.
        no_comment = f"(?!{re.escape(comment)})" if comment else ""
        pattern = re.compile(rf"\n{no_comment}(?!\n)[^\S\n]*+{no_comment}(\S.*)")
        content = "\n" + self.content
        number = counted = 0
        for found in pattern.finditer(content):
            number += content.count("\n", counted, found.end())
            counted = found.end()
            line = found[1].partition(comment)[0] if comment else found[1]
            yield number, line.rstrip()

    def first_statement(self, comment: str | None = None) -> str:
        """It tells the kind of file, and is kept because many comments may come before it."""
        if comment not in self._first_statements:
            self._first_statements[comment] = next(self.statements(comment), (0, ""))[1]
        return self._first_statements[comment]

    def refuse_binary(self) -> None:
        if "\0" in self.content:
            raise InputError("this is not a text file", source=self.name)


def read_text(given: StrPath | Text) -> Text:
    """Read a path, ``-`` for standard input, or a string of several lines as it stands."""
    if isinstance(given, Text):
        return given
    if isinstance(given, str) and "\n" in given:
        return Text("<text>", _tidied(given))
    name = "<stdin>" if given == "-" else os.fspath(given)
    with blaming(name):
        try:
            with nullcontext(sys.stdin.buffer) if given == "-" else Path(given).open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be read: {reason_of(error)}") from None
        data = _within_limit(decompressed(_within_limit(data), MAX_FILE_BYTES + 1))
        if is_binary_aiger(data):
            data = ascii_aiger(data)
        return Text(name, _tidied(data.decode(json.detect_encoding(data), "backslashreplace")))


def reason_of(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"too large: the limit for a file is {MAX_FILE_BYTES >> 20} MiB")
    return data


def _tidied(text: str) -> str:
    for character in _INVISIBLE:
        text = text.replace(character, "")
    return text.replace("\r\n", "\n").replace("\r", "\n")
