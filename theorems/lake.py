"""Having Lean check a project."""

import re
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from gadgetry.solvers.programs import process_group
from gadgetry.theorems.project import LEAN_VERSION

STANDARD_AXIOMS = ("propext", "Classical.choice", "Quot.sound")
HOW_TO_GET_LEAN = (
    f"get Lean {LEAN_VERSION} by elan or from conda-forge as lean4,"
    " and run 'lake build' in the folder"
)
_BUILT = re.compile(r"\[(\d+)/(\d+)\] Built (\S+)")


class Checked(NamedTuple):
    """``objection`` is None if Lean accepts the theorem, with the standard axioms alone."""

    axioms: tuple[str, ...]
    objection: str | None


def has_lean() -> bool:
    return shutil.which("lake") is not None


def _build(folder: Path, progress: Callable[[str], object]) -> tuple[int, str]:
    lines = []
    with process_group() as group:
        lake = subprocess.Popen(
            ["lake", "build", "--no-ansi"],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            process_group=group,
        )
        for line in lake.stdout or ():
            lines.append(line)
            if built := _BUILT.search(line):
                progress(f"Lean has checked {built[3]} ({built[1]} of {built[2]})")
        lake.communicate()
    return lake.returncode, "".join(lines)


def check(folder: Path, theorem: str, progress: Callable[[str], object]) -> Checked:
    status, output = _build(folder, progress)
    if status:
        errors = re.findall(r"^error: (.*)", output, re.MULTILINE) or [f"exit status {status}"]
        return Checked(
            (), f"Lean did not accept the project, which is for {LEAN_VERSION}: {errors[0]}"
        )
    listing = rf"^info: Theorem\.lean:\S+ '{theorem}' depends on axioms: \[([^\]]*)\]"
    if not (listed := re.search(listing, output, re.MULTILINE)):
        return Checked((), "Lean did not list the theorem's axioms")
    axioms = tuple(listed[1].replace(",", " ").split())
    if others := [axiom for axiom in axioms if axiom not in STANDARD_AXIOMS]:
        return Checked(axioms, f"the theorem rests on {', '.join(others)}")
    return Checked(axioms, None)
