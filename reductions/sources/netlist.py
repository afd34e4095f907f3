"""A circuit as files give it: named signals in any order, and several outputs."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gadgetry.reductions.sources.circuit import Circuit, Gate
from gadgetry.support.errors import InputError, quoted, shortened
from gadgetry.support.limits import MAX_FORMULA_VARIABLES, refuse_above

SEQUENTIAL = "the circuit is sequential, and only combinational ones can be reduced"

# A signal's name, and whether it is negated.
Use = tuple[str, bool]

# A gate without a name gets one that starts with a line end, as no name in a file can.
_UNNAMED = "\n"


def negation(use: Use) -> Use:
    return use[0], not use[1]


class Definition(NamedTuple):
    """The operation is "and", "xor", or "wire" for another name of its one operand."""

    line: int
    operation: str
    operands: Sequence[Use]
    negated: bool = False


class Pin(NamedTuple):
    names: tuple[str, ...]
    signal: Use
    line: int


class Netlist:
    def __init__(self) -> None:
        self.inputs: dict[str, str] = {}  # each with its name for the user
        self.pins: list[Pin] = []
        self.constraints: list[Use] = []  # they must be true, whichever output is chosen
        self._definitions: dict[str, Definition] = {}

    def __contains__(self, name: str) -> bool:
        return name in self.inputs or name in self._definitions

    def _make_room_for(self, name: str, line: int) -> None:
        if name in self:
            raise InputError(f"the signal {quoted(name)} is defined twice", line)
        size = len(self.inputs) + len(self._definitions) + 1
        refuse_above(MAX_FORMULA_VARIABLES, size, "inputs and gates")

    def add_input(self, name: str, line: int) -> None:
        self._make_room_for(name, line)
        self.inputs[name] = name

    def add_output(self, name: str, line: int) -> None:
        self.pins.append(Pin((name,), (name, False), line))

    def define(self, name: str, definition: Definition) -> None:
        self._make_room_for(name, definition.line)
        self._definitions[name] = definition

    def connect(self, name: str, use: Use, line: int) -> None:
        self.define(name, Definition(line, "wire", [use]))

    def gate(self, operation: str, operands: Sequence[Use], line: int) -> Use:
        """An "and", "or" or "xor" without a name. With no operands, it is a constant."""
        if len(operands) == 1:
            return operands[0]
        if operation == "or":
            return negation(self.gate("and", list(map(negation, operands)), line))
        name = f"{_UNNAMED}{len(self._definitions)}"
        self.define(name, Definition(line, operation, operands))
        return name, False

    def constant(self, value: bool, line: int) -> Use:
        return self.gate("and" if value else "or", [], line)

    def choice(self, selector: Use, if_true: Use, if_false: Use, line: int) -> Use:
        cases = ([selector, if_true], [negation(selector), if_false])
        return self.gate("or", [self.gate("and", case, line) for case in cases], line)

    def cube(self, names: Iterable[str], pattern: str, line: int) -> Use:
        """True where the signals match a pattern of ``0``, ``1`` and ``-``."""
        pairs = zip(names, pattern, strict=True)
        return self.gate("and", [(name, bit == "0") for name, bit in pairs if bit != "-"], line)

    def circuit(self, output_pin: str | None) -> Circuit:
        _, output, line = self._chosen_pin(output_pin)
        output = self.gate("and", [output, *self.constraints], line)
        definitions = self._definitions
        literal_of = {name: signal for signal, name in enumerate(self.inputs, 1)}
        gates: list[Gate] = []

        def literal(use: Use, line: int) -> int:
            if use[0] not in literal_of:
                raise InputError(f"the signal {quoted(use[0])} is not defined", line)
            return -literal_of[use[0]] if use[1] else literal_of[use[0]]

        opened: set[str] = set()
        stack = [(name, False) for name in reversed(definitions)]
        while stack:
            name, is_ready = stack.pop()
            number, operation, operands, negated = definitions[name]
            if is_ready:
                literals = tuple([literal(use, number) for use in operands])
                if operation == "wire":
                    signal = literals[0]
                else:
                    gates.append(Gate(operation, literals))
                    signal = len(self.inputs) + len(gates)
                literal_of[name] = -signal if negated else signal
            elif name not in literal_of:
                if name in opened:
                    what = "a gate here" if name.startswith(_UNNAMED) else quoted(name)
                    raise InputError(f"{what} depends on itself, so {SEQUENTIAL}", number)
                opened.add(name)
                stack.append((name, True))
                stack += [(x, False) for x, _ in operands if x in definitions]
        return Circuit(tuple(self.inputs.values()), tuple(gates), literal(output, line))

    def _chosen_pin(self, wanted: str | None) -> Pin:
        pins = list({pin.names: pin for pin in self.pins}.values())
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
