"""Evaluating circuits, and deciding AIGER files without the product's reader."""

from itertools import product

from pysat.solvers import Solver


def truth_table(circuit):
    rows = product((0, 1), repeat=len(circuit.inputs))
    return [circuit.value(frozenset(i for i, x in enumerate(row, 1) if x)) for row in rows]


def aiger_is_satisfiable(data):
    head, _, rest = data.partition(b"\n")
    kind, _, inputs, _, _, count = head.split()
    inputs, count = int(inputs), int(count)
    if kind == b"aag":
        lines = rest.split(b"\n")
        output = int(lines[inputs])
        gates = [tuple(map(int, line.split())) for line in lines[inputs + 1 :][:count]]
    else:
        output, _, rest = rest.partition(b"\n")
        output, stream, gates = int(output), iter(rest), []

        def delta():
            byte = next(stream)
            return byte if byte < 128 else byte - 128 + 128 * delta()

        for gate in range(2 * inputs + 2, 2 * (inputs + count) + 2, 2):
            left = gate - delta()
            gates.append((gate, left, left - delta()))

    def literal(x):
        return (x // 2 + 1) * (-1 if x % 2 else 1)

    clauses = [[-1], [literal(output)]]
    for gate, left, right in (map(literal, gate) for gate in gates):
        clauses += [[-gate, left], [-gate, right], [gate, -left, -right]]
    with Solver(name="minisat22", bootstrap_with=clauses) as solver:
        return solver.solve()
