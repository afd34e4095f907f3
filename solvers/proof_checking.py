"""Checking the proof that a solver wrote itself. Proof folders do not rest on this.

A clause may be added if unit propagation refutes its negation, or if it is a *resolution
asymmetric tautology* (RAT): each resolvent on its first literal can be added in that way (Wetzler,
Heule and Hunt 2014). Neither makes a satisfiable formula unsatisfiable, provided that the
resolvents are taken with every clause that propagation can use.
"""

import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress

from pysat.solvers import Minisat22

from gadgetry.checker.faults import Rejected
from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.export import dimacs_text, variables_in
from gadgetry.solvers.programs import run_program, scratch_files
from gadgetry.solvers.proof_formats import DratStep, LratStep, drat_steps, formats_of, lrat_steps
from gadgetry.solvers.verdict import Undecided

_OUTSIDE_CHECKERS = {"DRAT": "drat-trim", "LRAT": "cake_lpr"}
_FEW_DELETIONS = 2000
_UNFINISHED = "it does not reach the empty clause"


def check_proof(formula: Sequence[Clause], proof: bytes) -> str:
    """Return the proof's format if it refutes the formula. Raises Rejected otherwise."""
    objections = []
    for name in formats_of(proof):
        try:
            if _is_verified_outside(formula, proof, name):
                return name
            if name == "DRAT":
                _check_drat(formula, drat_steps(proof))
            else:
                _check_lrat(formula, lrat_steps(proof))
        except Rejected as error:
            objections.append(str(error) if proof else "it is empty")
        else:
            return name
    raise Rejected(objections[0])


def _is_verified_outside(formula: Sequence[Clause], proof: bytes, name: str) -> bool:
    """Ask an installed checker. It gets clean text, so that it cannot read the proof otherwise."""
    if not (checker := shutil.which(_OUTSIDE_CHECKERS[name])):
        return False
    lines: Iterable[Iterable[object]]
    if name == "DRAT":
        lines = (["d", *x, 0] if is_deletion else [*x, 0] for is_deletion, x in drat_steps(proof))
    else:
        steps = lrat_steps(proof)
        lines = ([1, "d", *x, 0] if n is None else [n, *clause, 0, *x, 0] for n, clause, x in steps)
    with suppress(Undecided, Rejected):
        files = {
            "formula.cnf": dimacs_text(variables_in(formula), formula),
            "proof": "".join(" ".join(map(str, line)) + "\n" for line in lines),
        }
        with scratch_files(files) as paths:
            return bool(re.search(r"(?:^|[\r\n])s VERIFIED", run_program([checker, *paths]).stdout))
    return False


class _Clauses:
    """The clauses of a DRAT proof so far. MiniSat propagates on them, and never searches.

    It cannot forget a clause, so deleted ones are held until it is started again. That is sound,
    since the resolvents of a RAT are taken with all that are held.
    """

    def __init__(self, formula: Iterable[frozenset[int]]) -> None:
        self._copies = Counter(formula)
        self._start()

    def _start(self) -> None:
        self._solver = Minisat22(bootstrap_with=map(list, self._copies))
        self._held, self._deleted = list(self._copies), 0
        self._containing: defaultdict[int, list[frozenset[int]]] = defaultdict(list)
        self._indexed = 0

    def _drop_deleted(self) -> None:
        """Keep the literals that are forced by now: solvers delete the clauses that force them."""
        forced: Iterable[int] = ()
        if self.implies(()):
            self._copies = Counter([frozenset()])
        else:
            units = [literal for clause in self._held if len(clause) == 1 for literal in clause]
            with Minisat22(bootstrap_with=(list(x) for x in self._held if len(x) > 1)) as solver:
                forced = {*units, *solver.propagate(units)[1]}
        self._copies.update(frozenset([literal]) for literal in forced)
        self.close()
        self._start()

    def implies(self, clause: Iterable[int]) -> bool:
        return not self._solver.propagate([-literal for literal in clause])[0]

    def _is_rat(self, clause: Sequence[int]) -> bool:
        for other in self._held[self._indexed :]:
            for literal in other:
                self._containing[literal].append(other)
        self._indexed, opposite = len(self._held), -clause[0]
        return all(self.implies([*clause, *x - {opposite}]) for x in self._containing[opposite])

    def allows(self, clause: Sequence[int]) -> bool:
        if self.implies(clause) or (clause and self._is_rat(clause)):
            return True
        if clause and self._deleted:
            self._drop_deleted()
            return self._is_rat(clause)
        return False

    def add(self, clause: frozenset[int]) -> None:
        self._solver.add_clause(list(clause))
        self._held.append(clause)
        self._copies[clause] += 1

    def delete(self, clause: frozenset[int]) -> None:
        if self._copies[clause] > 1:
            self._copies[clause] -= 1
        elif self._copies.pop(clause, None):
            self._deleted += 1
            if self._deleted > max(_FEW_DELETIONS, len(self._copies)):
                self._drop_deleted()

    def close(self) -> None:
        self._solver.delete()


class _Renumbering(dict[int, int]):
    """Numbers variables as they come, so that a large number in a proof costs no memory."""

    def __missing__(self, literal: int) -> int:
        self[literal] = fresh = len(self) // 2 + 1
        self[-literal] = -fresh
        return fresh


def _check_drat(formula: Sequence[Clause], steps: Iterable[DratStep]) -> None:
    renumbered = _Renumbering().__getitem__
    with closing(_Clauses(frozenset(map(renumbered, clause)) for clause in formula)) as clauses:
        for place, (is_deletion, literals) in enumerate(steps, 1):
            clause = list(map(renumbered, literals))
            if is_deletion:
                clauses.delete(frozenset(clause))
            elif not clauses.allows(clause):
                raise Rejected(f"step {place:,} does not follow")
            elif not clause:
                return
            else:
                clauses.add(frozenset(clause))
        if not clauses.implies(()):
            raise Rejected(_UNFINISHED)


class _NumberedClauses:
    """The clauses of an LRAT proof so far."""

    def __init__(self, formula: Sequence[Clause]) -> None:
        self._clauses = {number: frozenset(clause) for number, clause in enumerate(formula, 1)}
        self._containing = defaultdict[int, set[int]](set)
        self._unindexed = set(self._clauses)  # most proofs have no RAT, and never need the index

    def add(self, number: int, clause: Clause) -> None:
        self._clauses[number] = frozenset(clause)
        self._unindexed.add(number)

    def delete(self, number: int) -> None:
        self._clauses.pop(number, None)
        self._unindexed.discard(number)

    def _with(self, literal: int) -> Iterator[int]:
        while self._unindexed:
            number = self._unindexed.pop()
            for other in self._clauses[number]:
                self._containing[other].add(number)
        return (x for x in self._containing[literal] if literal in self._clauses.get(x, ()))

    def _conflicts(self, false: set[int], hints: Iterable[int]) -> bool:
        """Add to ``false`` what the hinted clauses force, until one of them is false."""
        for hint in hints:
            if hint not in self._clauses or len(left := self._clauses[hint] - false) > 1:
                return False
            if not left:
                return True
            false.add(-min(left))
        return False

    def allows(self, clause: list[int], hints: list[int]) -> bool:
        false, cases = set(clause), _cases(hints)
        if self._conflicts(false, cases[0]):
            return True
        for number in self._with(-clause[0]) if clause else ():
            rest = self._clauses[number] - {-clause[0]}
            is_true = any(-literal in false for literal in rest)
            if not is_true and not self._conflicts(false | rest, cases.get(number, ())):
                return False
        return bool(clause)


def _check_lrat(formula: Sequence[Clause], steps: Iterable[LratStep]) -> None:
    clauses = _NumberedClauses(formula)
    for place, (number, clause, hints) in enumerate(steps, 1):
        if number is None:
            for hint in hints:
                clauses.delete(hint)
        elif number < 1 or not clauses.allows(clause, hints):
            raise Rejected(f"step {place:,} does not follow")
        elif not clause:
            return
        else:
            clauses.add(number, clause)
    if all(formula):
        raise Rejected(_UNFINISHED)


def _cases(hints: list[int]) -> dict[int, list[int]]:
    """Group the hints by the clause to resolve with, which a negative one names, or else by 0."""
    if min(hints, default=0) >= 0:
        return {0: hints}
    current: list[int] = []
    cases = {0: current}
    for hint in hints:
        if hint < 0:
            cases[-hint] = current = []
        else:
            current.append(hint)
    return cases
