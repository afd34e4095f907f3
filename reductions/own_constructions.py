"""The constructions that plug-ins add. Nothing that their code returns is taken on trust."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import index
from typing import Any

from gadgetry.boards.games.game import Game
from gadgetry.boards.games.level import Level
from gadgetry.boards.instance import Solution
from gadgetry.boards.painting import Tint
from gadgetry.boards.pencil.board import Board
from gadgetry.boards.pencil.puzzle import Puzzle
from gadgetry.boards.registry import entries, entry_named, loaded_plugins
from gadgetry.reductions.construction import (
    BuildStage,
    Built,
    Construction,
    Reduced,
    StagedConstruction,
)
from gadgetry.reductions.report import BuildError, LiftError, ReadBackError, Refused
from gadgetry.reductions.sources.own_problems import BUILT_IN_KINDS, own_problems
from gadgetry.reductions.sources.problem import Problem
from gadgetry.support.errors import InputError, blaming, quoted
from gadgetry.support.plugin_errors import calling


@dataclass(eq=False)
class _OwnBuilt(Built):
    problem: Problem[Any]
    target: Puzzle | Level
    own: Reduced

    lifts_after_reading = True

    @property
    def can_lift(self) -> bool:
        return getattr(self.own.lift, "__func__", None) is not Reduced.lift

    def lift(self, witness: Any) -> Solution:
        if not self.can_lift:
            raise LiftError("the construction has no lift")
        try:
            with calling(self.own.lift):
                return self._well_formed(self.own.lift(witness))
        except InputError as error:
            raise LiftError(str(error)) from None

    def _well_formed(self, solution: Solution) -> Solution:
        if self.target.listed_moves() is not None:
            return list(map(str, solution))
        marks, cells = list(map(index, solution)), len(self.target.solution())
        if len(marks) != cells or min(marks) < 0:
            raise ValueError(f"it must return a mark, 0 or more, for each of the {cells:,} cells")
        return marks

    def read_back(self, solution: Any) -> Any:
        with calling(self.own.read_back, ReadBackError):
            return self.problem.taken(self.own.read_back(list(solution)))

    def misreading(self, witness: Any, read: Any) -> str | None:
        objection = self.problem.objection(read)
        return objection and f"a lifted solution reads as {objection}"

    def tints(self) -> Sequence[Tint]:
        with calling(self.own.tints):
            tints = [Tint(*tint) for tint in self.own.tints()]
            if not all(re.fullmatch(r"#[0-9a-fA-F]{6}", tint.colour) for tint in tints):
                raise ValueError("a colour must be written as in #1f6fd6")
        return tints


class OwnConstruction(StagedConstruction):
    """A plug-in that was named by its file ``goes_first``, before the puzzle's shipped sets."""

    def __init__(self, own: Construction, goes_first: bool) -> None:
        self._own, self.goes_first = own, goes_first
        self.name, self.puzzle, self.source = own.name, entry_named(own.puzzle).name, own.source
        if self.source not in (kinds := [*BUILT_IN_KINDS, *own_problems()]):
            known = ", ".join(kinds)
            raise InputError(f"there is no source {quoted(str(self.source))}; there are {known}")

    def stages(self, problem: Problem[Any]) -> Iterator[BuildStage]:
        refusal = None
        with calling(self._own.build, BuildError):
            try:
                reduced = self._own.build(problem.source)
            except InputError as error:
                refusal = Refused(f"the construction {self.name} refuses it: {error}")
            else:
                built = _OwnBuilt(problem, self._blank_target(reduced), reduced)
        if refusal:
            raise refusal
        sizes = ", ".join(f"{amount:,} {unit}" for unit, amount in built.target.sizes.items())
        yield BuildStage("board", sizes, built)

    def _blank_target(self, reduced: object) -> Puzzle | Level:
        """Whatever is filled in or played on it is dropped."""
        if not isinstance(reduced, Reduced):
            raise TypeError("it must return a Reduced")
        given: object = reduced.target
        bare = given.bare() if isinstance(given, Puzzle | Level) else given
        if not isinstance(bare, Board | Game) or bare.puzzle != self.puzzle:
            raise TypeError(f"the target must be a board of {self.puzzle}")
        return Puzzle(bare, bare.blank_answer()) if isinstance(bare, Board) else Level(bare)


def own_constructions() -> list[OwnConstruction]:
    """Their puzzles and sources are only looked up now, as a later plug-in may bring them."""
    entries()  # it loads the installed plug-ins
    found = []
    for plugin in loaded_plugins():
        with blaming(plugin.name):
            for own in getattr(plugin.module, "CONSTRUCTIONS", ()):
                found.append(OwnConstruction(own, goes_first=bool(plugin.file)))
    return found
