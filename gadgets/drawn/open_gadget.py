"""A drawn gadget's clauses, with a variable for each fact outside its outline."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from gadgetry.encoders.cnf import FALSE, TRUE
from gadgetry.encoders.model import language as words
from gadgetry.encoders.model.compiler import Compiler, Feature
from gadgetry.encoders.model.language import STEPS, Cell, Fact, Kind, position_of, spot_at, spots_of
from gadgetry.encoders.model.model import Marks, Rule, Scope
from gadgetry.encoders.model.open_board import BeyondPiece, OpenBoard
from gadgetry.encoders.model.pattern import Pattern
from gadgetry.gadgets.drawn.gadget import EMPTY, DrawnGadget, Site
from gadgetry.gadgets.drawn.open_graphs import (
    ends_of,
    ends_within,
    open_cell_graph,
    open_loop_graph,
)
from gadgetry.gadgets.drawn.shared_pieces import SharedPieces

_OF_THE_BOARD = (Kind.EXISTS, Kind.CLUE, Kind.JOINED)  # what no filling chooses


class OpenDrawing(OpenBoard):
    """With ``has_switches``, the rules of each clue and cell hold only if its switch is on."""

    def __init__(self, gadget: DrawnGadget, at_most_one: str, has_switches: bool = False) -> None:
        model, scene = gadget.kit.model, gadget.scene
        self.gadget = gadget
        self.has_pieces = model.kind is Marks.PIECES
        # The numbers outside go one higher than those inside, so as to exceed them all.
        largest = max(map(len, scene.rooms), default=0) + 1
        super().__init__(model, scene, at_most_one, largest, empty_ground=self.has_pieces)
        self.shared = SharedPieces(self, gadget) if self.has_pieces else None
        self.pieces = self.shared or self.pieces
        self.whole_board_rules: list[str] = []
        self.members: list[words.Proposition] = []  # of the rules that ask for connected cells
        self.clue_switches: defaultdict[int, int] = defaultdict(self._switch)
        self.cell_switches: defaultdict[int, int] = defaultdict(self._switch)
        self._has_switches = has_switches
        marked = [spot_at(*position) for position, cell in gadget.cells.items() if cell.is_marked]
        if has_switches:
            self.given = {}
        for spot in marked:
            if has_switches:
                self.add([(-self.clue_switches[spot], self.literal(Cell(spot).is_marked))])
            elif self.given.setdefault(spot, {}) == {}:
                self.given[spot] = {self.all_marks[0]: True}
            else:
                self.add([(self.literal(Cell(spot).is_marked),)], spot=spot)
        self.compile()
        if self.shared:
            self.outside |= self.shared.tie_to_neighbours()

    def _switch(self) -> int:
        return self.cnf.variable(("a switch",))

    def features(self) -> Iterator[Feature]:
        for feature in Compiler.features(self):
            rule = feature.pattern.rule
            if rule.scope is Scope.BOARD:
                if self._is_kept(rule, feature.pattern):
                    yield feature
            elif not self._has_switches:
                yield feature
            else:
                switches = self.clue_switches if rule.scope is Scope.CLUE else self.cell_switches
                yield feature._replace(unless=(-switches[feature.spot],))

    def _is_kept(self, rule: Rule, pattern: Pattern) -> bool:
        if rule.function in self.model.implied_rules:
            return False
        kinds = (words.Connected, words.OneLoop)
        if pattern.cnf.clauses or not all(isinstance(each, kinds) for each, _ in pattern.deferred):
            raise BeyondPiece(
                f"the rule '{rule.name}' is about the whole board, so whether a gadget keeps it"
                " depends on all that lies outside"
            )
        self.whole_board_rules.append(rule.name)
        return True

    def stamp_deferred(
        self, constraint: words.Constraint, spot: int, unless: tuple[int, ...]
    ) -> None:
        if isinstance(constraint, words.Connected):
            self.members.append(constraint.member)
            self.graphs.append(open_cell_graph(self, constraint.member))
        elif isinstance(constraint, words.OneLoop):
            self.graphs.append(open_loop_graph(self))
        else:
            super().stamp_deferred(constraint, spot, unless)

    def make_fact(self, kind: Kind, detail: Hashable, spot: int) -> int:
        """The lines of a piece that lie beyond the reach of any rule need no variables."""
        if kind is Kind.LINE and self.has_pieces and self._distance(spot) > self._reach:
            return FALSE
        return super().make_fact(kind, detail, spot)

    def fact_outside(self, kind: Kind, detail: Hashable, spot: int) -> int:
        """A board is a rectangle, so it holds the one round the gadget."""
        if kind is Kind.EXISTS and self.has_pieces:
            return TRUE if self._distance(spot) <= self.margin else FALSE
        if kind is Kind.EXISTS and not self._distance(spot):
            return TRUE
        return super().fact_outside(kind, detail, spot)

    @cached_property
    def margin(self) -> int:
        """How far out a piece may go. A longer rectangle could be cut down and keep its shape."""
        (top, left), (bottom, right) = self.gadget.corners
        is_alone = self.gadget.surroundings == EMPTY
        return self._reach + (0 if is_alone else max(bottom - top, right - left))

    def _distance(self, spot: int) -> int:
        """From the rectangle round the gadget."""
        ((top, left), (bottom, right)), (row, column) = self.gadget.corners, position_of(spot)
        return max(0, top - row, row - bottom, left - column, column - right)

    @cached_property
    def _reach(self) -> int:
        """How far out a rule can look that also looks at the gadget."""
        patterns = [pattern for rule in self.model.rules for pattern in self.cell_patterns(rule)]
        clues = set(self.scene.clues.values())
        patterns += [feature.pattern for clue in clues for feature in self.clue_features(0, clue)]
        spots = {s for pattern in patterns for key in pattern.facts for s in spots_of(Fact(*key))}
        return 1 + 2 * max((max(map(abs, position_of(spot))) for spot in spots), default=0)

    def site_literals(self, site: Site) -> dict[int, int]:
        """The literal for each value that the site can have here."""
        cell = Cell(spot_at(*site.position))
        if self.shared:
            is_on = self.shared.is_own(cell.spot)
        elif site.side:
            is_on = self.literal(site.line)
        else:
            return {0: -self.literal(cell.is_marked), **self.marks_on(cell.spot)}
        return {0: -is_on, 1: is_on}

    @cached_property
    def filling_literals(self) -> list[int]:
        """Two fillings that agree on these are the same."""
        literals = {literal for literal, _, _ in self.marks}
        if self.shared:
            literals = {self.shared.own_line(line) for line in literals}
            literals.update(map(self.shared.is_own, self.scene.cells))
        return sorted({abs(literal) for literal in literals} - {TRUE})

    @cached_property
    def surroundings(self) -> dict[int, Fact]:
        """The facts outside. A line that goes on from a port on the outline is the filling's."""
        lines = [site.line for port in self.gadget.ports for site in port.sites if site.side]
        own = set(map(self.literal, lines))
        if self.model.kind is Marks.EDGES:
            own.update(literal for literal, _, _ in self.marks)
        within = ends_within(self.model, self.scene.cells)
        pairs = (ends_of(self.model, line) for line in lines)
        ends = {end for pair in pairs if within.issuperset(pair) for end in pair}
        return {
            variable: fact
            for variable, fact in self.outside.items()
            if variable not in own
            if fact.kind is not Kind.LINE or ends.isdisjoint(ends_of(self.model, fact))
        }

    @cached_property
    def hostile(self) -> dict[int, Fact]:
        """What the worst surroundings choose: all but the cells beside a port."""
        ports = {spot_at(*site.position) for port in self.gadget.ports for site in port.sites}
        beside = {spot + step for spot in ports for step in STEPS.values()}
        friendly = ports | (beside - self.scene.cells.keys())
        return {x: fact for x, fact in self.surroundings.items() if not spots_of(fact) <= friendly}

    @cached_property
    def emptiness(self) -> list[int]:
        """The literals which say that the cells outside hold nothing."""
        if self.shared:
            return [
                *(-x for x in self.surroundings if x not in self.shared.taken),
                *self.shared.taken,
            ]
        return [x if fact.kind is Kind.EXISTS else -x for x, fact in self.surroundings.items()]

    def exposed(self) -> dict[int, int]:
        """The literals, with their spots, that a clue or a room outside could forbid."""
        cells = self.scene.cells
        ports = {spot_at(*site.position) for port in self.gadget.ports for site in port.sites}
        clues = self.gadget.kit.clue_choices(max(8, len(self.all_marks)))
        features = [feature for clue in clues for feature in self.clue_features(0, clue)]
        if self.scene.rooms:
            features += self.room_features([0])
        found = {}
        for pattern, _, _ in features:
            barred = {-x for clause in pattern.cnf.clauses for x in clause}
            has_helpers = len(pattern.facts) < pattern.cnf.variables
            for (offset, kind, detail), variable in pattern.facts.items():
                if kind not in _OF_THE_BOARD and (has_helpers or variable in barred):
                    reach = spots_of(Fact(offset, kind, detail))
                    for origin in {cell - s for cell in cells.keys() - ports for s in reach}:
                        if origin not in cells:
                            found[self.table(kind, detail)[origin + offset]] = origin + offset
        found.pop(FALSE, None)
        return found

    def assumptions(self) -> Iterator[str]:
        if self.gadget.surroundings == EMPTY:
            yield "surroundings that hold nothing, and leave the gadget no room outside its outline"
        for rule in self.whole_board_rules:
            yield f"the rule '{rule}' asking only that no part is shut inside the gadget"
        if self.has_pieces:
            yield "the neighbours' pieces covering no cell of the gadget but those of its ports"
            if self.gadget.surroundings != EMPTY:
                yield f"the gadget's pieces reaching at most {self.margin} cells outside it"
        for port in self.gadget.ports:
            if port.has_only_names:
                yield f"the neighbour at {port.name} allowing only the named states"
