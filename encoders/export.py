"""A CNF as text for other tools."""

from collections.abc import Callable, Iterable, Sequence

from gadgetry.encoders.cnf import Clause, Cnf


def dimacs_text(variables: int, clauses: Sequence[Clause], comments: Iterable[str] = ()) -> str:
    lines = [f"c {comment}" for comment in comments]
    lines.append(f"p cnf {variables} {len(clauses)}")
    lines += [" ".join([*map(str, clause), "0"]) for clause in clauses]
    return "\n".join([*lines, ""])


def _dimacs(cnf: Cnf) -> str:
    legend = (f"{variable} {label}" for variable, label in cnf.labels())
    return dimacs_text(cnf.variables, cnf.clauses, legend)


def _smt_lib(cnf: Cnf) -> str:
    lines = ["(set-logic QF_UF)"]
    lines += [f"(declare-const v{variable} Bool) ; {label}" for variable, label in cnf.labels()]
    for clause in cnf.clauses:
        terms = [f"v{literal}" if literal > 0 else f"(not v{-literal})" for literal in clause]
        body = f"(or {' '.join(terms)})" if len(terms) > 1 else "".join(terms) or "false"
        lines.append(f"(assert {body})")
    return "\n".join([*lines, "(check-sat)", ""])


def _and_gates(cnf: Cnf) -> tuple[list[tuple[int, int, int]], int]:
    """A circuit of the CNF in AIGER's literals, and its output."""
    gates: list[tuple[int, int, int]] = []

    def conjunction(literals: Sequence[int]) -> int:
        result = literals[0] if literals else 1
        for literal in literals[1:]:
            output = 2 * (cnf.variables + len(gates) + 1)
            gates.append((output, max(result, literal), min(result, literal)))
            result = output
        return result

    violated = [conjunction([2 * abs(x) + (x > 0) for x in clause]) for clause in cnf.clauses]
    return gates, conjunction([literal ^ 1 for literal in violated])


def _aiger_symbols(cnf: Cnf) -> str:
    return "".join(f"i{variable - 1} {label}\n" for variable, label in cnf.labels()) + "o0 solved\n"


def _ascii_aiger(cnf: Cnf) -> str:
    gates, output = _and_gates(cnf)
    lines = [f"aag {cnf.variables + len(gates)} {cnf.variables} 0 1 {len(gates)}"]
    lines += [str(2 * variable) for variable in range(1, cnf.variables + 1)]
    lines += [str(output), *(f"{gate} {left} {right}" for gate, left, right in gates)]
    return "\n".join([*lines, _aiger_symbols(cnf)])


def _binary_aiger(cnf: Cnf) -> bytes:
    gates, output = _and_gates(cnf)
    head = f"aig {cnf.variables + len(gates)} {cnf.variables} 0 1 {len(gates)}\n{output}\n"
    data = bytearray(head.encode())
    for gate, left, right in gates:
        for delta in (gate - left, left - right):
            rest = delta
            while rest > 0x7F:
                data.append(rest & 0x7F | 0x80)
                rest >>= 7
            data.append(rest)
    return bytes(data) + _aiger_symbols(cnf).encode()


WRITERS: dict[str, Callable[[Cnf], str | bytes]] = {
    ".cnf": _dimacs,
    ".smt2": _smt_lib,
    ".aag": _ascii_aiger,
    ".aig": _binary_aiger,
}
