"""The gadgets of a plug-in's game. Either an agent passes their ports, or the ports show facts."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from gadgetry.boards.games.game import Fact, Game
from gadgetry.gadgets.claims import Field
from gadgetry.gadgets.games.exploration import Exploration
from gadgetry.gadgets.games.gadget import Finding, GadgetFile, GameGadget
from gadgetry.gadgets.games.harness import Harness, Leak, Observation, Predicate
from gadgetry.gadgets.games.machine import parse_machine
from gadgetry.gadgets.games.runs import is_walk_outside
from gadgetry.gadgets.games.state_machine import parse_state_machine
from gadgetry.solvers.verdict import Undecided
from gadgetry.support.errors import InputError
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

_MOST_PORTS = 26


class Surroundings(NamedTuple):
    """A level in which the agent starts outside a gadget, and can walk from any port to any other.

    The agent is ``outside`` while one of those facts holds. ``ports`` has, for each port, the
    fact that it stands just outside that port. ``leaks`` has a message for each list of facts that
    must never hold. The level is solved just when the gadget is finished. A single move from one
    port to another counts as a traversal, so a walk between two ports must take several.
    """

    level: Game[Any]
    ports: Mapping[str, Fact]
    outside: Collection[Fact]
    leaks: Mapping[str, Collection[Fact]]


Surround = Callable[[str, Sequence[str]], Surroundings]


class _AgentHarness(Harness):
    def view(self, state: Any) -> Observation:
        return super().view(state)._replace(finished=self.level.unsolved(state) is None)


@dataclass(frozen=True, eq=False)
class OwnGadget(GameGadget):
    harness: Harness

    def harnesses(self) -> Iterator[Harness]:
        yield self.harness


class _AgentGadget(OwnGadget):
    def other_faults(self, found: Exploration) -> Iterator[Finding]:
        """Runs are told by ports, so the agent must have no other way to act on the gadget."""
        for state in found.everything():
            for move, after in found.moves(state):
                if message := self._leak(found, state, after):
                    yield Finding("leak", message, [*found.moves_to(state), move])

    def _leak(self, found: Exploration, state: int, after: int) -> str | None:
        readings = found.views[state].reading, found.views[after].reading
        if is_walk_outside(*readings):
            facts, outside = self.harness.level.facts, self.harness.at_rest.facts
            if not outside >= facts(found.states[state]) ^ facts(found.states[after]):
                return "something changes while the agent walks outside"
        elif any(reading is not None and not any(reading) for reading in readings):
            return "the agent gets in or out, and not by a port"
        return None


class _ReadingGadget(OwnGadget):
    def explorations(self) -> Iterator[Exploration]:
        """Explore it, unless a port's fact never holds: that is a misspelling, and no verdict."""
        found = self.drawn
        readings = {found.views[state].reading or () for state in found.everything()}
        readings |= {fault.reading or () for fault in self.broken_assumptions(found)}
        for index, (port, _) in enumerate(self.fields):
            if not any(reading[index] for reading in readings):
                raise Undecided(f"the fact of the port {port} never holds; is it spelt right?")
        yield found


@contextmanager
def _level_text(table: TomlTable) -> Iterator[str]:
    """Give the level's text, and place any error in it on its line of the file."""
    text, rows = table.required("level", str), table.rows("level")
    if not rows:
        raise table.error("level", "the level is empty")
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        yield text
    except InputError as error:
        line = rows[0][0] - blank_lines + error.line - 1 if error.line else table.line_of("level")
        raise InputError(error.cause, line, table.text.name) from None


def _values(fact: Fact) -> tuple[Predicate, Predicate]:
    holds = Predicate(frozenset([fact]))
    return holds.negated(), holds


def _place(port: TomlTable) -> Hashable:
    match port.entries.get("at"):
        case str(name) | int(name):
            return name
        case list(items) if all(isinstance(item, str | int) for item in items):
            return tuple(items)
    raise port.error("at", "'at' must be a name, a number, or a list of them")


def parse_own_gadget(
    game: type[Game[Any]], surround: Surround | None, file: GadgetFile
) -> OwnGadget:
    if "role" in file.table.entries:
        cause = f"{game.puzzle} has no sets, so a role would not be checked; state a claim alone"
        raise file.table.error("role", cause)
    ports = file.ports("at", "holds")
    if any(port.entries for port in ports.values()):
        return _with_readings(game, file, ports)
    if surround is None:
        cause = (
            f"the {game.puzzle} plug-in defines no SURROUNDINGS, so a port needs 'at' and 'holds'"
        )
        raise file.table.error("ports", cause)
    return _with_agent(surround, file, list(ports))


def _with_readings(
    game: type[Game[Any]], file: GadgetFile, ports: Mapping[str, TomlTable]
) -> OwnGadget:
    file.allow_only("claim", "table", "steps", "machine", "level")
    table, fields = file.table, file.fields(dict.fromkeys(ports, 2))
    values = [_values((_place(port), port.required("holds", str))) for port in ports.values()]
    with _level_text(table) as text:
        level = game.read(text)
        level.facts(level.start)  # a plug-in need not have them
    hidden = parse_state_machine(table, fields, has_goal=False)
    machine = parse_machine(table, fields, [()] * len(fields), ends_anywhere=False)
    harness = Harness("as drawn", level, values)
    return _ReadingGadget(*file.heading, fields, machine, harness, state_machine=hidden)


def _with_agent(surround: Surround, file: GadgetFile, ports: Sequence[str]) -> OwnGadget:
    file.allow_only("machine", "level")
    table, fields = file.table, tuple(Field(port, range(2)) for port in ports)
    with table.blaming("ports"):
        refuse_above(_MOST_PORTS, len(ports), "ports")
    hidden = parse_state_machine(table, fields, has_goal=True, has_agent=True)
    if hidden is None:
        raise table.error("ports", "a gadget that an agent passes needs a [machine] as its claim")
    with _level_text(table) as text:
        level, doorsteps, outside, leaks = surround(text, ports)
        if set(doorsteps) != set(ports):
            raise InputError("the plug-in's surroundings have other ports than the gadget")
        is_outside = Predicate(frozenset([*outside, *doorsteps.values()]))
        if not is_outside.holds(level.facts(level.start)):
            raise InputError("in the plug-in's surroundings, the agent must start outside")
    values = [_values(doorsteps[port]) for port in ports]
    escapes = [Leak(message, Predicate(frozenset(facts))) for message, facts in leaks.items()]
    harness = _AgentHarness("as drawn", level, values, escapes, at_rest=is_outside)
    return _AgentGadget(*file.heading, fields, None, harness, state_machine=hidden)
