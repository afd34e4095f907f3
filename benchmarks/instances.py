"""The instances that an entry of a suite, or a folder, stands for."""

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from gadgetry.benchmarks.jobs import BenchInstance
from gadgetry.boards.games.game import each_level, game_of, plug_in_formats
from gadgetry.boards.pencil.formats import parse_pencil, starts_like_a_puzzle
from gadgetry.boards.registry import entries
from gadgetry.encoders.encoder import Encoder, check_sweeps
from gadgetry.reductions.generators.by_name import generate_text
from gadgetry.reductions.sources.reading import kind_of, parse_source
from gadgetry.reductions.targets import targets
from gadgetry.support.errors import InputError, blaming, counted, quoted, warn_about
from gadgetry.support.files import Text, read_text
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

MOST_JOBS = 1_000_000
INPUT_KEYS = ("files", "text", "generate")
ENTRY_KEYS = (
    *INPUT_KEYS,
    "name",
    "sizes",
    "seeds",
    "to",
    "construction",
    "output_pin",
    "sweeps",
    "expected",
)
_ANSWERS = {"solvable": "yes", "unsolvable": "no"}
_ENDINGS = {".url", ".pzprv3", ".hanano", ".subway", ".ncl", ".cnf", ".bench", ".aag", ".aig"}


def instances_of(
    text: Text, to: Sequence[str] = (), construction: str | None = None, pin: str | None = None
) -> Iterator[BenchInstance]:
    """Yield a text's puzzle or levels, or else its reductions: by default, all that fit."""
    blank = BenchInstance(text.name, text.content, "", text.name)
    with blaming(text.name):
        is_plain = not (to or construction or pin)
        if is_plain and (game := game_of(text)):
            for level in each_level(text):
                with blaming(level.name):
                    level.refuse_binary()
                    game.read(level.content)
                yield replace(blank, name=level.name, content=level.content, puzzle=game.puzzle)
        elif starts_like_a_puzzle(text):
            if not is_plain:
                raise InputError("this is a puzzle, and only a source can be reduced")
            yield replace(blank, puzzle=parse_pencil(text)[0].puzzle)
        else:
            parse_source(text, pin)
            for wanted in to or ["all"]:
                for puzzle, chosen in targets(wanted, construction, None, kind_of(text)):
                    reduced = replace(blank, puzzle=puzzle, construction=chosen, output_pin=pin)
                    yield replace(reduced, name=f"{text.name} to {puzzle}/{chosen}")


def _named(instance: BenchInstance, path: str, name: str) -> BenchInstance:
    return replace(instance, name=name + instance.name.removeprefix(path), origin=name)


def in_folder(folder: Path) -> Iterator[BenchInstance]:
    """Read every file but the hidden ones.

    One that is no input is refused if it has an input's ending, and else skipped with a warning.
    """
    endings = _ENDINGS.union(*(found.own_endings for found in plug_in_formats(entries())))
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if any(part.startswith(".") for part in name.parts):
            continue
        if path.is_dir() and not path.is_symlink():
            continue
        try:
            if not path.is_file():
                raise InputError("this is not a regular file", source=str(path))
            found = list(instances_of(read_text(path)))
        except InputError as error:
            if not endings.isdisjoint(ending.lower() for ending in path.suffixes):
                raise
            warn_about(f"skipped: {error.cause}", None, str(path))
        else:
            yield from (_named(instance, str(path), name.as_posix()) for instance in found)


def in_entry(entry: TomlTable, folder: Path) -> Iterator[BenchInstance]:
    if sum(key in entry.entries for key in INPUT_KEYS) != 1:
        raise entry.error("", f"an entry needs just one of {', '.join(INPUT_KEYS)}")
    expected = entry.choice("expected", _ANSWERS, default="") or None
    to, construction = entry.several("to", str), entry.optional("construction", str)
    how = (to, construction, entry.optional("output_pin", str))
    name = entry.optional("name", str)
    for key in ("sizes", "seeds"):
        if key in entry.entries and "generate" not in entry.entries:
            raise entry.error(key, f"only a generator has {key}")
    found: list[BenchInstance] = []
    for pattern in entry.several("files", str):
        names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))
        if not (names := [name for name in names if os.path.isfile(folder / name)]):
            raise entry.error("files", f"no file matches {quoted(pattern)}")
        for each in names:
            text = read_text(folder / each)
            found += [_named(x, text.name, each) for x in instances_of(text, *how)]
    with blaming(entry.text.name, entry.first_line):
        if (content := entry.optional("text", str)) is not None:
            text = Text(name or f"the text on line {entry.line_of('text')}", content.strip())
            try:
                found += instances_of(text, *how)
            except InputError as error:
                raise entry.error("text", str(error)) from None
        if kind := entry.optional("generate", str):
            sizes, seeds = entry.several("sizes", int), entry.several("seeds", int) or [0]
            refuse_above(MOST_JOBS, len(sizes) * len(seeds), "instances")
            found += _generated(kind.lower(), name, sizes, seeds, expected, how)
    if not found:
        raise entry.error("", "this entry has no instance")
    if depths := entry.several("sweeps", int):
        refuse_above(MOST_JOBS, len(found) * len(depths), "instances")
        with entry.blaming("sweeps"):
            found = [_unrolled(instance, sweeps) for instance in found for sweeps in depths]
    return (replace(instance, expected=expected) for instance in found)


def _unrolled(instance: BenchInstance, sweeps: int) -> BenchInstance:
    check_sweeps(sweeps, None)
    if not Encoder.of(instance.puzzle).needs_bound(".cnf"):
        raise InputError("only a level is unrolled in sweeps")
    return replace(instance, name=f"{instance.name}, {counted(sweeps, 'sweep')}", sweeps=sweeps)


def _generated(
    kind: str,
    name: str | None,
    sizes: Sequence[int | None],
    seeds: Sequence[int],
    expected: str | None,
    how: tuple[Sequence[str], str | None, str | None],
) -> Iterator[BenchInstance]:
    answer = _ANSWERS.get(expected or "")
    family = name or " ".join(filter(None, (expected, kind)))
    for size, seed in product(sizes or [None], seeds):
        options = {"size": size, "seed": seed, "answer": answer}
        flags = "".join(f" --{key} {x}" for key, x in options.items() if x is not None)
        origin = f"gadgetry generate {kind}{flags}"
        label = f"{family} {size}" if size else family
        if seeds != [0]:
            label += f" seed {seed}"
        try:
            text = Text(label, generate_text(kind, size, seed, answer))
            for instance in instances_of(text, *how):
                own_family = family + instance.name.removeprefix(label)
                yield replace(instance, origin=origin, family=own_family, size=size, seed=seed)
        except InputError as error:
            raise InputError(error.cause) from None
