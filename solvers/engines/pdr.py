"""Property-directed reachability: a "no" with no bound, from ABC or from z3's Spacer."""

import os
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.games.system import System, sequential_aiger
from gadgetry.encoders.games.unrolling import concrete_frame, gate_clauses, narrate
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.engines.bmc import bmc
from gadgetry.solvers.engines.outcome import Limits, Outcome
from gadgetry.solvers.programs import run_program
from gadgetry.solvers.verdict import Undecided, WrongAnswer

_BAD_INVARIANT = "the engine's invariant does not hold"


def find_abc() -> str | None:
    found = (shutil.which(name) for name in ("berkeley-abc", "yosys-abc", "abc"))
    return next(filter(None, found), None) if os.name == "posix" else None


def pdr(system: System, solver: str) -> Iterator[Outcome]:
    abc = find_abc()
    yield Outcome("pdr", progress=f"running {'ABC' if abc else 'Spacer'}")
    if system.goal == FALSE:
        # A trivial invariant says no more than the encoder did, so it does not count as checked.
        if not is_invariant(system, [], solver):
            raise WrongAnswer(_BAD_INVARIANT)
        yield Outcome("pdr", proof="no state at all is a solution")
    elif concrete_frame(system, dict.fromkeys(system.latches, FALSE), None).holds(system.goal):
        yield Outcome("pdr", (), shortest=True)
    elif abc:
        yield _by_abc(system, abc, solver)
    elif _spacer_refutes(system):
        checked = "inductive invariant from Spacer, rechecked by z3 with no DRAT proof"
        yield Outcome("pdr", proof="inductive invariant from Spacer, rechecked", checked=checked)
    else:  # Spacer says that there is a solution, and leaves its moves to be found
        yield from bmc(system, solver, Limits())


def _by_abc(system: System, abc: str, solver: str) -> Outcome:
    with ExitStack() as stack:
        # Files with no name leave nothing behind when the work is killed.
        files = [stack.enter_context(tempfile.TemporaryFile()) for _ in range(3)]
        circuit, invariant, trace = (f"/dev/fd/{file.fileno()}" for file in files)
        files[0].write(sequential_aiger(system, binary=True))
        files[0].seek(0)
        done = run_program(
            [abc, "-s", "-c", f"read_aiger {circuit}; pdr -d -I {invariant}; write_cex -a {trace}"],
            pass_fds=[file.fileno() for file in files],
        )
        for file in files:
            file.seek(0)
        cubes, steps = (file.read().decode() for file in files[1:])
    if "Property proved" in done.stdout:
        if not is_invariant(system, _parse_cubes(system, cubes), solver):
            raise WrongAnswer(_BAD_INVARIANT)
        proof = "inductive invariant from ABC, rechecked"
        return Outcome("pdr", proof=proof, checked=proof)
    if "was asserted in frame" not in done.stdout:
        raise Undecided(f"ABC gave no answer (status {done.returncode})")
    # The latches' first values, then the inputs of each frame; the last frame takes no step.
    frames = re.findall(r"^[01]*", steps.rstrip("\n").partition("# DONE")[0].rstrip("\n"), re.M)[
        1:-1
    ]
    picks = [
        [m for m, bit in zip(system.moves, frame, strict=False) if bit == "1"] for frame in frames
    ]
    return Outcome("pdr", narrate(system, [next(iter(p), None) for p in picks if len(p) < 2]))


def _parse_cubes(system: System, pla: str) -> list[list[int]]:
    """The clauses that exclude each cube of unreachable states."""
    latches = list(system.latches)
    names = re.search(r"^\.ilb(.*)", pla, re.M)
    columns = [
        latches[int(number)] for number in re.findall(r"latch(\d+)", names[1] if names else "")
    ]
    return [
        [
            -latch if bit == "1" else latch
            for latch, bit in zip(columns, cube, strict=True)
            if bit != "-"
        ]
        for cube in re.findall(r"^([01-]+) 1$", pla, re.M)
    ]


def is_invariant(system: System, clauses: Sequence[Sequence[int]], solver: str) -> bool:
    """Whether clauses on the latches hold at the start, survive every step and exclude the goal."""
    if not all(any(literal < 0 for literal in clause) for clause in clauses):
        return False
    with open_backend(solver) as backend:
        backend.add([(TRUE,), *gate_clauses(system), *clauses])
        if backend.solve([system.goal]) is not None:
            return False
        backend.add(system.constraints)
        after = system.latches
        broken = dict(enumerate(clauses, system.variables + 1))
        steps = ((switch, x) for switch, clause in broken.items() for x in clause)
        backend.add([(-switch, -after[x] if x > 0 else after[-x]) for switch, x in steps])
        backend.add([list(broken)])
        return backend.solve() is None


def _smt_term(literal: int) -> str:
    name = "true" if abs(literal) == TRUE else f"v{abs(literal)}"
    return name if literal > 0 else f"(not {name})"


def _with_gates(system: System, body: str) -> str:
    """An SMT-LIB term in which the system's gates have their names."""
    depth: dict[int, int] = {}
    layers: defaultdict[int, list[str]] = defaultdict(list)
    for operands, gate in system.gates.items():
        level = depth[gate] = 1 + max(depth.get(abs(operand), -1) for operand in operands)
        layers[level].append(f"(v{gate} (and {' '.join(map(_smt_term, operands))}))")
    lets = "".join(f"(let ({' '.join(layer)})\n" for layer in layers.values())
    return lets + body + ")" * len(layers)


def _spacer_refutes(system: System) -> bool:
    import z3

    def reached(values: Sequence[str]) -> str:
        return f"(reached {' '.join(values)})"

    def for_all(variables: Sequence[int], body: str) -> str:
        return (
            f"(forall ({' '.join(f'(v{v} Bool)' for v in variables)}) {_with_gates(system, body)})"
        )

    now = reached(list(map(_smt_term, system.latches)))
    legal = " ".join(
        f"(or false {' '.join(map(_smt_term, clause))})" for clause in system.constraints
    )
    step = f"(=> (and {now} {legal}) {reached(list(map(_smt_term, system.latches.values())))})"
    everything = [*system.latches, *system.moves]
    rules = [
        reached(["false"] * len(system.latches)),
        for_all(everything, step),
        for_all(everything, f"(=> (and {now} {_smt_term(system.goal)}) false)"),
    ]
    horn = z3.SolverFor("HORN", ctx=z3.Context())
    for option in ("inline_eager", "inline_linear", "slice"):  # they would hide the invariant
        horn.set(f"fp.xform.{option}", False)
    declaration = f"(declare-fun reached ({' Bool' * len(system.latches)}) Bool)"
    horn.from_string(declaration + "".join(f"(assert {rule})" for rule in rules))
    verdict = horn.check()
    if verdict == z3.unknown:
        raise Undecided(f"Spacer gave up: {horn.reason_unknown()}")
    if verdict == z3.unsat:
        return False
    referee = z3.Solver(ctx=z3.Context())
    referee.from_string(f"{horn.model().sexpr()}(assert (not (and {' '.join(rules)})))")
    if referee.check() != z3.unsat:
        raise WrongAnswer(_BAD_INVARIANT)
    return True
