"""Equation files and gate-level Verilog, which give each function as an expression."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gadgetry.reductions.sources.netlist import SEQUENTIAL, Netlist, Use, negation
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.files import Text


@dataclass(frozen=True)
class _Syntax:
    comment: str
    name: str  # a pattern
    operators: Mapping[str, str]  # those that bind most loosely come first
    constants: Mapping[str, bool]


_EQUATIONS = _Syntax(
    "#", r"[^\s!~*+^()=;]+", {"+": "or", "^": "xor", "*": "and"}, {"0": False, "1": True}
)
_VERILOG = _Syntax(
    "//",
    r"\\\S+|1'[bhd][01]|[A-Za-z_][\w$]*",
    {"|": "or", "^": "xor", "&": "and"},
    {f"1'{base}{bit}": bit == "1" for base in "bhd" for bit in "01"},
)
# Each primitive's operation, and whether its result is negated.
_PRIMITIVES = {
    "and": ("and", False),
    "nand": ("and", True),
    "or": ("or", False),
    "nor": ("or", True),
    "xor": ("xor", False),
    "xnor": ("xor", True),
    "buf": ("and", False),
    "not": ("and", True),
}
_VERILOG_COMMENT = re.compile(r"//.*|/\*(?s:.*?)(?:\*/|\Z)")


def is_equations(first_statement: str) -> bool:
    return bool(re.match(r"(IN|OUT)ORDER\s*=", first_statement, re.IGNORECASE))


def is_verilog(first_statement: str) -> bool:
    return bool(re.match(r"module\b|/\*", first_statement))


class _Parser:
    """Reads tokens from left to right, and adds the gates of expressions to its netlist."""

    def __init__(self, text: Text, syntax: _Syntax) -> None:
        self.netlist = Netlist()
        self._syntax = syntax
        self._operators = list(syntax.operators.items())
        self._tokens = self._tokens_of(text)
        self.line = 1
        self.token = ""  # the next one, which is empty at the end of the file
        self._is_name = False
        self._advance()

    def _tokens_of(self, text: Text) -> Iterator[tuple[int, str, str]]:
        pattern = re.compile(rf"({self._syntax.name})|(\S)")
        for number, line in text.statements(self._syntax.comment):
            for name, sign in pattern.findall(line):
                yield number, name, sign

    def _advance(self) -> None:
        self.line, name, sign = next(self._tokens, (self.line, "", ""))
        self.token, self._is_name = name or sign, bool(name)

    def error(self, expected: str) -> InputError:
        found = quoted(self.token) if self.token else "the end of the file"
        return InputError(f"expected {expected}, found {found}", self.line)

    def accept(self, token: str) -> bool:
        if self.token != token:
            return False
        self._advance()
        return True

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(quoted(token))

    def name(self) -> str:
        if not self._is_name or self.token in self._syntax.constants:
            raise self.error("the name of a one-bit signal")
        name = self.token
        self._advance()
        return name.removeprefix("\\") if self._syntax is _VERILOG else name

    def names(self) -> list[str]:
        names = [self.name()]
        while self.accept(","):
            names.append(self.name())
        return names

    def expression(self) -> Use:
        line = self.line
        try:
            return self._conditional()
        except RecursionError:
            raise InputError("the expression is nested too deeply", line) from None

    def _conditional(self) -> Use:
        condition = self._operation(0)
        if not self.accept("?"):
            return condition
        if_true = self._conditional()
        self.expect(":")
        return self.netlist.choice(condition, if_true, self._conditional(), self.line)

    def _operation(self, level: int) -> Use:
        if level == len(self._operators):
            return self._operand()
        sign, operation = self._operators[level]
        operands = [self._operation(level + 1)]
        while self.accept(sign):
            operands.append(self._operation(level + 1))
        return self.netlist.gate(operation, operands, self.line)

    def _operand(self) -> Use:
        if self.accept("!") or self.accept("~"):
            return negation(self._operand())
        if self.accept("("):
            inner = self._conditional()
            self.expect(")")
            return inner
        if (value := self._syntax.constants.get(self.token)) is not None:
            self._advance()
            return self.netlist.constant(value, self.line)
        return self.name(), False


def read_equations(text: Text) -> Netlist:
    parser = _Parser(text, _EQUATIONS)
    netlist = parser.netlist
    declarations = {"INORDER": netlist.add_input, "OUTORDER": netlist.add_output}
    while parser.token:
        line, name = parser.line, parser.name()
        parser.expect("=")
        if declare := declarations.get(name.upper()):
            while not parser.accept(";"):
                declare(parser.name(), line)
        else:
            netlist.connect(name, parser.expression(), line)
            parser.expect(";")
    return netlist


def read_verilog(text: Text) -> Netlist:
    if "/*" in text.content:
        plain = _VERILOG_COMMENT.sub(lambda found: " " + "\n" * found[0].count("\n"), text.content)
        text = Text(text.name, plain)
    parser = _Parser(text, _VERILOG)
    parser.expect("module")
    while not parser.accept(";"):  # the module's name and ports, which are declared again below
        if parser.token in ("input", "output"):
            raise InputError("ports must be declared after the module's first line", parser.line)
        if not (parser.accept("(") or parser.accept(",") or parser.accept(")")):
            parser.name()
    while not parser.accept("endmodule"):
        _verilog_statement(parser)
        parser.expect(";")
    if parser.token:
        raise parser.error("the end of the file, which may hold one module")
    return parser.netlist


def _verilog_statement(parser: _Parser) -> None:
    netlist, keyword, line = parser.netlist, parser.token, parser.line
    if keyword in ("reg", "always"):
        raise InputError(f"with this '{keyword}', {SEQUENTIAL}", line)
    if parser.accept("input"):
        for name in parser.names():
            netlist.add_input(name, line)
    elif parser.accept("output"):
        for name in parser.names():
            netlist.add_output(name, line)
    elif parser.accept("wire"):
        parser.names()
    elif parser.accept("assign"):
        name = parser.name()
        parser.expect("=")
        netlist.connect(name, parser.expression(), line)
    elif keyword in _PRIMITIVES:
        parser.expect(keyword)
        if parser.token != "(":
            parser.name()
        parser.expect("(")
        name, operands = parser.name(), []
        while parser.accept(","):
            operands.append(parser.expression())
        parser.expect(")")
        if not operands or (keyword in ("buf", "not") and len(operands) > 1):
            raise InputError(f"'{keyword}' cannot take {len(operands)} operands", line)
        operation, negated = _PRIMITIVES[keyword]
        result = netlist.gate(operation, operands, line)
        netlist.connect(name, negation(result) if negated else result, line)
    else:
        raise parser.error("input, output, wire, assign, a primitive gate or endmodule")
