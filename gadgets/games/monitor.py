"""Monitoring a play for what a claim forbids: once on plain states, and once as latches for BMC."""

from collections.abc import Iterable
from typing import NamedTuple

from gadgetry.encoders.games.encoder import system_of
from gadgetry.encoders.games.system import System
from gadgetry.gadgets.games.gadget import Finding, GameGadget
from gadgetry.gadgets.games.harness import Harness, Observation, Predicate
from gadgetry.gadgets.games.machine import PortMachine, Reading, Step


class Monitor(NamedTuple):
    """The last reading, and the first step that the claim does not have."""

    last: Reading | None = None
    offence: Step | None = None

    def after(self, view: Observation, machine: PortMachine | None) -> "Monitor":
        if view.reading is None or machine is None:
            return self
        step = (view.reading if self.last is None else self.last, view.reading)
        claimed = step in machine.steps if step[0] != step[1] else step[1] in machine.states
        return Monitor(view.reading, self.offence or (None if claimed else step))

    def is_fault(self, view: Observation, harness: Harness, machine: PortMachine | None) -> bool:
        """Whether the play has failed. In a losable game, only a finished gadget can offend."""
        if view.leak or machine is None:
            return bool(view.leak)
        if self.offence and (view.finished or not harness.losable):
            return True
        return view.finished and self.last not in machine.ends


def judge(gadget: GameGadget, harness: Harness, moves: Iterable[str]) -> Finding | None:
    """Replay the moves on the plain rules, up to the first fault."""
    listed, machine, monitor = list(moves), gadget.machine, Monitor()
    for made, state in enumerate(harness.level.states_along(listed)):
        view = harness.view(state)
        monitor = monitor.after(view, machine)
        if not monitor.is_fault(view, harness, machine):
            continue
        if view.leak or machine is None:
            return Finding("leak", str(view.leak), listed[:made], monitor.last)
        if monitor.offence is None:
            message = f"it is finished with {gadget.said(monitor.last or ())}"
            return Finding("too loose", message, listed[:made], monitor.last)
        before, after = map(gadget.said, monitor.offence)
        known = monitor.offence[1] in machine.states
        message = f"it goes from {before} to {after}" if known else f"it comes to {after}"
        if harness.losable:
            message += ", and is finished all the same"
        return Finding("too loose", message, listed[:made], monitor.offence[1])
    return None


def monitored_system(harness: Harness, machine: PortMachine | None) -> System:
    """The level's transition system, with a fault as its goal."""
    system = system_of(harness.level)
    system.undoing.clear()  # an offence stays one when it is taken back
    settled, steps_of = system.player_to_move, system.most_steps
    system.most_steps = lambda moves: steps_of(moves + 1)

    def holds(predicate: Predicate) -> int:
        some = system.any(map(system.fact, sorted(predicate.facts, key=repr)))
        return some if predicate.present else -some

    faults = [system.all(map(holds, leak.predicates)) for leak in harness.leaks]
    if machine is not None:
        read = system.both(settled, holds(harness.at_rest))
        values = [[holds(predicate) for predicate in predicates] for predicates in harness.ports]
        first = harness.view(harness.level.start).reading
        last = {state: system.latch(state == first) for state in sorted(machine.states)}
        now = {s: system.all(map(list.__getitem__, values, s)) for s in last}
        allowed = sorted(machine.steps.union(zip(last, last, strict=True)))
        legal = system.any(system.both(last[before], now[after]) for before, after in allowed)
        offended = system.latch(False)
        offence = system.either(offended, system.both(read, -legal))
        system.set_next(offended, offence)
        latest = {state: system.choose(read, now[state], last[state]) for state in last}
        for state, latch in last.items():
            system.set_next(latch, latest[state])
        may_end = system.any(latest[state] for state in sorted(machine.ends))
        faults.append(system.both(holds(harness.finished), system.either(offence, -may_end)))
        if not harness.losable:
            faults.append(offence)
    system.goal = system.both(settled, system.any(faults))
    return system
