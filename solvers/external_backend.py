"""Any DIMACS or SMT-LIB program, started afresh for each call."""

import re
import shlex
from abc import abstractmethod
from collections.abc import Sequence

from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.export import dimacs_text, smt_assertions, smt_declarations, variables_in
from gadgetry.puzzles.errors import printable, shortened
from gadgetry.solvers.backend import Backend, Crashed, Model, Undecided, WrongAnswer
from gadgetry.solvers.programs import run_on_files


class _Program(Backend):
    def __init__(self, name: str) -> None:
        self._command = shlex.split(name.partition(":")[2])
        self._clauses: list[Clause] = []

    @abstractmethod
    def _question(self, clauses: Sequence[Clause]) -> dict[str, str]:
        """The file's name and content."""

    @abstractmethod
    def _true_variables(self, output: str) -> list[str]: ...

    def add(self, clauses: Sequence[Clause]) -> None:
        self._clauses += clauses

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        clauses = [*self._clauses, *([literal] for literal in assumptions)]
        done, program = run_on_files(self._command, self._question(clauses)), self._command[0]
        verdict = re.search(
            r"^(?:s +)?(sat|unsat|unknown)(?:isfiable)?\s*$", done.stdout, re.M | re.I
        )
        # A program that has skipped part of its input may say anything.
        if not verdict or done.returncode < 0 or "(error" in done.stdout[: verdict.start()]:
            last = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
            said = f": {printable(shortened(last, 100))}" * bool(last)
            raise Crashed(
                f"{program} gave no answer, and ended with status {done.returncode}{said}"
            )
        if verdict[1].lower() == "unknown":
            raise Undecided(f"{program} gave up")
        if verdict[1].lower() == "unsat":
            return None
        model = frozenset(map(int, self._true_variables(done.stdout)))
        if not all(any((abs(x) in model) == (x > 0) for x in clause) for clause in clauses):
            raise WrongAnswer(f"{program} says satisfiable, but prints no model of the formula")
        return model

    def close(self) -> None:
        self._clauses.clear()


class Dimacs(_Program):
    def _question(self, clauses: Sequence[Clause]) -> dict[str, str]:
        return {"formula.cnf": dimacs_text(variables_in(clauses), clauses)}

    def _true_variables(self, output: str) -> list[str]:
        values = " ".join(re.findall(r"^(?:v )?([-\d \t]+)$", output, re.M))
        return re.findall(r"(?<![-\d])[1-9]\d{0,17}", values)


class SmtLib(_Program):
    def _question(self, clauses: Sequence[Clause]) -> dict[str, str]:
        variables = range(1, max(1, variables_in(clauses)) + 1)
        head = "(set-option :produce-models true)\n(set-logic QF_BV)\n"
        tail = f"(check-sat)\n(get-value ({' '.join(f'v{x}' for x in variables)}))\n"
        return {"formula.smt2": head + smt_declarations(variables) + smt_assertions(clauses) + tail}

    def _true_variables(self, output: str) -> list[str]:
        return re.findall(r"\(\s*v(\d{1,18})\s+true\s*\)", output)
