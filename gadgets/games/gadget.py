"""What every game's gadget can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from math import prod
from typing import ClassVar, NamedTuple, Self

from gadgetry.boards.games.game import Line
from gadgetry.gadgets.claims import Field, claim_of_expression, combinations_of, without_comment
from gadgetry.gadgets.games.exploration import Exploration
from gadgetry.gadgets.games.harness import Harness
from gadgetry.gadgets.games.machine import PortMachine, Reading
from gadgetry.gadgets.games.state_machine import HiddenMachine
from gadgetry.gadgets.sets import AnyGadget
from gadgetry.support.errors import InputError, quoted
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

_COMMON_KEYS = ("format", "puzzle", "description", "role", "ports", "assume")
_MOST_READINGS = 256


class Finding(NamedTuple):
    """A fault, with the moves that show it in the surroundings where it was found."""

    kind: str
    message: str
    moves: Sequence[str] = ()
    reading: Reading | None = None


class Assumption(NamedTuple):
    """What a claim assumes of the neighbours, as it was written, and the readings that break it."""

    text: str = ""
    excluded: frozenset[Reading] = frozenset()


@dataclass(frozen=True, eq=False)
class GameGadget(AnyGadget, ABC):
    name: str
    puzzle: str
    role: str
    description: str
    fields: tuple[Field, ...]
    machine: PortMachine | None = field(repr=False)
    # The other kind of claim. A gadget has one of the two at most.
    state_machine: HiddenMachine | None = field(default=None, repr=False, kw_only=True)
    assumption: Assumption = field(default=Assumption(), kw_only=True)
    claims_ends: ClassVar[bool] = False  # whether its claim is about finished play alone

    @abstractmethod
    def harnesses(self) -> Iterator[Harness]:
        """Each orientation in each kind of surroundings. The first is the gadget as drawn."""

    def parts_as_fed(self) -> Iterator["GameGadget"]:
        """What is explored to check it: itself, unless it is checked by its parts' claims."""
        yield self

    def composed_ends(self) -> set[Reading] | None:
        """If it is checked by its parts' claims, the readings that these allow at the end."""
        return None

    def assuming(self, expression: str) -> Self:
        """Restrict the gadget and its claim to the plays in which the expression always holds."""
        machine, hidden = self.machine, self.state_machine
        if self.claims_ends or (hidden and hidden.has_agent):
            raise InputError("a gate, or a gadget that an agent passes, cannot assume anything")
        allowed = claim_of_expression(expression, self.fields)
        harness = next(self.harnesses())
        if (start := harness.view(harness.level.start).reading) and start not in allowed:
            raise InputError(f"the gadget starts with {self.said(start)}, which breaks this")
        text = " ".join(" ".join(map(without_comment, expression.splitlines())).split())
        return replace(
            self,
            machine=machine and machine.within(allowed),
            state_machine=hidden and hidden.within(allowed),
            assumption=Assumption(text, frozenset(combinations_of(self.fields)) - allowed),
        )

    def explore(self, harness: Harness) -> Exploration:
        return Exploration(harness.skipping(self.assumption.excluded), self.machine)

    @cached_property
    def drawn(self) -> Exploration:
        return self.explore(next(self.harnesses()))

    def explorations(self) -> Iterator[Exploration]:
        """All that its check must explore. Raises Undecided, last, if that leaves cases open."""
        yield self.drawn
        yield from map(self.explore, islice(self.harnesses(), 1, None))

    def broken_assumptions(self, found: Exploration) -> Iterator[Finding]:
        """Yield the plays that the assumption leaves out, the shortest first."""
        harness, (text, excluded) = found.harness, self.assumption
        for state in found.everything() if excluded else ():
            for move, after in harness.level.moves_from(found.states[state]):
                if (reading := harness.view(after).reading) and reading in excluded:
                    message = f"it assumes {text}, and its neighbours allow {self.said(reading)}"
                    yield Finding("assumptions", message, [*found.moves_to(state), move], reading)

    def said(self, reading: Reading) -> str:
        return " ".join(f"{name}={v}" for (name, _), v in zip(self.fields, reading, strict=True))

    def shortfalls(self, found: Exploration, machine: PortMachine) -> Iterator[Finding]:
        """What is claimed and cannot be done, from some state that careful play may come to."""
        views, core = found.views, found.core

        def stuck(reading: Reading, able: set[int], what: str) -> Iterator[Finding]:
            for state in core:
                if views[state].reading == reading and state not in able:
                    message = f"from here, with {self.said(reading)}, it cannot {what}"
                    yield Finding("too strict", message, found.moves_to(state), reading)

        for before, after in sorted(machine.steps):
            goals = (state for state in core if views[state].reading == after)
            able = found.leading_to(goals, lambda s: s in core and found.reads(s, [before]))  # noqa: B023
            yield from stuck(before, able, f"go to {self.said(after)}")
        for reading in sorted(machine.states - {views[state].reading for state in core}):
            yield Finding("too strict", f"it cannot safely reach {self.said(reading)}", (), reading)
        for reading in sorted(machine.ends):
            finished = (state for state in found.everything() if views[state].finished)
            goals = (state for state in finished if found.reads(state, [reading]))
            able = found.leading_to(goals, lambda s: found.reads(s, [reading]))  # noqa: B023
            yield from stuck(reading, able, "be finished")

    def other_faults(self, found: Exploration) -> Iterator[Finding]:
        """What must hold whatever the claim, and is not one of the surroundings' leaks."""
        yield from ()


@dataclass(frozen=True)
class GadgetFile:
    """A file being read. ``find`` gives another gadget by its file's name, for use as a part."""

    table: TomlTable
    heading: tuple[str, str, str, str]  # the gadget's name, puzzle, role and description
    find: Callable[[str], GameGadget]

    def allow_only(self, *keys: str) -> None:
        self.table.allow_only((*_COMMON_KEYS, *keys))

    def ports(self, *keys: str) -> dict[str, TomlTable]:
        ports = self.table.table("ports")
        found = {name: ports.table(name) for name in ports.entries}
        for name, port in found.items():
            if not (name.isascii() and name.isidentifier()):
                cause = f"a port's name must be letters, digits and _, not {quoted(name)}"
                raise ports.error(name, cause)
            port.allow_only(keys)
        if not found:
            raise self.table.error("ports", "a game's gadget needs a port")
        return found

    def fields(self, values: dict[str, int]) -> tuple[Field, ...]:
        """Make the ports' fields from the number of values that each has."""
        with self.table.blaming("ports"):
            refuse_above(_MOST_READINGS, prod(values.values()), "combinations of port values")
            if not values:
                raise InputError("no port has a value")
        return tuple(Field(name, range(count)) for name, count in values.items())


def listing(table: TomlTable, key: str) -> list[Line]:
    """The lines of a string in a game's own format, without comments."""
    lines = (Line(n, " ".join(words).partition("//")[0].split()) for n, words in table.rows(key))
    return [line for line in lines if line.words]
