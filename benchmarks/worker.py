"""One job, in a process of its own: python -m gadgetry.benchmarks.worker FOLDER PARENT

It reads the folder's job.json, and appends to its log.jsonl, so that what was measured before the
process is killed is kept.
"""

import json
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from gadgetry.benchmarks.boards import Written, writer_of
from gadgetry.benchmarks.jobs import Job
from gadgetry.encoders.options import at_most_one_by
from gadgetry.encoders.pencil.encoding import Encoding, encode_board
from gadgetry.puzzles.games.game import Game
from gadgetry.puzzles.pencil.board import Board
from gadgetry.puzzles.registry import game_named, genre_named
from gadgetry.solvers.backends.catalogue import DEFAULT_SOLVER, is_program, open_backend
from gadgetry.solvers.engines.outcome import Limits, OutOfRoom
from gadgetry.solvers.games import play, warm_up
from gadgetry.solvers.pencil import decide
from gadgetry.solvers.processes import become_worker_of, end_adopted
from gadgetry.solvers.verdict import Crashed, Undecided, WrongAnswer
from gadgetry.support.errors import InputError

# The first that fits.
_OUTCOMES: dict[type[Exception], str] = {
    WrongAnswer: "wrong",
    Crashed: "crashed",
    MemoryError: "out of memory",
    OutOfRoom: "out of memory",
    Undecided: "unknown",
    InputError: "unknown",
    Exception: "crashed",
}


class _Measurement:
    def __init__(self, job: Job, log: TextIO) -> None:
        self._job, self._log = job, log
        self._seconds: defaultdict[str, float] = defaultdict(float)
        self._sizes: dict[str, int] = {}
        self._stage, self._clock = "", 0.0

    def tell(self, **fields: object) -> None:
        print(json.dumps(fields), file=self._log, flush=True)

    def _enter(self, stage: str) -> None:
        before, self._clock = self._clock, time.perf_counter()
        if self._stage:
            self._seconds[f"{self._stage}_seconds"] += self._clock - before
        self._stage = stage
        self.tell(**self._seconds, sizes=self._sizes, stage=stage)

    @contextmanager
    def _timing(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._enter("")
            self.tell(seconds=sum(self._seconds.values()))

    def _warm_up(self) -> None:
        """Imports and compiling are not the job's work."""
        instance, setup = self._job.instance, self._job.setup
        for path in self._job.plugins:
            from gadgetry.puzzles.plugins import load_file

            load_file(path)
        (game_named if instance.is_game else genre_named)(instance.puzzle).part("encoders")
        if setup.solver and not is_program(setup.solver):
            open_backend(setup.solver).close()
        if setup.engine in ("auto", "search"):
            warm_up(instance.puzzle)

    def run(self) -> None:
        self._warm_up()
        write, instance = writer_of(self._job.instance), self._job.instance
        self.tell(ready=True)
        with self._timing():
            self._enter("reducing" if instance.construction else "")
            written = write()
            self._enter("reading")
            board = written.read()
            solution = self._fill(board) if isinstance(board, Board) else self._play(board)
        self.tell(verdict=(verdict := "unsolvable" if solution is None else "solvable"))
        if instance.expected not in (None, verdict):
            raise WrongAnswer(f"it is {verdict}, and was expected to be {instance.expected}")
        if written.problem:
            self._compare(written, solution)

    def _compare(self, written: Written, solution: object) -> None:
        if solution is not None:
            if objection := written.problem.objection(written.read_back(solution)):
                raise WrongAnswer(f"the solution reads back as {objection}")
        elif (
            not self._job.instance.expected and written.problem.witness(DEFAULT_SOLVER) is not None
        ):
            raise WrongAnswer("it is unsolvable, and its source has a solution")

    def _fill(self, board: Board) -> object:
        def encode(relaxed: bool) -> Encoding:
            self._enter("encoding")
            encoding = encode_board(board, relaxed=relaxed)
            self._sizes |= {
                "variables": encoding.cnf.variables,
                "clauses": len(encoding.cnf.clauses),
            }
            self._enter("solving")
            return encoding

        self._sizes |= {"rows": board.rows, "columns": board.columns}
        with at_most_one_by(self._job.setup.at_most_one):
            return decide(board, self._job.setup.solver or DEFAULT_SOLVER, encode)

    def _play(self, game: Game[Any]) -> object:
        solver, engine, _ = self._job.setup
        self._sizes |= game.sizes
        # The symbolic engines first speak when their transition system is built.
        self._enter("encoding" if engine in ("bmc", "pdr") else "solving")
        for outcome in play(game, str(engine), Limits(memory=self._job.memory), solver):  # noqa: B007
            if self._stage == "encoding":
                self._enter("solving")
        return outcome.moves


def main(folder: Path, parent: int) -> None:
    become_worker_of(parent)
    job = Job.from_json(json.loads((folder / "job.json").read_text("utf-8")))
    with (folder / "log.jsonl").open("a", encoding="utf-8") as log:
        measurement = _Measurement(job, log)
        try:
            measurement.run()
        except Exception as error:
            outcome = next(word for kind, word in _OUTCOMES.items() if isinstance(error, kind))
            reason = str(error) if isinstance(error, Undecided | InputError) else repr(error)
        else:
            outcome, reason = "correct", ""
        end_adopted()
        with suppress(OSError):  # only Linux keeps the exact peak
            status = Path("/proc/self/status").read_text()
            measurement.tell(peak_mib=int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024)
        measurement.tell(outcome=outcome, reason=reason or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
