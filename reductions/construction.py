"""A construction builds a target from a source, with the maps between their solutions."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

from gadgetry.boards.games.level import Level
from gadgetry.boards.instance import Instance, Solution
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.registry import Part
from gadgetry.gadgets.sets import GadgetSet
from gadgetry.reductions.sources.problem import Problem, problem_of
from gadgetry.reductions.sources.reading import Source
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.proof_folder import ProofFolder
from gadgetry.solvers.solver import Decision, OnStage, PuzzleSolver
from gadgetry.support.errors import with_article


class Disproof(NamedTuple):
    """A stage of a round trip. It has a ``method`` if it shows the target to be unsolvable.

    It has a ``reason`` if solving the target would only fail again in the same way.
    """

    stage: str
    detail: str
    method: str | None = None
    reason: str | None = None


class Reduced(ABC):
    """What a construction makes of one source: a ``target``, and the maps between solutions.

    A witness is a solution of the source: the set of a formula's true variables or of a circuit's
    true inputs, the edges to flip in a graph, or what a ``SourceProblem`` takes for one. A solution
    of the target is a mark for each cell in reading order, or a game's moves.
    """

    target: Puzzle | Level

    def lift(self, witness: Any) -> Solution:
        """Give the solution that stands for a witness. Without it, the target is only solved."""
        raise NotImplementedError

    @abstractmethod
    def read_back(self, solution: Any) -> Any:
        """It is given any solution that passes the rules, and not only those that were lifted."""

    def tints(self) -> Sequence[Tint]:
        """Regions to colour and label in a picture of the target."""
        return ()


class Construction(ABC):
    """One named reduction, from a kind of ``source`` to a ``puzzle`` or game.

    The kind is "formula", "circuit", "graph", or that of a ``SourceProblem``.
    """

    name: str
    puzzle: str
    source: str = "formula"

    @abstractmethod
    def build(self, source: Any) -> Reduced:
        """Raises InputError for a source that the construction is not meant for."""


class Built(Reduced):
    """With all else that a round trip asks. ``lift`` raises LiftError if it cannot do its part."""

    problem: Problem[Any]
    # Whether lifting waits for the board to be read back from its file.
    lifts_after_reading: ClassVar[bool]

    @property
    def can_lift(self) -> bool:
        return True

    @abstractmethod
    def misreading(self, witness: Any, read: Any) -> str | None:
        """What is wrong, if a witness that was lifted should not read back as this."""

    def hints(self) -> object:
        """What the search for an invariant is told. No solver and no checker is told anything."""
        return None

    def refute(self, target: Any, options: SolveOptions) -> Disproof | None:
        """Try to show that the target has no solution, given that the source has none.

        None if the construction leaves that to the solver.
        """
        return None

    def claim_in(self, folder: ProofFolder, source: str, target: str) -> None:
        """Add what can be proved of the construction itself. The two names are of files."""
        return

    def __str__(self) -> str:
        return with_article(self.problem.kind)

    def decide(self, target: Instance, options: SolveOptions, on_stage: OnStage) -> Decision:
        return PuzzleSolver.of(target.kind).decide(target, options, on_stage)


class BuildStage(NamedTuple):
    """A stage of a construction that is done. The last has the result."""

    name: str
    detail: str
    reduced: Built | None = None


class StagedConstruction(Construction):
    """It tells of each stage as it ends. Its ``gadgets``, if it has a set, can be checked."""

    gadgets: GadgetSet | None = None

    @abstractmethod
    def stages(self, problem: Problem[Any]) -> Iterator[BuildStage]: ...

    def prepare(self) -> None:
        """Do ahead what every source needs, so that the processes of many trials can share it."""

    def build(self, source: Source, progress: Callable[[str], object] | None = None) -> Built:
        for stage in self.stages(problem_of(source)):
            if progress:
                progress(stage.name)
        assert stage.reduced
        return stage.reduced


class Scheme(Part, ABC):
    """How a puzzle's board is built from any set of its gadgets."""

    @abstractmethod
    def stages(self, problem: Any, gadgets: Any) -> Iterator[BuildStage]: ...

    def prepare(self, gadgets: Any) -> None:
        return


class GadgetConstruction(StagedConstruction):
    """A set of gadgets, in its puzzle's scheme."""

    def __init__(self, gadgets: GadgetSet) -> None:
        self.gadgets, self._scheme = gadgets, Scheme.of(gadgets.puzzle)
        self.name, self.puzzle, self.source = gadgets.construction, gadgets.puzzle, gadgets.source

    def stages(self, problem: Problem[Any]) -> Iterator[BuildStage]:
        return self._scheme.stages(problem, self.gadgets)

    def prepare(self) -> None:
        self._scheme.prepare(self.gadgets)


def build(source: Source, gadgets: GadgetSet) -> Built:
    return GadgetConstruction(gadgets).build(source)
