"""Tuned encoders against models: python -m measurements.tuned FILE...

A file is a list of puzzles of one kind, with a column "url", or else a DIMACS formula, which is
reduced to each puzzle that has a tuned encoder. Times are CPU time, for encoding and solving.
"""

import csv
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from gadgetry.boards.pencil.board import Board
from gadgetry.boards.pencil.formats import parse_pencil
from gadgetry.encoders.model.pattern import pattern_of
from gadgetry.encoders.options import EncodingOptions
from gadgetry.encoders.pencil.encoding import Encoding, PencilEncoder
from gadgetry.encoders.pencil.model_encoding import Modelled, encoding_of
from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.gadgets.sets import constructions_of
from gadgetry.reductions.construction import build
from gadgetry.reductions.sources.formula import parse_dimacs
from gadgetry.solvers.pencil import solutions
from gadgetry.solvers.supervision import last_report
from gadgetry.support.files import Text, read_text
from measurements import PENCIL_PUZZLES

_REPEATS = 3
_SECONDS = 120


def _timed(kind: type[Encoding], board: Board) -> float:
    started = time.process_time()
    encoding = kind(board, True, EncodingOptions(takes_cuts=True))
    next(solutions(board, encoding=encoding), None)
    return time.process_time() - started


def _best_times(kind: type[Encoding], boards: Sequence[Board]) -> Iterator[list[float]]:
    """Only a list is repeated, since one small puzzle is too quick to time well."""
    rounds = []
    for _ in range(_REPEATS if len(boards) > 1 else 1):
        pattern_of.cache_clear()
        rounds.append([_timed(kind, board) for board in boards])
    yield [min(times) for times in zip(*rounds, strict=True)]


def compare(name: str, boards: Sequence[Board]) -> None:
    puzzle = boards[0].puzzle
    print(f"{name}, {puzzle}, {sum(board.size for board in boards):,} cells in all:")
    model = encoding_of(Modelled.of(puzzle).model)
    for label, kind in ("tuned", PencilEncoder.of(puzzle).encoding), ("model", model):
        times, reason = last_report(partial(_best_times, kind, boards), list[float](), _SECONDS)
        if times:
            reason = f"median {1000 * median(times):.2f} ms, in all {sum(times):.3f} s"
        print(f"  {label}: {reason}", flush=True)


def main(paths: Sequence[str]) -> None:
    for path in map(Path, paths):
        if path.suffix == ".tsv":
            rows = csv.DictReader(read_text(path).content.splitlines(), delimiter="\t")
            compare(path.name, [parse_pencil(Text("", row["url"]))[0] for row in rows])
            continue
        formula = parse_dimacs(read_text(path))
        for puzzle in PENCIL_PUZZLES:
            reduced = build(formula, shipped_set(puzzle, constructions_of(puzzle)[0]))
            compare(path.name, [parse_pencil(Text("", reduced.target.file_text()))[0]])


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
