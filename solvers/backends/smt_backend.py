"""z3, cvc5 and Bitwuzla, fed with SMT-LIB text, which loads far faster than Python objects."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.export import variables_in
from gadgetry.encoders.smt import Script, assertions, smt_literal
from gadgetry.encoders.solver_output import smt_literals
from gadgetry.solvers.backends.backend import Backend, Model, refusing_option, split_options
from gadgetry.solvers.backends.meter import COUNTED, Effort, note_effort, solver_seed, solver_time
from gadgetry.solvers.verdict import Undecided


class SmtBackend(Backend):
    """An SMT solver, for clauses or scripts. Unless ``incremental``, it is asked only once."""

    def __init__(self, name: str, logic: str = "QF_BV", incremental: bool = True) -> None:
        self._name, self._logic, self._incremental = name, logic, incremental
        self._variables: list[int] = []

    @abstractmethod
    def _take(self, commands: str) -> None: ...

    def load(self, script: Script) -> None:
        self._variables += script.variables
        self._take(script.commands())

    def add(self, clauses: Sequence[Clause]) -> None:
        self.load(self._script(variables_in(clauses), clauses))

    def _script(self, variables: int, clauses: Sequence[Clause]) -> Script:
        new = range(len(self._variables) + 1, max(1, variables) + 1)
        return Script([f"(declare-const v{x} Bool)" for x in new], assertions(clauses), new)

    def _declare(self, assumptions: Sequence[int]) -> None:
        """Declare the variables that no clause had."""
        largest = max(1, variables_in([assumptions]))
        if not self._variables or largest > self._variables[-1]:
            self.load(self._script(largest, ()))

    def close(self) -> None:
        """Do nothing, since their memory goes with the objects."""


class _Library(SmtBackend):
    def __init__(self, name: str, logic: str = "QF_BV", incremental: bool = True) -> None:
        super().__init__(name, logic, incremental)
        self._key = object()
        self._start(split_options(name)[1])
        self._run(f"(set-logic {logic})")

    @abstractmethod
    def _start(self, options: Mapping[str, str]) -> None: ...

    @abstractmethod
    def _run(self, text: str) -> str: ...

    @abstractmethod
    def _check(self, terms: Sequence[str]) -> str: ...

    @abstractmethod
    def _model(self) -> Model: ...

    def _effort(self) -> Effort:
        return {}

    def _take(self, commands: str) -> None:
        if commands:
            with solver_time():
                self._run(commands)

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> Model | None:
        self._declare(assumptions)
        with solver_time():
            verdict = self._check(list(map(smt_literal, assumptions)))
        note_effort(self._key, self._effort)
        if verdict not in ("sat", "unsat"):
            raise Undecided(f"{self._name} gave up: {verdict}")
        return self._model() if verdict == "sat" else None


class Cvc5(_Library):
    def _start(self, options: Mapping[str, str]) -> None:
        import cvc5

        self._solver = cvc5.Solver(cvc5.TermManager())
        own = {"incremental": str(self._incremental).lower(), "produce-models": "true"}
        if seed := solver_seed():
            own |= dict.fromkeys(("seed", "sat-random-seed"), str(seed))
        for option, value in {**own, **options}.items():
            with refusing_option(self._name, option, RuntimeError):
                self._solver.setOption(option, value)
        self._parser = cvc5.InputParser(self._solver)
        self._language = cvc5.InputLanguage.SMT_LIB_2_6
        self._symbols = self._parser.getSymbolManager()

    def _run(self, text: str) -> str:
        self._parser.setStringInput(self._language, text, "formula")
        replies = []
        while not (command := self._parser.nextCommand()).isNull():
            replies.append(command.invoke(self._solver, self._symbols))
        if "(error" in (reply := "".join(replies).strip()):
            raise Undecided(f"cvc5 gave up: {reply}")
        return reply

    def _check(self, terms: Sequence[str]) -> str:
        return self._run(f"(check-sat-assuming ({' '.join(terms)}))" if terms else "(check-sat)")

    def _effort(self) -> Effort:
        counts = self._solver.getStatistics().get(True, True)
        return {x: counts[f"sat::{x}"]["value"] for x in COUNTED if f"sat::{x}" in counts}

    def _model(self) -> Model:
        values = self._run(f"(get-value ({' '.join(map(smt_literal, self._variables))}))")
        return frozenset(literal for literal in smt_literals(values) if literal > 0)


class Bitwuzla(_Library):
    def _start(self, options: Mapping[str, str]) -> None:
        import bitwuzla

        chosen = bitwuzla.Options()
        chosen.set(bitwuzla.Option.PRODUCE_MODELS, True)
        if seed := solver_seed():
            chosen.set(bitwuzla.Option.SEED, seed)
        for option, value in options.items():
            with refusing_option(self._name, option, bitwuzla.BitwuzlaException):
                chosen.set(option, value)
        self._terms = bitwuzla.TermManager()
        self._parser = bitwuzla.Parser(self._terms, chosen)

    def _run(self, text: str) -> str:
        self._parser.parse(text, False, False)
        return ""

    def _check(self, terms: Sequence[str]) -> str:
        return str(self._parser.bitwuzla().check_sat(*map(self._parser.parse_term, terms)))

    def _model(self) -> Model:
        value_of, declared = self._parser.bitwuzla().get_value, self._parser.get_declared_funs()
        booleans = (term for term in declared if term.sort().is_bool())
        return frozenset(int(term.symbol()[1:]) for term in booleans if value_of(term).value())
