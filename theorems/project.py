"""A self-contained Lake project with one theorem."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

from gadgetry.support.writing import make_folder, write_atomically
from gadgetry.theorems.library import library_files, library_text

LEAN_VERSION = "4.33.0"
_FORMAT = 1


def theorem_name(puzzle: str) -> str:
    return f"reduces_to_{re.sub('[^a-zA-Z0-9]', '_', puzzle)}"


@dataclass(frozen=True)
class Project:
    """``claim`` says the theorem in words, and ``assumptions`` what hardness needs besides.

    ``modules`` has the Lean files by their paths, and ``reduction`` says which define that.
    """

    title: str
    theorem: str
    claim: str
    assumptions: Sequence[str]
    reduction: str
    modules: Mapping[str, str]

    def files(self) -> dict[str, str]:
        modules = {**library_files("common"), **self.modules}
        roots = "".join(f'  "{x.removesuffix(".lean").replace("/", ".")}",\n' for x in modules)
        fields = vars(self) | {"version": LEAN_VERSION, "format": _FORMAT, "roots": roots}
        fields["assumptions"] = "\n".join(f"- {x[0].upper()}{x[1:]}." for x in self.assumptions)
        fixed = ("README.md", "lakefile.toml", "lean-toolchain")
        texts = {x: Template(library_text(f"project/{x}")).substitute(fields) for x in fixed}
        return texts | modules

    def write(self, folder: Path) -> None:
        make_folder(folder)
        for name, text in self.files().items():
            (folder / name).parent.mkdir(exist_ok=True)
            write_atomically(folder / name, text)
