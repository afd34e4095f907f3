"""Combinational circuits with one output."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gadgetry.puzzles.errors import InputError, quoted, shortened
from gadgetry.puzzles.limits import MAX_FORMULA_VARIABLES, refuse_above
from gadgetry.reductions.sources.formula import Assignment, Clause, Formula, is_true

SEQUENTIAL = "the circuit is sequential, and only combinational ones can be reduced"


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


# A signal's name, and whether it is negated.
Use = tuple[str, bool]


class Definition(NamedTuple):
    line: int
    operation: str
    operands: Sequence[Use]
    negated: bool = False


class Pin(NamedTuple):
    names: tuple[str, ...]
    signal: Use
    line: int


def chosen_pin(pins: Sequence[Pin], wanted: str | None) -> Pin:
    listed = shortened(", ".join(pin.names[0] for pin in pins), 200)
    if not pins:
        raise InputError("the circuit has no output")
    if wanted is None and len(pins) > 1:
        raise InputError(f"the circuit has {len(pins)} outputs; give --output-pin: {listed}")
    exact = [pin for pin in pins if wanted in (None, pin.names[0])]
    loose = [pin for pin in pins if str(wanted).lower() in map(str.lower, pin.names)]
    if not exact and len(loose) != 1:
        raise InputError(f"there is no output {quoted(str(wanted))}; the outputs are {listed}")
    return (exact or loose)[0]


def assemble(inputs: Mapping[str, str], definitions: Mapping[str, Definition], pin: Pin) -> Circuit:
    """Put gates given in any order into one. ``inputs`` has each input's name for the user."""
    refuse_above(MAX_FORMULA_VARIABLES, len(inputs) + len(definitions), "inputs and gates")
    literal_of = {name: signal for signal, name in enumerate(inputs, 1)}
    gates: list[Gate] = []

    def literal(use: Use, line: int) -> int:
        if use[0] not in literal_of:
            raise InputError(f"the signal {quoted(use[0])} is not defined", line)
        return -literal_of[use[0]] if use[1] else literal_of[use[0]]

    opened: set[str] = set()
    stack = [(name, False) for name in reversed(list(definitions))]
    while stack:
        name, is_ready = stack.pop()
        line, operation, operands, negated = definitions[name]
        if is_ready:
            gates.append(Gate(operation, tuple(literal(use, line) for use in operands)))
            literal_of[name] = (len(inputs) + len(gates)) * (-1 if negated else 1)
        elif name not in literal_of:
            if name in opened:
                raise InputError(f"{quoted(name)} depends on itself, so {SEQUENTIAL}", line)
            opened.add(name)
            stack += [(name, True), *((x, False) for x, _ in operands if x in definitions)]
    return Circuit(tuple(inputs.values()), tuple(gates), literal(pin.signal, pin.line))
