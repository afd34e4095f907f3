"""Binary AIGER, unpacked into ASCII AIGER so that every input is text from then on."""

import io
import re

from gadgetry.support.errors import InputError
from gadgetry.support.limits import MAX_FORMULA_VARIABLES, refuse_above

_HEADER = re.compile(rb"aig((?: +[0-9]{1,18}){5,9}) *\n")
_SYMBOL = re.compile(rb"[ilobcjf][0-9]+ ")
_LONGEST_DELTA = 5  # bytes, for 32 bits


def is_binary_aiger(data: bytes) -> bool:
    return bool(_HEADER.match(data))


def ascii_aiger(data: bytes) -> bytes:
    """The comment is left out, since ABC keeps binary extensions there."""
    file = io.BytesIO(data)
    header = file.readline()
    counts = [int(word) for word in header.split()[1:]] + [0] * 4
    largest, inputs, latches, outputs, gates, bad, constraints, justice, fairness = counts[:9]
    refuse_above(MAX_FORMULA_VARIABLES, sum(counts[1:]), "inputs, outputs and gates")
    lines = [b"aag" + header.removeprefix(b"aig")]
    if latches or justice or fairness:
        return lines[0]  # the header is enough to refuse a sequential circuit
    if largest != inputs + gates:
        raise InputError(f"the header declares {largest} variables, not {inputs + gates}", 1)
    lines += [b"%d\n" % (2 * variable) for variable in range(1, inputs + 1)]
    for number in range(2, 2 + outputs + bad + constraints):
        line = file.readline()
        if not (line.endswith(b"\n") and line.strip().isdigit()):
            raise InputError("expected a literal; the file is cut short or damaged", number)
        lines.append(line)
    for literal in range(2 * inputs + 2, 2 * largest + 1, 2):
        left = literal - _delta(file)
        right = left - _delta(file)
        if left == literal or right < 0:
            raise InputError(f"the AND gate {literal} is damaged: an operand is out of range")
        lines.append(b"%d %d %d\n" % (literal, left, right))
    while _SYMBOL.match(line := file.readline()):
        lines.append(line)
    if line.strip() and not line.startswith(b"c"):
        raise InputError("the file is damaged: there is more data after the declared AND gates")
    return b"".join(lines)


def _delta(file: io.BytesIO) -> int:
    """Each byte has seven bits, lowest first, and a top bit that says whether more follow."""
    delta = 0
    for place in range(_LONGEST_DELTA):
        byte = file.read(1)
        if not byte:
            raise InputError("the file is cut short among its AND gates")
        delta |= (byte[0] & 0x7F) << 7 * place
        if byte[0] < 0x80:
            return delta
    raise InputError("the file is damaged: an AND gate's operand is too long")
