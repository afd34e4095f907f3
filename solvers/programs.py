"""Running other programs so that neither they nor their files outlive the work."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from gadgetry.solvers.backend import Undecided
from gadgetry.solvers.supervision import die_with

PLACEHOLDER = "{}"


def run_on_files(
    command: Sequence[str], files: Mapping[str, str]
) -> subprocess.CompletedProcess[str]:
    """The files' paths go where the command has a placeholder, or else at its end."""
    with tempfile.TemporaryDirectory(prefix=f"gadgetry-{os.getpid()}-") as folder:
        paths = [os.path.join(folder, name) for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            Path(path).write_text(content, "utf-8")
        arguments = [word.replace(PLACEHOLDER, paths[0]) for word in command]
        try:
            return subprocess.run(
                arguments + paths * (arguments == list(command)),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                preexec_fn=partial(die_with, os.getpid()) if os.name == "posix" else None,
            )
        except OSError as error:
            raise Undecided(f"{command[0]} cannot be run: {error.strerror}") from None


def clear_up_after(process: int) -> None:
    """Remove the files of a process that was killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"gadgetry-{process}-*"):
        shutil.rmtree(folder, ignore_errors=True)
