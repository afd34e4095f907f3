"""ISCAS .bench circuits."""

import re
from collections.abc import Sequence
from functools import cache

from gadgetry.reductions.sources.circuit import Circuit
from gadgetry.reductions.sources.netlist import SEQUENTIAL, Definition, Netlist, Use, negation
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text
from gadgetry.support.limits import MAX_LUT_INPUTS, refuse_above

_NAME = r"[^\s(),=]++"
_DECLARATION = re.compile(rf"(INPUT|OUTPUT)\s*\(\s*({_NAME})\s*\)", re.IGNORECASE)
_DEFINITION = re.compile(
    rf"({_NAME})\s*=\s*(?:LUT\s*0x([0-9a-f]+)|(\w+))\s*(?:\(([^()]*)\))?", re.IGNORECASE
)
_OPENING = re.compile(
    rf"(INPUT|OUTPUT)\s*\(|{_NAME}\s*=\s*(\w+\s*\(|LUT\s|(VDD|GND|CONST[01])$)", re.IGNORECASE
)
_ANY = range(1, 2**31)
# Each gate's operation, whether it negates its operands and its result, and how many it takes.
_GATES = {
    "AND": ("and", False, False, _ANY),
    "NAND": ("and", False, True, _ANY),
    "OR": ("and", True, True, _ANY),
    "NOR": ("and", True, False, _ANY),
    "XOR": ("xor", False, False, _ANY),
    **dict.fromkeys(("XNOR", "NXOR"), ("xor", False, True, _ANY)),
    **dict.fromkeys(("NOT", "INV"), ("and", False, True, range(1, 2))),
    **dict.fromkeys(("BUF", "BUFF", "BUFFER"), ("and", False, False, range(1, 2))),
    **dict.fromkeys(("VDD", "CONST1", "1"), ("and", False, False, range(1))),
    **dict.fromkeys(("GND", "CONST0", "0"), ("and", False, True, range(1))),
}
# In MUX(s, a, b), ABC takes a where s is 1, and logic-locking benchmarks take a where s is 0.
_MUX_CONVENTIONS = ("abc", "locking")
_MUX_COMMENT = re.compile(r"^\s*#\s*MUX:\s*(abc|locking)\s*$", re.IGNORECASE | re.MULTILINE)
_MUX_GATE = re.compile(r"^[^#\n]*=\s*MUX\s*\(", re.IGNORECASE | re.MULTILINE)


def with_mux(text: Text, convention: str | None) -> Text:
    """Add the comment that says what MUX means, so that it goes wherever the text does."""
    if convention is None:
        return text
    if convention.lower() not in _MUX_CONVENTIONS:
        raise InputError(f"--mux is abc or locking, not {quoted(convention)}")
    if not _MUX_GATE.search(text.content):
        raise InputError("--mux is for a .bench circuit with a MUX gate", source=text.name)
    return Text(text.name, f"{text.content.rstrip()}\n# MUX: {convention.lower()}\n")


def _mux_convention(text: Text, line: int) -> str:
    stated = {word.lower() for word in _MUX_COMMENT.findall(text.content)}
    if len(stated) != 1:
        raise InputError(
            "MUX(s, a, b) is a where s is 1 for ABC, and where s is 0 in logic-locking benchmarks;"
            " say which, once, with --mux abc or --mux locking, or a line such as '# MUX: abc'",
            line,
        )
    return str(stated.pop())


def is_bench(first_statement: str) -> bool:
    return bool(_OPENING.match(first_statement))


def read_bench(text: Text) -> Netlist:
    netlist = Netlist()
    convention = None
    for number, line in text.statements("#"):
        if declared := _DECLARATION.fullmatch(line):
            add = netlist.add_input if declared[1].upper() == "INPUT" else netlist.add_output
            add(declared[2], number)
            continue
        defined = _DEFINITION.fullmatch(line)
        if not defined:
            expected = "expected INPUT(NAME), OUTPUT(NAME) or NAME = GATE(NAMES)"
            raise InputError(f"{expected}, found {quoted(line)}", number)
        name, table, gate, arguments = defined.groups("")
        names = [name.strip() for name in arguments.split(",")] if arguments.strip() else []
        if table:
            if defined[4] is None:
                raise InputError("the LUT has no operands, so the file may be cut short", number)
            netlist.connect(name, _lookup_table(netlist, int(table, 16), names, number), number)
        elif gate.upper() == "MUX":
            if len(names) != 3:
                raise InputError(f"MUX cannot take {len(names)} operands", number)
            convention = convention or _mux_convention(text, number)
            selector, if_true, if_false = ((operand, False) for operand in names)
            if convention == "locking":
                if_true, if_false = if_false, if_true
            netlist.connect(name, netlist.choice(selector, if_true, if_false, number), number)
        else:
            netlist.define(name, _definition(number, gate.upper(), names))
    return netlist


def _definition(line: int, gate: str, names: Sequence[str]) -> Definition:
    if "DFF" in gate or "LATCH" in gate:
        raise InputError(f"with this {gate}, {SEQUENTIAL}", line)
    # A name may end in the number of operands, as in NAND3.
    kind = gate if gate in _GATES else gate.removesuffix(str(len(names)))
    if kind not in _GATES:
        known = ", ".join([*_GATES, "MUX", "LUT 0xTABLE"])
        raise InputError(f"unknown gate {quoted(gate)}; the gates are {known}", line)
    operation, negates_operands, negated, counts = _GATES[kind]
    if len(names) not in counts:
        raise InputError(f"{gate} cannot take {len(names)} operands", line)
    return Definition(line, operation, [(name, negates_operands) for name in names], negated)


def _lookup_table(netlist: Netlist, table: int, names: Sequence[str], line: int) -> Use:
    """Bit r of the table is the value where the inputs spell r, the first as the lowest bit."""
    refuse_above(MAX_LUT_INPUTS, len(names), f"inputs of the LUT on line {line}")
    if table >> 2 ** len(names):
        raise InputError(f"the table has more bits than a LUT of {len(names)} inputs", line)

    @cache
    def expanded(table: int, inputs: int) -> Use:
        """By Shannon's expansion on the last input."""
        if table in (0, 2**2**inputs - 1):
            return netlist.constant(table != 0, line)
        half = 2 ** (inputs - 1)
        ones = 2**half - 1
        high, low = table >> half, table & ones
        last = (names[inputs - 1], False)
        if high == low:
            return expanded(low, inputs - 1)
        if (high, low) in ((ones, 0), (0, ones)):
            return last if high else negation(last)
        if high == low ^ ones:
            return netlist.gate("xor", [last, expanded(low, inputs - 1)], line)
        for selector, case, other in ((last, high, low), (negation(last), low, high)):
            if other == 0:
                return netlist.gate("and", [selector, expanded(case, inputs - 1)], line)
            if other == ones:
                return netlist.gate("or", [negation(selector), expanded(case, inputs - 1)], line)
        return netlist.choice(last, expanded(high, inputs - 1), expanded(low, inputs - 1), line)

    return expanded(table, len(names))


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
