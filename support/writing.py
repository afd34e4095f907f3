"""Writing files atomically, and finding out beforehand whether that will be possible."""

import errno
import os
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gadgetry.support.errors import InputError
from gadgetry.support.files import StrPath, reason_of


@contextmanager
def _refused_as(failure: str, path: StrPath) -> Iterator[None]:
    if "\0" in os.fspath(path):
        raise InputError(f"{failure}: its name has a null character", source=os.fspath(path))
    try:
        yield
    except OSError as error:
        raise InputError(f"{failure}: {reason_of(error)}", source=os.fspath(path)) from None


def _status_of(path: StrPath) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _draft_in(folder: Path) -> Path:
    return folder / f".gadgetry-{os.urandom(6).hex()}.tmp"


def _try_writing_in(folder: Path) -> None:
    (draft := _draft_in(folder)).touch(exist_ok=False)
    draft.unlink()


def check_writable(path: StrPath) -> None:
    """Refuse an output file that ``write_atomically`` could not write. Nothing is changed."""
    with _refused_as("cannot be written", path):
        target, old = Path(os.path.realpath(path)), _status_of(path)
        if target.is_dir() or os.fspath(path).endswith(os.sep):
            raise OSError(os.strerror(errno.EISDIR))
        if old is None or stat.S_ISREG(old.st_mode):
            _try_writing_in(target.parent)


def checked_ending(path: StrPath, allowed: Collection[str]) -> str:
    """The ending of an output file's name, which chooses its format. The file must be writable."""
    ending = Path(path).suffix.lower()
    if ending not in allowed:
        raise InputError(f"the name must end in {', '.join(allowed)}", source=os.fspath(path))
    check_writable(path)
    return ending


def write_atomically(path: StrPath, content: str | bytes) -> None:
    """Either the whole content appears under the name, or what was there stays."""
    data = content.encode() if isinstance(content, str) else content
    with _refused_as("cannot be written", path):
        old = _status_of(path)
        if old is not None and not stat.S_ISREG(old.st_mode):
            Path(path).write_bytes(data)  # a device or a pipe must not be replaced
            return
        target = Path(os.path.realpath(path))
        draft = _draft_in(target.parent)
        try:
            draft.touch(0o666 if old is None else 0o600, exist_ok=False)
            draft.write_bytes(data)
            if old is not None:
                _give_access(draft, old)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _give_access(path: Path, like: os.stat_result) -> None:
    """Only root may set the owner, and some file systems have neither owners nor modes."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(path, -1, like.st_gid)
            os.chown(path, like.st_uid, -1)
    with suppress(OSError):
        path.chmod(stat.S_IMODE(like.st_mode))


def check_folder(path: StrPath, *, must_be_empty: bool = True) -> None:
    """Refuse an output folder that could not be made or written in. Nothing is changed."""
    with _refused_as("cannot be made", path):
        folder = Path(path)
        if _status_of(folder) is None and not folder.is_symlink():
            _try_writing_in(folder.parent)
            return
        if not folder.is_dir():
            raise OSError(os.strerror(errno.EEXIST))
        if must_be_empty and any(folder.iterdir()):
            raise InputError("the folder is not empty", source=os.fspath(path))
        _try_writing_in(folder)


def make_folder(path: StrPath, *, must_be_empty: bool = True) -> None:
    check_folder(path, must_be_empty=must_be_empty)
    with _refused_as("cannot be made", path):
        Path(path).mkdir(exist_ok=True)
