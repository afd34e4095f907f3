"""What a round trip found."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Literal

from gadgetry.solvers.backend import Verdict

# What a puzzle's verdict can rest on.
WHOLE_BOARD = "whole-board solve"
LIFTED = "lifted solution"
AUDITED = "checked gadgets and board audit"


class LiftError(Exception):
    """A gadget cannot do what its role demands."""


class AuditError(Exception):
    """A board is not shown to be correct gadgets, properly joined."""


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
    """One source, whose ``kind`` is "formula", "circuit" or "graph", through one construction.

    ``method`` says what the target's verdict rests on: "whole-board solve"; or, where that did not
    finish, "lifted solution" or "checked gadgets and board audit". ``reason`` says why something
    did not finish. The board's solution reads back as an ``assignment``, for a circuit also as
    named ``inputs``; or as a graph's ``flips``.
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
    kind: str = "formula"
    inputs: Mapping[str, bool] | None = None
    flips: tuple[str, ...] | None = None
    nodes: int | None = None
    edges: int | None = None
    engine: str | None = None

    @property
    def equivalent(self) -> bool | None:
        if self.failures:
            return False
        return None if "unknown" in (self.source, self.target) else True

    def to_json(self) -> dict[str, object]:
        return {**asdict(self), "equivalent": self.equivalent}
