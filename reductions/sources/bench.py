"""ISCAS .bench circuits."""

import re
from collections.abc import Iterator

from gadgetry.puzzles.errors import InputError, quoted
from gadgetry.puzzles.files import Text
from gadgetry.reductions.sources.circuit import (
    SEQUENTIAL,
    Circuit,
    Definition,
    Pin,
    assemble,
    chosen_pin,
)

_NAME = r"[^\s(),=]+"
_DECLARATION = re.compile(rf"(INPUT|OUTPUT)\s*\(\s*({_NAME})\s*\)", re.IGNORECASE)
_DEFINITION = re.compile(rf"({_NAME})\s*=\s*(\w+)\s*(?:\(([^()]*)\))?")
_ANY = range(1, 2**31)
# Each gate's operation, whether it negates its operands and its result, and how many it takes.
_GATES = {
    "AND": ("and", False, False, _ANY),
    "NAND": ("and", False, True, _ANY),
    "OR": ("and", True, True, _ANY),
    "NOR": ("and", True, False, _ANY),
    "XOR": ("xor", False, False, _ANY),
    "XNOR": ("xor", False, True, _ANY),
    **dict.fromkeys(("NOT", "INV"), ("and", False, True, range(1, 2))),
    **dict.fromkeys(("BUF", "BUFF"), ("and", False, False, range(1, 2))),
    **dict.fromkeys(("VDD", "CONST1", "1"), ("and", False, False, range(1))),
    **dict.fromkeys(("GND", "CONST0", "0"), ("and", False, True, range(1))),
}


def _statements(text: Text) -> Iterator[tuple[int, str]]:
    uncommented = ((number, line.partition("#")[0].strip()) for number, line in text.lines())
    return ((number, line) for number, line in uncommented if line)


def is_bench(text: Text) -> bool:
    _, first = next(_statements(text), (0, ""))
    return bool(re.match(rf"(INPUT|OUTPUT)\s*\(|(?!c=){_NAME}\s*=\s*\w+\s*\(", first, re.I))


def parse_bench(text: Text, output_pin: str | None) -> Circuit:
    inputs: dict[str, str] = {}
    pins: dict[str, Pin] = {}
    definitions: dict[str, Definition] = {}
    for number, line in _statements(text):
        found = _DECLARATION.fullmatch(line)
        if found and found[1].upper() == "OUTPUT":
            pins[found[2]] = Pin((found[2],), (found[2], False), number)
            continue
        gate = _DEFINITION.fullmatch(line)
        if not (found or gate):
            expected = "expected INPUT(NAME), OUTPUT(NAME) or NAME = GATE(NAMES)"
            raise InputError(f"{expected}, found {quoted(line)}", number)
        name = gate[1] if gate else found[2] if found else ""
        if name in inputs or name in definitions:
            raise InputError(f"the signal {quoted(name)} is defined twice", number)
        if gate:
            definitions[name] = _definition(number, gate[2].upper(), gate[3] or "")
        else:
            inputs[name] = name
    return assemble(inputs, definitions, chosen_pin(list(pins.values()), output_pin))


def _definition(line: int, gate: str, arguments: str) -> Definition:
    if "DFF" in gate or "LATCH" in gate:
        raise InputError(f"with this {gate}, {SEQUENTIAL}", line)
    if gate not in _GATES:
        raise InputError(f"unknown gate {quoted(gate)}; the gates are {', '.join(_GATES)}", line)
    operation, negates_operands, negated, counts = _GATES[gate]
    names = [name.strip() for name in arguments.split(",")] if arguments.strip() else []
    if len(names) not in counts:
        raise InputError(f"{gate} cannot take {len(names)} operands", line)
    return Definition(line, operation, [(name, negates_operands) for name in names], negated)


def bench_text(circuit: Circuit) -> str:
    names = dict(enumerate(circuit.inputs, 1)) | {n: f"g{n}" for n, _ in circuit.numbered_gates()}
    used = {circuit.output, *(x for gate in circuit.gates for x in gate.operands)}
    negated = {x: f"not_{names[-x]}" for x in sorted(used) if x < 0}
    lines = [f"INPUT({name})" for name in circuit.inputs]
    lines.append(f"OUTPUT({(names | negated)[circuit.output]})")
    lines += [f"{name} = NOT({names[-x]})" for x, name in negated.items()]
    names |= negated
    for signal, (operation, operands) in circuit.numbered_gates():
        gate = f"{operation.upper()}({', '.join(map(names.__getitem__, operands))})"
        constant = "VDD" if operation == "and" else "GND"
        lines.append(f"{names[signal]} = {gate if operands else constant}")
    return "\n".join([*lines, ""])
