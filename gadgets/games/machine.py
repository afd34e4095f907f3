"""A game gadget's claim: a state machine over the values of its ports."""

from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import dataclass

from gadgetry.gadgets.claims import Combination, Field, claim_of_expression, parse_claim, with_value
from gadgetry.support.errors import InputError, blaming
from gadgetry.support.toml_files import TomlTable

# The value of each port, in order.
Reading = Combination
Step = tuple[Reading, Reading]

CLAIM_KEYS = ("claim", "table", "steps", "ends")


@dataclass(frozen=True)
class PortMachine:
    """The readings that may occur, the steps between them, and those in which play may end."""

    states: frozenset[Reading]
    steps: frozenset[Step]
    ends: frozenset[Reading]

    def is_one_way(self, step: Step) -> bool:
        return step in self.steps and (step[1], step[0]) not in self.steps

    def within(self, allowed: frozenset[Reading]) -> "PortMachine":
        steps = frozenset(step for step in self.steps if allowed.issuperset(step))
        return PortMachine(self.states & allowed, steps, self.ends & allowed)

    def reordered(self, order: Sequence[int]) -> "PortMachine":
        def moved(reading: Reading) -> Reading:
            return tuple(reading[index] for index in order)

        steps = frozenset((moved(before), moved(after)) for before, after in self.steps)
        return PortMachine(
            frozenset(map(moved, self.states)), steps, frozenset(map(moved, self.ends))
        )


def single_steps(states: Collection[Reading], lowest: Sequence[Container[int]]) -> set[Step]:
    """Each change, up or down, of one port between one of its listed values and the next."""
    upward = {
        (state, with_value(state, port, value + 1))
        for state in states
        for port, value in enumerate(state)
        if value in lowest[port]
    }
    return {step for up in upward if up[1] in states for step in (up, (up[1], up[0]))}


def free_machine(states: Collection[Reading], ends: Collection[Reading] = ()) -> PortMachine:
    """Make the claim that any one port may change at any time, within these readings."""
    width = len(next(iter(states), ()))
    steps = single_steps(states, [(0, 1)] * width)
    return PortMachine(frozenset(states), frozenset(steps), frozenset(ends))


def parse_machine(
    table: TomlTable,
    fields: Sequence[Field],
    outside: Sequence[Container[int]],
    ends_anywhere: bool,
) -> PortMachine | None:
    """Read a claim, if there is one. ``outside`` gives the ``single_steps`` of the neighbours."""
    states = parse_claim(table, fields)
    if states is None:
        for key in CLAIM_KEYS:
            if key in table.entries:
                raise table.error(key, f"'{key}' needs a claim or a table beside it")
        return None
    ends = states if ends_anywhere else frozenset()
    if (expression := table.optional("ends", str)) is not None:
        with table.blaming("ends"):
            ends = states & claim_of_expression(expression, fields)
    if "steps" not in table.entries:
        return free_machine(states, ends)
    steps = single_steps(states, outside)
    for line, words in table.rows("steps"):
        with blaming(table.text.name, line):
            steps.update(_steps(words, len(fields), states))
    return PortMachine(states, frozenset(steps), ends)


def _steps(words: Sequence[str], width: int, states: Collection[Reading]) -> Iterator[Step]:
    before, arrow, after = words[:width], words[width : width + 1], words[width + 1 :]
    values = {"0", "1", "2", "*"}
    if arrow not in (["->"], ["<->"]) or len(after) != width or not values >= {*before, *after}:
        raise InputError(f"a step is {width} values, -> or <->, and {width} values; * keeps one")
    found = False
    for state in states:
        if all(word in ("*", str(value)) for word, value in zip(before, state, strict=True)):
            result = tuple(v if w == "*" else int(w) for w, v in zip(after, state, strict=True))
            if result in states and result != state:
                found = True
                yield state, result
                if arrow == ["<->"]:
                    yield result, state
    if not found:
        raise InputError("this step joins no two states of the claim")
