"""Writing files atomically."""

import os
from collections.abc import Collection
from pathlib import Path

from gadgetry.puzzles.errors import InputError
from gadgetry.puzzles.files import StrPath, reason_of


def ending_of(path: StrPath, allowed: Collection[str]) -> str:
    """The ending of an output file's name, which chooses its format."""
    ending = Path(path).suffix.lower()
    if ending not in allowed:
        raise InputError(f"the name must end in {', '.join(allowed)}", source=os.fspath(path))
    return ending


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Either the whole content appears under the name, or what was there stays."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".gadgetry-{os.urandom(6).hex()}.tmp"
    try:
        try:
            with draft.open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {reason_of(error)}", source=os.fspath(path)) from None


def make_folder(path: StrPath, *, must_be_empty: bool = True) -> None:
    try:
        Path(path).mkdir(exist_ok=True)
        occupied = must_be_empty and any(Path(path).iterdir())
    except OSError as error:
        raise InputError(f"cannot be made: {reason_of(error)}", source=os.fspath(path)) from None
    if occupied:
        raise InputError("the folder is not empty", source=os.fspath(path))
