"""And-inverter graphs in the AIGER format."""

from collections.abc import Iterable, Iterator, Sequence


class Aiger:
    """A circuit. Its literal 0 is false, and inputs, latches and gates follow as 2, 4 and so on."""

    def __init__(self, inputs: Sequence[str], latches: int = 0) -> None:
        self._inputs = inputs
        self.next_values = [0] * latches
        self._gates: list[tuple[int, int, int]] = []

    @property
    def _variables(self) -> int:
        return len(self._inputs) + len(self.next_values) + len(self._gates)

    def all(self, literals: Iterable[int]) -> int:
        result, *rest = list(literals) or [1]
        for literal in rest:
            gate = 2 * self._variables + 2
            self._gates.append((gate, max(result, literal), min(result, literal)))
            result = gate
        return result

    def any(self, literals: Iterable[int]) -> int:
        return self.all(literal ^ 1 for literal in literals) ^ 1

    def file(self, output: int, *, binary: bool) -> bytes:
        inputs, latches = len(self._inputs), len(self.next_values)
        kind = "aig" if binary else "aag"
        lines = [f"{kind} {self._variables} {inputs} {latches} 1 {len(self._gates)}"]
        gates = bytearray()
        if binary:
            lines += map(str, [*self.next_values, output])
            for gate, left, right in self._gates:
                gates += _seven_bits_at_a_time(gate - left) + _seven_bits_at_a_time(left - right)
        else:
            lines += [str(2 * index) for index in range(1, inputs + 1)]
            lines += [f"{2 * n} {value}" for n, value in enumerate(self.next_values, inputs + 1)]
            lines += [str(output), *(f"{gate} {left} {right}" for gate, left, right in self._gates)]
        latch_names = [f"latch{index}" for index in range(latches)]
        names = _distinct(self._inputs, [*latch_names, "solved"])
        symbols = "".join(f"i{index} {name}\n" for index, name in enumerate(names))
        symbols += "".join(f"l{index} {name}\n" for index, name in enumerate(latch_names))
        return "\n".join([*lines, ""]).encode() + gates + f"{symbols}o0 solved\n".encode()


def _distinct(names: Sequence[str], reserved: Iterable[str]) -> Iterator[str]:
    """Number the names that are empty or repeated. ABC refuses two signals of one name."""
    taken = {"", *reserved}
    for number, name in enumerate(names, 1):
        while name in taken:
            name = f"v{number} {name}".strip()
        taken.add(name)
        yield name


def _seven_bits_at_a_time(number: int) -> bytes:
    if number < 0x80:
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + _seven_bits_at_a_time(number >> 7)
