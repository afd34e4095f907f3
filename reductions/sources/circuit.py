"""Combinational circuits with one output."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from gadgetry.reductions.sources.formula import Assignment, Clause, Formula, is_true


class Gate(NamedTuple):
    """An "and" or an "xor" of any number of literals."""

    operation: str
    operands: tuple[int, ...]


@dataclass(frozen=True)
class Circuit:
    """Signals count from 1: the inputs, then the gates, each after its operands."""

    inputs: tuple[str, ...]
    gates: tuple[Gate, ...]
    output: int

    @classmethod
    def of_formula(cls, formula: Formula) -> "Circuit":
        first = formula.variables + 1
        gates = [Gate("and", tuple(-x for x in clause)) for clause in formula.clauses]
        gates.append(Gate("and", tuple(-signal for signal in range(first, first + len(gates)))))
        return cls(tuple(map(str, range(1, first))), tuple(gates), formula.variables + len(gates))

    def numbered_gates(self) -> Iterator[tuple[int, Gate]]:
        return enumerate(self.gates, len(self.inputs) + 1)

    def value(self, assignment: Assignment) -> bool:
        true = set(assignment)
        for signal, (operation, operands) in self.numbered_gates():
            values = [is_true(literal, true) for literal in operands]
            if all(values) if operation == "and" else sum(values) % 2:
                true.add(signal)
        return is_true(self.output, true)

    def formula(self) -> Formula:
        """Its first variables are the inputs, and its models make the output true (Tseitin)."""
        variables = len(self.inputs) + len(self.gates)
        clauses: list[Clause] = [(self.output,)]
        for signal, (operation, operands) in self.numbered_gates():
            if operation == "and":
                clauses += [(-signal, x) for x in operands]
                clauses.append((signal, *(-x for x in operands)))
                continue
            rest = signal
            for x in operands:
                before, rest = rest, (variables := variables + 1)
                clauses += [(-before, x, rest), (-before, -x, -rest)]
                clauses += [(before, -x, rest), (before, x, -rest)]
            clauses.append((-rest,))
        return Formula(variables, tuple(clauses))

    def __str__(self) -> str:
        return f"{len(self.inputs):,} inputs, {len(self.gates):,} gates"
