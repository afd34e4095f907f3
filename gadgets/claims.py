"""Claims, as Boolean expressions or truth tables. Both become the set of wanted combinations."""

import ast
import keyword
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

from gadgetry.support.errors import InputError, quoted
from gadgetry.support.limits import natural
from gadgetry.support.toml_files import TomlTable

_LONGEST_EXPRESSION = 2000
_WORDS = ("and", "or", "not", "true", "false")
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
}

# A number, a name that the author gave, or else the values of several cells as text.
State = int | str
States = tuple[State, ...]  # one for each field of each port, in order
Combination = tuple[int, ...]  # the same, where all are numbers


class Field(NamedTuple):
    """One of the values that a port has, by the name that claims use."""

    name: str
    values: Sequence[Any]

    @property
    def is_truth(self) -> bool:
        return set(self.values) <= {0, 1}

    @property
    def is_worded(self) -> bool:
        return isinstance(self.values[0], str)


_Term = Callable[[Any], Any]


def combinations_of(fields: Sequence[Field]) -> Iterator[Any]:
    return product(*(field.values for field in fields))


def refuse_clashing_names(names: Iterable[str]) -> None:
    """A claim would read such a name as its own word, in any letter case, and not as the port."""
    for name in names:
        if any(part.lower() in _WORDS for part in name.split(".")):
            raise InputError(f"a port cannot be named {quoted(name)}, which is a word of claims")


def without_comment(line: str) -> str:
    return line.partition("#")[0]


def _index_of(name: str, fields: Sequence[Field]) -> int:
    names = [field.name for field in fields]
    if name not in names:
        known = ", ".join(names) or "none"
        raise InputError(f"the claim uses {quoted(name)}, but the port values are: {known}")
    return names.index(name)


def claim_of_expression(
    expression: str, fields: Sequence[Field], *, is_strict: bool = False
) -> frozenset[Any]:
    """Give the combinations that make it true. If it ``is_strict``, refuse a number that its port
    cannot have. Python only parses the expression; this module interprets the forms it allows."""
    if len(expression) > _LONGEST_EXPRESSION:
        raise InputError(f"the claim is longer than {_LONGEST_EXPRESSION} characters; use a table")
    refuse_clashing_names(field.name for field in fields)
    text = " ".join(map(without_comment, expression.splitlines()))
    text = re.sub(r"\w+", lambda word: _normal_word(word[0], fields), text)
    text = re.sub(r"""(?<![\w"'])0\d+\b""", r'"\g<0>"', text)  # a state such as 0110
    try:
        tree = ast.parse(" ".join(text.split()), mode="eval").body
        is_bit = isinstance(tree, ast.Constant) and tree.value in (0, 1)
        term = _term(tree, fields, as_truth=not is_bit)
        if is_strict:
            _refuse_impossible_numbers(tree, fields)
        return frozenset(filter(term, combinations_of(fields)))
    except SyntaxError as error:
        hint = "; compare with ==" if re.search(r"(?<![=!<>])=(?!=)", text) else ""
        raise InputError(f"the claim is not a valid expression: {error.msg}{hint}") from None
    except (RecursionError, MemoryError):
        raise InputError("the claim is nested too deeply") from None


def _normal_word(word: str, fields: Sequence[Field]) -> str:
    if keyword.iskeyword(word) and any(word in field.name.split(".") for field in fields):
        raise InputError(f"a claim cannot use a port named {quoted(word)}; rename it")
    return word.lower() if word.lower() in _WORDS else word


def _is_truth(node: ast.expr) -> bool:
    match node:
        case ast.Name(id="true" | "false") | ast.BoolOp() | ast.Compare():
            return True
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)


def _is_sum_of_truths(node: ast.expr, fields: Sequence[Field]) -> bool:
    """Such a sum is true if any of its terms is."""
    match node:
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return _is_sum_of_truths(left, fields) and _is_sum_of_truths(right, fields)
        case ast.Name() | ast.Attribute() if not _is_truth(node):
            return fields[_index_of(ast.unparse(node), fields)].is_truth
    return _is_truth(node)


def _refuse_unclear_chain(node: ast.Compare) -> None:
    """Python reads a != b != c as two tests that leave a and c free, and a == 1 == b as both 1."""
    signs = set(map(type, node.ops))
    has_inner_number = any(isinstance(side, ast.Constant) for side in node.comparators[:-1])
    if len(node.ops) > 1 and (ast.NotEq in signs or (ast.Eq in signs and has_inner_number)):
        raise InputError(f"{quoted(ast.unparse(node))} can be read in two ways; add brackets")


def _term(node: ast.expr, fields: Sequence[Field], as_truth: bool = False) -> _Term:
    match node:
        case ast.Constant(value=int()) | ast.BinOp(op=ast.Add() | ast.Sub()) if (
            as_truth and not _is_sum_of_truths(node, fields)
        ):
            raise InputError(f"{quoted(ast.unparse(node))} is a number, so compare it with another")
        case ast.Constant(value=int(number)):
            return lambda _: number
        case ast.Name(id="true" | "false" as word):
            return lambda _: word == "true"
        case ast.Name() | ast.Attribute():
            index = _index_of(ast.unparse(node), fields)
            name, values = field = fields[index]
            if field.is_worded:
                example = f'{name} == "{values[0]}"'
                raise InputError(
                    f"the states of {name} are no numbers; compare it, as in {example}"
                )
            if as_truth and not field.is_truth:
                raise InputError(f"{name} is a number, so compare it, as in {name} == {values[-1]}")
            return operator.itemgetter(index)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            inner = _term(operand, fields, as_truth=True)
            return lambda combination: not inner(combination)
        case ast.BoolOp(op=connective, values=operands):
            join = all if isinstance(connective, ast.And) else any
            terms = [_term(operand, fields, as_truth=True) for operand in operands]
            return lambda combination: join(term(combination) for term in terms)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _applied(sign, _term(left, fields), _term(right, fields))
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [right]) if any(
            (named := _field_of(side, fields)) and named.is_worded for side in (left, right)
        ):
            return _applied(sign, *_worded_sides(left, right, fields))
        case ast.Compare(ops=signs) if all(type(sign) in _OPERATORS for sign in signs):
            _refuse_unclear_chain(node)
            operands = [node.left, *node.comparators]
            # In W == true, a port that takes 1 and 2 would be true at 1.
            among_truths = any(map(_is_truth, operands))
            sides = [
                _term(side, fields, among_truths and isinstance(side, ast.Name | ast.Attribute))
                for side in operands
            ]
            tests = list(map(_applied, signs, sides, sides[1:]))
            return lambda combination: all(test(combination) for test in tests)
    raise InputError(
        f"the claim cannot use {quoted(ast.unparse(node))};"
        " it may have ports, numbers, comparisons, +, -, and, or, not"
    )


def _field_of(node: ast.expr, fields: Sequence[Field]) -> Field | None:
    return next((field for field in fields if field.name == ast.unparse(node)), None)


def _worded_sides(left: ast.expr, right: ast.expr, fields: Sequence[Field]) -> tuple[_Term, _Term]:
    """One side is a port whose states are words, and the other a state or another such port."""
    if (field := _field_of(left, fields)) is None or not field.is_worded:
        return _worded_sides(right, left, fields)
    own = operator.itemgetter(fields.index(field))
    if (other := _field_of(right, fields)) and other.is_worded:
        if other.values != field.values:
            raise InputError(f"{field.name} and {other.name} do not have the same states")
        return own, operator.itemgetter(fields.index(other))
    state = str(right.value) if isinstance(right, ast.Constant) else ast.unparse(right)
    if state not in field.values:
        raise InputError(_no_such_state(field, state))
    return own, lambda _: state


def _refuse_impossible_numbers(tree: ast.expr, fields: Sequence[Field]) -> None:
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.Compare)):
        for sign, sides in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
            for port, number in (sides, sides[::-1]) if type(sign) in (ast.Eq, ast.NotEq) else ():
                field = _field_of(port, fields)
                is_number = field and not field.is_worded and isinstance(number, ast.Constant)
                if field and is_number and ast.literal_eval(number) not in field.values:
                    raise InputError(_no_such_state(field, ast.unparse(number)))


def _no_such_state(field: Field, word: str) -> str:
    if field.is_worded:
        return f"the port {field.name} has no state {quoted(word)}"
    return f"{field.name} takes {', '.join(map(str, field.values))}, and never {quoted(word)}"


def _applied(sign: ast.AST, left: _Term, right: _Term) -> _Term:
    apply = _OPERATORS[type(sign)]
    return lambda combination: apply(left(combination), right(combination))


def claim_of_table(
    rows: Sequence[tuple[int, list[str]]], fields: Sequence[Field]
) -> frozenset[Any]:
    """A line of names, then the wanted rows. A star, or a name left out, stands for any value."""
    refuse_clashing_names(field.name for field in fields)
    rows = [(n, kept) for n, words in rows if (kept := without_comment(" ".join(words)).split())]
    if not rows:
        raise InputError("the table needs a first line that names the ports")
    line, names = rows[0]
    wanted: set[Combination] = set()
    try:
        columns = [_index_of(name, fields) for name in names]
        if len(set(columns)) < len(columns):
            raise InputError("the table names a port twice")
        for line, words in rows[1:]:
            if len(words) != len(columns):
                raise InputError(f"this row has {len(words)} entries, not {len(columns)}", line)
            wanted.update(_matching(dict(zip(columns, words, strict=True)), fields))
    except InputError as error:
        error.line = line
        raise
    return frozenset(wanted)


def _matching(row: Mapping[int, str], fields: Sequence[Field]) -> Iterator[Any]:
    options: list[Sequence[State]] = []
    for index, field in enumerate(fields):
        word = row.get(index, "*")
        state = word if field.is_worded else natural(word)
        if word != "*" and state not in field.values:
            raise InputError(_no_such_state(field, word))
        options.append(field.values if word == "*" or state is None else [state])
    return product(*options)


def with_value(combination: Combination, port: int, value: int) -> Combination:
    return (*combination[:port], value, *combination[port + 1 :])


def refuse_continued_comments(table: TomlTable) -> None:
    """TOML joins a line that ends in a backslash to the next, which a comment would then hide."""
    content = table.text.content
    strings = r'(?ms)^[ \t]*["\']?(?:claim|table|ends|must|may|when|assume)["\']?\s*=\s*"""(.*?)"""'
    for string in re.finditer(strings, content):
        if found := re.search(r"(?m)^[^#\n]*#.*\\\s*$", string[1]):
            line = content.count("\n", 0, string.start(1) + found.start()) + 1
            raise InputError("a comment cannot end in a backslash", line, table.text.name)


def parse_claim(table: TomlTable, fields: Sequence[Field]) -> frozenset[Combination] | None:
    """Every kind of gadget file gets its claim here, even one that has none."""
    with table.blaming("ports"):
        refuse_clashing_names(field.name for field in fields)
    refuse_continued_comments(table)
    expression = table.optional("claim", str)
    if "table" in table.entries:
        if expression is not None:
            raise table.error("table", "give either a claim or a table, not both")
        with table.blaming("table"):
            return claim_of_table(table.rows("table"), fields)
    with table.blaming("claim"):
        return None if expression is None else claim_of_expression(expression, fields)
