"""Checking a pencil gadget: the states that its ports can have, and where its claim differs.

"Never" and "always" are shown with free variables outside the gadget. "It can be completed", and
each fault that says so, needs a real board.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from math import prod

from gadgetry.encoders.cnf import Clause
from gadgetry.encoders.model.language import position_of
from gadgetry.encoders.model.model import Marks
from gadgetry.encoders.model.open_board import BeyondPiece
from gadgetry.gadgets.claims import States, combinations_of
from gadgetry.gadgets.findings import Counterexample
from gadgetry.gadgets.pencil.adversary import Adversary, TooExposed
from gadgetry.gadgets.pencil.conflicts import conflicting_cells, in_words
from gadgetry.gadgets.pencil.fillings import Fillings, Found
from gadgetry.gadgets.pencil.gadget import (
    EMPTY,
    PASSIVE,
    TILES,
    Claim,
    Gadget,
    partition_text,
)
from gadgetry.gadgets.pencil.open_gadget import OpenGadget
from gadgetry.gadgets.pencil.placing import blank_view
from gadgetry.gadgets.pencil.ports import DRAWN
from gadgetry.gadgets.pencil.real_boards import BRIEF, EFFORTS, RealBoards
from gadgetry.gadgets.report import GadgetReport, RelationRow
from gadgetry.gadgets.views import View
from gadgetry.solvers.backends.catalogue import open_backend
from gadgetry.solvers.options import SolveOptions
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import counted

_FILLINGS_TRIED = 4
_OBSTACLES_TRIED = 4
_ADVICE = "draw surroundings to settle it"


def check_gadget(gadget: Gadget, options: SolveOptions, cap: int) -> GadgetReport:
    """Give the first counterexample of each kind. A cap of 0 leaves out the table of states."""
    if not gadget.cells:  # it is all filler, so it has no ports and no rules of its own
        return GadgetReport(gadget.name, gadget.puzzle, True if gadget.claim else None, cap=cap)
    claim, faults, doubts = gadget.claim, dict[str, Counterexample](), list[str]()
    rows: tuple[RelationRow, ...] = ()
    for image in _distinct_images(gadget):
        with Check(image, claim or Claim(), options.sat_solver) as check:
            if image is gadget:
                rows = tuple(check.rows(cap)) if cap else ()
                assumptions = tuple(check.board.assumptions())
            for fault in check.faults(known=set(faults)):
                faults[fault.kind] = fault
            doubts += check.doubts
            if claim is None and gadget.symmetries[1:]:
                claim = check.own_behaviour()  # the other orientations must have it too
    reason = None if faults or not gadget.claim else next(iter(doubts), None)
    return GadgetReport(
        gadget.name,
        gadget.puzzle,
        correct=False if faults else True if gadget.claim and not reason else None,
        counterexamples=tuple(faults.values()),
        relation=rows,
        orientations=len(gadget.symmetries),
        cap=cap,
        reason=reason,
        surroundings=gadget.surroundings,
        is_only_never=bool(claim and not claim.must and not claim.cases),
        is_among_tiles=gadget.is_among_tiles,
        combinations=prod(reading.state_count for reading in gadget.readings),
        assumptions=assumptions,
        assume=gadget.claim.assume if gadget.claim else None,
    )


def _distinct_images(gadget: Gadget) -> Iterator[Gadget]:
    """A symmetric gadget looks the same in several orientations, down to its ports' names."""
    seen = []
    for image in gadget.orientations():
        if (drawing := (image.cells, image.filler, image.ports)) not in seen:
            seen.append(drawing)
            yield image


def open_gadget(gadget: Gadget, *, with_filler: bool = False) -> OpenGadget:
    try:
        return OpenGadget(gadget, with_filler=with_filler)
    except BeyondPiece as error:
        raise Undecided(str(error)) from None


class Check(ExitStack):
    """One orientation of a gadget. ``doubts`` says why parts of the claim could not be decided."""

    def __init__(self, gadget: Gadget, claim: Claim, solver: str) -> None:
        super().__init__()
        self._gadget, self._claim, self._solver = gadget, claim, solver
        self.board = board = open_gadget(gadget)
        connects = any(case.connects for case in claim.cases)
        if connects and board.has_pieces:
            raise Undecided(f"the pieces of {gadget.puzzle} connect no ports")
        self._connects = connects or bool(
            board.whole_board_rules and gadget.ports[1:] and not gadget.role
        )
        self.doubts: list[str] = []
        self._witnesses: dict[tuple[int, ...], View | None] = {}
        self._obstacle = cache(self._find_obstacle)

    def __enter__(self) -> "Check":
        backend = self.enter_context(open_backend(self._solver))
        self._fillings = Fillings(self.board, backend, connects=self._connects)
        self._real = self.enter_context(RealBoards(self.board))
        return self

    @cached_property
    def _adversary(self) -> Adversary:
        return self.enter_context(Adversary(self.board, self._solver))

    @cached_property
    def found(self) -> dict[States, list[Found]]:
        """What the free variables allow, in order. Nothing else is possible on any board."""
        listed: defaultdict[States, list[Found]] = defaultdict(list)
        for each in self._fillings.feasible():
            listed[each.states].append(each)
        order = sorted(listed, key=_in_order)
        return {x: sorted(listed[x], key=lambda each: self._connection(each) or "") for x in order}

    def _each(self) -> Iterator[Found]:
        return (each for ways in self.found.values() for each in ways)

    def _connection(self, found: Found) -> str | None:
        names = [port.name for port in self._gadget.ports]
        return None if found.partition is None else partition_text(found.partition, names)

    def witness(self, found: Found) -> View | None:
        """Find a real board with these states and connections."""
        if (key := tuple(found.literals)) not in self._witnesses:
            self._witnesses[key] = self._find_witness(found)
        return self._witnesses[key]

    def _find_witness(self, found: Found) -> View | None:
        claim, (states, partition, literals, filling) = self._claim, found
        is_unwanted = claim.may is not None and states not in claim.may
        efforts = EFFORTS if is_unwanted or claim.requires(states) else BRIEF
        plain = self._fillings.alone(literals) or self._fillings.plainest(literals, filling)
        is_sealed = self._gadget.surroundings == EMPTY or self._gadget.is_among_tiles
        if partition is None and not is_sealed:
            return self._real.with_states(states, plain, efforts)
        if view := self._real.with_filling(states, plain, efforts):
            return view
        others = self._fillings.some(literals, _FILLINGS_TRIED)
        return next(
            filter(None, (self._real.with_filling(states, x, efforts) for x in others)), None
        )

    def _find_obstacle(self, states: States) -> tuple[bool | None, str, View | None]:
        """Tell whether any passive surroundings allow a filling. If not, say which do not; and if
        that is unknown, why."""
        board = self.board
        if rules := board.whole_board_rules:
            cause = f"the rule '{rules[0]}' is about the whole board, so the outside can always"
            return None, f'{cause} break it; claim the gadget for surroundings = "some"', None
        if self._connects:
            return None, 'connections are checked only for surroundings = "some" or "empty"', None
        if board.has_own_test and board.model.kind is Marks.NUMBERS:
            return None, "numbers of any size outside could pass a rule's own test", None
        wanted, blocked = [*board.ports.literals(states), *board.passivity], list[Clause]()
        doubt = ""
        try:
            for obstacle in islice(self._adversary.obstacles(wanted, blocked), _OBSTACLES_TRIED):
                needed = self._fillings.conflict(wanted, obstacle)
                facts = {board.hostile[abs(literal)]: literal > 0 for literal in needed}
                cause = in_words(self._gadget, facts)
                if view := self._real.with_surroundings(facts):
                    return False, cause, view.blaming({position_of(fact.spot) for fact in facts})
                blocked.append([-literal for literal in needed])
                doubt = (
                    doubt or f"it cannot be completed if {cause}, but no board was found with that"
                )
        except TooExposed as error:
            doubt = doubt or str(error)
        return (
            (None, f"{self._gadget.said(states)}: {doubt}; {_ADVICE}", None)
            if doubt
            else (True, "", None)
        )

    def own_behaviour(self) -> Claim:
        """Give the claim that is known to be true of the gadget as it lies."""
        must = {found.states for found in self._each() if self.witness(found)}
        if self._gadget.surroundings in (PASSIVE, TILES):
            must = {states for states in must if self._obstacle(states)[0]}
        return Claim(frozenset(must), frozenset(self.found))

    def _count(self, states: States, literals: Sequence[int], cap: int) -> tuple[list[View], bool]:
        """Give real boards with different fillings, and tell whether some filling got none."""
        fillings = self._fillings.some(literals, cap)
        views = [self._real.with_filling(states, filling, BRIEF) for filling in fillings]
        return list(filter(None, views)), None in views

    def _count_with_filler(self, states: States, cap: int) -> int:
        """The filler of a real board can take any numbers that suit the gadget's other cells."""
        return len(self._with_filler.some(self._with_filler.board.ports.literals(states), cap))

    @cached_property
    def _with_filler(self) -> Fillings:
        backend = self.enter_context(open_backend(self._solver))
        return Fillings(open_gadget(self._gadget, with_filler=True), backend)

    def rows(self, cap: int) -> Iterator[RelationRow]:
        """A tile has a row for each combination, and any other gadget for those that matter."""
        gadget, (must, may) = self._gadget, (self._claim.must, self._claim.may)
        is_passive = gadget.surroundings in (PASSIVE, TILES)
        is_tile = all(port.kind != DRAWN for port in gadget.ports)
        listed = {*self.found, *(combinations_of(gadget.fields) if is_tile else must or ())}
        for states in sorted(listed, key=_in_order):
            claimed, required = (None if x is None else states in x for x in (may, must))
            row = RelationRow(gadget.by_name(states), claimed, False, False, required=required)
            if states not in self.found:
                yield row
            for found in self.found.get(states, ()):
                views, is_short = self._count(states, found.literals, cap)
                view = self.witness(found)
                amount = essential = max(len(views), bool(view))
                if self.board.filler and view and not is_short:
                    amount = self._count_with_filler(states, cap)
                yield replace(
                    row,
                    possible=True if view else None,
                    guaranteed=self._obstacle(states)[0]
                    if is_passive and claimed is not False
                    else None,
                    fillings=amount,
                    essential_fillings=essential,
                    may_have_more=is_short and essential < cap,
                    alone=self._fillings.alone(found.literals) is not None,
                    connects=self._connection(found),
                    view=view,
                )

    def faults(self, known: set[str]) -> Iterator[Counterexample]:
        """Yield the first fault of each kind, but for the kinds that are known."""
        if not self.found:
            if self._claim.may != frozenset() and "no filling" not in known:
                message = "it cannot be completed, whatever the states of its ports"
                yield self._fault("no filling", None, message, self._conflict(None))
            return
        kinds = {
            "too loose": self._too_loose,
            "too strict": self._too_strict,
            "wrong count": self._miscounted,
            "wrong connection": self._misconnected,
        }
        for kind in (kind for kind in kinds if kind not in known):
            for states, what, view in islice(kinds[kind](), 1):
                yield self._fault(kind, states, f"{self._gadget.said(states)} {what}", view)

    def _fault(self, kind: str, states: States | None, message: str, view: View) -> Counterexample:
        gadget = self._gadget
        ports = {} if states is None else gadget.by_name(states)
        return Counterexample(kind, gadget.name, message, str(gadget.orientation), ports, view)

    def _conflict(self, states: States | None) -> View:
        return blank_view(self._gadget, conflicting_cells(self._gadget, states, self._solver))

    def _doubt(self, found: Found, what: str) -> None:
        connection = self._connection(found)
        said = self._gadget.said(found.states) + (f", connecting {connection}," * bool(connection))
        self.doubts.append(f"{said} {what}; {_ADVICE}")

    def _too_loose(self) -> Iterator[tuple[States, str, View]]:
        may = self._claim.may
        for found in (x for x in self._each() if may is not None and x.states not in may):
            if (view := self.witness(found)) is None:
                self._doubt(found, "is not ruled out, but no board was found that has it")
                continue
            help_needed = "" if self._fillings.alone(found.literals) else " in some surroundings"
            yield found.states, f"is not wanted, but can be completed{help_needed}", view

    def _too_strict(self) -> Iterator[tuple[States, str, View]]:
        claim = self._claim
        for states in sorted((claim.must or frozenset()) - self.found.keys(), key=_in_order):
            yield states, "is wanted, but cannot be completed", self._conflict(states)
        for case in (case for case in claim.cases if case.states is not None):
            ways = [found for found in self._each() if found.states in (case.states or ())]
            if not ways:
                what = "cannot be completed, nor can any other state of its case"
                yield min(case.states or (), key=_in_order), what, blank_view(self._gadget)
        for states in filter(claim.requires, self.found):
            if self._gadget.surroundings in (PASSIVE, TILES):
                is_guaranteed, cause, view = self._obstacle(states)
                if view:
                    yield states, f"is wanted, but cannot be completed if {cause}", view
                elif not is_guaranteed:
                    self.doubts.append(cause)
            if not any(map(self.witness, self.found[states])):
                self._doubt(self.found[states][0], "is wanted, but no board was found that has it")

    def _miscounted(self) -> Iterator[tuple[States, str, View]]:
        """Fillings are counted for each way to connect the ports only if the claim lists those."""
        for states, ways in self.found.items():
            for case in (case for case in self._claim.cases_of(states) if case.fillings):
                wanted, together = case.fillings or 0, self.board.ports.literals(states)
                for found in ways if case.connects else ways[:1]:
                    literals = found.literals if case.connects else together
                    views, is_short = self._count(states, literals, wanted + 1)
                    amount = len(views)
                    if self.board.filler and views and not is_short:
                        amount = self._count_with_filler(states, wanted + 1)
                    if is_short:
                        self._doubt(found, "has a filling for which no board was found")
                    elif amount != wanted:
                        has = f"more than {wanted}" if amount > wanted else f"only {amount}"
                        what = f"should have {counted(wanted, 'filling')}, and has {has}"
                        if case.connects:
                            what += f" that connect {self._connection(found)}"
                        yield states, what, views[-1]

    def _misconnected(self) -> Iterator[tuple[States, str, View]]:
        names = [port.name for port in self._gadget.ports]
        for states, ways in self.found.items():
            for wanted in (case.connects for case in self._claim.cases_of(states) if case.connects):
                for found in ways:
                    if (view := self.witness(found)) is None:
                        self._doubt(found, "is not ruled out, but no board was found that has it")
                    elif found.partition not in wanted:
                        yield states, f"has a filling that connects {self._connection(found)}", view
                if lacking := wanted - {found.partition for found in ways}:
                    first = min(partition_text(each, names) for each in lacking if each)
                    yield states, f"has no filling that connects {first}", blank_view(self._gadget)


def _in_order(states: States) -> list[tuple[bool, int | str]]:
    return [(isinstance(state, str), state) for state in states]
