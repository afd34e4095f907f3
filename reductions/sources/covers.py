"""BLIF and PLA files, which give each function as a cover: a list of cubes."""

import re
from collections.abc import Iterator

from gadgetry.boards.games.game import Line
from gadgetry.reductions.sources.netlist import SEQUENTIAL, Netlist, Pin, Use, negation
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text
from gadgetry.support.limits import MAX_FORMULA_VARIABLES, refuse_above

# Timing, area and the like say nothing about the function.
_BLIF_NOTES = re.compile(
    r"\.(model|area|delay|and_gate_delay|wire\w*|(default|input|output|max)_\w+|attr|cname)"
)
_BLIF_REFUSALS = {
    ".latch": f"with this latch, {SEQUENTIAL}",
    ".gate": "a mapped gate has no meaning without its library; in ABC, 'unmap' first",
    ".subckt": "subcircuits are not supported; reading and writing the file with ABC removes them",
}
_NO_END = "there is no '{}' line, so the file may be cut short; if it is whole, add one"


def is_blif(first_statement: str) -> bool:
    return bool(re.match(r"\.(model|inputs|outputs|names)\b", first_statement, re.IGNORECASE))


def is_pla(first_statement: str) -> bool:
    return bool(re.match(r"\.(i|o|p|type)\s", first_statement, re.IGNORECASE))


def _directives(text: Text) -> Iterator[tuple[str, Line, list[Line]]]:
    """Each keyword with its arguments, and the rows that follow. A backslash continues a line."""
    directive: Line | None = None
    rows: list[Line] = []
    words: list[str] = []
    for number, line in text.statements("#"):
        words += line.removesuffix("\\").split()
        if line.endswith("\\") or not words:
            continue
        if words[0].startswith("."):
            if directive:
                yield directive.words[0].lower(), Line(directive.number, directive.words[1:]), rows
            directive, rows = Line(number, words), []
        else:
            rows.append(Line(number, words))
        words = []
    if directive:
        yield directive.words[0].lower(), Line(directive.number, directive.words[1:]), rows


def read_blif(text: Text) -> Netlist:
    netlist = Netlist()
    for keyword, line, rows in _directives(text):
        if keyword in (".end", ".exdc"):  # don't-care conditions do not change the function
            return netlist
        if keyword == ".names" and line.words:
            *inputs, output = line.words
            netlist.connect(output, _cover(netlist, inputs, rows, line.number), line.number)
            continue
        if keyword in (".inputs", ".outputs"):
            add = netlist.add_input if keyword == ".inputs" else netlist.add_output
            for name in line.words:
                add(name, line.number)
        elif not _BLIF_NOTES.fullmatch(keyword):
            raise line.error(_BLIF_REFUSALS.get(keyword, f"unexpected {quoted(keyword)}"))
        if rows:
            raise rows[0].error(f"expected a keyword, found {quoted(' '.join(rows[0].words))}")
    raise InputError(_NO_END.format(".end"))


def _cover(netlist: Netlist, inputs: list[str], rows: list[Line], line: int) -> Use:
    """The rows list where the function is 1, or else where it is 0."""
    cubes = []
    for row in rows:
        pattern, value = "".join(row.words[:-1]), row.words[-1]
        if len(pattern) != len(inputs) or pattern.strip("01-") or value not in ("0", "1"):
            found = quoted(" ".join(row.words))
            raise row.error(f"expected a row of {len(inputs)} inputs and a value, found {found}")
        if value != rows[0].words[-1]:
            raise row.error("the rows of one function must all end in 1, or all in 0")
        cubes.append(netlist.cube(inputs, pattern, line))
    covered = netlist.gate("or", cubes, line)
    return negation(covered) if rows and rows[0].words[-1] == "0" else covered


def read_pla(text: Text) -> Netlist:
    stated: dict[str, Line] = {}
    rows: list[Line] = []
    for keyword, line, following in _directives(text):
        if keyword in (".e", ".end"):
            break
        if keyword not in (".i", ".o", ".ilb", ".ob", ".p", ".type") or keyword in stated:
            raise line.error(f"unexpected {quoted(keyword)}")
        if keyword == ".type" and not " ".join(line.words).lower().startswith("f"):
            raise line.error("the type must be f, fd, fr or fdr, which list where outputs are 1")
        stated[keyword] = line
        rows += following
    else:
        if ".p" not in stated:
            raise InputError(_NO_END.format(".e"))
    if ".p" in stated and _count(stated, ".p") != len(rows):
        raise stated[".p"].error(f"there are {len(rows)} rows, and not as many as declared")
    inputs, outputs = _names(stated, ".i", ".ilb", "x"), _names(stated, ".o", ".ob", "z")
    netlist = Netlist()
    for name in inputs:
        netlist.add_input(name, stated[".i"].number)
    covers: list[list[Use]] = [[] for _ in outputs]
    for row in rows:
        entries = "".join(row.words).replace("|", "")
        pattern, values = entries[: len(inputs)], entries[len(inputs) :]
        if len(values) != len(outputs) or pattern.strip("01-") or values.strip("01-~"):
            expected = f"a row of {len(inputs)} inputs and {len(outputs)} outputs"
            raise row.error(f"expected {expected}, found {quoted(' '.join(row.words))}")
        cube = netlist.cube(inputs, pattern, row.number)
        for cover, value in zip(covers, values, strict=True):
            if value == "1":
                cover.append(cube)
    number = stated[".o"].number
    for name, cover in zip(outputs, covers, strict=True):
        # An output may have an input's name, so it is a pin and no signal.
        netlist.pins.append(Pin((name,), netlist.gate("or", cover, number), number))
    return netlist


def _count(stated: dict[str, Line], keyword: str) -> int:
    if keyword not in stated:
        raise InputError(f"there is no '{keyword}' line")
    return stated[keyword].amount(" ".join(stated[keyword].words), "a number")


def _names(stated: dict[str, Line], size: str, labels: str, letter: str) -> list[str]:
    """Without labels, signals are named as ABC names them."""
    count = _count(stated, size)
    refuse_above(MAX_FORMULA_VARIABLES, count, "inputs or outputs")
    if not count and size == ".o":
        raise stated[size].error("the circuit has no output")
    if labels not in stated:
        return [f"{letter}{index:0{len(str(count - 1))}}" for index in range(count)]
    names = stated[labels].words
    if not len(names) == len(set(names)) == count:
        raise stated[labels].error(f"expected {count} different names")
    return names
