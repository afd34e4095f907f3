"""Comparing the runs of a gadget with those of its state machine.

A run is what can be seen from outside: changes of the reading, or an agent's traversals. With one
player, who makes every choice, two things with the same runs can stand in for each other.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from gadgetry.gadgets.games.automata import (
    Automaton,
    Edge,
    Label,
    edges_along,
    shortest_difference,
)
from gadgetry.gadgets.games.exploration import Exploration, shortest_way
from gadgetry.gadgets.games.gadget import Finding, GameGadget
from gadgetry.gadgets.games.machine import Reading
from gadgetry.gadgets.games.state_machine import HiddenMachine

# The first item of a label. A level can be won with the agent inside a gadget, so a run may end
# there; such a step sorts last, as the others are easier to read.
_STEP, _STAY = 0, 1
_STAYED = ("stayed",)


def _gadget_changes(found: Exploration, has_goal: bool) -> Automaton:
    """Make the automaton of a gadget's runs. A node is a state with the last reading."""

    def edges(node: tuple[int, Reading]) -> Iterator[Edge]:
        state, last = node
        for move, after in found.moves(state):
            reading = found.views[after].reading or last
            yield Edge(None if reading == last else (_STEP, last, reading), (after, reading), move)

    start = (0, found.views[0].reading)
    return Automaton(start, edges, lambda node: not has_goal or found.views[node[0]].finished)


def _machine_changes(machine: HiddenMachine, first: Reading | None) -> Automaton:
    def edges(node: tuple[str, Hashable]) -> Iterator[Edge]:
        for after in machine.transitions.get(node, ()):
            yield Edge(None if after[1] == node[1] else (_STEP, node[1], after[1]), after)

    return Automaton((machine.start, first), edges, lambda node: node[0] in machine.ends)


def is_walk_outside(before: Reading | None, after: Reading | None) -> bool:
    """Whether a move stays outside. One from port to port may have jumped right through."""
    return before is not None and after is not None and not (any(before) and any(after))


def _gadget_traversals(found: Exploration) -> Automaton:
    """Make the automaton of traversals. A node is a state with the agent's entry port, or None.

    There is a reading just while the agent is outside, and it shows the port where it stands.
    """

    def edges(node: Any) -> Iterator[Edge]:
        if node == _STAYED:
            return
        state, entry = node
        view = found.views[state]
        for port in (port for port, value in enumerate(view.reading or ()) if value):
            if entry is None:
                yield Edge(None, (state, port))
            else:
                yield Edge((_STEP, entry, port), (state, None))
        if entry is not None and view.finished:
            yield Edge((_STAY, entry), _STAYED)
        for move, after in found.moves(state):
            if is_walk_outside(view.reading, found.views[after].reading) == (entry is None):
                yield Edge(None, (after, entry), move)

    def accepts(node: Any) -> bool:
        return node == _STAYED or (node[1] is None and found.views[node[0]].finished)

    return Automaton((0, None), edges, accepts)


def _machine_traversals(machine: HiddenMachine, ports: int) -> Automaton:
    """Make a machine's automaton. A node is a state, the entry port, and the present port."""

    def edges(node: Any) -> Iterator[Edge]:
        if node == _STAYED:
            return
        state, entry, here = node
        if entry is None:
            yield from (Edge(None, (state, port, port)) for port in range(ports))
            return
        yield Edge((_STEP, entry, here), (state, None, None))
        if state in machine.ends:
            yield Edge((_STAY, entry), _STAYED)
        for then, there in machine.transitions.get((state, here), ()):
            yield Edge(None, (then, entry, there))

    def accepts(node: Any) -> bool:
        return node == _STAYED or (node[1] is None and node[0] in machine.ends)

    return Automaton((machine.start, None, None), edges, accepts)


def automata_of(machine: HiddenMachine, found: Exploration) -> tuple[Automaton, Automaton]:
    """The gadget's and the machine's. They accept the runs that count."""
    if machine.has_agent:
        return _gadget_traversals(found), _machine_traversals(machine, len(found.harness.ports))
    first = found.views[0].reading
    return _gadget_changes(found, machine.has_goal), _machine_changes(machine, first)


def _play_of(played: Automaton, run: Sequence[Label], *, is_accepted: bool) -> list[str] | None:
    def is_done(pair: tuple[Any, int]) -> bool:
        return pair[1] == len(run) and (not is_accepted or played.accepts(pair[0]))

    way = shortest_way((played.start, 0), edges_along(played, run), is_done)
    return None if way is None else [move for move, _ in way if move]


def _said(gadget: GameGadget, machine: HiddenMachine, run: Sequence[Label]) -> str:
    if not run:
        return "the empty run"
    if not machine.has_agent:
        readings = [run[0][1], *(label[2] for label in run)]
        return "the run " + " -> ".join(map(gadget.said, readings))
    names = [field.name for field in gadget.fields]
    steps = (f"{names[x[1]]} -> {names[x[2]] if x[0] == _STEP else '(stays inside)'}" for x in run)
    return "the run " + ", ".join(steps)


def differing_run(
    gadget: GameGadget, machine: HiddenMachine, found: Exploration
) -> Iterator[Finding]:
    """A shortest run that only one of them has, with a play of as much of it as the gadget has."""
    played, claimed = automata_of(machine, found)
    if (difference := shortest_difference(played, claimed)) is None:
        return
    run, is_played = difference
    said = _said(gadget, machine, run)
    if is_played:
        moves = _play_of(played, run, is_accepted=True)
        assert moves is not None
        yield Finding("too loose", f"it has {said}, and the machine does not", moves)
        return
    done = len(run)
    while (moves := _play_of(played, run[:done], is_accepted=False)) is None:
        done -= 1
    what = "be finished with it" if done == len(run) else f"make its step {done + 1}"
    yield Finding("too strict", f"the machine has {said}, and the gadget cannot {what}", moves)
