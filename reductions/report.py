"""What a round trip found."""

from dataclasses import asdict, dataclass
from typing import Literal

from gadgetry.solvers.backend import Verdict


@dataclass(frozen=True)
class Stage:
    name: str
    detail: str
    seconds: float


@dataclass(frozen=True)
class Failure:
    """The direction is "yes became no", "no became yes", "lift failed" or "read-back failed"."""

    direction: str
    detail: str


@dataclass(frozen=True)
class Verification:
    """One formula through one construction.

    ``method`` says what the target's verdict rests on: "whole-board solve", or "lifted solution"
    where that solve did not finish. ``reason`` says why something did not finish.
    """

    input: str
    puzzle: str
    construction: str
    source: Literal["yes", "no", "unknown"] = "unknown"
    target: Verdict = "unknown"
    method: str | None = None
    assignment: tuple[int, ...] | None = None
    rows: int | None = None
    columns: int | None = None
    failures: tuple[Failure, ...] = ()
    stages: tuple[Stage, ...] = ()
    reason: str | None = None

    @property
    def equivalent(self) -> bool | None:
        if self.failures:
            return False
        return None if "unknown" in (self.source, self.target) else True

    def to_json(self) -> dict[str, object]:
        return {**asdict(self), "equivalent": self.equivalent}
