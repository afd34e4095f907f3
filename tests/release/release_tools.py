"""What the tests of the release share. They lean on nothing outside this folder."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

HERE = Path(__file__).parent
STORED = HERE / "stored"
GADGETRY = Path(sysconfig.get_path("scripts"), "gadgetry")


def recorded(name):
    """The lines of a record, without its comments."""
    lines = (HERE / name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def copy_stored(folder):
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    return folder


def run(command, folder, status=0, stdin="", env=None):
    """Run a program, insist on its exit status, and return what it printed."""
    done = subprocess.run(
        list(map(str, command)),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=folder,
        env=os.environ | (env or {}),
        timeout=1800,  # far beyond need: it only keeps a failure from hanging
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout


def command(folder, *arguments, **options):
    return run([GADGETRY, *arguments], folder, **options)


def python(folder, *arguments, **options):
    return run([sys.executable, *arguments], folder, **options)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]
