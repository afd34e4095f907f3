"""The pieces that puzz.link URLs and pzprv3 files are made of, shared by all genres."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from gadgetry.boards.grid import Grid
from gadgetry.boards.pencil.rooms import Walls
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.limits import natural

T = TypeVar("T")

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_BITS_OF_DIGIT = {DIGITS[n]: bytes(n >> shift & 1 for shift in range(4, -1, -1)) for n in range(32)}
_DIGIT_OF_BITS = {bits: digit for digit, bits in _BITS_OF_DIGIT.items()}
NO_HOLES = "boards with holes are not supported"
# A number of several hexadecimal digits starts with a sign: their count, and what they add to.
_SIGNS = {
    "-": (2, 0),
    "+": (3, 0),
    "=": (3, 4096),
    "@": (3, 8192),
    "*": (4, 12240),
    "$": (5, 77776),
}
_MORE_DIGITS = {sign: digits for sign, (digits, _) in _SIGNS.items()}
_NOTES = (".", "+", "-", "=", "%", "-2")  # the last is a pencilled question mark
_FILE_TRAILER = re.compile(r"info:|history:|__history__|trialdata|https?:")


def cut_short() -> InputError:
    return InputError("the link is cut short")


def too_many_cells() -> InputError:
    return InputError("the link describes more cells than its size allows")


def unexpected(character: str) -> InputError:
    hint = " (a hidden number, which is not supported)" if character == "." else ""
    return InputError(f"the link has an unexpected {quoted(character)}{hint}")


def refuse_hidden_number(token: str) -> None:
    if token in ("-", "-2", "?"):
        cause = f"{quoted(token)} is a hidden number, which puzz.link shows as '?'"
        raise InputError(f"{cause}; hidden numbers are not supported")


class LinkBody:
    """The part of a link after its size, read from left to right."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def take(self, length: int) -> str:
        if self._at + length > len(self._text):
            raise cut_short()
        self._at += length
        return self._text[self._at - length : self._at]

    def rest(self) -> str:
        return self.take(len(self._text) - self._at)

    def parameter(self, name: str) -> int:
        """A decimal number, up to the next slash."""
        text, slash, _ = self._text[self._at :].partition("/")
        if (number := natural(text)) is None:
            raise InputError(f"expected the number of {name} in the link, found {quoted(text)}")
        self.take(len(text + slash))
        return number

    def bits(self, count: int) -> bytes:
        try:
            return b"".join(map(_BITS_OF_DIGIT.__getitem__, self.take(-(-count // 5))))[:count]
        except KeyError as error:
            raise unexpected(error.args[0]) from None

    def walls(self, grid: Grid) -> Walls:
        inner = grid.columns - 1
        right = self.bits(grid.rows * inner)
        rows = (right[row * inner : (row + 1) * inner] + b"\1" for row in range(grid.rows))
        return Walls(b"".join(rows), self.bits(grid.size - grid.columns) + b"\1" * grid.columns)

    def codes(self, size: int, first_gap: str) -> Iterator[tuple[int, str]]:
        """Each cell's code: one character, or a sign and more. Letters from first_gap skip."""
        cell, text, before_gaps = 0, self._text, ord(first_gap) - 1
        while cell < size:
            if self._at == len(text):
                raise cut_short()
            code = text[self._at]
            self._at += 1
            if first_gap <= code <= "z":
                cell += ord(code) - before_gaps
            else:
                yield cell, code + self.take(_MORE_DIGITS[code]) if code in _MORE_DIGITS else code
                cell += 1
        if cell > size:
            raise too_many_cells()


def link_bits(bits: Sequence[int]) -> str:
    padded = bytes(bits) + bytes(-len(bits) % 5)
    return "".join([_DIGIT_OF_BITS[padded[at : at + 5]] for at in range(0, len(padded), 5)])


def link_walls(grid: Grid, walls: Walls) -> str:
    right = bytearray(walls.right)
    del right[grid.columns - 1 :: grid.columns]
    return link_bits(right) + link_bits(walls.below[: grid.size - grid.columns])


def link_number(number: int) -> str:
    """In hexadecimal, after a sign that tells its length."""
    if number < 16:
        return f"{number:x}"
    for sign, (digits, start) in _SIGNS.items():
        if number < (_SIGNS["*"][1] if sign == "@" else start + 16**digits):
            return f"{sign}{number - start:0{digits}x}"
    raise InputError(f"a link cannot hold the clue {number}; write a pzprv3 file")


def linked_number(code: str) -> int | None:
    """The reverse of link_number."""
    digits, start = (code[1:], _SIGNS[code[0]][1]) if code[0] in _SIGNS else (code, 0)
    return start + int(digits, 16) if re.fullmatch("[0-9a-f]+", digits) else None


def link_gap(cells: int, first_gap: str) -> str:
    full, part = divmod(cells, ord("z") - ord(first_gap) + 1)
    return "z" * full + (chr(ord(first_gap) + part - 1) if part else "")


def link_codes(size: int, codes: Mapping[int, str], first_gap: str) -> str:
    """The reverse of LinkBody.codes."""
    parts = []
    start = 0
    for cell in [*sorted(codes), size]:
        parts += [link_gap(cell - start, first_gap), codes.get(cell, "")]
        start = cell + 1
    return "".join(parts)


class FileBody:
    """The lines of a pzprv3 file, read from top to bottom."""

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self._lines = iter(lines)
        self._next = next(self._lines, None)
        self.line_number = 1  # that of the line read last
        self.version = "pzprv3"

    @property
    def finished(self) -> bool:
        return self._next is None or bool(_FILE_TRAILER.match(self._next[1].lower()))

    def line(self, what: str) -> str:
        if self._next is None or self.finished:
            raise InputError(f"the file ends before {what}", self.line_number)
        self.line_number, line = self._next
        self._next = next(self._lines, None)
        return line.lower()

    def variant_flag(self) -> str | None:
        """The next line, if it is the letters by which the editor asks for other rules."""
        line = self._next[1] if self._next else ""
        return line if re.fullmatch(r"[a-zA-Z]{1,2}", line) else None

    def next_width(self) -> int:
        """How many tokens the next line has."""
        return len(self._next[1].split()) if self._next else 0

    def number(self, what: str) -> int:
        text = self.line(what)
        number = natural(text)
        if number is None:
            raise InputError(f"expected {what}, found {quoted(text)}", self.line_number)
        return number

    def block(self, grid: Grid, what: str, meaning: Callable[[str], T | None]) -> list[T]:
        """A grid of tokens. Their meaning is None where they have none."""
        known: dict[str, T] = {}
        values: list[T] = []
        for _ in range(grid.rows if grid.columns else 0):
            tokens = self.line(f"all rows of the {what}").split()
            if len(tokens) != grid.columns:
                cause = f"this row of the {what} has {len(tokens)} entries, not {grid.columns}"
                raise InputError(cause, self.line_number)
            for token in sorted(set(tokens).difference(known)):
                value = meaning(token)
                if value is None:
                    cause = f"{quoted(token)} has no meaning in the {what}"
                    if token.isdigit():
                        cause = f"the number {quoted(token)} is out of range in the {what}"
                    elif token in ("x", "*") and what != "answer":
                        cause += f"; if it is a hole in the board, {NO_HOLES}"
                    raise InputError(cause, self.line_number)
                known[token] = value
            values += map(known.__getitem__, tokens)
        return values

    def skip_greyed_clues(self, grid: Grid) -> None:
        """After the answer, the editor may list the clues that the player has greyed out."""
        if self._next and set(self._next[1].split()) <= {".", "-"}:
            self.block(grid, "greyed clues", {".": False, "-": True}.get)

    def room_labels(self, grid: Grid) -> list[str]:
        self.number("the number of rooms")
        return self.block(grid, "rooms", lambda t: t if t.isdigit() or t in (".", "#") else None)


def written_number(token: str) -> int | None:
    """The number that a player has written into a cell, or 0 if there are only notes."""
    number = re.sub(r"\[[\d,]*\]$", "", token)  # candidates pencilled into the corners
    return 0 if number in _NOTES else natural(number)


def file_block(tokens: Sequence[str], rows: int, columns: int) -> list[str]:
    return [" ".join([*tokens[row * columns : (row + 1) * columns], ""]) for row in range(rows)]
