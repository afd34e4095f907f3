"""Whether two setups differ by more than chance does, by a paired test over the instances."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from math import log

LEVEL = 0.05
# Differences below this share come and go with the machine's state, and count as draws.
LEAST_DIFFERENCE = 0.05
FASTER, SLOWER, TIED, TOO_FEW = "faster", "slower", "cannot be told apart", "too few instances"
_SHORTEST = 1e-6

# For each instance, a setup's mean penalised time over its repeats, and whether it ever solved it.
Scores = Mapping[Hashable, tuple[float, bool]]


@dataclass(frozen=True)
class BenchComparison:
    """On how many instances the first setup wins or loses, and what that ``result`` is worth.

    ``p`` is corrected for the number of pairs, and None if there are too few instances.
    """

    first: str
    second: str
    wins: int
    losses: int
    draws: int
    p: float | None = None
    result: str = TOO_FEW

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def _advantages(first: Scores, second: Scores) -> list[float]:
    """The logarithm of how many times faster the first is, on each instance that either solves."""
    pairs = ((first[key], second[key]) for key in first if key in second)
    times = ((own, other) for (own, solves), (other, does) in pairs if solves or does)
    ratios = (log(max(other, _SHORTEST) / max(own, _SHORTEST)) for own, other in times)
    return [ratio if abs(ratio) > log(1 + LEAST_DIFFERENCE) else 0 for ratio in ratios]


def _signed_rank_test(advantages: Sequence[float]) -> tuple[float, str]:
    """Wilcoxon's two-sided p-value, and the side to which the ranks lean."""
    from scipy.stats import rankdata, wilcoxon  # slow to import

    if not (decided := [x for x in advantages if x]):
        return 1, TIED
    ranks = rankdata([abs(x) for x in decided])
    lean = sum(rank if x > 0 else -rank for rank, x in zip(ranks, decided, strict=True))
    return float(wilcoxon(decided).pvalue), FASTER if lean > 0 else SLOWER


def compare(setups: Mapping[str, Scores]) -> list[BenchComparison]:
    """Test each pair. Holm's correction keeps the chance of any false difference within 5%."""
    pairs = list(combinations(setups, 2))
    found, tests = [], []
    for index, (first, second) in enumerate(pairs):
        advantages = _advantages(setups[first], setups[second])
        wins, losses = sum(x > 0 for x in advantages), sum(x < 0 for x in advantages)
        found.append(BenchComparison(first, second, wins, losses, advantages.count(0)))
        # Otherwise not even a win on every instance would be significant.
        if len(pairs) * 2 * 0.5 ** len(advantages) < LEVEL:
            tests.append((*_signed_rank_test(advantages), index))
    corrected = 0.0
    for place, (p, lean, index) in enumerate(sorted(tests)):
        corrected = max(corrected, min(1.0, p * (len(pairs) - place)))
        result = lean if corrected < LEVEL else TIED
        found[index] = replace(found[index], p=corrected, result=result)
    return found
