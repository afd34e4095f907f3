"""Keeping the names of this machine's folders out of what is sent to others."""

import os
import re

_WORD_START = re.compile(r"""(?<![^\s'"(=,])(?=\S)""")
_SEPARATOR = re.compile(f"[/{re.escape(os.sep)}]")
_ABSOLUTE = re.compile(r"(?:[A-Za-z]:|~|\.\.)?(?:[/\\][^\s/\\]+)+[/\\](?=\S)")
_LONGEST_PATH = 4096


def without_folders(text: str) -> str:
    """Cut each path in a sentence down to its last name.

    Only the file system can tell a relative path from a name such as ``makaro/paper``, or where a
    path with spaces ends. An absolute path is cut even if it is another machine's.
    """
    kept, done = [], 0
    for start in (found.start() for found in _WORD_START.finditer(text)):
        if start >= done:
            kept.append(text[done:start])
            done = _end_of_folders(text, start)
    return "".join(kept) + text[done:]


def _end_of_folders(text: str, start: int) -> int:
    absolute = _ABSOLUTE.match(text, start)
    end = absolute.end() if absolute else start
    for separator in _SEPARATOR.finditer(text, start, start + _LONGEST_PATH):
        if not os.path.isdir(folder := text[start : separator.end()]):
            break
        if folder.strip("/\\"):
            end = max(end, separator.end())
    return end


def file_name(path: str | os.PathLike[str]) -> str:
    """The last name of a path, also of one such as ``..``."""
    return os.path.basename(os.path.abspath(path))
