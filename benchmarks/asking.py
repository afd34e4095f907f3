"""Asking a back end the very formula that is exported, once."""

from collections.abc import Callable
from random import Random

from gadgetry.benchmarks.jobs import Job
from gadgetry.boards.games.level import Level
from gadgetry.boards.instance import Solution
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.encoders.export import competition_clauses
from gadgetry.encoders.questions import Question, pencil_question, script_sizes, sweeps_question
from gadgetry.encoders.smt import BOOLEAN
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.backends.catalogue import is_smt, open_backend, open_smt
from gadgetry.solvers.backends.ledger import LEDGER, Refutation
from gadgetry.solvers.solver import OnStage
from gadgetry.solvers.verdict import WrongAnswer


def ask(board: Puzzle | Level, job: Job, on_stage: OnStage) -> Solution | None:
    """Return a solution that has passed the rules, or None if the formula has no model."""

    def question_in(theory: str) -> Question:
        if isinstance(board, Puzzle):
            return pencil_question(board, job.setup.at_most_one)
        return sweeps_question(board, job.instance.sweeps or 0, theory)

    on_stage("encoding", {})
    question = question_in(job.setup.theory or BOOLEAN)
    if is_smt(str(job.setup.solver)):
        model = _ask_smt(question, job, on_stage, lambda: question_in(BOOLEAN))
    else:
        model = _ask_sat(question, job, on_stage)
    if model is None:
        return None
    solution = question.solution(model)
    if fault := next(board.with_solution(solution).faults(), None):
        raise WrongAnswer(f"the solver's answer breaks the rules: {fault}")
    return solution


def _ask_sat(question: Question, job: Job, on_stage: OnStage) -> Model | None:
    clauses = competition_clauses(question.cnf.clauses)
    on_stage("solving", {"variables": max(1, question.cnf.variables), "clauses": len(clauses)})
    with open_backend(str(job.setup.solver), once=True) as backend:
        backend.add(clauses)
        return backend.solve()


def _ask_smt(
    question: Question, job: Job, on_stage: OnStage, as_clauses: Callable[[], Question]
) -> Model | None:
    script, theory = question.script(), job.setup.theory or BOOLEAN
    if job.repeat:
        Random(job.repeat).shuffle(assertions := list(script.assertions))
        script = script._replace(assertions=assertions)
    on_stage("solving", script_sizes(script))
    with open_smt(str(job.setup.solver), theory, incremental=False) as backend:
        backend.load(script)
        model = backend.solve()
    if model is None and (ledger := LEDGER.get()):
        clauses = (question if theory == BOOLEAN else as_clauses()).cnf.clauses
        ledger.refutations.append(Refutation(clauses, len(clauses), ()))
    return model
