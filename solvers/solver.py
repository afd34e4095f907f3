"""Solving any puzzle or level, and the result."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple, Self

from gadgetry.boards.games.level import Level
from gadgetry.boards.instance import Solution
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.registry import Part
from gadgetry.solvers.certification import Certifiable
from gadgetry.solvers.options import Setup, SolveOptions
from gadgetry.solvers.verdict import Verdict


@dataclass(frozen=True)
class SolveResult(Certifiable):
    """What is known of a puzzle. ``reason`` says why something that was asked for is not.

    ``count`` is exact or None; ``found`` is how many solutions were seen. Where a second solution
    was found, ``differences`` lists the cells (row, column, from 1) in which it differs. For a
    game, ``engine`` is the one that answered, and ``method`` says what an "unsolvable" rests on.
    """

    input: str
    puzzle: str | None = None
    verdict: Verdict = "unknown"
    solved: Puzzle | Level | None = None
    second: Puzzle | None = None
    differences: tuple[tuple[int, int], ...] = ()
    unique: bool | None = None
    count: int | None = None
    found: int = 0
    engine: str | None = None
    shortest: bool | None = None
    method: str | None = None
    reason: str | None = None
    progress: str = field(default="", compare=False, repr=False)
    seconds: float = field(default=0, compare=False)

    @property
    def solution(self) -> str | list[str] | None:
        """The solved puzzle as pzprv3 text, or a level's moves."""
        if not self.solved:
            return None
        moves = self.solved.listed_moves()
        return self.solved.file_text() if moves is None else list(moves)

    def to_json(self) -> dict[str, object]:
        plain = (
            "input",
            "puzzle",
            "verdict",
            "solution",
            "unique",
            "count",
            "found",
            "differences",
        )
        fields = {
            name: getattr(self, name)
            for name in (*plain, "engine", "shortest", "method", "reason", "seconds")
        }
        fields |= self._certification(self.reason)
        return fields | {"second_solution": self.second.pzprv3() if self.second else None}

    def uncertifiable(self) -> str | None:
        return "nothing was decided" if self.verdict == "unknown" else None

    def retracted(self) -> Self:
        verdict: Verdict = "solvable" if self.solved else "unknown"
        unique = False if self.second else None
        return replace(self, verdict=verdict, unique=unique, count=None, shortest=None, method=None)

    def _repr_svg_(self) -> str | None:
        return self.solved.svg() if self.solved else None


class Decision(NamedTuple):
    """A solution that has passed the rules, or None if there is none; and that in words."""

    solution: Solution | None
    detail: str
    engine: str | None = None


# Is told when "encoding" and "solving" begin, with the sizes of the encoding once they are known.
OnStage = Callable[[str, Mapping[str, int]], object]


class PuzzleSolver(Part, ABC):
    engines: ClassVar[Sequence[str]] = ("auto",)
    can_count: ClassVar[bool] = False

    @abstractmethod
    def solve(
        self, instance: Any, options: SolveOptions, result: SolveResult
    ) -> Iterator[SolveResult]:
        """Yield the result as it grows. Options that do not apply are refused."""

    @abstractmethod
    def decide(self, instance: Any, options: SolveOptions, on_stage: OnStage) -> Decision: ...

    def solutions(self, instance: Any, options: SolveOptions) -> Generator[Solution, None, None]:
        """Every solution, once, if it ``can_count``. Each has passed the rules."""
        raise NotImplementedError

    @abstractmethod
    def setups(
        self, solvers: Sequence[str], engines: Sequence[str], at_most_one: Sequence[str]
    ) -> Iterator[Setup]:
        """Each combination of those choices that apply. An empty choice means the default."""

    def warm_up(self) -> None:
        """Compile now, so that no time limit has to cover that."""
