"""A template's clauses for all the rooms and clues that its unknown cells could have."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import cast

from gadgetry.boards.grid import Grid, Side
from gadgetry.encoders.cnf import FALSE, TRUE, Clause, folded
from gadgetry.encoders.model.compiler import Feature
from gadgetry.encoders.model.facts import Scene
from gadgetry.encoders.model.language import STEPS, Cell, Kind, spot_at
from gadgetry.encoders.model.model import Scope
from gadgetry.encoders.model.open_board import OpenBoard
from gadgetry.gadgets.pencil.clue_kit import ClueKit
from gadgetry.gadgets.pencil.gadget import UNKNOWN, Gadget
from gadgetry.gadgets.synthesis.rooms import polyominoes


def candidate_rooms(kit: ClueKit, template: Gadget, limit: int) -> list[list[int]]:
    """What is given of a room stays together, and may grow into unknown cells."""
    if not kit.board_class.has_rooms:
        return []
    free = {cell for cell, token in enumerate(template.tokens) if token == UNKNOWN}
    given = [frozenset(r) for r in kit.alone(template).room_cells() if free.isdisjoint(r)]
    return sorted(map(sorted, polyominoes(template, free, limit, given)))


class Candidates(OpenBoard):
    """``structure`` says which ``choices`` make a grid. Many rooms state the same clause, so each
    distinct clause has one guard, which is true if any of them is chosen."""

    def __init__(self, kit: ClueKit, template: Gadget, limit: int, largest: int) -> None:
        spots = [spot_at(*template.position(cell)) for cell in range(template.size)]
        clues = {spots[cell]: clue for cell, clue in kit.alone(template).clues.items()}
        cells = {spot: cell for cell, spot in enumerate(spots)}
        scene = Scene(Grid(template.rows, template.columns), cells, clues, [])
        super().__init__(kit.model, scene, "pairwise", largest)
        self.dialect = self.dialect._replace(is_redundant=False)
        self.choices: set[int] = set()
        self.structure: list[Clause] = []
        self._either: dict[frozenset[int], int] = {}
        self._guards: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
        rooms = candidate_rooms(kit, template, limit)
        self.rooms = {tuple(spots[cell] for cell in room): self._choice() for room in rooms}
        self.covering: defaultdict[int, list[tuple[int, ...]]] = defaultdict(list)
        for room in self.rooms:
            for spot in room:
                self.covering[spot].append(room)
        for spot, token in zip(spots, template.tokens, strict=True):
            if token == UNKNOWN:
                self._offer(spot, kit.board_class.clue_choices(limit))
        self._has_one_clue_to_a_room = kit.board_class.clue_kind == "room-numbers"
        if self._has_one_clue_to_a_room:
            for room, chosen in self.rooms.items():
                unclued = [-self.table(Kind.CLUE)[spot] for spot in room]
                self.structure += [(-chosen, *pair) for pair in combinations(unclued, 2)]

    def _choice(self) -> int:
        self.choices.add(variable := self.cnf.variable(("",)))
        return variable

    def _any(self, choices: Sequence[int]) -> int:
        if len(choices) < 2:
            return choices[0] if choices else FALSE
        if (key := frozenset(choices)) not in self._either:
            either = self._either[key] = self._choice()
            self.structure += [(-either, *choices), *((-choice, either) for choice in choices)]
        return self._either[key]

    def _offer(self, spot: int, clues: Sequence[str]) -> None:
        self.offered[spot] = offered = {clue: self._choice() for clue in clues}
        self.structure += combinations([-choice for choice in offered.values()], 2)
        self.table(Kind.CLUE)[spot] = self._any(list(offered.values()))

    def possible_marks(self, spot: int) -> Sequence[int]:
        if self.dialect.is_numbers:
            return self.all_marks[: max(map(len, self.covering[spot]), default=0)]
        return self.all_marks

    def make_fact(self, kind: Kind, detail: Hashable, spot: int) -> int:
        if kind is Kind.JOINED and spot in self.scene.cells:
            other = spot + STEPS[cast(Side, detail)]
            return self._any([self.rooms[room] for room in self.covering[spot] if other in room])
        return super().make_fact(kind, detail, spot)

    def features(self) -> Iterator[Feature]:
        yield from super().features()
        for room, chosen in self.rooms.items():
            yield from self.room_features(room, None, -chosen)
            for spot in room:
                given = {self.scene.clues[spot]: TRUE} if spot in self.scene.clues else {}
                for clue, is_there in (given or self.offered.get(spot, {})).items():
                    yield from self.room_features(room, (spot, clue), -chosen, -is_there)

    def stamp(self, feature: Feature) -> None:
        if not feature.unless or feature.pattern.deferred:
            super().stamp(feature)
            return
        guard, *others = (-literal for literal in feature.unless)
        values = self.values_of(feature.pattern, feature.spot)
        for clause in feature.pattern.clauses_with(values):
            for rest in folded([*clause, *(-other for other in others)]):
                self._guards[tuple(sorted(rest))].add(guard)

    def compile(self) -> None:
        super().compile()
        if self.dialect.is_numbers:
            self._bound_numbers()
        stated = {tuple(sorted(clause)) for clause in self.cnf.clauses}
        for clause, guards in self._guards.items():
            if clause not in stated:
                self.cnf.clauses.append((-self._any(sorted(guards)), *clause))

    def givens(self) -> dict[int, int]:
        """For a mark's literal, the choice of a clue that does nothing but give that mark."""
        is_seen = any(kind is Kind.CLUE for pattern in self._slots for _, kind, _ in pattern.facts)
        if is_seen or self._has_one_clue_to_a_room:
            return {}
        found = {}
        for spot, clues in self.offered.items():
            for clue, chosen in clues.items():
                patterns = [feature.pattern for feature in self.clue_features(spot, clue)]
                given = [mark for each in patterns for mark, has in each.given_marks.items() if has]
                if len(given) == sum(len(each.cnf.clauses) for each in patterns) == 1:
                    found[self.literal(Cell(spot).has(given[0]))] = chosen
        return {} if any(rule.scope is Scope.ROOM_CLUE for rule in self.model.rules) else found

    def _bound_numbers(self) -> None:
        for room, chosen in self.rooms.items():
            marks = (each for spot in room for each in self.marks_on(spot).items())
            for literal in (literal for mark, literal in marks if mark > len(room)):
                self._guards[(-literal,)].add(chosen)
