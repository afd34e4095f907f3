"""Any DIMACS or SMT-LIB program, started afresh for each call."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import CompletedProcess

from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.export import dimacs_text, variables_in
from gadgetry.encoders.smt import assertions, smt_literal
from gadgetry.encoders.solver_output import dimacs_literals, smt_literals, verdicts_in
from gadgetry.solvers.backends.backend import Model, Restarting
from gadgetry.solvers.backends.commands import FORMULA, PROOF, RESULT, SEED, program_files, words_of
from gadgetry.solvers.backends.meter import (
    COUNTED,
    Effort,
    note_effort,
    repeating_last_run,
    solver_seed,
    solver_time,
)
from gadgetry.solvers.backends.smt_backend import SmtBackend
from gadgetry.solvers.programs import run_program, scratch_files
from gadgetry.solvers.verdict import CannotRun, Crashed, Undecided, WrongAnswer
from gadgetry.support.errors import printable, shortened

_STATUS_FOR = {"sat": 10, "unsat": 20}
_NO_MODEL = "says satisfiable, but prints no model, so its answer is unconfirmed"
_NOT_FOUND = (126, 127)  # a shell's statuses for a program that it cannot start


def _effort_in(output: str) -> Effort:
    """Read statistics as CaDiCaL, Kissat, MiniSat and "z3 -st" print them."""
    found = re.findall(
        rf"^[c (]*(?::(?:sat-)?)?({'|'.join(COUNTED)})[ :]+(\d{{1,18}})\b", output, re.M
    )
    return {name: int(count) for name, count in found}


def _run(words: Sequence[str], files: Mapping[str, str], key: object) -> CompletedProcess[str]:
    """Run a command with its placeholders filled in. ``key`` stands for this call."""
    values = {**files, SEED: str(solver_seed())}
    arguments = [re.sub(r"\{\w*\}", lambda x: values.get(x[0], x[0]), word) for word in words]
    with solver_time():
        done = run_program(arguments)
    note_effort(key, lambda: _effort_in(done.stdout))
    return done


def _with(words: Sequence[str], placeholder: str) -> list[str]:
    return [*words] if any(placeholder in word for word in words) else [*words, placeholder]


def _says_satisfiable(output: str, done: CompletedProcess[str]) -> bool:
    """Read the verdict. Raises Undecided unless the output and the exit status agree on one."""
    program, status, verdicts = done.args[0], done.returncode, verdicts_in(output)
    # A program that has skipped part of its input may say anything.
    before_error, has_error, _ = output.partition("(error")
    if not verdicts_in(before_error):
        last = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
        said = f": {printable(shortened(last, 100))}" if last else ""
        failure = CannotRun if status in _NOT_FOUND else Crashed
        raise failure(f"{program} gave no answer, and ended with status {status}{said}")
    verdict, *others = sorted(verdicts)
    if others or (verdict == "unsat" and (dimacs_literals(output) or smt_literals(output))):
        raise Crashed(f"{program} gave no answer, since its output contradicts itself")
    if verdict == "unknown":
        raise Undecided(f"{program} gave up")
    # After "unsat", an SMT solver finds fault with the request for a model, and may exit with 1.
    if status not in (0, _STATUS_FOR[verdict]) and not (has_error and status == 1):
        raise Crashed(f"{program} gave no answer: it said {verdict}, but exited with {status}")
    return verdict == "sat"


def _satisfies(model: Model, clauses: Sequence[Clause]) -> bool:
    return all(any((abs(x) in model) == (x > 0) for x in clause) for clause in clauses)


def _true_in(literals: Sequence[int]) -> Model:
    return frozenset(literal for literal in literals if literal > 0)


def _checked(program: str, literals: Sequence[int], clauses: Sequence[Clause]) -> Model:
    if _satisfies(model := _true_in(literals), clauses):
        return model
    if any(literals):
        raise WrongAnswer(f"{program} says satisfiable, but prints no model of the formula")
    raise Undecided(f"{program} {_NO_MODEL}")


@cache
def _descends_from_minisat(words: tuple[str, ...]) -> bool:
    """Whether the program's usage message says that it writes its model to a file."""
    return any(b"<result-output-file>" in content for content in program_files(words).values())


class Dimacs(Restarting):
    """A DIMACS program. If it is ``proving``, what it writes to ``{proof}`` is kept."""

    def __init__(self, name: str, *, proving: bool = False) -> None:
        super().__init__(name)
        self._words = _with(words := words_of(name), FORMULA)
        self._keeps_proof = proving and PROOF in name
        self._proof: bytes | None = None
        if _descends_from_minisat(tuple(words)):
            self._words = _with(self._words, RESULT)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        clauses, key = self._formula(assumptions), object()
        text = dimacs_text(variables_in(clauses), clauses)
        if (literals := self._ask(self._words, text, key)) is None:
            return None
        with_result = _with(self._words, RESULT)
        if not any(literals) and with_result != self._words and not _satisfies(Model(), clauses):
            # It may want a result file, as MiniSat does.
            with repeating_last_run(), suppress(Undecided):
                second = self._ask(with_result, text, key)
                if second and _satisfies(_true_in(second), clauses):
                    self._words, literals = with_result, second
        return _checked(self._words[0], literals, clauses)

    def _ask(self, words: Sequence[str], text: str, key: object) -> list[int] | None:
        """The literals that the program gives, unchecked, or None if it says unsatisfiable."""
        with scratch_files({"formula.cnf": text, "result": "", "proof": ""}) as paths:
            files = dict(zip((FORMULA, RESULT, PROOF), paths, strict=True))
            done = _run(words, files, key)
            result = _content(files[RESULT]).decode(errors="replace")
            if _says_satisfiable(output := f"{done.stdout}\n{result}", done):
                return dimacs_literals(output) or _bare_literals(output)
            if self._keeps_proof:
                self._proof = _content(files[PROOF])
            return None

    def proof(self) -> bytes | None:
        return self._proof


def _bare_literals(output: str) -> list[int]:
    """Read lines of numbers alone, as in Glucose's result file."""
    lines = re.findall(r"^[-\d \t]+\r?$", output, re.M)
    return list(map(int, re.findall(r"-?\d{1,18}", " ".join(lines))))


def _content(path: str) -> bytes:
    return Path(path).read_bytes() if Path(path).is_file() else b""


class SmtLib(SmtBackend):
    def __init__(self, name: str, logic: str = "QF_BV", incremental: bool = True) -> None:
        super().__init__(name, logic, incremental)
        self._words = _with(words_of(name), FORMULA)
        self._commands = [f"(set-option :produce-models true)\n(set-logic {logic})\n"]
        self._clauses: list[Clause] = []

    def _take(self, commands: str) -> None:
        self._commands.append(commands)

    def add(self, clauses: Sequence[Clause]) -> None:
        self._clauses += clauses
        super().add(clauses)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        self._declare(assumptions)
        units = [[literal] for literal in assumptions]
        names = " ".join(map(smt_literal, self._variables))
        ending = "\n".join([*assertions(units), "(check-sat)", f"(get-value ({names}))", ""])
        with scratch_files({"formula.smt2": "".join([*self._commands, ending])}) as (formula,):
            done = _run(self._words, {FORMULA: formula}, object())
        if not _says_satisfiable(done.stdout, done):
            return None
        if not (literals := smt_literals(done.stdout)):
            raise Undecided(f"{self._words[0]} {_NO_MODEL}")
        return _checked(self._words[0], literals, [*self._clauses, *units])
