"""A board whose rooms and clues are partly unknown, as clauses for all that they could be."""

from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import cast

from gadgetry.boards.grid import Side
from gadgetry.boards.pencil.cell_board import CellBoard
from gadgetry.encoders.cnf import FALSE, TRUE, Clause, folded
from gadgetry.encoders.model.compiler import Compiler, Feature
from gadgetry.encoders.model.language import STEPS, Cell, Kind
from gadgetry.encoders.model.model import Scope
from gadgetry.support.limits import refuse_above

Spots = tuple[int, ...]
_MOST_SHAPES = 200_000


def polyominoes(free: set[int], largest: int, seeds: Iterable[Sequence[int]] = ()) -> list[Spots]:
    """The rooms of free spots, and those that a seed can grow into, up to a size."""
    found = grown = {*map(frozenset, seeds), *(frozenset([spot]) for spot in free)}
    steps = list(STEPS.values())
    for _ in range(largest - 1):
        grown = {room for room in grown if len(room) < largest}
        beside = ((room, spot + step) for room in grown for spot in room for step in steps)
        grown = {room | {other} for room, other in beside if other in free and other not in room}
        found = found | grown
        refuse_above(_MOST_SHAPES, len(found), "rooms or more to choose from")
    return sorted(tuple(sorted(room)) for room in found)


class UnknownCells(Compiler):
    """``structure`` says which ``choices`` make a board. Many rooms state the same clause, so each
    distinct clause has one guard, which is true if any of them is chosen."""

    def offer(
        self, rooms: Iterable[Spots], clues: Mapping[int, Sequence[str]], board: type[CellBoard]
    ) -> None:
        """Say which rooms may be chosen, and which clues on each spot, before compiling."""
        self.dialect = self.dialect._replace(is_redundant=False)
        self.choices: set[int] = set()
        self.structure: list[Clause] = []
        self._either: dict[frozenset[int], int] = {}
        self._guards: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
        self._has_room_clues, is_roomless = board.has_room_clues, board.is_roomless
        self.room_choices = {room: self.choice() for room in rooms}
        self.clue_choices = {s: {clue: self.choice() for clue in clues[s]} for s in clues}
        self.covering: defaultdict[int, list[Spots]] = defaultdict(list)
        for room in self.room_choices:
            for spot in room:
                self.covering[spot].append(room)
        for spot, offered in self.clue_choices.items():
            self._at_most_one(offered.values())
            self.table(Kind.CLUE)[spot] = self.any_choice(list(offered.values()))
        for spot in dict.fromkeys([*self.covering, *clues]):
            black = (x for clue, x in self.clue_choices.get(spot, {}).items() if is_roomless(clue))
            if not is_roomless("") and spot not in self.room_of:
                ways = [*map(self.room_choices.__getitem__, self.covering[spot]), *black]
                self.structure.append(ways)
                self._at_most_one(ways)
        for room, chosen in self.room_choices.items() if self._has_room_clues else ():
            unclued = [-self.table(Kind.CLUE)[spot] for spot in room]
            self.structure += [(-chosen, *pair) for pair in combinations(unclued, 2)]

    def choice(self) -> int:
        self.choices.add(variable := self.cnf.variable(("",)))
        return variable

    def _at_most_one(self, choices: Iterable[int]) -> None:
        first, before = self.cnf.variables + 1, len(self.cnf.clauses)
        self.cnf.at_most_one(choices)
        self.choices.update(range(first, self.cnf.variables + 1))
        self.structure += self.cnf.clauses[before:]
        del self.cnf.clauses[before:]

    def any_choice(self, choices: Sequence[int]) -> int:
        if len(choices) < 2:
            return choices[0] if choices else FALSE
        if (key := frozenset(choices)) not in self._either:
            either = self._either[key] = self.choice()
            self.structure += [(-either, *choices), *((-choice, either) for choice in choices)]
        return self._either[key]

    def chosen(self, true: Container[int]) -> tuple[list[Spots], dict[int, str]]:
        """The rooms and the clues that these variables choose."""
        offered = (
            (s, clue, x) for s, clues in self.clue_choices.items() for clue, x in clues.items()
        )
        rooms = [room for room, choice in self.room_choices.items() if choice in true]
        return rooms, {spot: clue for spot, clue, choice in offered if choice in true}

    def possible_marks(self, spot: int) -> Sequence[int]:
        if self.dialect.is_numbers and spot in self.covering:
            return self.all_marks[: max(map(len, self.covering[spot]), default=0)]
        return super().possible_marks(spot)

    def rooms_at(self, spot: int) -> list[tuple[int, Sequence[int]]]:
        if not self.covering.get(spot):
            return super().rooms_at(spot)
        return [(self.room_choices[room], room) for room in self.covering[spot]]

    def make_fact(self, kind: Kind, detail: Hashable, spot: int) -> int:
        if kind is Kind.CLUE and isinstance(detail, str) and spot in self.clue_choices:
            return self.clue_choices[spot].get(detail, FALSE)
        if kind is Kind.JOINED and spot in self.covering:
            other = spot + STEPS[cast(Side, detail)]
            rooms = (room for room in self.covering[spot] if other in room)
            return self.any_choice([self.room_choices[room] for room in rooms])
        return super().make_fact(kind, detail, spot)

    def features(self) -> Iterator[Feature]:
        yield from super().features()
        for spot, clues in self.clue_choices.items():
            for clue, is_there in clues.items():
                yield from self.clue_features(spot, clue, -is_there)
        for room, chosen in self.room_choices.items():
            yield from self.room_features(room, None, -chosen)
            for spot in room:
                given = {self.scene.clues[spot]: TRUE} if spot in self.scene.clues else {}
                for clue, is_there in (given or self.clue_choices.get(spot, {})).items():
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
                self.cnf.clauses.append((-self.any_choice(sorted(guards)), *clause))

    def givens(self) -> dict[int, int]:
        """For a mark's literal, the choice of a clue that does nothing but give that mark."""
        is_seen = any(kind is Kind.CLUE for pattern in self._slots for _, kind, _ in pattern.facts)
        if is_seen or self._has_room_clues:
            return {}
        found = {}
        for spot, clues in self.clue_choices.items():
            for clue, chosen in clues.items():
                patterns = [feature.pattern for feature in self.clue_features(spot, clue)]
                given = [mark for each in patterns for mark, has in each.given_marks.items() if has]
                if len(given) == sum(len(each.cnf.clauses) for each in patterns) == 1:
                    found[self.literal(Cell(spot).has(given[0]))] = chosen
        return {} if any(rule.scope is Scope.ROOM_CLUE for rule in self.model.rules) else found

    def _bound_numbers(self) -> None:
        """A number is no larger than its room."""
        for spot, rooms in self.covering.items():
            for mark, literal in self.marks_on(spot).items():
                large = [self.room_choices[room] for room in rooms if len(room) >= mark]
                self.add([(-literal, self.any_choice(large))])
