"""The example files that ship in the package."""

from pathlib import Path

from gadgetry.support.errors import InputError, quoted

_FOLDER = Path(__file__).parent / "examples"


def example_names() -> list[str]:
    return sorted(file.name for file in _FOLDER.iterdir())


def example(name: str) -> Path:
    """The path of a shipped example. The name's ending may be left off."""
    for known in example_names():
        if name.lower() in (known, Path(known).stem):
            return _FOLDER / known
    raise InputError(f"there is no example {quoted(name)}; there are {', '.join(example_names())}")
