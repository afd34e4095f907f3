"""A claim with hidden states. docs/games.md says what it means to behave like one."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from gadgetry.gadgets.claims import Field, without_comment
from gadgetry.gadgets.games.machine import CLAIM_KEYS, Reading
from gadgetry.support.errors import InputError, blaming, quoted
from gadgetry.support.limits import refuse_above
from gadgetry.support.toml_files import TomlTable

_MOST_TRANSITIONS = 100_000
_TRANSITION = re.compile(r"([\w-]+) ?:([^:<>-]+)(<?)->([^:<>-]+): ?([\w-]+)")

# A port's number if an agent passes through the gadget, and otherwise a reading.
Where = Hashable
# What the words on the two sides of an arrow stand for.
_Meaning = Callable[[list[str], list[str]], Iterator[tuple[Where, Where]]]


@dataclass(frozen=True, eq=False)
class HiddenMachine:
    start: str
    ends: frozenset[str]
    transitions: Mapping[tuple[str, Where], Sequence[tuple[str, Where]]]
    has_agent: bool
    has_goal: bool

    def within(self, allowed: frozenset[Reading]) -> "HiddenMachine":
        kept = {x: [y for y in own if y[1] in allowed] for x, own in self.transitions.items()}
        return replace(self, transitions=kept)


def parse_state_machine(
    table: TomlTable, fields: Sequence[Field], *, has_goal: bool, has_agent: bool = False
) -> HiddenMachine | None:
    if "machine" not in table.entries:
        return None
    for key in CLAIM_KEYS:
        if key in table.entries:
            raise table.error(key, f"the [machine] is the claim, so '{key}' cannot stand beside it")
    machine = table.table("machine")
    machine.allow_only(("start", "transitions", "ends") if has_goal else ("start", "transitions"))
    meaning = _traversal(fields) if has_agent else _changes(fields)
    transitions = _transitions(machine, meaning, "PORT" if has_agent else "VALUES")
    start = machine.required("start", str).strip()
    named = {state for before, afters in transitions.items() for state, _ in (before, *afters)}
    states = named or {start}
    ends = machine.several("ends", str) if "ends" in machine.entries else sorted(states)
    for key, state in (("start", start), *(("ends", end) for end in ends)):
        if state not in states:
            raise machine.error(key, f"no transition has the state {quoted(state)}")
    return HiddenMachine(start, frozenset(ends), transitions, has_agent, has_goal)


def _transitions(
    machine: TomlTable, meaning: _Meaning, side: str
) -> dict[tuple[str, Where], list[tuple[str, Where]]]:
    found: dict[tuple[str, Where], list[tuple[str, Where]]] = {}
    count = 0
    for number, words in machine.rows("transitions"):
        if not (line := without_comment(" ".join(words)).strip()):
            continue
        with blaming(machine.text.name, number):
            if not (parts := _TRANSITION.fullmatch(line)):
                form = f"STATE: {side} -> {side}: STATE"
                raise InputError(f"expected '{form}', or the same with <->, found {quoted(line)}")
            state, before, is_reversible, after, then = parts.groups()
            for here, there in meaning(before.split(), after.split()):
                found.setdefault((state, here), []).append((then, there))
                if is_reversible:
                    found.setdefault((then, there), []).append((state, here))
                refuse_above(_MOST_TRANSITIONS, count := count + 1, "transitions or more")
    return found


def _traversal(fields: Sequence[Field]) -> _Meaning:
    names = [field.name for field in fields]

    def number(words: list[str]) -> int:
        if (name := " ".join(words)) not in names:
            raise InputError(f"there is no port {quoted(name)}; the ports are {', '.join(names)}")
        return names.index(name)

    return lambda before, after: iter([(number(before), number(after))])


def _changes(fields: Sequence[Field]) -> _Meaning:
    def meaning(before: list[str], after: list[str]) -> Iterator[tuple[Reading, Reading]]:
        for words in (before, after):
            if len(words) != len(fields):
                names = " ".join(field.name for field in fields)
                raise InputError(f"each side of the arrow needs a value or * for each of: {names}")
            for word, (name, values) in zip(words, fields, strict=True):
                if word not in ("*", *map(str, values)):
                    raise InputError(f"the port {name} has no value {quoted(word)}")
        options = (f.values if w == "*" else [int(w)] for w, f in zip(before, fields, strict=True))
        for reading in product(*options):
            kept = zip(after, reading, strict=True)
            yield reading, tuple(value if word == "*" else int(word) for word, value in kept)

    return meaning
