"""Reading the proofs that SAT solvers write: DRAT and LRAT, each as text or binary."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from gadgetry.checker.faults import Rejected

_BINARY_LIST = re.compile(rb"([^\0]*)\0")
_NOT_BINARY_DRAT = re.compile(rb"\0[^ad]")


class DratStep(NamedTuple):
    is_deletion: bool
    clause: list[int]


class LratStep(NamedTuple):
    """A clause with its hints, or with no ``number``, the numbers of clauses to delete."""

    number: int | None
    clause: list[int]
    hints: list[int]


def formats_of(proof: bytes) -> list[str]:
    """The formats that a proof may be in. A short binary one can look like both."""
    if b"\0" in proof:
        return ["LRAT"] if _NOT_BINARY_DRAT.search(proof) else ["DRAT", "LRAT"]
    first = next(_lines(proof), [])
    return ["LRAT"] if first[1:2] == [b"d"] or first.count(b"0") == 2 else ["DRAT"]


def _lines(proof: bytes) -> Iterator[list[bytes]]:
    """Yield the words of each line but comments, and the header that old solvers write."""
    for line in io.BytesIO(proof):
        if (words := line.split()) and words[0] not in (b"c", b"o"):
            yield words


def _numbers(words: list[bytes]) -> list[int]:
    """The numbers before the closing 0."""
    try:
        *numbers, last = map(int, words)
    except ValueError:
        raise Rejected("it is neither DRAT nor LRAT") from None
    if last != 0 or 0 in numbers:
        raise Rejected("a step does not end at its first 0")
    return numbers


def _unsigned(data: bytes) -> list[int]:
    """Decode numbers of seven bits a byte, the lowest first."""
    numbers, number, shift = [], 0, 0
    for byte in data:
        if byte < 0x80:
            numbers.append(number | byte << shift)
            number = shift = 0
        elif shift < 63:
            number |= (byte & 0x7F) << shift
            shift += 7
        else:
            break
    if shift:
        raise Rejected("a number is cut short, or too long")
    return numbers


def _signed(numbers: list[int]) -> list[int]:
    if 1 in numbers:
        raise Rejected("it has the literal -0")
    return [-(number >> 1) if number & 1 else number >> 1 for number in numbers]


def _is_deletion(step: bytes) -> bool:
    if step[:1] not in (b"a", b"d"):
        raise Rejected("it is neither DRAT nor LRAT")
    return step[:1] == b"d"


def drat_steps(proof: bytes) -> Iterator[DratStep]:
    if b"\0" in proof:
        for found in _BINARY_LIST.finditer(proof, 0, proof.rindex(0) + 1):
            yield DratStep(_is_deletion(found[1]), _signed(_unsigned(found[1][1:])))
    else:
        for words in _lines(proof):
            is_deletion = words[0] == b"d"
            yield DratStep(is_deletion, _numbers(words[is_deletion:]))


def lrat_steps(proof: bytes) -> Iterator[LratStep]:
    if b"\0" in proof:
        # CaDiCaL 1.9 writes a step's own number as it is, and others double it like a literal.
        starts = (step[1] for step, _ in _binary_lrat(proof) if step[:1] == b"a" and step[1:])
        factor = 1 if any(start & 1 for start in starts) else 2
        for step, hints in _binary_lrat(proof):
            numbers = _unsigned(step[1:])
            if _is_deletion(step) or not numbers:
                yield LratStep(None, [], _signed(numbers))
            else:
                yield LratStep(
                    numbers[0] // factor, _signed(numbers[1:]), _signed(_unsigned(hints))
                )
        return
    for words in _lines(proof):
        if words[1:2] == [b"d"]:
            yield LratStep(None, [], _numbers(words[2:]))
            continue
        end = words.index(b"0", 1) + 1 if b"0" in words[1:] else len(words)
        head = _numbers(words[:end])
        yield LratStep(head[0], head[1:], _numbers(words[end:]))


def _binary_lrat(proof: bytes) -> Iterator[tuple[bytes, bytes]]:
    lists = (found[1] for found in _BINARY_LIST.finditer(proof, 0, proof.rindex(0) + 1))
    for step in lists:
        yield step, next(lists, b"") if step[:1] == b"a" else b""
