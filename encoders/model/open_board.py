"""A piece of a board, with its surroundings derived from the rules.

Each fact outside the piece is a free variable. The rules of the piece's own cells, marks, clues and
rooms all hold. Of the rules outside, only those count that the piece could offend against.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from gadgetry.encoders.cnf import FALSE, TRUE, Clause
from gadgetry.encoders.model import language as words
from gadgetry.encoders.model.compiler import Compiler, Feature
from gadgetry.encoders.model.facts import Scene, label
from gadgetry.encoders.model.language import Fact, Kind, spots_of
from gadgetry.encoders.model.model import Model, Scope
from gadgetry.encoders.model.pattern import Pattern


class BeyondPiece(Exception):
    """A rule cannot be judged on a piece of a board. The message names it, and says why."""


class OpenBoard(Compiler):
    """On ``empty_ground`` there is no clue outside, but for those that are offered."""

    def __init__(
        self, model: Model, scene: Scene, at_most_one: str, largest: int, empty_ground: bool = False
    ) -> None:
        super().__init__(model, scene, at_most_one, largest)
        self._empty_ground = empty_ground
        self.outside: dict[int, Fact] = {}
        # What is true of any board's facts, such as that a cell with a mark exists.
        self.axioms: list[Clause] = []
        # What the rules of the cells outside forbid.
        self.clashes: list[Clause] = []
        # By spot, the clues that are there if a literal is true.
        self.offered: defaultdict[int, dict[str, int]] = defaultdict(dict)
        self._rivals: defaultdict[tuple[int, Kind], list[int]] = defaultdict(list)

    def compile(self) -> None:
        super().compile()
        for rule in self.model.rules:
            for pattern in self.cell_patterns(rule):
                self._stamp_outside(pattern)

    @property
    def clauses(self) -> list[Clause]:
        return [*self.cnf.clauses, *self.clashes, *self.axioms]

    def features(self) -> Iterator[Feature]:
        for rule in self.model.rules:
            if rule.scope is Scope.BOARD:
                raise BeyondPiece(
                    f"the rule '{rule.name}' is about the whole board, so whether a gadget keeps"
                    " it depends on all that lies outside"
                )
        yield from super().features()
        for spot, clues in self.offered.items():
            for clue, literal in clues.items():
                yield from self.clue_features(spot, clue, -literal)

    def stamp(self, feature: Feature) -> None:
        choices = (isinstance(each, words.OnePiece) for each, _ in feature.pattern.deferred)
        if not self._empty_ground and any(choices):
            raise BeyondPiece(
                f"the rule '{feature.pattern.rule.name}' chooses a piece, and pieces of any size"
                " could reach into a gadget or out of it"
            )
        super().stamp(feature)

    def doubt(self, spot: int) -> int:
        """Leave it to the surroundings whether one of the piece's own cells can be used."""
        self.table(Kind.EXISTS)[spot] = variable = self._free(Fact(spot, Kind.EXISTS))
        return variable

    def make_fact(self, kind: Kind, detail: Hashable, spot: int) -> int:
        if kind is Kind.CLUE and spot in self.offered:
            clues = self.offered[spot]
            if isinstance(detail, str):
                return clues.get(detail, FALSE)
            return -self.conjunction(-literal for literal in clues.values())
        fact = Fact(spot, kind, detail)
        if kind is Kind.LINE and not self._empty_ground and not self._is_inside(fact, all):
            before = len(self.cnf.clauses)
            if (line := super().make_fact(kind, detail, spot)) != FALSE:
                self.outside[line] = fact
                self.axioms += map(tuple, self.cnf.clauses[before:])
                del self.cnf.clauses[before:]
            return line
        return super().make_fact(kind, detail, spot)

    def fact_outside(self, kind: Kind, detail: Hashable, spot: int) -> int:
        fact = Fact(spot, kind, detail)
        if kind is Kind.JOINED and self._is_inside(fact, any):
            ends = [self.room_of.get(end) for end in spots_of(fact)]
            return TRUE if ends[0] is not None and ends[0] is ends[1] else FALSE
        if kind is Kind.CLUE and (self._empty_ground or spot in self.room_of):
            return FALSE
        if kind is Kind.EXISTS and spot in self.room_of:
            return TRUE
        if kind is Kind.COVERED and self._empty_ground:
            return self.cnf.variable((label, spot, "is covered"))
        variable = self._free(fact)
        if kind in (Kind.MARK, Kind.CLUE) and detail is not None:
            # A mark that no rule here names is only seen by the fact that there is some mark.
            self.axioms.append((-variable, self.table(kind)[spot]))
            self.axioms += [(-variable, -rival) for rival in self._rivals[spot, kind]]
            self._rivals[spot, kind].append(variable)
        elif kind is not Kind.EXISTS:
            self.axioms.append((-variable, self.table(Kind.EXISTS)[spot]))
        return variable

    def is_out_of_sight(self, sight: words.Sight, spot: int) -> bool:
        return True

    def sight_beyond(self, sight: words.Sight, spot: int) -> int:
        return self.fact_outside(Kind.SIGHT, sight, spot)

    def _free(self, fact: Fact) -> int:
        variable = self.cnf.variable((label, fact.spot, "outside:", fact.kind.name, fact.detail))
        self.outside[variable] = fact
        return variable

    def _is_inside(self, fact: Fact, quantifier: Callable[[Iterable[bool]], bool]) -> bool:
        return quantifier(spot in self.scene.cells for spot in spots_of(fact))

    def _stamp_outside(self, pattern: Pattern) -> None:
        cells = self.scene.cells
        reach = {variable: spots_of(Fact(*key)) for key, variable in pattern.facts.items()}
        offsets = set().union(*reach.values())
        for spot in sorted({cell - offset for offset in offsets for cell in cells} - cells.keys()):
            inside = {x for x, spots in reach.items() if any(spot + s in cells for s in spots)}
            clauses = _offended(pattern, inside)
            if clauses:
                values, exists = self.values_of(pattern, spot), self.table(Kind.EXISTS)[spot]
                before = len(self.cnf.clauses)
                self.add(([values[x] for x in clause] for clause in clauses), (-exists,))
                self.clashes += self.cnf.clauses[before:]
                del self.cnf.clauses[before:]


def _offended(pattern: Pattern, inside: set[int]) -> list[Clause]:
    """Surroundings clash with a piece, but need nothing of it.

    So a cell's clause counts if it would hold with the piece taken away, when all its facts are
    false. A mark's clause must be a plain prohibition. With helpers that is not plain to see, and
    every clause counts.
    """
    kinds = {kind for _, kind, _ in pattern.facts}
    if Kind.GATE in kinds or len(pattern.facts) < pattern.cnf.variables:
        return pattern.cnf.clauses
    clauses = [clause for clause in pattern.cnf.clauses if any(-x in inside for x in clause)]
    if pattern.rule.scope is Scope.MARK:
        return [clause for clause in clauses if max(clause) < 0]
    return clauses
