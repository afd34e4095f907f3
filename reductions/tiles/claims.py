"""Claims, as Boolean expressions or truth tables. Both become the set of wanted combinations."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

from gadgetry.puzzles.errors import InputError, quoted
from gadgetry.puzzles.limits import natural
from gadgetry.reductions.tiles.gadget import Combination, Field

_LONGEST_EXPRESSION = 2000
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

_Term = Callable[[Combination], int]


def combinations_of(fields: Sequence[Field]) -> Iterator[Combination]:
    return product(*(field.values for field in fields))


def _index_of(name: str, fields: Sequence[Field]) -> int:
    names = [field.name for field in fields]
    if name not in names:
        known = ", ".join(names) or "none"
        raise InputError(f"the claim uses {quoted(name)}, but the port values are: {known}")
    return names.index(name)


def claim_of_expression(expression: str, fields: Sequence[Field]) -> frozenset[Combination]:
    """The expression is only parsed by Python; this module interprets the few forms it allows."""
    if len(expression) > _LONGEST_EXPRESSION:
        raise InputError(f"the claim is longer than {_LONGEST_EXPRESSION} characters; use a table")
    text = re.sub(r"(?i)\b(and|or|not|true|false)\b", lambda word: word[0].lower(), expression)
    try:
        term = _term(ast.parse(" ".join(text.split()), mode="eval").body, fields, as_truth=True)
        return frozenset(filter(term, combinations_of(fields)))
    except SyntaxError as error:
        hint = "; compare with ==" if re.search(r"(?<![=!<>])=(?!=)", text) else ""
        raise InputError(f"the claim is not a valid expression: {error.msg}{hint}") from None
    except (RecursionError, MemoryError):
        raise InputError("the claim is nested too deeply") from None


def _term(node: ast.expr, fields: Sequence[Field], as_truth: bool = False) -> _Term:
    match node:
        case ast.Constant(value=int(number)):
            return lambda _: number
        case ast.Name(id="true" | "false" as word):
            return lambda _: word == "true"
        case ast.Name() | ast.Attribute():
            index = _index_of(ast.unparse(node), fields)
            name, values = fields[index]
            if as_truth and values != range(2):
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
        case ast.Compare(ops=signs) if all(type(sign) in _OPERATORS for sign in signs):
            sides = [_term(side, fields) for side in (node.left, *node.comparators)]
            tests = list(map(_applied, signs, sides, sides[1:]))
            return lambda combination: all(test(combination) for test in tests)
    raise InputError(
        f"the claim cannot use {quoted(ast.unparse(node))};"
        " it may have ports, numbers, comparisons, +, -, and, or, not"
    )


def _applied(sign: ast.AST, left: _Term, right: _Term) -> _Term:
    apply = _OPERATORS[type(sign)]
    return lambda combination: apply(left(combination), right(combination))


def claim_of_table(
    rows: Sequence[tuple[int, list[str]]], fields: Sequence[Field]
) -> frozenset[Combination]:
    """A line of names, then the wanted rows. A star, or a name left out, stands for any value."""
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


def _matching(row: Mapping[int, str], fields: Sequence[Field]) -> Iterator[Combination]:
    options: list[Sequence[int]] = []
    for index, (name, values) in enumerate(fields):
        word = row.get(index, "*")
        if word != "*" and natural(word) not in values:
            raise InputError(f"{name} takes {values[0]} to {values[-1]} or *, not {quoted(word)}")
        options.append(values if word == "*" else [int(word)])
    return product(*options)
