"""Side by side with CP-SAT: python -m measurements.rivals PUZZLES.tsv...

Each file has a column "url", and puzzles of one kind. It needs the extra "rivals".
"""

import csv
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from math import inf
from pathlib import Path
from statistics import median

import puzzlekit

import gadgetry
from gadgetry.boards.pencil.clue_board import ClueBoard
from gadgetry.boards.pencil.formats import parse_pencil
from gadgetry.boards.pencil.makaro import Makaro
from gadgetry.boards.pencil.pzpr import file_block
from gadgetry.encoders.model.pattern import pattern_of
from gadgetry.support.files import Text
from measurements.cp_sat import is_solvable

_REPEATS = 5
_LONG_SECONDS = 0.2  # a try that takes so long is timed well enough by one run
_STARTS = 21
_PUZZLEKIT_CLUES = {"#": "x", "o": "w", "x": "b", "+": "s", "-": "h", "|": "v"}


def _by_gadgetry(url: str) -> bool:
    return gadgetry.solve(url).verdict == "solvable"


def _by_cp_sat(url: str, workers: int) -> bool:
    return is_solvable(parse_pencil(Text("", url))[0], workers)


def _puzzlekit_text(board: Makaro | ClueBoard) -> str:
    if isinstance(board, Makaro):
        clues = {cell: side.name.lower() if side else "x" for cell, side in board.arrows.items()}
        clues |= {cell: str(given) for cell, given in board.givens.items()}
    else:
        clues = {cell: _PUZZLEKIT_CLUES.get(clue, clue) for cell, clue in board.clues.items()}
    blocks = [[clues.get(cell, "-") for cell in range(board.size)]]
    if board.rooms:
        numbered = enumerate(board.rooms.of_cell)
        blocks.append([str(room if room >= 0 else board.size + cell) for cell, room in numbered])
    rows = (row for block in blocks for row in file_block(block, board.rows, board.columns))
    return "\n".join([f"{board.rows} {board.columns}", *map(str.strip, rows)])


def _rivals(url: str) -> dict[str, Callable[[], bool]]:
    """Their clocks cover reading, and no check on the rules."""
    board = parse_pencil(Text("", url))[0]
    if not isinstance(board, Makaro | ClueBoard):
        workers = {"plain CP-SAT": 0, "the same on one worker": 1}
        return {name: partial(_by_cp_sat, url, count) for name, count in workers.items()}
    text, name = _puzzlekit_text(board), board.puzzle.replace("-", "_")
    return {"puzzlekit": lambda: bool(puzzlekit.solve(text, name).is_solved)}


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(urls: Sequence[str], repeats: int) -> Iterator[str]:
    """Each puzzle counts with its best time. A round meets each one once, so that no try gains
    from clauses that the last try of the same puzzle left in a cache."""
    best: defaultdict[str, dict[str, float]] = defaultdict(dict)
    best_cpu: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for round_ in range(repeats):
        pattern_of.cache_clear()
        for url in urls:
            solvers: dict[str, Callable[[], bool]] = {"Gadgetry": partial(_by_gadgetry, url)}
            for name, solver in (solvers | _rivals(url)).items():
                if best_cpu[name].get(url, 0) > _LONG_SECONDS:
                    continue
                started, cpu = time.perf_counter(), time.process_time()
                is_solved = solver()
                best_cpu[name][url] = min(time.process_time() - cpu, best_cpu[name].get(url, inf))
                best[name][url] = min(time.perf_counter() - started, best[name].get(url, inf))
                if not is_solved and not round_:
                    yield f"  {name} finds no solution of {url}"
    yield from _summary(best)
    yield "  in CPU time, which a busy machine distorts less:"
    yield from (f"  {line}" for line in _summary(best_cpu))


def _summary(best: Mapping[str, Mapping[str, float]]) -> Iterator[str]:
    times = {name: list(by_url.values()) for name, by_url in best.items()}
    ours = times["Gadgetry"]
    for name, theirs in times.items():
        yield (
            f"  {name}: median {1000 * median(theirs):.2f} ms"
            f" (x {median(theirs) / median(ours):.1f}),"
            f" in all {1000 * sum(theirs):.0f} ms (x {sum(theirs) / sum(ours):.1f}),"
            f" slowest {1000 * max(theirs):.0f} ms"
        )


def main(paths: Sequence[str]) -> None:
    for path in map(Path, paths):
        with path.open(encoding="utf-8") as file:
            urls = [row["url"] for row in csv.DictReader(file, delimiter="\t")]
        print(f"{path.stem}, {len(urls)} puzzles:", *compare(urls, _REPEATS), sep="\n", flush=True)
    command = [Path(sys.executable).with_name("gadgetry"), "solve", urls[0]]
    run = partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)
    starts = [_timed(run) for _ in range(_STARTS)]
    times = f"median {median(starts):.3f} s, most {max(starts):.3f} s"
    print(f"one puzzle from the command line: {times}")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
