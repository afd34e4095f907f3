"""The Lean files that come with Gadgetry."""

from pathlib import Path

_FOLDER = Path(__file__).parent / "lean"


def library_text(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def library_files(folder: str) -> dict[str, str]:
    """Give the text of each file under a folder, by its path from there."""
    paths = sorted((_FOLDER / folder).rglob("*.lean"))
    return {x.relative_to(_FOLDER / folder).as_posix(): x.read_text("utf-8") for x in paths}
