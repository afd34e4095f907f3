"""ASCII AIGER circuits."""

import re
from collections.abc import Iterator

from gadgetry.puzzles.errors import InputError, quoted
from gadgetry.puzzles.files import Text
from gadgetry.puzzles.limits import MAX_FORMULA_VARIABLES, natural, refuse_above
from gadgetry.reductions.sources.circuit import (
    SEQUENTIAL,
    Circuit,
    Definition,
    Pin,
    Use,
    assemble,
    chosen_pin,
)

_SYMBOL = re.compile(r"([ilob])([0-9]{1,9})\s+(.*)", re.IGNORECASE)


def is_aiger(text: Text) -> bool:
    return bool(re.match(r"\s*a[ai]g\s", text.content, re.IGNORECASE))


def _use(literal: int) -> Use:
    return str(literal & ~1), bool(literal & 1)


def parse_aiger(text: Text, output_pin: str | None) -> Circuit:
    (first, header), *rest = text.lines()
    largest, input_count, output_count, gate_count, bad_count = _header(first, header)
    lines = iter(rest)

    def section(count: int, width: int, what: str) -> Iterator[tuple[int, list[int]]]:
        for _ in range(count):
            number, line = next(lines, ((rest or [(first, "")])[-1][0], ""))
            literals = [x for word in line.split() if (x := natural(word)) is not None]
            if not len(literals) == len(line.split()) == width:
                found = quoted(line) if line else "the end of the file"
                raise InputError(f"expected {what}, found {found}", number)
            if max(literals) > 2 * largest + 1:
                raise InputError(f"a literal is beyond the {largest} declared variables", number)
            yield number, literals

    inputs: dict[str, str] = {}
    definitions = {"0": Definition(first, "xor", ())}

    def fresh(number: int, literal: int) -> str:
        if literal & 1 or str(literal) in inputs or str(literal) in definitions:
            raise InputError(f"the literal {literal} is odd, constant or defined already", number)
        return str(literal)

    for index, (number, (literal,)) in enumerate(section(input_count, 1, "an input")):
        inputs[fresh(number, literal)] = f"i{index}"
    labels = [f"o{i}" for i in range(output_count)] + [f"b{i}" for i in range(bad_count)]
    outputs = list(section(len(labels), 1, "an output"))
    for number, (literal, *operands) in section(gate_count, 3, "an AND gate"):
        definitions[fresh(number, literal)] = Definition(number, "and", list(map(_use, operands)))
    symbols = _symbols(lines)
    pins = [
        Pin((symbols.get(label, label), label, str(index)), _use(literal), number)
        for index, (label, (number, (literal,))) in enumerate(zip(labels, outputs, strict=True))
    ]
    named = {key: symbols.get(label, label) for key, label in inputs.items()}
    distinct = named if len(set(named.values())) == len(named) else inputs
    return assemble(distinct, definitions, chosen_pin(pins, output_pin))


def _header(line: int, header: str) -> tuple[int, int, int, int, int]:
    kind, *words = header.lower().split()
    if kind == "aig":
        raise InputError("this is binary AIGER; convert it to ASCII, as with aigtoaig", line)
    counts = [count for word in words if (count := natural(word)) is not None]
    if not 5 <= len(counts) == len(words) <= 9:
        raise InputError(f"expected 'aag M I L O A', found {quoted(header)}", line)
    largest, inputs, latches, outputs, gates, bad, *others = [*counts, 0]
    if latches:
        raise InputError(f"with its latches, {SEQUENTIAL}", line)
    if any(others):
        raise InputError("constraints, justice and fairness properties are not supported", line)
    refuse_above(MAX_FORMULA_VARIABLES, inputs + outputs + gates + bad, "inputs, outputs and gates")
    return largest, inputs, outputs, gates, bad


def _symbols(lines: Iterator[tuple[int, str]]) -> dict[str, str]:
    symbols = {}
    for number, line in lines:
        if line.split()[0] in ("c", "C"):
            break
        if not (found := _SYMBOL.fullmatch(line)):
            raise InputError(f"expected a symbol or 'c', found {quoted(line)}", number)
        symbols[f"{found[1].lower()}{int(found[2])}"] = found[3]
    return symbols
