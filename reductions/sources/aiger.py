"""AIGER circuits, up to version 1.9. A binary file arrives here as ASCII."""

import re
from collections.abc import Iterator

from gadgetry.reductions.sources.netlist import SEQUENTIAL, Definition, Netlist, Pin, Use
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text
from gadgetry.support.limits import MAX_FORMULA_VARIABLES, natural, refuse_above

_SYMBOL = re.compile(r"([ilobc])([0-9]{1,9})\s+(.*)", re.IGNORECASE)


def is_aiger(text: Text) -> bool:
    return bool(re.match(r"\s*+(aag|aig2?)\s+[^\s=]", text.content, re.IGNORECASE))


def _use(literal: int) -> Use:
    return str(literal & ~1), bool(literal & 1)


def read_aiger(text: Text) -> Netlist:
    lines = text.statements()
    number, header = next(lines)
    counts = _header(number, header)
    largest, input_count, output_count, gate_count, bad_count, constraint_count = counts
    literals: list[int] = []

    def section(count: int, width: int, what: str) -> Iterator[list[int]]:
        nonlocal number, literals
        for _ in range(count):
            number, line = next(lines, (number, ""))
            words = line.split()
            literals = [x for word in words if (x := natural(word)) is not None]
            if not len(literals) == len(words) == width:
                found = quoted(line) if line else "the end of the file"
                raise InputError(f"expected {what}, found {found}", number)
            if max(literals) > 2 * largest + 1:
                raise InputError(f"a literal is beyond the {largest} declared variables", number)
            yield literals

    netlist = Netlist()
    netlist.define("0", Definition(number, "xor", ()))

    def fresh(literal: int) -> str:
        if literal & 1 or str(literal) in netlist:
            raise InputError(f"the literal {literal} is odd, constant or defined already", number)
        return str(literal)

    for index, (literal,) in enumerate(section(input_count, 1, "an input")):
        netlist.inputs[fresh(literal)] = f"i{index}"
    labels = [f"o{i}" for i in range(output_count)] + [f"b{i}" for i in range(bad_count)]
    outputs = [(_use(literal), number) for (literal,) in section(len(labels), 1, "an output")]
    netlist.constraints = [_use(x) for (x,) in section(constraint_count, 1, "a constraint")]
    for literal, *operands in section(gate_count, 3, "an AND gate"):
        netlist.define(fresh(literal), Definition(number, "and", list(map(_use, operands))))
    ends_in_a_literal = number > text.content.count("\n") and text.content[-1].isdigit()
    if literals and ends_in_a_literal and 0 < 10 * literals[-1] <= 2 * largest + 1:
        cause = "the last line has no end, so the file may be cut short"
        raise InputError(f"{cause}; if it is whole, end the line", number)

    symbols = _symbols(lines)
    netlist.pins = [
        Pin((symbols.get(label, label), label, str(index)), *output)
        for index, (label, output) in enumerate(zip(labels, outputs, strict=True))
    ]
    named = {key: symbols.get(label, label) for key, label in netlist.inputs.items()}
    if len(set(named.values())) == len(named):
        netlist.inputs = named
    return netlist


def _header(line: int, header: str) -> tuple[int, int, int, int, int, int]:
    kind, *words = header.lower().split()
    if kind == "aig2":
        raise InputError("this is ABC's compact AIGER; write it without the option -c", line)
    counts = [count for word in words if (count := natural(word)) is not None]
    if not 5 <= len(counts) == len(words) <= 9:
        raise InputError(f"expected '{kind} M I L O A', found {quoted(header)}", line)
    if kind == "aig":
        raise InputError("binary AIGER must be given as a file, and not be saved as text", line)
    largest, inputs, latches, outputs, gates, bad, constraints, *liveness = [*counts, 0, 0]
    if latches:
        raise InputError(f"with its latches, {SEQUENTIAL}", line)
    if any(liveness):
        raise InputError(f"with its justice or fairness properties, {SEQUENTIAL}", line)
    refuse_above(MAX_FORMULA_VARIABLES, sum(counts[1:]), "inputs, outputs and gates")
    return largest, inputs, outputs, gates, bad, constraints


def _symbols(lines: Iterator[tuple[int, str]]) -> dict[str, str]:
    symbols = {}
    for number, line in lines:
        if line.split()[0] in ("c", "C"):
            break
        if not (found := _SYMBOL.fullmatch(line)):
            raise InputError(f"expected a symbol or 'c', found {quoted(line)}", number)
        symbols[f"{found[1].lower()}{int(found[2])}"] = found[3]
    return symbols
