"""The compressed formats that SAT solvers read, told by their signatures."""

import bz2
import gzip
import io
import lzma
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path

from gadgetry.support.errors import InputError

_OPENERS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
    b"]\0\0": lzma.open,  # .lzma, the forerunner of .xz
}
_SEVEN_ZIP = b"7z\xbc\xaf\x27\x1c"
_SEVEN_ZIP_PROGRAMS = ("7z", "7zz", "7za", "7zr")


def decompressed(data: bytes, most: int) -> bytes:
    """The first ``most`` bytes of what is packed in the data, or the data if it is not packed."""
    if data.startswith(_SEVEN_ZIP):
        return _from_seven_zip(data, most)
    for signature, opener in _OPENERS.items():
        if data.startswith(signature):
            try:
                with opener(io.BytesIO(data)) as file:
                    return file.read(most)
            except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
                raise InputError(f"the compressed data is damaged: {error}") from None
    return data


def _from_seven_zip(data: bytes, most: int) -> bytes:
    program = next(filter(None, map(shutil.which, _SEVEN_ZIP_PROGRAMS)), None)
    if program is None:
        raise InputError("this is a 7z archive; install the program 7z, or unpack the file")
    try:
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder, "input.7z")  # 7z cannot read its format from a pipe
            archive.write_bytes(data)
            with subprocess.Popen(
                [program, "x", "-so", archive],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            ) as child:
                assert child.stdout
                unpacked = child.stdout.read(most)
                if len(unpacked) == most:
                    child.kill()
                elif child.wait():
                    raise InputError("the compressed data is damaged, or needs a password")
    except OSError as error:
        raise InputError(f"the 7z archive cannot be unpacked: {error}") from None
    return unpacked
