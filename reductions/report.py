"""What a round trip found."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Literal, Self

from gadgetry.reductions.sources.own_problems import BUILT_IN_KINDS
from gadgetry.solvers.certification import Certifiable
from gadgetry.solvers.engines.outcome import CHECKED_INVARIANT
from gadgetry.solvers.verdict import Verdict
from gadgetry.support.errors import InputError

# What a puzzle's verdict can rest on.
WHOLE_BOARD = "whole-board solve"
LIFTED = "lifted solution"
BY_TILES = "refuted source and checked tiles"
BY_STRUCTURE = "checked gadgets and board audit"


class LiftError(Exception):
    """A gadget cannot do what its role demands."""


class Refused(InputError):
    """A plug-in's construction is not meant for this source."""


class BuildError(InputError):
    """A plug-in's construction breaks down on a source that it has not refused."""


class ReadBackError(InputError):
    """A plug-in's construction breaks down on a solution of its board."""


class StructureError(Exception):
    """A board is not shown to be correct gadgets, properly joined."""


@dataclass(frozen=True)
class Stage:
    name: str
    detail: str
    seconds: float


@dataclass(frozen=True)
class Failure:
    """The direction is "yes became no", "no became yes", "lift failed" or "read-back failed".

    For a plug-in's construction it may also be "build failed".
    """

    direction: str
    detail: str


@dataclass(frozen=True)
class Drawing:
    """What a report shows of the board, as SVG or TikZ, and of a source that is a short formula."""

    board: str | None = None
    legend: Sequence[tuple[str, str]] = ()
    moves: Sequence[str] = ()
    is_solved: bool = False
    statement: str | None = None


@dataclass(frozen=True)
class Verification(Certifiable):
    """One source, whose ``kind`` is "formula", "circuit", "graph" or a plug-in's, reduced once.

    ``method`` says what the target's verdict rests on: "whole-board solve", "checked invariant",
    "lifted solution", "refuted source and checked tiles"
    or, by argument, "checked gadgets and board audit". ``reason`` says why
    something did not finish. The board's solution reads back as an ``assignment``, for a
    circuit also as named ``inputs``; as a graph's ``flips``; or as a plug-in's ``witness``.

    Solutions are counted only if there is a ``cap``. A count is None past the cap, or if it was cut
    short. ``parsimonious`` says whether the two numbers are equal, and is None if unknown.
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
    cap: int | None = None
    source_count: int | None = None
    target_count: int | None = None
    parsimonious: bool | None = None
    witness: tuple[str, ...] | None = None
    drawing: Drawing | None = field(default=None, repr=False)

    @property
    def equivalent(self) -> bool | None:
        if self.failures:
            return False
        return None if "unknown" in (self.source, self.target) else True

    def summary(self) -> str:
        """Both answers, in a sentence."""
        word = "satisfiable" if self.kind in ("formula", "circuit") else "solvable"
        words = (
            ("Hamiltonian", "not Hamiltonian") if self.kind == "grid-graph" else (word, f"un{word}")
        )
        source = {"yes": words[0], "no": words[1], "unknown": "undecided"}[self.source]
        method = f"argument ({self.method})" if self.method == BY_STRUCTURE else self.method
        target = f"{self.target} by {method}" if method else "undecided"
        return f"The {self.kind} is {source}; the puzzle is {target}."

    def count_summary(self) -> str | None:
        """Both numbers of solutions, in a sentence, if they were asked for."""
        if self.cap is None:
            return None
        unknown = "not known" if self.reason else f"more than {self.cap:,}"
        counts = (self.source_count, self.target_count)
        source, target = (unknown if count is None else f"{count:,}" for count in counts)
        verdict = {True: "yes", False: "no", None: "unknown"}[self.parsimonious]
        both = f"{source} for the {self.kind}, {target} for the puzzle"
        return f"Solutions: {both}. Parsimonious: {verdict}."

    def reading(self) -> list[str]:
        """What the board's solution reads back as, in words."""
        named = [f"{name}={value:d}" for name, value in (self.inputs or {}).items()]
        return named or list(map(str, self.flips or self.assignment or self.witness or ()))

    def to_json(self) -> dict[str, object]:
        fields = {name: value for name, value in asdict(self).items() if name != "drawing"}
        return {**fields, "equivalent": self.equivalent, **self._certification(self.reason)}

    def is_confirmed_whole(self) -> bool:
        """Whether the answers agree, and the board's rests on no gadget."""
        return bool(self.equivalent) and self.method in (WHOLE_BOARD, CHECKED_INVARIANT)

    def uncertifiable(self) -> str | None:
        if self.method == BY_STRUCTURE:
            return "the board is unsolvable by argument, which no separate checker confirms"
        if self.rests_on_own_search():
            return f"no separate checker confirms the plug-in's search of the {self.kind}"
        is_open = self.equivalent is None or self.source == "unknown"
        return "nothing was decided" if is_open else None

    def rests_on_own_search(self) -> bool:
        is_exhausted = self.source == "no" or self.source_count is not None
        return is_exhausted and self.kind not in BUILT_IN_KINDS

    def retracted(self) -> Self:
        kept = replace(self, source="yes" if self.source == "yes" else "unknown", failures=())
        kept = replace(kept, source_count=None, target_count=None, parsimonious=None)
        return kept if self.target == "solvable" else replace(kept, target="unknown", method=None)
