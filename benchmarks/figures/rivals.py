"""Side by side with CP-SAT: python -m gadgetry.benchmarks.rivals PUZZLES.tsv...

Each file has a column "url", and puzzles of one kind. It needs the extra "rivals".
"""

import csv
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

import puzzlekit

import gadgetry
from gadgetry.benchmarks.figures.cp_sat import is_solvable
from gadgetry.puzzles.pencil.formats import parse_pencil
from gadgetry.puzzles.pencil.makaro import Makaro
from gadgetry.puzzles.pencil.pzpr import file_block
from gadgetry.support.files import Text

_REPEATS = 5
_STARTS = 21


def _by_cp_sat(url: str, workers: int) -> bool:
    return is_solvable(parse_pencil(Text("", url))[0], workers)


def _rivals(url: str) -> dict[str, Callable[[], bool]]:
    """Their clocks cover reading, and no check on the rules."""
    board = parse_pencil(Text("", url))[0]
    if not isinstance(board, Makaro):
        workers = {"plain CP-SAT": 0, "the same on one worker": 1}
        return {name: partial(_by_cp_sat, url, count) for name, count in workers.items()}
    clues = [str(board.givens.get(cell, "-")) for cell in range(board.size)]
    for cell, side in board.arrows.items():
        clues[cell] = side.name.lower() if side else "x"
    numbered = enumerate(board.rooms.of_cell)
    rooms = [str(room if room >= 0 else board.size + cell) for cell, room in numbered]
    rows = (row for block in (clues, rooms) for row in file_block(block, board.rows, board.columns))
    text = "\n".join([f"{board.rows} {board.columns}", *map(str.strip, rows)])
    return {"puzzlekit": lambda: bool(puzzlekit.solve(text, "makaro").is_solved)}


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(urls: Sequence[str]) -> Iterator[str]:
    """They take turns, and each puzzle counts with its best time."""
    times = defaultdict(list)
    for url in urls:
        solvers = {"Gadgetry": lambda: gadgetry.solve(url).verdict == "solvable", **_rivals(url)}  # noqa: B023
        if len({solver() for solver in solvers.values()}) > 1:
            sys.exit(f"they disagree on {url}")
        for name, solver in solvers.items():
            times[name].append(min(_timed(solver) for _ in range(_REPEATS)))
    ours = times["Gadgetry"]
    for name, theirs in times.items():
        yield (
            f"  {name}: median {1000 * median(theirs):.2f} ms"
            f" (x {median(theirs) / median(ours):.1f}),"
            f" in all {1000 * sum(theirs):.0f} ms (x {sum(theirs) / sum(ours):.1f})"
        )


def main(paths: Sequence[str]) -> None:
    for path in map(Path, paths):
        with path.open(encoding="utf-8") as file:
            urls = [row["url"] for row in csv.DictReader(file, delimiter="\t")]
        print(f"{path.stem}, {len(urls)} puzzles:", *compare(urls), sep="\n", flush=True)
    command = [Path(sys.executable).with_name("gadgetry"), "solve", urls[0]]
    run = partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)
    starts = [_timed(run) for _ in range(_STARTS)]
    times = f"median {median(starts):.3f} s, most {max(starts):.3f} s"
    print(f"one puzzle from the command line: {times}")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
