"""Reading text as people really save it."""

import codecs
import io
import os
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from gadgetry.puzzles.errors import InputError, blaming
from gadgetry.puzzles.limits import MAX_FILE_BYTES

StrPath = str | os.PathLike[str]

_COMPRESSORS = {b"\x1f\x8b": "gzip", b"\xfd7zXZ\x00": "lzma", b"BZh": "bz2"}
# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_INVISIBLE = "\ufeff\u200b\x1a"


@dataclass(frozen=True)
class Text:
    """An input's content, with the name that messages call it by."""

    name: str
    content: str

    def lines(self) -> list[tuple[int, str]]:
        """The stripped lines that are not blank, with their numbers."""
        stripped = map(str.strip, self.content.split("\n"))
        return [(number, line) for number, line in enumerate(stripped, 1) if line]


def read_text(given: StrPath | Text) -> Text:
    """Read a path, ``-`` for standard input, or a string of several lines as it stands."""
    if isinstance(given, Text):
        return given
    if isinstance(given, str) and "\n" in given:
        return Text("<text>", _tidied(given))
    name = "<stdin>" if given == "-" else os.fspath(given)
    with blaming(name):
        try:
            if given == "-":
                data = _within_limit(sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
            else:
                with Path(given).open("rb") as file:
                    data = _within_limit(file.read(MAX_FILE_BYTES + 1))
        except (OSError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"cannot be read: {reason_of(error)}") from None
        return Text(name, _tidied(_decoded(_decompressed(data))))


def reason_of(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"too large: the limit for a file is {MAX_FILE_BYTES >> 20} MiB")
    return data


def _decompressed(data: bytes) -> bytes:
    for magic, module in _COMPRESSORS.items():
        if data.startswith(magic):
            try:
                with import_module(module).open(io.BytesIO(data)) as file:
                    data = file.read(MAX_FILE_BYTES + 1)
            except Exception as error:  # each library has error classes of its own
                raise InputError(f"the compressed data is damaged: {error}") from None
            return _within_limit(data)
    return data


def _decoded(data: bytes) -> str:
    encoding = next((e for mark, e in _BYTE_ORDER_MARKS.items() if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data[:2].count(0) == 1:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("this is not a text file")
    return text


def _tidied(text: str) -> str:
    for character in _INVISIBLE:
        text = text.replace(character, "")
    return text.replace("\r\n", "\n").replace("\r", "\n")
