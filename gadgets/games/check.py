"""Checking a game's gadget against its claim, by search or by bounded model checking."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from gadgetry.gadgets.claims import combinations_of
from gadgetry.gadgets.findings import Counterexample
from gadgetry.gadgets.games.exploration import Exploration, shortest_way
from gadgetry.gadgets.games.gadget import Finding, GameGadget
from gadgetry.gadgets.games.harness import Harness
from gadgetry.gadgets.games.machine import PortMachine, Reading
from gadgetry.gadgets.games.monitor import Monitor, judge, monitored_system
from gadgetry.gadgets.games.runs import differing_run
from gadgetry.gadgets.report import GadgetReport, RelationRow
from gadgetry.solvers.backends.ledger import note_check
from gadgetry.solvers.engines.bmc import bmc
from gadgetry.solvers.engines.outcome import Limits, OutOfBound
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError

# Its shortfalls are those of the gadget's kind, such as a track that cannot be crossed.
_NO_CLAIM = PortMachine(frozenset(), frozenset(), frozenset())


def unwanted_play(gadget: GameGadget, found: Exploration) -> Finding | None:
    """The shortest play that leaks, or does what the claim forbids."""
    harness, machine, views = found.harness, gadget.machine, found.views

    def moves(node: tuple[int, Monitor]) -> Iterator[tuple[str, tuple[int, Monitor]]]:
        for move, after in found.moves(node[0]):
            yield move, (after, node[1].after(views[after], machine))

    start = (0, Monitor().after(views[0], machine))
    way = shortest_way(start, moves, lambda n: n[1].is_fault(views[n[0]], harness, machine))
    if way is None:
        return None
    finding = judge(gadget, harness, (move for move, _ in way))
    assert finding is not None
    return finding


def findings(gadget: GameGadget, found: Exploration) -> Iterator[Finding]:
    """Yield the shortest play that does something unwanted, and then what else is wrong."""
    if finding := unwanted_play(gadget, found):
        yield finding
        if finding.kind == "leak":  # the surroundings no longer mean what they should
            return
    yield from islice(gadget.other_faults(found), 1)
    if gadget.machine:
        yield from islice(gadget.shortfalls(found, gadget.machine), 1)
    elif gadget.state_machine:
        yield from differing_run(gadget, gadget.state_machine, found)
        yield from islice(gadget.shortfalls(found, _NO_CLAIM), 1)


def counterexample_of(gadget: GameGadget, harness: Harness, finding: Finding) -> Counterexample:
    kind, message, moves, reading = finding
    about = (kind, gadget.name, message, harness.orientation, _named(gadget, reading or ()))
    return Counterexample(*about, moves=tuple(moves), game=harness.level)


def undischarged(gadget: GameGadget) -> Counterexample | None:
    """Find a play in which neighbours, as a set has them, break the gadget's assumption."""
    for found in gadget.explorations() if gadget.assumption.excluded else ():
        for finding in gadget.broken_assumptions(found):
            return counterexample_of(gadget, found.harness, finding)
    return None


def _named(gadget: GameGadget, reading: Reading) -> dict[str, int]:
    return {name: value for (name, _), value in zip(gadget.fields, reading, strict=False)}


def _relation(gadget: GameGadget, possible: Iterable[Reading | None]) -> tuple[RelationRow, ...]:
    seen, machine = set(possible), gadget.machine
    claim = None if machine is None else machine.ends if gadget.claims_ends else machine.states
    rows = []
    for reading in combinations_of(gadget.fields):
        if reading in gadget.assumption.excluded:
            continue
        claimed, is_seen = None if claim is None else reading in claim, reading in seen
        rows.append(RelationRow(_named(gadget, reading), claimed, is_seen, is_seen, 0, 0))
    return tuple(rows)


def _possible(gadget: GameGadget, found: Exploration) -> Iterator[Reading | None]:
    """A gate's readings when it is finished; another gadget's while it is not lost."""
    states: Iterable[int] = list(found.everything())
    if found.harness.losable:
        states = [state for state in states if found.views[state].finished]
        if not gadget.claims_ends:
            states = found.leading_to(states, lambda state: True)
    return (found.views[state].reading for state in states)


def _report(
    gadget: GameGadget, faults: Iterable[Counterexample], orientations: int, states: int
) -> GadgetReport:
    """Make a report with the first fault of each kind, and no relation yet."""
    first_of_kind: dict[str, Counterexample] = {}
    for fault in sorted(faults, key=lambda fault: fault.kind == "too strict"):
        first_of_kind.setdefault(fault.kind, fault)
    has_claim = gadget.machine is not None or gadget.state_machine is not None
    correct = False if first_of_kind else True if has_claim else None
    found = tuple(first_of_kind.values())
    report = GadgetReport(gadget.name, gadget.puzzle, correct, found, orientations=orientations)
    return replace(report, states=states, assume=gadget.assumption.text or None)


def check_by_search(gadget: GameGadget) -> GadgetReport:
    """Explore each orientation, up to the first that does something unwanted."""
    if (ends := gadget.composed_ends()) is not None:
        return _check_by_parts(gadget, ends)
    faults: list[Counterexample] = []
    orientations = states = 0
    reason = None
    try:
        for found in gadget.explorations():
            faults += [counterexample_of(gadget, found.harness, f) for f in findings(gadget, found)]
            orientations, states = orientations + 1, states + len(found.states)
            if any(fault.kind != "too strict" for fault in faults):
                break
    except Undecided as error:
        if not orientations:
            raise
        reason = str(error)
    note_check(lambda: "closed sets of states on the plain rules")
    report = _report(gadget, faults, orientations, states)
    if orientations == 1 and any(fault.kind == "leak" for fault in faults):
        return report
    if gadget.state_machine is None:  # which claims runs, and no readings
        report = replace(report, relation=_relation(gadget, _possible(gadget, gadget.drawn)))
    # A fault stands whatever is left unexplored, and "correct" does not.
    return report if faults or reason is None else replace(report, correct=None, reason=reason)


def _check_by_parts(whole: GameGadget, relation: set[Reading]) -> GadgetReport:
    parts = []
    for gate in whole.parts_as_fed():
        parts.append(check_by_search(gate))
        if any(fault.kind == "leak" for fault in parts[-1].counterexamples):
            break  # what reaches the parts below it is then anybody's guess
    faults = [fault for part in parts for fault in part.counterexamples]
    states = sum(part.states or 0 for part in parts)
    if faults:  # the parts' claims then say nothing about the whole
        return _report(whole, faults, 1, states)
    if whole.machine:
        for end in sorted(relation ^ whole.machine.ends):
            kind = "too loose" if end in relation else "too strict"
            verb = "allow" if end in relation else "do not allow"
            message = f"its parts' claims {verb} {whole.said(end)}"
            faults.append(Counterexample(kind, whole.name, message, ports=_named(whole, end)))
    return replace(_report(whole, faults, 1, states), relation=_relation(whole, relation))


def check_by_bmc(gadget: GameGadget, solver: str | None, bound: int) -> GadgetReport:
    """Look for a leak or something unwanted within so many moves. It cannot say "correct"."""
    if gadget.state_machine or gadget.assumption.excluded:
        what = "a state machine" if gadget.state_machine else "a claim with an assumption"
        raise InputError(f"{what} is checked by search, and not by bmc", source=gadget.name)
    parts = list(gadget.parts_as_fed())
    harnesses = [(part, harness) for part in parts for harness in part.harnesses()]
    for count, (part, harness) in enumerate(harnesses, 1):
        system = monitored_system(harness, part.machine)
        try:
            *_, outcome = bmc(system, solver or "z3", Limits(True, bound))
        except OutOfBound:
            continue
        if outcome.moves is not None:
            finding = judge(part, harness, outcome.moves)
            if finding is None:
                raise Undecided("the engine's counterexample is none by the rules")
            found = (counterexample_of(part, harness, finding),)
            return GadgetReport(gadget.name, gadget.puzzle, False, found, orientations=count)
    reason = f"nothing unwanted happens within {bound} moves"
    return GadgetReport(gadget.name, gadget.puzzle, orientations=len(harnesses), reason=reason)
