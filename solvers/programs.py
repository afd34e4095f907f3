"""Running other programs so that neither they, their children nor their files outlive the work."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from gadgetry.solvers.processes import end_family
from gadgetry.solvers.verdict import CannotRun
from gadgetry.support.files import reason_of

_POLL_SECONDS = 0.1


@contextmanager
def scratch_files(contents: Mapping[str, str]) -> Iterator[list[str]]:
    """The paths of temporary files with these names and contents."""
    try:
        with tempfile.TemporaryDirectory(prefix=f"gadgetry-{os.getpid()}-") as folder:
            for name, content in contents.items():
                Path(folder, name).write_text(content, "utf-8")
            yield [os.path.join(folder, name) for name in contents]
    except OSError as error:
        raise CannotRun(f"a temporary file cannot be used: {reason_of(error)}") from None


def clear_up_after(process: int) -> None:
    """Remove the scratch files of a process that was killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"gadgetry-{process}-*"):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def process_group() -> Iterator[int | None]:
    """A group whose leader kills it when a pipe closes, as it does even if we are killed."""
    if os.name != "posix":
        yield None
        return
    command = ["/bin/sh", "-c", "read line; kill -s KILL 0"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as leader:
        # A fork in another thread may hold the pipe open, so closing it is not enough.
        try:
            yield leader.pid
        finally:
            os.killpg(leader.pid, signal.SIGKILL)


def run_program(
    arguments: Sequence[str], pass_fds: Sequence[int] = ()
) -> subprocess.CompletedProcess[str]:
    try:
        with (
            process_group() as group,
            subprocess.Popen(
                arguments,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=pass_fds,
                process_group=group,
            ) as program,
        ):
            try:
                stdout, stderr = (data.decode(errors="replace") for data in _output_of(program))
            finally:
                if program.returncode is None:
                    end_family(program.pid)
    except OSError as error:
        raise CannotRun(f"{arguments[0]} cannot be run: {reason_of(error)}") from None
    return subprocess.CompletedProcess(arguments, program.returncode, stdout, stderr)


def _output_of(program: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
    """Read until the program ends. A child that it leaves behind may keep the pipes open."""
    while True:
        has_ended = program.poll() is not None
        try:
            return program.communicate(timeout=_POLL_SECONDS)
        except subprocess.TimeoutExpired as so_far:
            if has_ended:
                return so_far.stdout or b"", so_far.stderr or b""
