"""Confirming a job's "no", and measuring what that costs."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gadgetry.benchmarks.results import PLAIN_RULES, PROVER
from gadgetry.solvers.backends.ledger import Ledger
from gadgetry.solvers.backends.meter import cpu_seconds
from gadgetry.solvers.certification import judge_proof, proof_of
from gadgetry.solvers.verdict import Uncertified


def confirm(ledger: Ledger, tell: Callable[..., object]) -> str | None:
    """Check all that the "no" rests on, and say whose evidence that was, unless the solver's own.

    Raises Uncertified or WrongAnswer. Costs are told as they arise, since time may run out.
    """
    seconds, size = defaultdict[str, float](float), 0

    @contextmanager
    def timed(field: str) -> Iterator[None]:
        started = cpu_seconds()
        yield
        seconds[field] += cpu_seconds() - started
        tell(**seconds)

    if not ledger.refutations and not ledger.checks:
        raise Uncertified("the engine left nothing to check")
    for claim in ledger.refutations:
        proof: bytes | str | None = claim.proof
        if proof is None:
            with timed("proving_seconds"):
                proof = proof_of(claim)
        tell(proof_bytes=(size := size + len(proof)))
        with timed("checking_seconds"):
            judge_proof(claim, proof)
    for check in ledger.checks:
        with timed("checking_seconds"):
            check()
    if any(claim.proof is None for claim in ledger.refutations):
        return PROVER
    return PLAIN_RULES if ledger.checks else None
