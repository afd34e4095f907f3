"""Bounded model checking on sweeps of ground actions. It finds solutions, and never says "no"."""

from collections.abc import Callable, Iterator, Mapping
from math import inf
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.encoders.games.actions import Actions
from gadgetry.encoders.games.encoder import GameEncoder
from gadgetry.encoders.games.plans import moves_of
from gadgetry.encoders.games.sweeps import Sweeps, solved_in_sweeps
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.engines.outcome import Limits, Outcome, OutOfRoom
from gadgetry.solvers.verdict import OverBudget, WrongAnswer

_FIRST_BUDGET = 4000  # conflicts
_BUDGET_GROWTH = 1.3
_BYTES_FOR_A_CLAUSE = 500
_MOST_SWEEPS = 5000
# In the steps of ``Limits.steps``.
_STEPS_FOR_A_CLAUSE = 8
_STEPS_FOR_A_CONFLICT = 300


def sweeping(actions: Actions, solver: str, limits: Limits) -> Iterator[Outcome]:
    """A solution is far easier to find a little too deep than to rule out just too shallow."""
    sweeps, budget, given, conflicts = Sweeps(actions), _FIRST_BUDGET, 0, 0
    with open_backend(solver, recorded=False) as backend:
        while True:
            yield Outcome("bmc", progress=f"trying {sweeps.steps} sweeps")
            goal = sweeps.goal()
            backend.add(sweeps.cnf.clauses)
            given += len(sweeps.cnf.clauses)
            sweeps.cnf.clauses = []
            try:
                if (model := backend.solve([goal], budget)) is not None:
                    moves = moves_of(actions, sweeps.plan(model))
                    yield Outcome("bmc", moves, shortest=not moves)
                    return
            except OverBudget:
                conflicts, budget = conflicts + budget, int(budget * _BUDGET_GROWTH)
            tried = sweeps.steps
            for _ in range(1 + tried // 4):
                sweeps.add_step()
                clauses = given + len(sweeps.cnf.clauses)
                work = clauses * _STEPS_FOR_A_CLAUSE + conflicts * _STEPS_FOR_A_CONFLICT
                is_full = clauses * _BYTES_FOR_A_CLAUSE > limits.memory << 20
                if is_full or work > (limits.steps or inf) or tried > _MOST_SWEEPS:
                    raise OutOfRoom(
                        f"the unrolling reached its limit with no solution in {tried:,} sweeps"
                    )


def within_sweeps(
    game: Game[Any], steps: int, solver: str, on_stage: Callable[[str, Mapping[str, int]], object]
) -> tuple[str, ...] | None:
    """Moves that pass the rules, or None if so many sweeps are too few.

    It is one question with no budget, so that every back end is asked the same.
    """
    on_stage("encoding", {})
    actions = GameEncoder.of(game.puzzle).actions(game)
    sweeps = solved_in_sweeps(actions, steps)
    on_stage("solving", {"variables": sweeps.cnf.variables, "clauses": len(sweeps.cnf.clauses)})
    with open_backend(solver) as backend:
        backend.add(sweeps.cnf.clauses)
        if (model := backend.solve()) is None:
            return None
    moves = moves_of(actions, sweeps.plan(model))
    if fault := game.replay(moves)[1]:
        raise WrongAnswer(f"the solver's answer breaks the rules: {fault}")
    return moves
