"""Time an engine: python -m measurements.games ENGINE {any,shortest} SECONDS LEVEL..."""

import sys
import time
from collections.abc import Sequence
from functools import partial

from gadgetry.boards.games.game import parse_game
from gadgetry.solvers.engines.outcome import Limits, Outcome
from gadgetry.solvers.playing import play
from gadgetry.solvers.solver import PuzzleSolver
from gadgetry.solvers.supervision import last_report
from gadgetry.support.files import read_text


def main(engine: str, wanted: str, seconds: float, paths: Sequence[str]) -> None:
    limits = Limits(shortest=wanted == "shortest")
    decided, total = 0, 0.0
    for path in paths:
        started = time.perf_counter()
        game = parse_game(read_text(path))
        if game is None:
            sys.exit(f"{path} is not a level")
        PuzzleSolver.of(game.puzzle)  # imported here once, and not in every child process
        outcome, reason = last_report(partial(play, game, engine, limits), Outcome(engine), seconds)
        taken = time.perf_counter() - started
        answer = outcome.proof if outcome.moves is None else len(outcome.moves)
        said = f"unknown ({outcome.progress})" if reason else answer
        print(path, said, f"{taken:.2f}", sep="\t", flush=True)
        decided, total = decided + (reason is None), total + taken
    print(f"{decided} of {len(paths)} decided, {total:.1f} s in all")


if __name__ == "__main__":
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2], float(sys.argv[3]), sys.argv[4:])
