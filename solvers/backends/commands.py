"""A solver's command line: its words, and the files that make up the program."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gadgetry.solvers.programs import run_program

# What a command may hold: the formula's file, two files for the program to write, and a number.
FORMULA, PROOF, RESULT, SEED = "{}", "{proof}", "{result}", "{seed}"
_SCRIPT_ENDINGS = (".jar", ".js", ".pl", ".py", ".rb", ".sh")
_SYSTEM_FOLDERS = ("/bin/", "/lib", "/sbin/", "/usr/bin/", "/usr/lib", "/usr/sbin/")


def words_of(name: str) -> list[str]:
    """Split the command after "dimacs:" or "smtlib:". On Windows, a backslash is no escape."""
    command = name.partition(":")[2]
    return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)


def _programs_among(words: Iterable[str]) -> Iterator[Path]:
    for word in words:
        if found := shutil.which(word):
            yield Path(found)
        elif word.endswith(_SCRIPT_ENDINGS) and os.path.isfile(word):
            yield Path(word)


def program_files(words: Sequence[str]) -> dict[Path, bytes]:
    """Read the programs and scripts that a command names, and those that these scripts name."""
    contents: dict[Path, bytes] = {}
    queue = list(_programs_among(words))
    for path in queue:
        if path in contents:
            continue
        with suppress(OSError):  # a program may be run without being readable
            contents[path] = path.read_bytes()
        is_own = len(contents) == 1 or not str(path).startswith(_SYSTEM_FOLDERS)
        if is_own and b"\0" not in (content := contents.get(path, b"")):
            code = re.sub(r"(?m)(^|\s)#.*", "", content.decode(errors="replace"))
            names = dict.fromkeys(re.findall(r"[\w./+-]+", code))
            beside = (f"{path.parent}/{name.lstrip('/')}" for name in names)
            queue += _programs_among([*names, *beside])
    return contents


def _libraries(program: Path) -> list[Path]:
    if not shutil.which("ldd"):
        return []
    listed = run_program(["ldd", str(program.absolute())]).stdout
    return list(map(Path, re.findall(r"=> (/.*) \(0x", listed)))


def program_digest(words: Sequence[str]) -> str:
    """Hash the program, with the scripts, programs and libraries of its own that it uses.

    The system's tools and libraries count only if the command names them. They would differ
    between machines that have the same solver.
    """
    named, digests = set(_programs_among(words)), set[bytes]()
    for path, content in program_files(words).items():
        if path in named or not str(path).startswith(_SYSTEM_FOLDERS):
            libraries = _libraries(path) if content.startswith(b"\x7fELF") else []
            own = [x.read_bytes() for x in libraries if not str(x).startswith(_SYSTEM_FOLDERS)]
            digests.update(hashlib.sha256(data).digest() for data in (content, *own))
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]
