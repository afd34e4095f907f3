"""What ten times the cells cost in each stage: python -m measurements.growth"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from gadgetry.boards.pencil.formats import parse_pencil, to_pzprv3
from gadgetry.encoders.pencil.encoding import encode_board
from gadgetry.gadgets.catalogue import shipped_set
from gadgetry.reductions.construction import build
from gadgetry.reductions.generators.random_formulas import uniform_3cnf
from gadgetry.reductions.pencil.tiled_board import TiledBoard
from gadgetry.reductions.sources.problem import FormulaProblem
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER
from gadgetry.support.files import Text
from measurements import PENCIL_PUZZLES

_VARIABLES = (6, 20)
_REPEATS = 3


def _cost(work: Callable[[], object]) -> tuple[float, int]:
    """The best time, and the most memory that it adds."""
    times = []
    for _ in range(_REPEATS):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


def costs(puzzle: str, variables: int) -> tuple[int, dict[str, tuple[float, int]]]:
    formula, tiles = uniform_3cnf(0, variables, 3 * variables), shipped_set(puzzle)
    reduction = build(formula, tiles)
    assert isinstance(reduction, TiledBoard)
    model = FormulaProblem(formula).witness(DEFAULT_SOLVER)
    assert model is not None
    board, answer = reduction.board, reduction.lift(model)
    stages: dict[str, Callable[[], object]] = {
        "reading": partial(parse_pencil, Text("", to_pzprv3(board))),
        "reducing": partial(build, formula, tiles),
        "encoding": partial(encode_board, board, relaxed=True),
        "checking": lambda: list(board.faults(answer)),
    }
    return board.size, {stage: _cost(work) for stage, work in stages.items()}


def main() -> None:
    for puzzle in PENCIL_PUZZLES:
        (few, small), (many, large) = (costs(puzzle, variables) for variables in _VARIABLES)
        print(f"{puzzle}: {few:,} and {many:,} cells; scaled to ten times the cells:")
        for stage, (seconds, peak) in large.items():
            pairs = zip(small[stage], large[stage], strict=True)
            slower, larger = (10 * few / many * after / before for before, after in pairs)
            time_cost = f"time x {slower:.1f} ({seconds:.2f} s)"
            print(f"  {stage}: {time_cost}, memory x {larger:.1f} ({peak >> 20} MiB)", flush=True)


if __name__ == "__main__":
    main()
