"""A gadget with unknown cells, as clauses."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import ClassVar, cast

from gadgetry.boards.registry import Part
from gadgetry.encoders.cnf import FALSE, Clause, Cnf, folded
from gadgetry.gadgets.claims import Combination, combinations_of
from gadgetry.gadgets.pencil.check import check_gadget
from gadgetry.gadgets.pencil.gadget import Claim, Gadget
from gadgetry.gadgets.tiles.tile_set import TileSet
from gadgetry.solvers.backends.backend import Model
from gadgetry.solvers.options import SolveOptions

# The proposer's literal for each literal of a mark.
Witness = dict[int, int]


def _port_values(template: Gadget, wanted: Sequence[Combination]) -> Iterator[range]:
    """A gadget that is being minimized has lost its ports' rooms, but not the values it claims."""
    for index, field in enumerate(template.fields):
        claimed = [combination[index] for combination in wanted]
        yield range(field.values[0], max([*field.values, *claimed]) + 1)


class TemplateEncoding(ABC):
    """*Choices* say what the grid is, and *marks* how it is filled in.

    ``cnf`` says which choices make a grid that keeps to itself, and ``rules`` when marks fill it.
    Search is quickest if a small change of a filling changes few marks.
    """

    usual_limit: ClassVar[int]

    def __init__(
        self, template: Gadget, limit: int, tile_set: TileSet | None, cnf: Cnf | None = None
    ) -> None:
        self.template, self.limit, self.tile_set = template, limit, tile_set
        self.cnf = cnf or Cnf.with_constants()
        # The combinations that must have a filling, that may, and those whose witness cannot wait.
        claim = template.claim or Claim()
        self.wanted = cast(list[Combination], sorted(claim.must or ()))
        every = combinations_of(template.fields)
        self.allowed = cast(list[Combination], sorted(every if claim.may is None else claim.may))
        self.witnessed_at_once: list[Combination] = []
        self.rules: list[Clause] = []
        self.marks: list[int] = []
        # For each value of a port, in the claim's order, a mark for each number that it may be.
        values = _port_values(template, self.allowed)
        self.values = [{value: self.mark() for value in each} for each in values]
        for marks in self.values:
            self.rule(*marks.values())
            self.exclusive(marks.values())
        # Whether each cell is more than background.
        self.busy: list[int] = []

    @property
    @abstractmethod
    def scope(self) -> str:
        """Which grids are considered."""

    @abstractmethod
    def candidate(self, model: Model) -> Gadget:
        """Give the template with the cells that a model chooses."""

    @abstractmethod
    def grid_choices(self) -> Iterable[int]:
        """The choices that the candidate depends on."""

    def stages(self) -> list[list[int]]:
        """Assumptions that narrow the search to simple grids, the narrowest first."""
        return []

    def objections(self, candidate: Gadget, model: Model) -> Iterable[Clause]:
        """Give conditions, too many to state beforehand, that this proposal breaks."""
        return ()

    def constrain_witness(self, combination: Combination, witness: Witness) -> None:
        """Ask more of a wanted combination's filling than the rules do."""
        return

    def confirmed(self, candidate: Gadget, solver: str) -> Gadget | None:
        """The gadget, if the ordinary check passes it."""
        return candidate if check_gadget(candidate, SolveOptions(solver), cap=0).correct else None

    def choice(self) -> int:
        return self.cnf.variable(("",))

    def mark(self) -> int:
        self.marks.append(self.choice())
        return self.marks[-1]

    def require(self, *literals: int) -> None:
        self.cnf.clauses += folded(literals)

    def one_of(self, literals: Sequence[int]) -> None:
        self.require(*literals)
        self.cnf.at_most_one([literal for literal in literals if literal != FALSE])

    def rule(self, *literals: int) -> None:
        self.rules += folded(literals)

    def exclusive(self, marks: Iterable[int]) -> None:
        self.rules += combinations([-mark for mark in marks if mark != FALSE], 2)


@dataclass(frozen=True)
class Synthesis(Part):
    encoding: type[TemplateEncoding]
